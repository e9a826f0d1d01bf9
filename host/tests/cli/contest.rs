//! `khiva turn`: a plugin under someone else's judge.

use crate::harness::{Sandbox, TURNCOAT, assert_has, flavour, letters};
use crate::{CALM, with_unruly};

/// Plays one turn, and gives the letter and standard error.
fn turn(sandbox: &Sandbox, turn: u32, budget_ms: u32) -> (String, String) {
    sandbox
        .write("map.in", format!("3 1\n{turn} 9 {budget_ms}\n2 0\n0 0 E\n2 0 W\n...\n"))
        .write("me.out", "stale");
    let stderr = sandbox.run("khiva turn bot --name me").ok().stderr;
    (sandbox.read("me.out"), stderr)
}

#[test]
fn state_lives_in_the_private_file_and_damage_to_it_costs_only_the_state() {
    let sandbox = with_unruly("chatty = true");
    sandbox.write("libunruly.so", flavour('A'));
    assert_eq!(turn(&sandbox, 0, 60_000).0, "A\n");
    assert_has(&turn(&sandbox, 1, 60_000).1, &["count 2 "]);
    assert_has(&turn(&sandbox, 0, 60_000).1, &["count 1 "]);
    sandbox.write("me.private", "garbage");
    let (letter, said) = turn(&sandbox, 1, 60_000);
    assert_eq!(letter, "A\n");
    assert_has(&said, &["me.private is damaged", "count 1 "]);
}

#[test]
fn a_valid_letter_is_written_whatever_the_plugin_does() {
    for (mischief, build, budget_ms, cause) in [
        ("loop", 'A', 3000, "timeout"),
        ("segfault", 'A', 60_000, "SIGSEGV"),
        ("", 'H', 1000, "hangs"),
    ] {
        let sandbox = with_unruly(&format!("mischief = '{mischief}', turns = [0]"));
        sandbox.write("libunruly.so", flavour(build));
        let (letter, said) = turn(&sandbox, 0, budget_ms);
        assert_eq!(letter, "C\n");
        assert_has(&said, &[cause]);
    }
}

#[test]
fn it_plays_under_a_judge_as_the_plugin_does_in_a_seat() {
    let sandbox = with_unruly("");
    let direct = sandbox.record(&format!("play khiva greedy still --max-turns 10 {CALM}"));
    sandbox.write(
        "me.sh",
        format!(
            "exec {TURNCOAT:?} khiva turn greedy --name me --seed {}",
            direct["seats"][0]["seed"]
        ),
    );
    assert_eq!(
        letters(&sandbox.record(&format!("play khiva me.sh still --max-turns 10 {CALM}")), 0),
        letters(&direct, 0)
    );
}

#[test]
fn it_never_builds_and_names_what_is_wrong_with_map_in() {
    let sandbox = Sandbox::new();
    sandbox.write("crate/Cargo.toml", "").write("map.in", "3 1\n0 9 300\n2 0\n0 0 E\n2 0 W\n...\n");
    sandbox.run("khiva turn crate --name me").fails(1, &["would have to be built"]);
    sandbox.write("map.in", "3 1\n0 9 300\n2 0\n0 0 E\n2 0 Q\n...\n");
    sandbox.run("khiva turn greedy --name me").fails(1, &["map.in:5: 2 0 Q", "N, E, S or W"]);
}
