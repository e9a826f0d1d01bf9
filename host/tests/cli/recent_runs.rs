//! Limits drop older runs, and never the one in progress.

use crate::harness::{Sandbox, assert_has};
use crate::{CALM, with_lab};

#[test]
fn a_run_of_over_128_mib_is_kept_whole_at_the_cost_of_older_ones() {
    let sandbox = with_lab();
    // JSON takes six bytes for each of these.
    sandbox.write("noise", [1; 16_000]);
    let noise = sandbox.path("noise");
    sandbox.write("loud.sh", format!("while read -r _; do cat {noise:?} >&2; echo 1; done"));
    sandbox.shell("mkdir -p .turncoat/runs; truncate -s 150M .turncoat/runs/1-1.jsonl");
    let play = format!("play lab loud.sh --seats 1 --set turns=64 --games 24 {CALM}");
    assert_has(&sandbox.run(&play).ok().stdout, &["24 games"]);
    assert!(!sandbox.path(".turncoat/runs/1-1.jsonl").exists());
    let counted = sandbox.shell("cat .turncoat/runs/*.jsonl | wc -lc").stdout;
    let counted: Vec<u64> = counted.split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert!(counted[0] == 24 && counted[1] > 128 << 20, "{counted:?}");
}

#[test]
fn a_run_that_cannot_be_saved_fails_and_says_how_to_go_on() {
    let sandbox = Sandbox::new();
    let play = format!("play khiva greedy random --max-turns 20 --games 100 {CALM}");
    let said = sandbox.shell(&format!("ulimit -f 8; ! $TURNCOAT {play}")).stderr;
    let (_, flag) = said.trim_end().split_once("resume with ").unwrap();
    assert_has(&sandbox.run(&format!("{play} {flag}")).ok().stderr, &["already recorded"]);
}

#[test]
fn a_folder_that_cannot_hold_runs_has_them_in_the_cache() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".turncoat", "")
        .run(&format!("play khiva greedy random --max-turns 2 {CALM}"))
        .ok();
    assert_has(&sandbox.run("report").ok().stdout, &["2 games"]);
}
