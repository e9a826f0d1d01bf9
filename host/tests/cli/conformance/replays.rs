//! A record replays as it was played, and a bot can be asked about any of its turns.

use super::{Game, stored};
use crate::CALM;
use crate::harness::{assert_has, events};

for_every_game!(
    every_record_replays_as_recorded_and_a_changed_result_is_noticed,
    a_bot_that_is_asked_has_the_seats_seed_parameters_and_past,
    check_passes_a_sound_bot_and_its_state,
);

fn every_record_replays_as_recorded_and_a_changed_result_is_noticed(game: &Game) {
    let sandbox = game.sandbox();
    sandbox.run(&game.duel("--games 4 --out r")).ok();
    for index in 0..4 {
        assert_eq!(sandbox.run(&format!("replay r --index {index}")).ok().stderr, "");
    }
    let turn = 2 * game.mischief_turn();
    let asked = format!("replay r --index 0 --turn {turn} --ask {} {CALM}", game.strong);
    let asked = sandbox.run(&asked).ok().stdout;
    let word_after = |word| asked.split(word).nth(1).unwrap().split_whitespace().next();
    assert_eq!(word_after(" played "), word_after(" plays "), "{asked}");
    assert!(!sandbox.run("replay r --turn 1 --position").ok().stdout.trim().is_empty());

    let mut record = stored(&sandbox, "r").remove(0);
    record["seats"][0]["score"] = 77.into();
    let changed = sandbox.write("changed", record.to_string()).run("replay changed").ok();
    assert_has(&changed.stderr, &["differs from its record", "77"]);
}

fn a_bot_that_is_asked_has_the_seats_seed_parameters_and_past(game: &Game) {
    let sandbox = game.with_unruly("chatty = true");
    let record = sandbox.record(&game.play("bot random --out r"));
    game.configure(&sandbox, "");
    let ask = |flags: &str| sandbox.run(&format!("replay r --seat 0 {flags} {CALM}")).ok().stdout;
    let earlier = 2 * game.mischief_turn();
    let (turn, _) = events(&record, "log").remove(earlier as usize);
    let asked = ask(&format!("--turn {turn} --ask bot"));
    let note = format!("count {} seed {}", earlier + 1, record["seats"][0]["seed"]);
    assert_has(asked.split_once("asked:").unwrap().1, &[&note]);
    assert_has(&ask("--ask bot"), &["plays as bot"]);
    assert_has(&ask("--ask bot,choice=1"), &["differs from bot"]);
}

fn check_passes_a_sound_bot_and_its_state(game: &Game) {
    let sandbox = game.with_unruly("");
    let check = |bot| sandbox.run(&format!("check {bot} --game {} {CALM}", game.name)).ok().stdout;
    assert_has(&check(game.weak), &["no faults"]);
    let state = if game.has_text_bots() { "it catches up" } else { "save and restore: ok" };
    assert_has(&check("bot"), &[state, "no faults"]);
}
