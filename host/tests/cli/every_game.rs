//! What holds for every game: the built-in ones, and two that the host knows only through `Rules`.

use serde_json::Value;

use crate::CALM;
use crate::harness::{Sandbox, assert_has, events, library, parse_records, untimed};

struct Game {
    id: &'static str,
    /// GAME, for the command line.
    name: &'static str,
    /// Two bots, of which the first is far stronger, and any settings.
    bots: [&'static str; 2],
    settings: &'static str,
}

const GAMES: [Game; 4] = [
    Game {
        id: "khiva",
        name: "khiva",
        bots: ["greedy", "random"],
        settings: "--map caves --size 9x7",
    },
    Game {
        id: "radio-spies",
        name: "radio-spies",
        bots: ["greedy", "random"],
        settings: "--size 6 --spies 4",
    },
    Game {
        id: "tic-tac-toe",
        name: "./libttt.so",
        bots: ["libttt.so:alert", "libttt.so:first"],
        settings: "",
    },
    Game {
        id: "nim",
        name: "./libnim.so",
        bots: ["libnimbots.so:perfect", "random"],
        settings: "--set stones=21",
    },
];

impl Game {
    fn play(&self, flags: &str) -> String {
        let Self { name, bots: [strong, weak], settings, .. } = self;
        format!("play {name} {strong} {weak} {settings} {CALM} {flags}")
    }
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("libttt.so", library("tic_tac_toe"));
    sandbox.write("libnim.so", library("nim")).write("libnimbots.so", library("nim_bots"));
    sandbox
}

fn report(sandbox: &Sandbox, files: &str) -> Value {
    let printed = sandbox.run(&format!("report {files} --json")).ok().stdout;
    untimed(serde_json::from_str::<Value>(&printed).unwrap()["matches"][0].take())
}

#[test]
fn play_follows_from_the_seed_alone() {
    for game in GAMES {
        let play = |flags: &str| -> Vec<_> {
            sandbox().records(&game.play(flags)).into_iter().map(untimed).collect()
        };
        let twelve = play("--games 12 --seed 5 --jobs 2");
        assert_eq!(twelve[..7], play("--games 7 --seed 5 --jobs 1"));
        assert_ne!(twelve[0]["match"], play("--games 1 --seed 6")[0]["match"]);
        assert!(twelve.iter().all(|it| it["game"] == game.id && events(it, "fault").is_empty()));
    }
}

#[test]
fn a_tournament_resumed_or_sharded_reports_the_same_and_finds_the_stronger_bot() {
    for game in GAMES {
        let sandbox = sandbox();
        for flags in [
            "--games 24 --out whole",
            "--games 9 --out resumed",
            "--games 24 --out resumed",
            "--games 24 --shard 1/2 --out first",
            "--games 24 --shard 2/2 --out second",
        ] {
            sandbox.run(&game.play(flags)).ok();
        }
        assert_eq!(parse_records(&sandbox.read("resumed")).len(), 24);
        let whole = report(&sandbox, "whole");
        assert_eq!(whole, report(&sandbox, "resumed"));
        assert_eq!(whole, report(&sandbox, "first second"));
        let leader = whole["bots"][0]["bot"].as_str().unwrap();
        assert!(game.bots[0].ends_with(leader.rsplit(':').next().unwrap()), "{whole}");
        assert_eq!(sandbox.run("report whole --csv").ok().stdout.lines().count(), 3);
    }
}

#[test]
fn every_recorded_game_replays_as_recorded_and_a_changed_result_is_noticed() {
    for game in GAMES {
        let sandbox = sandbox();
        sandbox.run(&game.play("--games 4 --out r")).ok();
        for index in 0..4 {
            assert_eq!(sandbox.run(&format!("replay r --index {index}")).ok().stderr, "");
        }
        let asked = format!("replay r --index 0 --turn 2 --ask {} {CALM}", game.bots[0]);
        let asked = sandbox.run(&asked).ok().stdout;
        let word_after = |word| asked.split(word).nth(1).unwrap().split_whitespace().next();
        assert_eq!(word_after(" played "), word_after(" plays "), "{asked}");
        assert!(!sandbox.run("replay r --turn 1 --position").ok().stdout.trim().is_empty());

        let mut record = parse_records(&sandbox.read("r")).remove(0);
        record["seats"][0]["score"] = 77.into();
        let changed = sandbox.write("changed", record.to_string()).run("replay changed").ok();
        assert_has(&changed.stderr, &["differs from its record", "77"]);
    }
}

#[test]
fn pages_are_written_with_their_games_and_check_passes_a_sound_bot() {
    for game in GAMES {
        let sandbox = sandbox();
        // A report has replays of the games that the first bot lost.
        let weak_first = Game { bots: [game.bots[1], game.bots[0]], ..game };
        sandbox.run(&weak_first.play("--games 4 --out r")).ok();
        for command in ["replay", "report"] {
            sandbox.run(&format!("{command} r --html {command}.html")).ok();
            assert_has(&sandbox.read(&format!("{command}.html")), &[game.id, "\"frames\":[{"]);
        }
        let checked = sandbox.run(&format!("check {} --game {} {CALM}", game.bots[1], game.name));
        assert_has(&checked.ok().stdout, &["no faults"]);
    }
}

#[test]
fn in_a_game_of_turns_only_the_mover_is_asked_and_an_illegal_action_is_its_fault() {
    let record = sandbox()
        .record(&format!("play ./libttt.so libttt.so:middle libttt.so:first --seed 1 {CALM}"));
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
