//! Crates made by `new`, built and watched by the host with the real cargo.

use std::collections::BTreeSet;

use crate::CALM;
use crate::harness::{Sandbox, assert_has, code_blocks, events, letters};

fn tutorial(language: &str) -> Vec<String> {
    code_blocks("docs/guides/tutorial.md", language)
}

#[test]
fn the_tutorial_works_word_for_word() {
    let sandbox = Sandbox::warm();
    let (commands, diffs) = (tutorial("sh"), tutorial("diff"));
    let (
        [create, watch, prove, inspect, commit, tune, ladder],
        [improve, break_it, crash, parameters @ .., tuned],
    ) = (&commands[..], &diffs[..])
    else {
        panic!("the tutorial's steps have changed")
    };
    let edit = |diff: &str| sandbox.apply("mine/src/lib.rs", diff);
    let created = sandbox.start(create).finish().ok();
    assert_has(&created.stdout, &["outscores_random_over_ten_mazes ... ok"]);
    let mut host = sandbox.start(&format!(
        "cd mine; exec {} --delay-ms 20 --max-turns 100000 --map open --size 40 {CALM}",
        watch.trim()
    ));
    host.says("turn 0: ");
    edit(improve);
    host.says("is ready");
    let good = edit(break_it);
    host.says("error[E");
    host.says("plays on");
    sandbox.save("mine/src/lib.rs", &good);
    edit(crash);
    host.says("at src/lib.rs:");
    sandbox.save("mine/src/lib.rs", &good);
    host.says("is ready");
    host.interrupt().ok();

    let run = |script: &str| {
        let script = format!("cd mine; {} {CALM}", script.trim());
        sandbox.start(&script).finish().ok()
    };
    let proved = run(prove);
    assert_has(&proved.stdout, &["mine is better than mine@HEAD"]);
    assert_eq!(sandbox.shell("git -C mine status --short").stdout, " M src/lib.rs\n");
    run(inspect);

    sandbox.start(&format!("cd mine; {commit}")).finish().ok();
    for diff in parameters {
        edit(diff);
    }
    // The numbers of games are cut. Most steps end level, so the seed is one with a step that does not.
    let tuning = run(&tune.replace("--games 600", "--games 10 --seed 3"));
    assert_has(&tuning.stdout, &["mine tuned in 10 games", "params = { caution = "]);
    edit(tuned);
    run(&ladder.replace("--rounds 50", "--rounds 2"));
    let report = sandbox.run("report mine/ladder.jsonl --json").ok().stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let rows = report["matches"][0]["bots"].as_array().unwrap();
    let revisions: BTreeSet<_> = rows.iter().map(|row| row["revision"].as_str().unwrap()).collect();
    assert_eq!((rows.len(), revisions.len()), (3, 3), "{report}");
}

#[test]
fn a_watched_crate_in_a_workspace_follows_its_sources_and_path_dependencies() {
    let sandbox = Sandbox::warm();
    sandbox
        .write("Cargo.toml", "# ours\n[workspace]\nresolver = '3'\nmembers = ['knob']\n")
        .write("m", ">...\n...<");
    sandbox.write("knob/Cargo.toml", "[package]\nname = 'knob'\nedition = '2024'");
    let knob = |letter: char| {
        sandbox.save("knob/src/lib.rs", format!("pub const LETTER: char = '{letter}';"))
    };
    sandbox.write("knob/src/lib.rs", "not yet Rust");
    let made = sandbox.start("turncoat new bots/one --game khiva; turncoat new bots/two --game radio-spies; cargo test -p two",
    );
    assert_has(&made.finish().ok().stdout, &["1 passed"]);
    assert_has(&sandbox.read("Cargo.toml"), &["# ours", "bots/one", "bots/two"]);
    assert!(
        sandbox.path("turncoat-api/src/lib.rs").exists()
            && !sandbox.path("bots/one/turncoat-api").exists()
    );
    sandbox.run("new bots/one --game khiva").fails(1, &["not empty"]);

    sandbox.write(
        "bots/one/Cargo.toml",
        sandbox.read("bots/one/Cargo.toml") + "knob = { path = '../../knob' }\n",
    );
    let source = sandbox
        .read("bots/one/src/lib.rs")
        .replace("        best\n", "        Action::from_letter(knob::LETTER).unwrap_or(best)\n");
    sandbox.write("bots/one/src/lib.rs", &source);
    let play = format!(
        "exec turncoat play khiva bots/one random --map m --max-turns 1 --games 1 --watch --delay-ms 0 --json {CALM}"
    );
    let mut host = sandbox.start(&play);
    host.says("waiting for a change");
    knob('C');
    assert_eq!(letters(&host.record(), 0), "C");

    // A save during the build that the first one causes.
    knob('A');
    host.says("Compiling knob");
    knob('M');
    while letters(&host.record(), 0) != "M" {}

    sandbox.start("touch bots/one/src/lib.rs; cargo clean --release -p one -p knob").finish().ok();
    knob('B');
    let record = host.record();
    assert_eq!((letters(&record, 0), events(&record, "fault")), ("B".into(), vec![]));
    host.interrupt().ok();
}

fn assert_starter_is_tidy_and_plays(game: &str) {
    let sandbox = Sandbox::warm();
    // As a wrapper of `cargo test`, clippy reuses the dependencies that are compiled already.
    let script = format!(
        "turncoat new mine --game {game}; cd mine
        cargo fmt --check; RUSTC_WORKSPACE_WRAPPER=clippy-driver cargo test"
    );
    let tested = sandbox.start(&script).finish().ok();
    assert!(!tested.stderr.contains("warning"), "{}", tested.stderr);
    assert_has(&tested.stdout, &["... ok"]);

    let run = "turncoat run --config mine/config.toml --watch=false --margin-ms 60000 --json";
    let records = sandbox.start(run).finish().ok().records();
    assert_eq!((&records[0]["game"], events(&records[0], "fault")), (&game.into(), vec![]));
    let checked = sandbox.start("turncoat check mine --margin-ms 60000").finish().ok();
    assert_has(&checked.stdout, &["no faults"]);
}

#[test]
#[ignore = "needs rustfmt and clippy"]
fn the_khiva_starter_is_ready_for_use() {
    assert_starter_is_tidy_and_plays("khiva");
}

#[test]
#[ignore = "needs rustfmt and clippy"]
fn the_radio_spies_starter_is_ready_for_use() {
    assert_starter_is_tidy_and_plays("radio-spies");
}
