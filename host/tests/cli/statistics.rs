//! Standings and verdicts say what the games show, and what they do not.

use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Sandbox, assert_has};
use crate::tournaments::report;

fn play(arguments: &str) -> String {
    format!("play khiva {arguments} {CALM}")
}

pub fn warnings(standings: &Value) -> Vec<&str> {
    let warnings = standings["warnings"].as_array().unwrap();
    warnings.iter().map(|warning| warning["kind"].as_str().unwrap()).collect()
}

/// Records of a game that the host does not know. `scores` has those of bots `a` and `b` in each
/// round, which is a game for each if `solo`, and otherwise one between them.
pub fn invented(solo: bool, scores: impl Iterator<Item = [f64; 2]>, sprt: Value) -> String {
    let mut lines = Vec::new();
    for (round, scores) in scores.enumerate() {
        let seat = |entry: usize| {
            let (bot, rank) = (["a", "b"][entry], 1 + u32::from(scores[1 - entry] > scores[entry]));
            json!({ "bot": bot, "build": format!("1234567{entry}"), "entry": entry,
                    "score": scores[entry], "rank": rank, "faults": 0 })
        };
        let games = if solo { json!([[seat(0)], [seat(1)]]) } else { json!([[seat(0), seat(1)]]) };
        for seats in games.as_array().unwrap() {
            let record = json!({ "format": 1, "game": "darts", "match": "1e234567", "seed": 0,
                "index": lines.len(), "round": { "index": round, "games": 1 + u32::from(solo) },
                "sprt": sprt, "higher_is_better": solo, "seats": seats, "throws": round });
            lines.push(format!("{record}\n"));
        }
    }
    lines.concat()
}

#[test]
fn the_interval_and_the_test_share_their_samples_and_name_their_maps() {
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        let map = sandbox.run(&format!("khiva map --seed {seed}")).ok().stdout;
        sandbox.write(&format!("maps/{seed}.map"), map);
    }
    let command = play("greedy random --sprt 0,100 --map maps --jobs 1 --out r --require-better");
    let played = sandbox.run(&command).ok();
    assert!(!played.stderr.contains("at most"), "{}", played.stderr);
    let sentence = played.stdout.lines().last().unwrap();
    assert_has(sentence, &["greedy is better than random", "these 2 maps only"]);

    let standings = &report(&sandbox, "r")[0];
    let test = &standings["sprt"];
    assert_eq!(json!([test["low"], test["high"], test["verdict"]]), json!([0, 100, "better"]));
    assert_eq!((&test["samples"], &standings["boards"]), (&standings["samples"], &json!(2)));
    assert_eq!(test["samples"].as_u64().unwrap() % 2, 0);
    assert!(standings["pairs"][0]["score"]["low"].as_f64() > Some(0.5), "{standings}");
    assert_has(&sandbox.run("report r --require-better").ok().stdout, &[sentence]);
    assert_has(&sandbox.run("report r --csv").ok().stdout, &[",0,100,", ",better,false,"]);
    sandbox.run("report r --html page.html").ok();
    assert_has(&sandbox.read("page.html"), &[sentence]);
}

#[test]
fn rounds_that_only_repeat_bring_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("m", ">...\n...<\n").write("c.sh", "echo C > c.out");
    sandbox.write("a.sh", "echo A > a.out");
    let command = play("./c.sh ./a.sh --map m --max-turns 1 --sprt 0,400 --out r --require-better");
    let played = sandbox.run(&command).fails(3, &[]);
    assert_has(&played.stdout, &["on 1 map;", "There is no verdict: every round repeats"]);
    let standings = &report(&sandbox, "r")[0];
    assert_eq!(warnings(standings), ["repeated"]);
    assert_eq!(standings["sprt"]["verdict"], "undecided");
    assert_eq!(standings["bots"][0]["elo"]["margin"], Value::Null);
}

#[test]
fn a_bot_that_never_moves_stops_the_test() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "import nosuchmodule").write("b.py", "import nosuchmodule # too");
    let command = play("./a.py ./b.py --sprt 0,20 --out r");
    sandbox.run(&command).fails(1, &["a never made a move", "nosuchmodule"]);
    let standings = &report(&sandbox, "r")[0];
    assert_eq!(warnings(standings), ["never-moved", "never-moved"]);
    assert_eq!(standings["sprt"]["verdict"], "undecided");
}

#[test]
fn the_same_code_is_named_first() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[bots.twin]\nstrategy = 'random'");
    let said = |bots: &str| {
        let played = sandbox.run(&play(&format!("{bots} --sprt 0,20 --games 2 --max-turns 2")));
        [played.stderr, played.stdout].map(|text| text.contains("same code"))
    };
    assert_eq!((said("twin random"), said("twin greedy")), ([true; 2], [false; 2]));
    sandbox.run(&play("twin random --sprt 0,1001")).fails(2, &["-1000 to 1000"]);
    sandbox.run(&play("twin random --require-better")).fails(2, &["needs `sprt`"]);
}

#[test]
fn missing_and_unbalanced_games_are_pointed_out() {
    let sandbox = Sandbox::new();
    for shard in 1..=3 {
        let flags = format!("--seats 2 --games 12 --max-turns 2 --shard {shard}/3 --out {shard}");
        sandbox.run(&play(&format!("greedy random random {flags}"))).ok();
    }
    assert!(warnings(&report(&sandbox, "1 2 3")[0]).is_empty());
    for shards in ["1 2", "1 3", "2 3"] {
        assert_has(&sandbox.run(&format!("report {shards}")).ok().stdout, &["games are missing"]);
    }
    let crowd = format!("{} --seats 4 --games 4 --max-turns 1", "greedy random ".repeat(15));
    let played = sandbox.run(&play(&crowd)).ok();
    assert_has(&played.stderr, &["a round is 109620 games"]);
    assert_has(&played.stdout, &["unbalanced"]);
}

#[test]
fn conflicting_records_give_one_result_in_any_order() {
    let sandbox = Sandbox::new();
    let [won, lost] = [[1.0, 0.0], [0.0, 1.0]]
        .map(|scores| invented(false, std::iter::repeat_n(scores, 20), Value::Null));
    sandbox.write("one", format!("{won}{lost}")).write("other", format!("{lost}{won}{won}"));
    let standings = report(&sandbox, "one");
    assert_eq!(standings, report(&sandbox, "other"));
    assert_eq!(
        (warnings(&standings[0]), &standings[0]["games"]),
        (vec!["conflicting"], &json!(20))
    );
}

#[test]
fn a_worse_bot_is_called_so_and_early() {
    let sandbox = Sandbox::new();
    let test = |scores: [f64; 2]| {
        let bounds = json!({ "low": 0, "high": 20 });
        sandbox.write("r", invented(false, std::iter::repeat_n(scores, 100), bounds));
        report(&sandbox, "r")[0]["sprt"].clone()
    };
    let (level, worse) = (test([0.0, 0.0]), test([-5.0, -1.0]));
    assert_eq!(json!([level["verdict"], level["worse"]]), json!(["not-better", false]));
    assert_eq!(json!([worse["verdict"], worse["worse"]]), json!(["not-better", true]));
    assert!(worse["games"].as_u64().unwrap() * 4 < level["games"].as_u64().unwrap());
    let table = sandbox.run("report r --require-better").fails(3, &[]).stdout;
    assert_has(
        &table,
        &["a is worse than b, so plainly that the test ended early", "100.0 (95.4 to 100.0)"],
    );
}

#[test]
fn a_solo_game_may_have_fractional_and_negative_gains() {
    let sandbox = Sandbox::new();
    let scores = (0..120).map(|round| [f64::from(round % 4) / 8.0 - 0.25, -0.5]);
    sandbox.write("r", invented(true, scores, json!({ "low": 0, "high": 0.1 })));
    let standings = &report(&sandbox, "r")[0];
    let (best, pair) = (&standings["bots"][0], &standings["pairs"][0]);
    assert_eq!(json!([best["bot"], best["mean"]["value"]]), json!(["a", -0.0625]));
    assert_eq!(best["distribution"], json!({ "-0.25": 30, "-0.125": 30, "0": 30, "0.125": 30 }));
    assert_eq!(json!([pair["wins"], pair["difference"]["value"]]), json!([120, 0.4375]));
    assert_has(&sandbox.run("report r").ok().stdout, &["a is better than b"]);
    sandbox.run("report r --html page.html").ok();
}

#[test]
fn a_semicolon_starts_no_formula_and_hashes_stay_as_they_are() {
    let sandbox = Sandbox::new();
    let records = invented(false, [[1.0, 0.0]].into_iter(), Value::Null);
    sandbox.write("r", records.replace("\"a\"", "\"x;=1+1;\""));
    assert_has(&sandbox.run("report r --csv").ok().stdout, &["darts,1e234567,,x;'=1+1;,12345670,"]);
}
