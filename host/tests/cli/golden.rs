//! Today's binary against what the first release played and printed, in `data/release-1`.

use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{Sandbox, assert_has, parse_records, seats, untimed, workspace};

/// The flags that `capture.sh` gave every match.
const FLAGS: &str = "--budget-ms 0 --jobs 1 --logs=false";

fn path(name: &str) -> PathBuf {
    workspace().join("host/tests/data/release-1").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn with_input() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -r {:?}/. .", path("input")));
    sandbox
}

/// Each match's name, command and records.
fn matches() -> Vec<(String, String, String)> {
    let one = |line: &str| {
        let (name, command) = line.split_once(' ').unwrap();
        let command = format!("{command} {FLAGS} --out {name}.jsonl");
        (name.to_owned(), command, read(&format!("output/{name}.jsonl")))
    };
    let matches: Vec<_> = read("matches.txt").lines().map(one).collect();
    assert_eq!(matches.len(), 16);
    matches
}

/// The first place at which `new` lacks or changes something of `old`. It may have more fields,
/// and other values in the `corrected` ones.
fn difference(old: &Value, new: &Value, corrected: &[&str]) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(key, old)| {
            let Some(new) = new.get(key) else { return Some(format!(".{key} is gone")) };
            let rest = difference(old, new, corrected).filter(|_| !corrected.contains(&&**key))?;
            Some(format!(".{key}{rest}"))
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new).enumerate();
            pairs.find_map(|(at, (old, new))| {
                Some(format!("[{at}]{}", difference(old, new, corrected)?))
            })
        }
        _ => (old != new).then(|| format!(" was {old} and is {new}")),
    }
}

#[track_caller]
fn assert_same_games(name: &str, old: &str, new: &str) {
    let [old, new] = [old, new].map(|text| untimed(parse_records(text).into()));
    assert_eq!(difference(&old, &new, &["build"]), None, "{name}");
}

#[test]
fn the_same_commands_play_the_same_games_under_the_same_match_hashes() {
    let sandbox = with_input();
    for (name, command, old) in matches() {
        sandbox.run(&command).ok();
        assert_same_games(&name, &old, &sandbox.read(&format!("{name}.jsonl")));
    }
}

#[test]
fn a_half_finished_run_resumes_and_no_game_is_played_twice() {
    let sandbox = with_input();
    for (name, command, old) in matches() {
        let file = format!("{name}.jsonl");
        let half: String = old.split_inclusive('\n').take(old.lines().count() / 2).collect();
        sandbox.write(&file, &half).run(&command).ok();
        let resumed = sandbox.read(&file);
        assert!(!half.is_empty() && resumed.starts_with(&half), "{name}");
        assert_same_games(&name, &old, &resumed);

        // The games of both releases count towards the same bots.
        let bots = |report: &str| {
            let report: Value = serde_json::from_str(report).unwrap();
            let bots = report["matches"][0]["bots"].as_array().unwrap().iter();
            bots.map(|bot| [&bot["label"], &bot["games"]].map(Value::clone)).collect::<Vec<_>>()
        };
        let report = sandbox.run(&format!("report {file} --json")).ok().stdout;
        assert_eq!(bots(&report), bots(&read(&format!("output/{name}.json"))), "{name}");
    }
}

#[test]
fn old_records_give_the_same_reports_and_positions() {
    let sandbox = Sandbox::new();
    for (name, _, records) in matches() {
        sandbox.write("r", records);
        let outputs = |kind: &str, command: &str| {
            [read(&format!("output/{name}.{kind}")), sandbox.run(command).ok().stdout]
        };
        let [old, new] = outputs("position", "replay r --turn 1 --position");
        assert_eq!(old, new, "{name}");

        let [old, new]: [Value; 2] =
            outputs("json", "report r --json").map(|text| serde_json::from_str(&text).unwrap());
        let mut corrected = vec!["margin"];
        if name == "folder" {
            // Intervals rest on rounds, as the test does. The first release counted maps as samples.
            let (before, now) = (&old["matches"][0], &new["matches"][0]);
            assert_eq!((&now["boards"], &now["samples"]), (&before["samples"], &3.into()));
            corrected.push("samples");
        }
        assert_eq!(difference(&old, &new, &corrected), None, "{name}");

        let [old, new] = outputs("csv", "report r --csv").map(|text| table(&text));
        assert!(new.0.starts_with(&old.0), "{name}: the columns are {:?}", new.0);
        assert_eq!(difference(&old.1, &new.1, &["elo_margin", "mean_margin"]), None, "{name}");
    }
}

/// The header, and each row by column. The first release put an apostrophe before some hashes.
fn table(csv: &str) -> (Vec<String>, Value) {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header: Vec<String> = reader.headers().unwrap().iter().map(Into::into).collect();
    let rows = reader.records().map(|row| {
        let cells = row.as_ref().unwrap().iter().map(|cell| cell.trim_start_matches('\''));
        header.iter().cloned().zip(cells).collect::<Value>()
    });
    let rows = rows.collect();
    (header, rows)
}

#[test]
fn maps_and_exit_statuses_are_the_same() {
    let sandbox = with_input();
    let transcript = |command: &str| {
        let ran = sandbox.run(command);
        format!("$ {command}\n{}status {}\n", ran.stdout, ran.status.unwrap())
    };
    let today: String = read("commands.txt").lines().map(transcript).collect();
    assert_eq!(today, read("output/commands.txt"));
}

#[test]
fn the_comparison_allows_only_additions() {
    let old = serde_json::json!({"a": [{"b": 1, "build": 1}]});
    for (new, expected) in [
        (r#"{"a": [{"b": 1, "build": 2, "c": 3}]}"#, None),
        (r#"{"a": [{"b": 2, "build": 1}]}"#, Some(".a[0].b was 1 and is 2")),
        (r#"{"a": [{"b": 1}]}"#, Some(".a[0].build is gone")),
        (r#"{"a": []}"#, Some(r#".a was [{"b":1,"build":1}] and is []"#)),
    ] {
        assert_eq!(difference(&old, &new.parse().unwrap(), &["build"]).as_deref(), expected);
    }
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
    let others = [
        "khiva greedy random random --map caves --size 9x7",
        "radio-spies greedy random --size 6 --spies 4",
    ];
    for description in generated.iter().map(String::as_str).chain(others) {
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
fn a_run_of_bundled_bots_from_the_first_release_resumes_as_the_same_bots() {
    let sandbox = Sandbox::new();
    let begun = include_str!("../data/bundled-first-release.jsonl");
    sandbox.write("run.jsonl", begun).write("old.jsonl", begun);
    let play = "play khiva greedy random --max-turns 4 --budget-ms 0 --games 4";
    sandbox.run(&format!("{play} --out run.jsonl")).ok();
    assert_eq!((begun.lines().count(), sandbox.read("run.jsonl").lines().count()), (2, 4));
    sandbox.run(&format!("{play} --out new.jsonl")).ok();
    for files in ["run.jsonl", "old.jsonl new.jsonl"] {
        let report: Value =
            serde_json::from_str(&sandbox.run(&format!("report {files} --json")).ok().stdout)
                .unwrap();
        let games: Vec<&Value> = report["matches"][0]["bots"]
            .as_array()
            .unwrap()
            .iter()
            .map(|bot| &bot["games"])
            .collect();
        assert_eq!(games, [4, 4], "{report}");
    }

    let build = &seats(&serde_json::from_str(begun.lines().next().unwrap()).unwrap(), "build")[0];
    sandbox.write("other.jsonl", begun.replace(build, "0badc0de"));
    assert_has(
        &sandbox.run(&format!("{play} --out other.jsonl")).ok().stderr,
        &["has changed from build 0badc0de"],
    );
}
