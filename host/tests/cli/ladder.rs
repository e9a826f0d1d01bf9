//! Ladders, and reports that pick or merge matches.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Sandbox, assert_has, library};
use crate::tournaments::report;

const BOARD: &str = "--size 6 --max-turns 12 --budget-ms 0";
const GIT: &str = "git -c user.name=n -c user.email=n@example.com -c commit.gpgsign=false";

/// The games that entering `bots` plays.
fn enter(sandbox: &Sandbox, bots: &str) -> Vec<Value> {
    sandbox.records(&format!("play khiva {bots} {BOARD} --schedule ladder --out l.jsonl"))
}

fn column(table: &Value, field: &str) -> Vec<String> {
    let cells = table.as_array().unwrap().iter().map(|row| &row[field]);
    let mut cells: Vec<_> =
        cells.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into)).collect();
    cells.sort();
    cells
}

#[test]
fn every_build_stays_in_the_table_with_its_date_and_revision() {
    let sandbox = Sandbox::new();
    let edit = |letter| sandbox.write("p.sh", format!("echo {letter} > p.out"));
    let commit = || {
        let script = format!("git add -A; {GIT} commit -qm change; git rev-parse HEAD");
        sandbox.shell(&script).stdout.trim().to_owned()
    };
    edit('C').shell("git init -q");
    let first = commit();
    assert_eq!(enter(&sandbox, "p.sh random --rounds 2").len(), 4);
    edit('A');
    let second = commit();
    assert_eq!(enter(&sandbox, "p.sh random").len(), 4);
    assert_eq!(enter(&sandbox, "random p.sh@HEAD~1").len(), 0);
    // The ladder's own file is tracked now, and changes; that leaves the bot clean.
    assert_eq!(enter(&sandbox, "p.sh@HEAD~1 p.sh p.sh@HEAD").len(), 4);
    edit('F');
    let command = format!("play khiva p.sh random {BOARD} --schedule ladder --out l.jsonl");
    let table = sandbox.run(&command).ok().stdout;
    assert_has(&table, &["16 games", "entered, UTC", &first[..8], &format!("{second:.8}-dirty")]);

    let bots = &report(&sandbox, "l.jsonl")[0]["bots"];
    assert_eq!(column(bots, "bot"), ["p", "p", "p", "random"]);
    let origin = |row: &Value| json!([row["revision"], row["dirty"], row["games"]]).to_string();
    let expected =
        json!([[first, null, 8], [second, null, 8], [second, true, 4], [null, null, 12]]);
    let expected: BTreeSet<_> = expected.as_array().unwrap().iter().map(Value::to_string).collect();
    assert_eq!(bots.as_array().unwrap().iter().map(origin).collect::<BTreeSet<_>>(), expected);
    let dates = column(bots, "date");
    assert!(dates.iter().all(|date| humantime::parse_rfc3339(date).is_ok()), "{dates:?}");
    let csv = sandbox.run("report --csv").ok().stdout;
    assert_has(&csv, &[&format!("{first},false"), &format!("{second},true"), &dates[0]]);
}

#[test]
fn replay_finds_each_game_among_those_that_share_its_index_and_builds() {
    let sandbox = Sandbox::new();
    let games = enter(&sandbox, "random search,nodes=1 search,nodes=50 --rounds 2");
    for game in games.iter().filter(|game| game["index"] == 1) {
        let command = format!("replay l.jsonl --index 1 --lineup {}", game["lineup"]);
        let shown = sandbox.run(&command).ok().stdout;
        for (seat, line) in shown.lines().rev().take(2).enumerate() {
            assert_has(line, &[game["seats"][1 - seat]["bot"].as_str().unwrap()]);
        }
    }
    let table = sandbox.run("report").ok().stdout;
    let (_, command) = table.lines().last().unwrap().split_once("turncoat ").unwrap();
    assert_has(command, &["--lineup"]);
    sandbox.run(command).ok();
}

#[test]
fn warnings_are_about_each_group_of_bots() {
    let sandbox = Sandbox::new();
    let kinds = |file: &str| column(&report(&sandbox, file)[0]["warnings"], "kind");
    enter(&sandbox, "greedy random --rounds 3 --jobs 1");
    enter(&sandbox, "search,nodes=5 search,nodes=9 --rounds 2");
    assert_eq!(kinds("l.jsonl"), ["unconnected"]);
    enter(&sandbox, "search,nodes=5 random --games 1");
    assert_eq!(kinds("l.jsonl"), ["unbalanced"]);
    assert_eq!(enter(&sandbox, "random search,nodes=5").len(), 5);
    assert!(kinds("l.jsonl").is_empty());

    let lines = sandbox.read("l.jsonl");
    let (first, rest) = lines.split_once('\n').unwrap();
    sandbox.write("gap", rest);
    assert_eq!(kinds("gap"), ["missing"]);
    assert_has(&sandbox.run("report gap").ok().stdout, &["warning: greedy (", "against random"]);
    sandbox.write("other", first.replacen("\"faults\":0", "\"faults\":1", 1));
    assert_eq!(kinds("l.jsonl other"), ["conflicting"]);

    sandbox
        .write("m", ">...\n...<\n")
        .write("a.sh", "echo A > a.out")
        .write("c.sh", "echo C > c.out");
    for bots in ["a.sh c.sh --rounds 2", "c.sh a.sh --rounds 3"] {
        sandbox.run(&format!("play khiva {bots} --map m {BOARD} --schedule ladder --out r")).ok();
    }
    assert_eq!(kinds("r"), ["repeated"]);
}

#[test]
fn solo_games_plugin_games_and_more_seats_have_ladders() {
    let sandbox = Sandbox::new();
    sandbox.write("libtron.so", library("tron")).write("n.sh", "while read -r _; do echo 1; done");
    for (game, first, second, games) in [
        ("radio-spies --size 4", "random", "greedy random", [2, 2]),
        ("./libtron.so --set size=5", "random n.sh", "n.sh random", [4, 0]),
        ("khiva --seats 3 --max-turns 2", "random greedy", "greedy search,nodes=1 random", [6, 6]),
    ] {
        let command = format!("play {game} --schedule ladder --out l --rounds 2 {CALM}");
        let played =
            [first, second].map(|bots| sandbox.records(&format!("{command} {bots}")).len());
        assert_eq!(played, games, "{game}");
    }
    assert_eq!(column(&report(&sandbox, "l"), "games"), ["12", "4", "4"]);
}

#[test]
fn what_would_not_add_to_the_ladder_is_said() {
    let sandbox = Sandbox::new();
    let run = |rest| sandbox.run(&format!("play khiva {BOARD} --schedule ladder {rest}"));
    assert_has(&run("greedy random").ok().stderr, &["without `out`"]);
    run("greedy random --out l").ok();
    assert_has(&run("greedy random --out l --seed 1").ok().stderr, &["starts a new ladder"]);
    run("greedy greedy --out l").fails(1, &["two bots that differ"]);
    run("greedy random --out l --sprt 0,20").fails(2, &["cannot go with a ladder"]);
}

#[test]
fn a_report_picks_one_match_or_merges_those_with_the_same_conditions() {
    let sandbox = Sandbox::new();
    let play =
        |rest: &str| sandbox.records(&format!("play khiva {BOARD} --seats 2 --rounds 3 {rest}"));
    let duel = play("greedy random --out a");
    // Its first round begins with the duel's two games.
    let gauntlet = play("greedy random search,nodes=9 --schedule gauntlet --out b");
    play("greedy random --seed 1 --out c");
    let id = duel[0]["match"].as_str().unwrap();
    assert_eq!(report(&sandbox, &format!("a b c --match {id:.8}")), report(&sandbox, "a"));
    sandbox.run("report a b --match nothing").fails(1, &["no match \"nothing\"", id]);
    sandbox.run("report a b --match ''").fails(1, &["the hashes of 2 matches"]);

    let game = |it: &Value| {
        json!([it["round"]["index"], it["actions"], it["seats"][0]["bot"], it["seats"][1]["bot"]])
    };
    let games: BTreeSet<_> = duel.iter().chain(&gauntlet).map(|it| game(it).to_string()).collect();
    let merged = report(&sandbox, "a b --merge");
    assert!(games.len() <= 16);
    let figures = ["games", "samples", "warnings"].map(|field| &merged[0][field]);
    assert_eq!(figures, [&json!(games.len()), &json!(3), &json!([])]);
    assert_eq!(merged[0]["merged"].as_array().unwrap().len(), 2);
    assert_eq!(column(&merged[0]["bots"], "bot"), ["greedy", "random", "search,nodes=9"]);
    assert_has(&sandbox.run("report a b c --merge").ok().stderr, &["2 tables stay apart"]);

    let without_conditions = |record: &Value| {
        let mut record = record.clone();
        record.as_object_mut().unwrap().remove("conditions");
        format!("{record}\n")
    };
    sandbox.write("old", duel[..4].iter().map(without_conditions).collect::<String>());
    let apart = sandbox.run("report old b --merge").ok().stderr;
    assert_has(&apart, &[&format!("match {id} is not merged")]);
    play("greedy random --out old");
    assert_eq!(report(&sandbox, "old b --merge")[0]["pairs"], merged[0]["pairs"]);
}

#[test]
fn a_game_that_other_seeds_did_not_change_is_merged_once() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "echo A > a.out").write("c.sh", "echo C > c.out");
    for bots in ["a.sh c.sh", "c.sh a.sh"] {
        sandbox.run(&format!("play khiva {bots} {BOARD} --out r")).ok();
    }
    assert_eq!(column(&report(&sandbox, "r --merge"), "games"), ["2"]);
}
