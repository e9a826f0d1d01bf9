//! Libraries load and play, and what is no plugin is refused.

use crate::harness::{Running, Sandbox, flavour, library};
use crate::{CALM, with_unruly};

#[test]
fn what_cannot_be_loaded_is_refused_in_a_few_lines() {
    let sandbox = with_unruly("");
    sandbox
        .write("libmisfit.so", library("misfit"))
        .write("libhang.so", flavour('H'))
        .write("libsweeper.so", library("sweeper"));
    sandbox.shell("echo 'int answer = 42;' | cc -shared -xc -o libplain.so -");
    let refusals: [(&str, &[&str]); 5] = [
        ("libmisfit.so", &["bot \"misfit\"", "layout differs", "rebuild it"]),
        ("libplain.so", &["bot \"plain\"", "no Turncoat plugin", "export_strategies!"]),
        ("libhang.so --setup-ms 500", &["bot \"hang\"", "hangs while loading", "try: "]),
        (
            "libsweeper.so",
            &[
                "bot \"sweeper\" cannot play khiva",
                "radio-spies only",
                "try: turncoat play radio-spies",
            ],
        ),
        ("libabsent.so", &["libabsent.so", "does not exist"]),
    ];
    for (bot, phrases) in refusals {
        let refused = sandbox.run(&format!("play khiva greedy {bot} --json")).fails(1, phrases);
        assert!(refused.stdout.is_empty() && refused.stderr.lines().count() <= 4, "{refused:?}");
    }
    let unchecked = Running::new(
        sandbox.command("play khiva greedy libmisfit.so").env("MISFIT_UNCHECKED", "1"),
    );
    unchecked.finish().fails(1, &["leaves out its layout"]);
}

#[test]
fn the_bundled_libraries_play_as_the_built_in_strategies_do() {
    let sandbox = Sandbox::new();
    sandbox
        .write("libk.so", library("turncoat_khiva"))
        .write("libr.so", library("turncoat_radio_spies"));
    for (loaded, built_in, field) in [
        ("khiva libk.so:greedy libk.so:random", "khiva greedy random", "actions"),
        ("radio-spies libr.so:greedy", "radio-spies greedy", "probes"),
    ] {
        assert_eq!(
            sandbox.record(&format!("play {loaded} {CALM}"))[field],
            sandbox.record(&format!("play {built_in} {CALM}"))[field]
        );
    }
    sandbox
        .run("play khiva libk.so greedy")
        .fails(1, &["exports several: random, greedy, search", "libk.so:random"]);
    sandbox.run("play khiva libk.so:gredy greedy").fails(1, &["try: `greedy`"]);
}
