//! A profiler can name a plugin's functions.

use crate::harness::{assert_has, code_blocks, letters};
use crate::{CALM, with_unruly};

#[test]
#[ignore = "needs perf"]
fn the_manuals_perf_commands_name_a_plugins_functions() {
    let blocks = code_blocks("docs/reference/plugins.md", "console");
    let block = blocks.iter().find(|block| block.contains("$ perf record")).unwrap();
    let commands: Vec<&str> = block.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
    let script = commands.join("\n").replace("./mine", &format!("bot --max-turns 2 {CALM}"));
    let sandbox = with_unruly("think_us = 100000");
    let mut shell = sandbox.typed(&script);
    let shown = crate::harness::Running::new(shell.env("HOME", sandbox.path(""))).finish().ok();
    let is_named = |line: &str| line.contains("-libunruly.so") && line.contains("take_time");
    assert!(shown.stdout.lines().any(is_named), "{}", shown.stdout);
}

#[test]
fn a_profiled_library_stays_as_a_file_and_a_cache_that_fails_costs_only_a_warning() {
    let sandbox = with_unruly("");
    let play = format!(
        "TURNCOAT_PROFILE=1 $TURNCOAT play khiva bot greedy --map m --max-turns 2 --games 1 --json {CALM}"
    );
    sandbox.shell(&format!(
        "{play}; cmp libunruly.so $XDG_CACHE_HOME/turncoat/profiled/*-libunruly.so"
    ));
    let played = sandbox.shell(&format!("XDG_CACHE_HOME=$PWD/m {play}"));
    assert_has(&played.stderr, &["a profiler will not name the functions of", "libunruly.so"]);
    assert_eq!(letters(&played.records()[0], 0), "CC");
}
