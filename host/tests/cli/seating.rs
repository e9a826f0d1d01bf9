//! No seat or neighbour favours a bot, and a game that did not end has no scores.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has};
use crate::tournaments::report;
use crate::{CALM, with_lab};

/// `adder.sh` plays `skill` plus a number from 0 to 4 that follows from its seed.
fn with_adder() -> Sandbox {
    let sandbox = with_lab();
    sandbox.write("adder.sh", include_str!("../data/release-2/input/adder.sh"));
    sandbox
}

fn seated(record: &Value, field: &str) -> Vec<String> {
    record["seats"].as_array().unwrap().iter().map(|seat| seat[field].to_string()).collect()
}

#[test]
fn neither_twin_is_better_where_neighbours_matter() {
    let sandbox = with_adder();
    for others in ["adder.sh,skill=-20", "adder.sh,skill=-20 adder.sh,skill=20"] {
        for twins in ["adder.sh,twin=1 adder.sh,twin=2", "adder.sh,twin=2 adder.sh,twin=1"] {
            let flags = "--set neighbours=true --sprt 0,100 --rounds 18 --require-better";
            sandbox.run(&format!("play lab {twins} {others} {flags} {CALM}")).fails(3, &[]);
            let points = report(&sandbox, "")[0]["sprt"]["mean"].as_f64().unwrap();
            assert!((0.4..0.6).contains(&points), "{twins} {others}: {points}");
        }
    }
}

#[test]
fn every_seating_is_played_equally_often_on_every_board_in_every_schedule() {
    let sandbox = Sandbox::new();
    let four = "random search,nodes=1 search,nodes=2 search,nodes=3";
    let three = "random search,nodes=1 search,nodes=2";
    for (description, seatings) in [
        (format!("{three} --rounds 2"), 6),
        (format!("{three} --rounds 4 --map open --map caves"), 2 * 6),
        (format!("{four} --rounds 6"), 24),
        (format!("{four} --seats 3 --rounds 2"), 24),
        (format!("{four} --seats 3 --rounds 2 --schedule gauntlet"), 18),
        (format!("{four} --seats 3 --rounds 2 --schedule ladder"), 24),
        (format!("{three} --seats 4 --rounds 6"), 24),
        ("random greedy --seats 3 --rounds 2".into(), 6),
        ("random greedy --seats 3 --rounds 4 --schedule ladder".into(), 6),
        // Partners that sit opposite each other stay partners.
        ("random greedy --seats 4 --rounds 3".into(), 2),
    ] {
        let mut counts = BTreeMap::<_, u32>::new();
        for record in sandbox.records(&format!("play khiva {description} --max-turns 1 {CALM}")) {
            *counts
                .entry((record["map_name"].to_string(), seated(&record, "entry")))
                .or_default() += 1;
        }
        assert_eq!(counts.len(), seatings, "{description}: {counts:?}");
        assert_eq!(counts.values().min(), counts.values().max(), "{description}: {counts:?}");
        let warnings = report(&sandbox, "")[0]["warnings"].to_string();
        assert!(!warnings.contains("missing") && !warnings.contains("unbalanced"), "{warnings}");
    }
}

#[test]
fn a_tuned_bot_follows_each_opponent_equally_often() {
    let sandbox = with_adder();
    let bots = "adder.sh adder.sh,skill=1 adder.sh,skill=2";
    sandbox.run(&format!("tune lab {bots} --range skill=0..4 --rounds 2 --out r {CALM}")).ok();
    let mut counts = BTreeMap::<_, u32>::new();
    for record in crate::harness::parse_records(&sandbox.read("r")) {
        if record["tuning"].is_object() {
            *counts.entry(seated(&record, "entry")).or_default() += 1;
        }
    }
    assert_eq!(Vec::from_iter(counts.into_values()), [2; 6]);
}

#[test]
fn a_game_that_waits_for_a_seat_that_is_out_has_no_scores() {
    let sandbox = with_adder();
    sandbox.write("quits.sh", "exit 1");
    let bots = "adder.sh,skill=20 adder.sh quits.sh";
    let play = format!("play lab {bots} --set insist=true --set turns=30 --out r --json {CALM}");
    let played = sandbox.run(&play).ok();
    assert_has(&played.stderr, &["game 0 did not end"]);
    let record = &played.records()[0];
    assert_eq!(record["unfinished"], json!(true));
    assert_eq!(seated(record, "score"), ["0.0"; 3]);
    assert_eq!(seated(record, "rank"), ["1", "1", "3"]);

    let replayed = sandbox.run("replay r --index 0").ok();
    assert_has(&replayed.stdout, &["The game did not end"]);
    assert_eq!(replayed.stderr, "");
}
