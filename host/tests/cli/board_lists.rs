//! Matches on several maps, generators and sizes, and their length in rounds.

use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Sandbox, assert_has, library};
use crate::tournaments::report;

const DUEL: &str = "play khiva greedy random --max-turns 1 --budget-ms 0";

/// Each round's map, as its name, width and height.
fn maps(records: &[Value]) -> Vec<String> {
    let map = |record: &Value| {
        let (name, rows) =
            (record["map_name"].as_str().unwrap(), record["map"].as_array().unwrap());
        format!("{name} {}x{}", rows[0].as_str().unwrap().len(), rows.len())
    };
    records.iter().step_by(2).map(map).collect()
}

fn with_match(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let duel = "game = 'khiva'\nbots = ['greedy', 'random']\nmax_turns = 1\nbudget_ms = 0";
    sandbox.write("config.toml", format!("[matches.m]\n{duel}\n{settings}"));
    sandbox
}

#[test]
fn generators_at_each_size_take_turns_with_files_and_folders() {
    let sandbox = with_match("map = ['caves', 'a,b', 'set', 'open']\nsize = [6, '8x5']");
    sandbox.write("a,b", ">..<").write("set/a,b", ">...<").write("set/c", ">....<");
    let flags = "--map caves --map a,b --map set --map open --size 6 --size 8x5";
    let records = sandbox.records(&format!("{DUEL} {flags} --rounds 14 --out r"));
    let pass =
        ["caves 6x6", "caves 8x5", "a,b 4x1", "set/a,b 5x1", "c 6x1", "open 6x6", "open 8x5"];
    assert_eq!(maps(&records), [pass, pass].concat());
    let drawn = sandbox.run("khiva map caves --size 8x5 --round 8").ok().stdout;
    assert_eq!(records[16]["map"], json!(drawn.lines().collect::<Vec<_>>()));
    let standings = &report(&sandbox, "r")[0];
    assert_eq!((&standings["boards"], &standings["warnings"]), (&json!(11), &json!([])));
    assert_has(standings["scope"].as_str().unwrap(), &["generated maps and 3 given maps"]);

    let configured = sandbox.records("run m");
    assert_eq!((configured.len(), &configured[0]["match"]), (14, &records[0]["match"]));
    assert_eq!(maps(&sandbox.records("run m --map maze --size 7")), ["maze 7x7"]);
    sandbox.run("run m --map maze --map caves --out g").ok();
    assert_eq!(report(&sandbox, "g")[0]["scope"], Value::Null);
}

#[test]
fn two_bare_numbers_are_one_size_and_the_host_says_so() {
    let single = Sandbox::new().record(&format!("{DUEL} --size 9x6"));
    for (settings, flags) in [("size = [9, 6]", ""), ("", "--size 9,6")] {
        let played = with_match(settings).run(&format!("run m --json {flags}")).ok();
        assert_eq!(played.records()[0]["match"], single["match"]);
        assert_has(&played.stderr, &["is the one size 9x6", "--size 9 --size 6"]);
    }
    for (settings, expected) in [
        ("size = ['9', '6']", &["rooms 9x9", "rooms 6x6"][..]),
        ("size = [9, 6, 5]", &["rooms 9x9", "rooms 6x6", "rooms 5x5"]),
    ] {
        assert_eq!(maps(&with_match(settings).records("run m")), expected);
    }
}

#[test]
fn a_list_that_cannot_be_meant_is_refused() {
    for (settings, flags, status, complaint) in [
        ("", "--size 9,6,5", 2, "repeat --size"),
        ("", "--map rooms,caves", 1, "repeat --map"),
        ("", "--map rooms --map three", 1, "three is for 3 players"),
        ("", "--seed 1 --seed 2", 2, "multiple times"),
        ("", "--games 2 --rounds 2", 2, "only one of them"),
        ("map = []", "", 1, "`map` is empty"),
        ("map = ['rooms', 3]", "", 1, "not an integer"),
        ("size = [[9, 6], [5, 5]]", "", 1, "not an array of arrays"),
    ] {
        let sandbox = with_match(settings);
        sandbox.write("three", ">.v.<").run(&format!("run m {flags}")).fails(status, &[complaint]);
    }
}

#[test]
fn other_games_take_lists_too() {
    let sandbox = Sandbox::new();
    let field = |command: &str, name: &str| -> Value {
        let records = sandbox.records(&format!("play {command} {CALM}"));
        records.iter().map(|record| record[name].clone()).collect()
    };
    assert_eq!(field("radio-spies random --size 4 --size 5,6", "size"), json!([4, 5, 6]));
    let map = "5 3\n#####\n#1 2#\n#####\n";
    sandbox.write("libtron.so", library("tron")).write("a", map).write("set/b", map);
    let names = field("./libtron.so random random --map set --map a", "map_name");
    assert_eq!(names, json!(["b", "b", "a", "a"]));
}

#[test]
fn rounds_stand_in_place_of_games() {
    let games = |settings, flags| with_match(settings).records(&format!("run m {flags}")).len();
    assert_eq!(games("rounds = 3", ""), 6);
    assert_eq!(games("rounds = 3", "--games 1"), 1);
    assert_eq!(games("games = 1", "--rounds 2 --seats 3"), 6);
}
