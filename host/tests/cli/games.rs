//! The built-in games.

use crate::CALM;
use crate::harness::{Sandbox, assert_has, parse_records, workspace};

const MATCHES: [&str; 2] = [
    "khiva greedy random random --map caves --size 9x7",
    "radio-spies greedy random --size 6 --spies 4",
];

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

/// The file was written by release 0.1, and must never be regenerated.
#[test]
fn records_of_the_first_format_open_replay_and_are_played_alike_today() {
    let golden =
        std::fs::read_to_string(workspace().join("host/tests/data/format-1.jsonl")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("old.jsonl", &golden);
    assert_has(
        &sandbox.run("report old.jsonl").ok().stdout,
        &["khiva, match", "radio-spies, match"],
    );
    for record in parse_records(&golden) {
        assert_eq!(
            sandbox
                .run(&format!(
                    "replay old.jsonl --match {} --index {}",
                    record["match"], record["index"]
                ))
                .ok()
                .stderr,
            ""
        );
    }
    let generated = ["rooms", "maze", "open"]
        .map(|map| format!("khiva greedy random --map {map} --max-turns 12"));
    for description in generated.iter().map(String::as_str).chain(MATCHES) {
        let today = sandbox.record(&format!("play {description} --budget-ms 60000"));
        let old = parse_records(&golden)
            .into_iter()
            .find(|old| old["match"] == today["match"])
            .expect(description);
        for field in ["map", "actions", "layout", "probes"] {
            assert_eq!(old[field], today[field], "{description}");
        }
    }
}

#[test]
fn a_record_with_only_the_fixed_fields_is_read() {
    let sandbox = Sandbox::new();
    let record = r#"{"format": 1, "game": "khiva", "match": "c41d07be", "index": 0, "seed": 7,
        "seats": [{"bot": "a", "build": "1", "score": 3.0, "rank": 1, "faults": 0}, {"bot": "b", "build": "2", "score": 1.0, "rank": 2, "faults": 1}],
        "events": [{"turn": 0, "seat": 1, "kind": "timeout", "text": "no answer in 300 ms"}],
        "map": [">...<"], "max_turns": 5, "actions": ["M-", "CB"]}"#.replace('\n', "");
    sandbox.write("r", &record);
    assert_has(&sandbox.run("report r").ok().stdout, &["1 timeout"]);
    assert_eq!(sandbox.run("replay r").ok().stderr, "");
    sandbox.write("r", record.replace("\"CB\"", "\"BC\""));
    assert_has(
        &sandbox.run("replay r").ok().stderr,
        &["differs from its record", "scores come out as [2.0, 2.0]"],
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
