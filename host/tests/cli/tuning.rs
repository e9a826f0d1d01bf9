//! `tune`, on a game of one turn whose bot has a known strength.

#[path = "../plugins/race/src/peak.rs"]
mod peak;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Finished, Sandbox, assert_has, library, parse_records, until};

const CONFIG: &str = "[games.race]\nplugin = 'librace.so'\n[bots.runner]\nplugin = 'librace.so'\n";

/// A sandbox with the game `race` and its bot `runner`, whose table `more` goes on.
fn with_race(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("librace.so", library("race")).write("config.toml", format!("{CONFIG}{more}"));
    sandbox
}

fn tune(sandbox: &Sandbox, arguments: &str) -> Finished {
    sandbox.run(&format!("tune {arguments} {CALM}"))
}

fn result(sandbox: &Sandbox, arguments: &str) -> Value {
    tune(sandbox, &format!("{arguments} --json")).ok().stdout.parse().unwrap()
}

#[test]
fn tuning_climbs_in_self_play_against_opponents_among_three_and_alone() {
    let sandbox = with_race("params = { e = 0.0, gear = 7 }");
    for table in ["", "runner,e=0.3 runner,e=0.4 --seats 2", "--seats 3", "--seats 1"] {
        let ranges = "--range e=0.0..1.0 --range gear=1..9";
        let tuned = result(&sandbox, &format!("race runner {table} {ranges} --games 600"));
        let (e, gear) = (&tuned["params"]["e"], &tuned["params"]["gear"]);
        let gained = peak::shortfall([0.5, 0.5, 0.5, 0.5, 0.0])
            - peak::shortfall([0.5, 0.5, 0.5, 0.5, e.as_f64().unwrap()]);
        assert!(gained > 250.0 && gear.as_u64().unwrap() < 7, "{table}: {tuned}");
        assert_eq!(tuned["sprt"]["verdict"], "better", "{table}: {tuned}");
    }
}

#[test]
fn a_run_killed_twice_ends_as_an_unbroken_one_with_other_jobs() {
    let sandbox = with_race("");
    let run = "race runner --range a=0.0..1.0 --range gear=1..9 --games 200";
    let unbroken = result(&sandbox, &format!("{run} --jobs 1 --out unbroken"));
    let stored = || std::fs::read_to_string(sandbox.path("broken")).unwrap_or_default();
    for games in [10, 30] {
        let host = sandbox.spawn(&format!("tune {run} --out broken --delay-ms 30 {CALM}"));
        until("games are stored", || stored().lines().count() >= games);
        assert_eq!(host.signal(Signal::KILL).status, None);
    }
    let partial = sandbox.run("report broken").ok().stdout;
    assert_has(&partial, &["of 200 games of tuning, and so not yet tested"]);
    assert_eq!(result(&sandbox, &format!("{run} --out broken")), unbroken);

    let tuning_games = |file| {
        let records = parse_records(&sandbox.read(file)).into_iter().map(crate::harness::untimed);
        records.filter(|record| record["tuning"].is_object()).collect::<Vec<_>>()
    };
    assert_eq!(tuning_games("broken"), tuning_games("unbroken"));
    let finished = stored();
    assert_eq!(result(&sandbox, &format!("{run} --out broken")), unbroken);
    assert_eq!(stored(), finished);
}

#[test]
fn a_match_is_tuned_reported_and_gives_a_line_for_the_config() {
    let matches = "[matches.weights]\ngame = 'race'\nbots = ['runner']\ngames = 400\nout = 'r'\n\
                   ranges = { e = [-1.0, 0.0] }";
    let sandbox = with_race(&format!("params = {{ e = -0.5, label = 'a \"b\"' }}\n{matches}"));
    let shown = tune(&sandbox, "weights --require-better").ok();
    assert_has(&shown.stderr, &["e in -1.0..0.0, from -0.5", "after 200 games: e="]);
    let phrases = ["e ended at the high edge", "runner (tuned) is better than runner"];
    assert_has(&shown.stdout, &phrases);
    assert_has(&sandbox.run("report").ok().stdout, &phrases);

    let report: Value = sandbox.run("report r --json").ok().stdout.parse().unwrap();
    let (run, matches) = (&report["tunings"][0], report["matches"].as_array().unwrap());
    assert_eq!((matches.len(), &run["games"]), (1, &json!(400)));
    let records = parse_records(&sandbox.read("r"));
    let (tuning, test): (Vec<_>, Vec<_>) = records.iter().partition(|it| it["tuning"].is_object());
    assert_eq!(matches[0]["games"], test.len());
    assert!(test.iter().all(|it| tuning.iter().all(|old| old["round_seed"] != it["round_seed"])));

    let line = shown.stdout.lines().find(|line| line.starts_with("params = ")).unwrap();
    sandbox.write("config.toml", format!("{CONFIG}{line}"));
    let params = &sandbox.record(&format!("play race runner {CALM}"))["seats"][0]["params"];
    assert_eq!(*params, json!({ "e": run["parameters"][0]["value"], "label": "a \"b\"" }));
}

#[test]
fn the_tuned_bot_is_not_named_by_the_values_that_it_began_with() {
    let shown = tune(&with_race(""), "race runner,e=-0.5 --range e=-1.0..0.0 --games 400").ok();
    assert_has(&shown.stdout, &["runner (tuned) is better than runner,e=-0.5", "give runner this"]);
}

#[test]
fn no_gain_is_claimed_for_values_that_are_no_better() {
    let sandbox = with_race("");
    // The bot's own value, 0.5, is better than any in the range.
    let shown = tune(&sandbox, "race runner --range e=1.0..2.0 --games 200 --require-better");
    let shown = shown.fails(3, &[]).stdout;
    assert_has(&shown, &["is worse than runner", "has not accepted these values"]);
    let same = result(&sandbox, "race runner,gear=3 --range gear=3..4 --games 40 --seats 1");
    assert_eq!((&same["params"], &same["sprt"]["games"]), (&json!({"gear": 3}), &json!(0)));
}

#[test]
fn where_a_lower_score_is_better_tuning_lowers_it() {
    let sandbox = with_race("");
    tune(&sandbox, "race runner --seats 1 --range e=0.0..0.4 --games 100 --out r").ok();
    sandbox.write("lower", sandbox.read("r").replace("\"higher_is_better\":true,", ""));
    let value = |file| {
        let report: Value =
            sandbox.run(&format!("report {file} --json")).ok().stdout.parse().unwrap();
        report["tunings"][0]["parameters"][0]["value"].as_f64().unwrap()
    };
    assert!(value("lower") < 0.05 && value("r") > 0.35);
}

#[test]
fn in_a_round_both_sets_of_values_meet_each_opponent_from_each_seat_with_the_same_seeds() {
    let sandbox = with_race("");
    let bots = "runner runner,gear=1 runner,gear=2";
    tune(&sandbox, &format!("race {bots} --seats 2 --range a=0.0..1.0 --rounds 2 --out r")).ok();
    let mut records = parse_records(&sandbox.read("r"));
    records.retain(|record| record["tuning"].is_object());
    let of_seats =
        |record: &Value, field: &str| json!([0, 1].map(|seat| &record["seats"][seat][field]));
    let seatings: Vec<_> = records.chunks(2).map(|pair| of_seats(&pair[0], "entry")).collect();
    assert_eq!(json!(seatings), json!([[0, 1], [1, 0], [0, 2], [2, 0]].repeat(2)));
    for pair in records.chunks(2) {
        assert_eq!(pair[0]["round_seed"], pair[1]["round_seed"]);
        assert_eq!(of_seats(&pair[0], "seed"), of_seats(&pair[1], "seed"));
        assert_ne!(of_seats(&pair[0], "params"), of_seats(&pair[1], "params"));
    }
}

#[test]
fn a_program_is_tuned() {
    let sandbox = with_race("");
    sandbox.write("fast.sh", "read -r _; echo $TURNCOAT_PARAM_SPEED");
    let tuned = result(&sandbox, "race fast.sh,speed=1 --range speed=0..10 --games 20");
    assert!(tuned["params"]["speed"].as_u64().unwrap() > 2, "{tuned}");
}

#[test]
fn what_cannot_be_tuned_is_explained() {
    let sandbox = with_race(
        "params.label = 'x'\n[matches.m]\ngame = 'race'\nbots = ['runner']\nranges.a = [1]",
    );
    for (arguments, status, phrases) in [
        ("race runner", 2, &["no range"][..]),
        ("race --range a=0..1", 2, &["turncoat tune race BOT"]),
        ("m", 1, &["two numbers", "config.toml:9"]),
        ("race runner --range a=1..1", 2, &["a=1..1, which is empty"]),
        ("race runner --range a=0..nan", 2, &["must lie between"]),
        ("race runner --range a=0...5", 2, &["NAME=LOW..HIGH"]),
        ("race runner --range a=0..1 --range a=0..2", 2, &["twice"]),
        ("race runner --range geer=1..5", 1, &["no parameter `geer`", "try: `gear`"]),
        ("race runner --range label=1..5", 1, &["only a number", "config.toml:5"]),
        ("race runner,a=0.5 --range a=0..1", 1, &["--range a=0.0..1.0"]),
        ("race runner --range gear=1.0..5.0", 1, &["gear=3.0", "two whole ends"]),
        ("race runner --range gear=1..10", 1, &["`gear` reaches 10", "nine gears"]),
        ("race runner --range brittle=0.0..1.0", 1, &["cannot play with brittle=0.", "it broke"]),
        ("race runner --range a=0..1 --games 1", 2, &["one step of tuning takes 2"]),
        ("race runner --range a=0..1 --shard 1/2", 2, &["--shard cannot go with"]),
        ("race runner human --range a=0..1", 2, &["a person"]),
    ] {
        tune(&sandbox, arguments).fails(status, phrases);
    }
}
