//! Two builds of rules are told apart by how they play, and not by their bytes.

use serde_json::Value;

use crate::CALM;
use crate::harness::{Sandbox, assert_has, fickle, library, parse_records};

const NIM_LADDER: &str =
    "play nim.so bots.so:one bots.so:perfect --schedule ladder --out r.jsonl --rounds";

fn with_nim() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("nim.so", library("nim")).write("bots.so", library("nim_bots"));
    sandbox
}

/// The games of each match in `r.jsonl`.
fn games(sandbox: &Sandbox) -> Vec<u64> {
    let report = sandbox.run("report r.jsonl --json --pool").ok().stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    report["matches"].as_array().unwrap().iter().map(|it| it["games"].as_u64().unwrap()).collect()
}

#[test]
fn a_bot_that_was_built_for_other_scores_does_not_play() {
    let sandbox = Sandbox::new();
    sandbox
        .write("rules.so", fickle('B'))
        .write("new.so", fickle('B'))
        .write("old.so", fickle('A'));
    let told = ["\"old\" was built against other rules", "the scores are", "try: rebuild it"];
    for command in [
        "play rules.so new.so old.so --sprt 0,30",
        "play rules.so new.so old.so --schedule ladder",
        "tune rules.so old.so --range unread=0..1",
    ] {
        let refused = sandbox.run(&format!("{command} --out r.jsonl {CALM}")).fails(1, &told);
        assert_eq!(refused.stdout, "");
    }
    let league = format!("play rules.so new.so old.so random --skip-broken {CALM}");
    assert_eq!(sandbox.record(&league)["skipped"][0]["bot"], "old");
}

#[test]
fn a_watched_bot_is_not_replaced_by_one_for_other_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.so", fickle('A')).write("bot.so", fickle('A'));
    let mut host = sandbox.spawn(&format!("play rules.so bot.so random --watch --json {CALM}"));
    host.says("waiting for a new build");
    sandbox.save("bot.so", fickle('B'));
    host.says("was built against other rules");
    assert!(!host.interrupt().stdout.contains("\"letter\":\"B\""));
}

#[test]
fn another_build_of_the_same_game_continues_a_ladder() {
    let sandbox = with_nim();
    sandbox.run(&format!("{NIM_LADDER} 2 {CALM}")).ok();
    let first = parse_records(&sandbox.read("r.jsonl"))[0]["rules"].clone();
    for rounds in [3, 4] {
        sandbox.shell("echo >> nim.so; rm -r $XDG_CACHE_HOME");
        let continued = sandbox.run(&format!("{NIM_LADDER} {rounds} {CALM}")).ok();
        assert_has(&continued.stderr, &["the same game as build"]);
        assert_eq!(games(&sandbox), [2 * rounds]);
    }
    let last = parse_records(&sandbox.read("r.jsonl")).pop().unwrap();
    assert!(last["same_rules_as"] == first && last["rules"] != first);
    assert_eq!(sandbox.run("replay r.jsonl").ok().stderr, "");
}

#[test]
fn games_under_rules_that_score_otherwise_are_counted_apart() {
    for forget in ["true", "rm -r *.turncoat-rules $XDG_CACHE_HOME"] {
        let sandbox = Sandbox::new();
        let play = |flavour| {
            sandbox.write("rules.so", fickle(flavour));
            sandbox.run("play rules.so random random --games 2 --out r.jsonl").ok().stderr
        };
        play('A');
        sandbox.shell(forget);
        assert_has(&play('B'), &["another game than build", "the scores are"]);
        play('A');
        assert_eq!(games(&sandbox), [2, 2]);
    }
}

#[test]
fn rules_that_show_another_view_are_another_game() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.so", fickle('V')).write("bot.so", fickle('A'));
    sandbox.run("play rules.so bot.so random").fails(1, &["seat 0 has another view in turn 0"]);
}
