//! Plugins built against the first release still play, and what is no plugin is refused.

use std::path::Path;

use crate::harness::{Running, Sandbox, assert_has, events, flavour, letters, library, workspace};
use crate::{CALM, with_unruly};

/// A sandbox with the libraries of `frozen/`.
fn frozen_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frozen");
    sandbox.shell(&format!(
        "cp -r {root:?}/host/tests/frozen/v1 v1; cp {root:?}/Cargo.lock v1
         cp -r {root:?}/host/tests/frozen/game-v1 v1/game; sed -i 's/\"abi\"/&, \"game\"/' v1/Cargo.toml.in
         for manifest in v1/Cargo.toml.in v1/*/Cargo.toml.in; do mv $manifest ${{manifest%.in}}; done
         {cargo:?} build --offline --manifest-path v1/Cargo.toml --target-dir {target:?}
         cp {target:?}/debug/libfrozen_*.so .",
        root = workspace(),
        cargo = env!("CARGO"),
    ));
    sandbox
}

#[test]
fn plugins_on_the_frozen_abis_play() {
    let sandbox = frozen_sandbox();
    strategies_play_both_games(&sandbox);
    rules_referee_a_game(&sandbox);
}

fn rules_referee_a_game(sandbox: &Sandbox) {
    let game = "./libfrozen_game.so";
    sandbox
        .write("start", "3\n")
        .write("adder.sh", "while read -r _ _ _ total; do echo add $((total % 3)); done");
    let record = sandbox
        .record(&format!("play {game} adder.sh random --map start --set goal=12 --out race"));
    assert_eq!((&record["game"], &record["budget_ms"]), (&"race".into(), &60_000.into()));
    assert_eq!(events(&record, "illegal")[0], (0, "add 1 or 2".into()));
    let shown = sandbox.run("replay race --turn 0").ok();
    assert_has(&shown.stdout, &["the total is 3", "first to the goal wins"]);
    assert_eq!(sandbox.run("replay race --turn 0 --position").ok().stdout, "3\n");
    assert_has(&sandbox.run(&format!("check {game}")).ok().stdout, &["no faults"]);

    let stored = workspace().join("host/tests/data/plugin-game.jsonl");
    assert_has(&sandbox.run(&format!("report {stored:?}")).ok().stdout, &["adder", "random"]);
    let replayed = sandbox.run(&format!("replay {stored:?} --game {game}")).ok();
    assert!(!replayed.stderr.contains("differs"), "{replayed:?}");
}

fn strategies_play_both_games(sandbox: &Sandbox) {
    sandbox.write(
        "config.toml",
        "[bots.old]\nplugin = 'libfrozen_khiva.so'\nparams = { script = 'M X panic C A B' }",
    );
    sandbox.write("m", "v#.......\n........<\n");
    let record = sandbox.record(&format!("play khiva old greedy --map m --max-turns 6 {CALM}"));
    assert_eq!(letters(&record, 0), "M--CAB");
    assert_eq!(
        (events(&record, "illegal")[0].0, events(&record, "panic")),
        (1, vec![(2, "as scripted".into())])
    );
    let logs = events(&record, "log");
    let seen = "9x2 [253, 1, 255, 1] [0, 0, 2, 8, 1, 3] me 0 of 6";
    assert_eq!(
        logs[0].1,
        format!("{seen}; count 1, seed {}, timed true", record["seats"][0]["seed"])
    );
    assert_has(&logs.last().unwrap().1, &["count 4,"]);
    assert_eq!(record["events"][0]["values"].to_string(), "[[null,0.5]]");

    let record = sandbox
        .record(&format!("play radio-spies ./libfrozen_radio_spies.so --size 2 --spies 4 {CALM}"));
    assert_eq!((&record["won"], &record["probes"][1]["square"]), (&true.into(), &"b1".into()));
    assert_has(&events(&record, "log")[2].1, &["2 4 0 [0, 0, 1, 4, 1, 0, 1, 4]"]);
}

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
