//! Games whose rules are a plugin: secrets, any number of seats, and rules that go wrong.

use serde_json::json;

use crate::CALM;
use crate::harness::{Running, Sandbox, assert_has, events, library, parse_records};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["bluff", "nim", "nim_bots"] {
        sandbox.write(&format!("{name}.so"), library(name));
    }
    sandbox
}

#[test]
fn random_plays_a_game_that_lists_no_actions_with_any_number_of_seats() {
    for seats in [1, 3, 8] {
        let sandbox = sandbox();
        sandbox
            .run(&format!("play bluff.so random bluff.so --seats {seats} --games 4 --out r {CALM}"))
            .ok();
        let records = parse_records(&sandbox.read("r"));
        assert!(records.iter().all(|it| events(it, "fault").is_empty()));
        assert_eq!(records[0]["actions"][0].as_array().unwrap().len(), seats);
        assert_has(&sandbox.read("r"), &["{\"Guess\":{"]);
        // A pass is `null` in JSON and earns points, so a replay that missed one would differ.
        for index in 0..4 {
            assert_eq!(sandbox.run(&format!("replay r --index {index}")).ok().stderr, "");
        }
    }
}

#[test]
fn a_record_has_the_rules_the_settings_and_each_seats_actions() {
    let record = sandbox()
        .record(&format!("play nim.so nim_bots.so:perfect nim_bots.so:one --set stones=6 {CALM}"));
    assert_eq!(record["actions"], json!([[2, null], [null, 1], [3, null]]));
    assert_eq!((&record["game"], &record["settings"]), (&json!("nim"), &json!({ "stones": 6 })));
    assert_eq!(record["rules"], blake3::hash(&library("nim")).to_hex()[..8]);
    assert_eq!((&record["seats"][0]["rank"], &record["seats"][1]["rank"]), (&json!(1), &json!(2)));
}

#[test]
fn rules_that_fail_make_the_game_void_and_a_command_repeats_the_failure() {
    let flaws: [(&str, &[&str]); 6] = [
        ("panic", &["the die fell off the table", "bluff/src/lib.rs:", "in turn 2"]),
        ("crash", &["SIGABRT"]),
        ("hang", &["10 s"]),
        ("endless", &["never ends", "50 turns"]),
        ("seat", &["`to_act` names seat 2"]),
        ("scores", &["`scores` gives [NaN, NaN]"]),
    ];
    for (flaw, phrases) in flaws {
        let sandbox = sandbox();
        let played =
            sandbox.run(&format!("play bluff.so random random --set flaw={flaw} --json --jobs 1"));
        let played = played.fails(1, phrases).fails(1, &["is void"]);
        assert_eq!(played.stdout, "");
        let (_, command) = played.stderr.split_once("try: turncoat ").unwrap();
        if flaw != "hang" {
            sandbox.run(command.lines().next().unwrap()).fails(1, phrases);
        }
    }
}

#[test]
fn check_passes_sound_rules_and_names_what_is_wrong_with_others() {
    let sandbox = sandbox();
    sandbox.write("config.toml", "[games.stones]\nplugin = 'nim.so'");
    for game in [
        "nim.so",
        "stones",
        "--game bluff.so --seats 3",
        "khiva --seats 2 --size 4",
        "radio-spies --size 3 --spies 2",
    ] {
        assert_has(&sandbox.run(&format!("check {game}")).ok().stdout, &["every game repeated"]);
    }
    for (flaw, cause) in
        [("panic", "fell off"), ("endless", "never ends"), ("static", "do not repeat")]
    {
        sandbox.run(&format!("check --game bluff.so --set flaw={flaw}")).fails(1, &[cause]);
    }
    let bot = sandbox.run(&format!("check nim_bots.so:perfect {CALM}")).ok();
    assert_has(&bot.stdout, &["playing nim", "no faults"]);
    sandbox.run("check nim_bots.so:one --set stones=3").fails(2, &["--set is for checking a game"]);
}

#[test]
fn a_person_sees_no_other_seats_secrets() {
    let sandbox = sandbox();
    sandbox.write("typed", "fold\n".to_owned() + &"Fold\n".repeat(6));
    let mut command = sandbox.command(&format!("play bluff.so human bluff.so {CALM}"));
    let played = Running::new(command.stdin(std::fs::File::open(sandbox.path("typed")).unwrap()))
        .finish()
        .ok();
    let shown = played.stdout + &played.stderr;
    let (during, _) = shown.rsplit_once("your turn").unwrap();
    assert_has(during, &["seat 0 sees", "own_die", "unknown variant `fold`", "(hidden)"]);
    assert!(!during.contains("seat 1 sees") && !during.contains("my die is"), "{during}");
}

#[test]
fn a_person_is_offered_the_legal_actions() {
    let sandbox = Sandbox::new();
    sandbox.write("ttt.so", library("tic_tac_toe"));
    let played = sandbox.run(&format!("play ttt.so human random {CALM}"));
    assert_has(&played.stderr, &["your turn, seat 0 (0, 1, 2, 3, 5, 6, 7, 8):"]);
}
