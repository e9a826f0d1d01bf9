//! A bot that faults loses that turn and nothing more.

use serde_json::Value;

use super::Game;
use crate::CALM;
use crate::harness::{Sandbox, assert_has, events};

for_every_game!(
    of many turns:
    a_plugin_that_hangs_times_out,
    a_panic_is_told_with_its_file_and_line,
    a_plugin_that_dies_is_a_crash,
    an_illegal_action_is_its_bots_fault,
    a_bot_that_is_out_ranks_last,
);

/// Plays a game in which `bot` faults when it is asked the second time, and checks all that must
/// hold then. Gives the fault's text.
fn survives(game: &Game, sandbox: &Sandbox, mischief: &str, flags: &str, kind: &str) -> String {
    game.configure(sandbox, &format!("mischief = '{mischief}', turns = [1], chatty = true"));
    let played = sandbox.run(&game.timed(&format!("bot random --games 1 --json {flags}"))).ok();
    let record = played.records().remove(0);
    let [(turn, text)] = &events(&record, "fault")[..] else { panic!("{mischief}: {record}") };
    assert_eq!(events(&record, kind).len(), 1, "{record}");
    assert_eq!(record["seats"][0]["faults"], 1);
    assert_ne!(record["seats"][0]["out"], true);
    assert_has(&played.stderr, &[&format!("turn {turn}, bot (seat 0): {kind}: {text}")]);
    assert_eq!(sandbox.run("replay").ok().stderr, "");

    // The new worker goes on from the state of the first turn.
    let logs = events(&record, "log");
    let counts = logs.iter().filter_map(|(_, log)| log.split_once("count ")?.1.split(' ').next());
    let mut counts: Vec<usize> = counts.map(|count| count.parse().unwrap()).collect();
    // An external referee is given an illegal answer too, so its bot is not taken back.
    if kind == "illegal" && !game.has_text_bots() || mischief == "hang-in-save" {
        assert_eq!(counts.remove(1), 2, "the lost turn gave its notes");
    }
    assert!(counts.len() >= 2 && counts.iter().copied().eq(1..=counts.len()), "{record}");
    text.clone()
}

fn a_plugin_that_hangs_times_out(game: &Game) {
    let sandbox = game.with_unruly("");
    let in_save = match game.has_text_bots() {
        true => "while in `played`: no answer in 1 s",
        false => "while saving: no answer in 1 s",
    };
    for (mischief, cause) in [
        ("loop", "no answer in 300 ms"),
        ("sleep", "no answer in 300 ms"),
        ("hang-in-save", in_save),
    ] {
        let flags = "--budget-ms 300 --setup-ms 1000";
        assert_eq!(survives(game, &sandbox, mischief, flags, "timeout"), cause);
    }
}

fn a_panic_is_told_with_its_file_and_line(game: &Game) {
    let text = survives(game, &game.with_unruly(""), "panic", CALM, "panic");
    let line = text.strip_prefix("the plan has a hole at host/tests/plugins/unruly/src/lib.rs:");
    assert!(line.is_some_and(|line| line.parse::<u32>().is_ok()), "{text}");
}

fn a_plugin_that_dies_is_a_crash(game: &Game) {
    let sandbox = game.with_unruly("");
    for (mischief, cause) in
        [("segfault", "SIGSEGV"), ("exit", "exited with status 7"), ("overflow", "stack overflow")]
    {
        assert_has(&survives(game, &sandbox, mischief, CALM, "crash"), &[cause]);
    }
}

fn an_illegal_action_is_its_bots_fault(game: &Game) {
    if let Some(cause) = game.illegal {
        assert_has(&survives(game, &game.with_unruly(""), "stray", CALM, "illegal"), &[cause]);
    }
}

fn a_bot_that_is_out_ranks_last(game: &Game) {
    let sandbox = game.with_unruly("mischief = 'panic', turns = [1]");
    let records = sandbox.records(&game.play("bot random --games 2 --max-faults 1 --jobs 1"));
    let seat: &Value = &records[0]["seats"][0];
    assert_eq!((&seat["out"], &seat["faults"]), (&true.into(), &1.into()));
    assert_eq!(seat["rank"], game.seats);
    assert_ne!(records[0]["won"], true);
    assert_has(&sandbox.run("report").ok().stdout, &["1 panic, out in 1"]);
    assert_eq!(sandbox.run("replay --index 0").ok().stderr, "");
}
