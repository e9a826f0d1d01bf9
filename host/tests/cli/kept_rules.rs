//! A record replays with nothing but what lies beside it.

use crate::harness::{Sandbox, assert_has, library, parse_records};

fn with_nim() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("nim.so", library("nim"));
    sandbox
}

#[test]
fn a_folder_of_records_replays_without_the_cache_and_the_source_of_its_rules() {
    let sandbox = with_nim();
    sandbox.run("play nim.so random random --games 2 --out first/r.jsonl").ok();
    sandbox.run("play nim.so random random --games 2").ok();
    sandbox.shell("rm -r nim.so $XDG_CACHE_HOME; mkdir copy; cp first/* copy; rm -r first");
    for file in ["copy/r.jsonl", ""] {
        let replayed = sandbox.run(&format!("replay {file} --turn 0")).ok();
        assert_has(&replayed.stdout, &["left: "]);
    }
    assert!(!sandbox.run("report copy/r.jsonl --site site").ok().stderr.contains("no replay"));
}

#[test]
fn the_first_of_many_builds_of_the_rules_still_replays() {
    let sandbox = with_nim();
    sandbox.run("play nim.so random random --games 1 --out first.jsonl").ok();
    sandbox.shell("for _ in $(seq 31); do echo >> nim.so; $TURNCOAT play nim.so random random --games 1; done");
    sandbox.run("replay first.jsonl").ok();
}

#[test]
fn a_game_whose_id_has_capitals_and_an_underscore_replays() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.so", library("odd_values"));
    let played = sandbox.run("play odd.so random --set kind=plain --json").ok();
    sandbox.write("printed.jsonl", played.stdout);
    for rest in ["", "printed.jsonl", "--game odd.so"] {
        assert_eq!(sandbox.run(&format!("replay {rest}")).ok().stderr, "");
    }
}

#[test]
fn rules_that_are_gone_or_changed_are_named_and_can_be_given() {
    let sandbox = with_nim();
    sandbox.write("bluff.so", library("bluff"));
    sandbox.run("play nim.so random random --games 2 --out r").ok();
    let hash = parse_records(&sandbox.read("r"))[0]["rules"].as_str().unwrap().to_owned();

    sandbox.shell("rm -r $XDG_CACHE_HOME; echo >> *.turncoat-rules");
    sandbox.run("replay r").fails(1, &[&hash, "it has been changed"]);
    sandbox.shell("rm *.turncoat-rules");
    sandbox.run("replay r").fails(1, &["the rules of nim are gone", &hash, "--game"]);
    assert_has(&sandbox.run("report r").ok().stdout, &["random"]);
    sandbox.run("replay r --game bluff.so").fails(2, &["the record is of nim"]);
    assert_eq!(sandbox.run("replay r --game nim.so").ok().stderr, "");
}

#[test]
fn recent_runs_keep_only_the_rules_that_they_may_need() {
    let sandbox = with_nim();
    sandbox.run("play nim.so random random --games 1").ok();
    sandbox.shell("touch -d 2001-01-01 .turncoat/runs/0000.turncoat-rules; echo >> nim.so");
    sandbox.run("play nim.so random random --games 1").ok();
    let kept = sandbox.shell("ls .turncoat/runs/*.turncoat-rules").stdout;
    assert!(kept.lines().count() == 2 && !kept.contains("/0000."), "{kept}");
}
