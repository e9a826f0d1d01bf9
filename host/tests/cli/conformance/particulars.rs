//! What only some of the games do.

use super::games::{RADIO_SPIES, TIC_TAC_TOE};
use crate::CALM;
use crate::harness::{Sandbox, assert_has, events};

#[test]
fn every_bot_meets_the_same_boards_in_every_seat() {
    let sandbox = Sandbox::new();
    let khiva =
        sandbox.records(&format!("play khiva greedy random --games 4 --max-turns 1 {CALM}"));
    let firsts: Vec<_> = khiva.iter().map(|record| record["seats"][0]["bot"].clone()).collect();
    assert_eq!(firsts, ["greedy", "random", "greedy", "random"]);
    assert!(khiva[0]["map"] == khiva[1]["map"] && khiva[1]["map"] != khiva[2]["map"]);
    let printed = sandbox.run("khiva map rooms --round 1").ok().stdout;
    assert_eq!(khiva[2]["map"], serde_json::json!(printed.lines().collect::<Vec<_>>()));

    let pair = sandbox.records(&format!("play radio-spies greedy random --games 4 {CALM}"));
    let alone = sandbox.records(&format!("play radio-spies random --games 2 {CALM}"));
    assert!(
        pair[2]["layout"] == pair[3]["layout"]
            && pair[2]["layout"] == alone[1]["layout"]
            && pair[0]["layout"] != pair[2]["layout"]
    );
}

#[test]
fn a_bare_run_plays_both_games_and_shows_boards_and_results() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run("run --max-turns 3").ok().stdout;
    assert_has(&shown, &["9 of 9 found", "bayes", "turn 3 of 3", "search", "rank"]);
    assert_eq!(sandbox.read(".turncoat/.gitignore"), "*\n");
}

#[test]
fn a_map_that_starts_separated_ends_before_the_first_turn_with_shared_ranks() {
    let sandbox = Sandbox::new();
    sandbox.write("m", ">.#>.#<");
    let record = sandbox.record("play khiva random random random --map m");
    let ranks: Vec<_> = (0..3).map(|seat| record["seats"][seat]["rank"].clone()).collect();
    assert_eq!(
        (record["actions"].to_string(), ranks),
        ("[]".into(), vec![1.into(), 1.into(), 3.into()])
    );
}

#[test]
fn in_a_game_of_turns_only_the_mover_is_asked_and_an_illegal_action_is_its_fault() {
    let record = TIC_TAC_TOE
        .sandbox()
        .record(&TIC_TAC_TOE.play("tic_tac_toe.so:middle tic_tac_toe.so:first --seed 1"));
    assert_eq!(record["actions"][0], serde_json::json!([4, null]));
    assert_eq!(record["actions"][2], serde_json::json!([null, null]));
    assert!(record["seats"][1]["think_us"][0].is_null());
    let illegal = events(&record, "illegal");
    assert_eq!(illegal[0], (2, "that square is taken".into()));
    assert_eq!(
        (&record["seats"][0]["rank"], &record["seats"][1]["faults"]),
        (&2.into(), &0.into())
    );
}

#[test]
fn in_radio_spies_a_bot_that_faults_is_asked_again() {
    for (mischief, kind, cause) in [
        ("repeat", "illegal", "a1 has been probed"),
        ("stray", "illegal", "off the 3 by 3"),
        ("exit", "crash", "7"),
    ] {
        let sandbox = RADIO_SPIES.with_unruly(&format!("mischief = '{mischief}', turns = [1]"));
        let record = sandbox.record(&format!("play radio-spies bot --size 3 --spies 8 {CALM}"));
        assert_has(&events(&record, kind)[0].1, &[cause]);
        assert_eq!(
            (&record["won"], &record["seats"][0]["faults"], &record["probes"][1]["square"]),
            (&true.into(), &1.into(), &"b1".into())
        );
    }
}
