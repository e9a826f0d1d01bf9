//! Schedules, standings, the sequential test and shards.

use serde_json::Value;

use crate::CALM;
use crate::harness::{Sandbox, assert_has, untimed, workspace};

pub fn report(sandbox: &Sandbox, arguments: &str) -> Value {
    let json = sandbox.run(&format!("report --format json {arguments}")).ok().stdout;
    untimed(serde_json::from_str::<Value>(&json).unwrap()["matches"].take())
}

#[test]
fn a_default_match_is_one_balanced_pass_and_says_so_first() {
    let sandbox = Sandbox::new();
    sandbox
        .write("maps/a.map", ">..<")
        .write("maps/b.map", ">...<")
        .write("maps/README", "two maps");
    let bots = "greedy random greedy random";
    for (flags, games) in [
        ("", 4),
        ("--seats 2", 12),
        ("--seats 2 --schedule gauntlet", 6),
        ("--seats 3", 12),
        ("--map maps", 24),
    ] {
        let played =
            sandbox.run(&format!("play khiva {bots} --max-turns 1 --json {CALM} {flags}")).ok();
        assert_eq!(played.records().len(), games, "{flags}");
        assert!(
            played.stderr.starts_with(&format!("khiva: {games} games; at most ")),
            "{}",
            played.stderr
        );
    }
    assert_has(
        &sandbox.run("play khiva greedy random --max-turns 1 --jobs 9999").ok().stderr,
        &["warning: `jobs` is 9999"],
    );
}

#[test]
fn standings_add_up_the_records_and_list_commands_that_work() {
    let sandbox = Sandbox::new();
    let records =
        sandbox.records(&format!("play khiva random greedy --games 40 --out 'my games' {CALM}"));
    let rank = |record: &Value, entry: u64| {
        record["seats"].as_array().unwrap().iter().find(|seat| seat["entry"] == entry).unwrap()["rank"].as_u64()
    };
    let wins = records.iter().filter(|record| rank(record, 1) < rank(record, 0)).count();
    let standings = &report(&sandbox, "'my games' 'my games'")[0];
    assert_eq!(
        (&standings["games"], &standings["samples"], &standings["pairs"][0]["wins"]),
        (&40.into(), &20.into(), &wins.into())
    );
    assert!(
        standings["bots"][0]["bot"] == "greedy"
            && standings["bots"][0]["elo"]["value"].as_f64()
                > standings["bots"][0]["elo"]["margin"].as_f64()
    );

    let table = sandbox.run("report 'my games'").ok().stdout;
    let lost = table.lines().find(|line| line.starts_with("lost")).unwrap();
    assert_has(
        &sandbox.run(lost.split_once("turncoat ").unwrap().1).ok().stdout,
        &["greedy", "rank"],
    );
}

#[test]
fn solo_standings_pair_the_bots_by_layout() {
    let sandbox = Sandbox::new();
    let records = sandbox
        .records(&format!("play radio-spies greedy random --games 20 --size 6 --spies 3 {CALM}"));
    let mean = |bot: usize| {
        records
            .iter()
            .skip(bot)
            .step_by(2)
            .map(|record| record["attempts"].as_f64().unwrap())
            .sum::<f64>()
            / 10.0
    };
    let standings = &report(&sandbox, "")[0];
    assert_eq!(standings["bots"][0]["mean"]["value"], mean(0));
    assert!(
        (standings["pairs"][0]["difference"]["value"].as_f64().unwrap() - (mean(0) - mean(1)))
            .abs()
            < 1e-9
    );
    assert_eq!(
        standings["bots"][1]["distribution"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(Value::as_u64)
            .sum::<u64>(),
        10
    );
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_parallel_command_plays_every_game_once() {
    let manual = std::fs::read_to_string(workspace().join("docs/guides/tournaments.md")).unwrap();
    let command = manual.lines().find(|line| line.starts_with("parallel ")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("export HOME=$PWD PATH=$(dirname $TURNCOAT):$PATH; {command}"));
    assert_eq!(
        report(&sandbox, "shard-1.jsonl shard-2.jsonl shard-3.jsonl shard-4.jsonl")[0]["games"],
        200
    );
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "config.toml",
        "[bots.'=1+1,\"x\"']\nstrategy = 'greedy'\n[bots.1e5]\nstrategy = 'random'",
    );
    sandbox.run(&format!("play khiva '=1+1,\"x\"' 1e5 --max-turns 1 {CALM}")).ok();
    assert_has(
        &sandbox.run("report --format csv").ok().stdout,
        &["game,match,name,bot,", ",\"'=1+1,\"\"x\"\"\",", ",'1e5,"],
    );
}
