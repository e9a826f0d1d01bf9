//! A verdict or a rating rests on games that could have gone otherwise, and says what else it
//! rests on.

use serde_json::{Value, json};
use turncoat_bundled::stable_rng::Rng;

use crate::harness::{Sandbox, assert_has, library, parse_records, workspace};
use crate::statistics::{invented, warnings};
use crate::tournaments::report;
use crate::{CALM, with_lab};

/// A program for `lab` that ignores its seed, and one that plays it.
const STEADY: &str = "while read -r _; do echo $TURNCOAT_PARAM_ADD; done";
const ERRATIC: &str = "while read -r _; do echo $((TURNCOAT_SEED % 7)); done";

fn with_programs() -> Sandbox {
    let sandbox = with_lab();
    sandbox.write("steady.sh", STEADY).write("erratic.sh", ERRATIC);
    sandbox
}

/// `records`, each after `edit`.
pub fn edited(records: &str, mut edit: impl FnMut(usize, &mut Value)) -> String {
    let line = |(index, mut record): (usize, Value)| {
        edit(index, &mut record);
        format!("{record}\n")
    };
    parse_records(records).into_iter().enumerate().map(line).collect()
}

#[test]
fn tron_bots_that_ignore_their_seeds_get_no_verdict_on_one_map() {
    let sandbox = Sandbox::new();
    sandbox.write("libtron.so", library("tron")).write("steady.sh", STEADY);
    let map = workspace().join("plugins/tron/maps/courtyard.map");
    let bots = "steady.sh,add=1 steady.sh,add=2";
    let play = format!("play ./libtron.so {bots} --map {map:?} --sprt 0,20 --out r {CALM}");
    assert_has(&sandbox.run(&play).ok().stdout, &["There is no verdict: every round repeats"]);
    let standings = &report(&sandbox, "r")[0];
    assert_eq!((warnings(standings), &standings["samples"]), (vec!["repeated"], &json!(1)));
}

#[test]
fn a_game_without_chance_brings_no_verdict_with_any_number_of_seats() {
    let sandbox = with_programs();
    for seats in 1..=4 {
        let bots: String = (0..seats.max(2)).map(|bot| format!("steady.sh,add=-{bot} ")).collect();
        let play = format!("play lab {bots} --seats {seats} --sprt 0,20 --out {seats} {CALM}");
        assert_has(&sandbox.run(&play).ok().stdout, &["There is no verdict: every round repeats"]);
        assert_eq!(report(&sandbox, &seats.to_string())[0]["samples"], 1, "{seats} seats");
    }
}

#[test]
fn a_third_bots_chance_makes_no_evidence_of_the_copies_of_two_others() {
    let sandbox = with_programs();
    let bots = "steady.sh,add=4 steady.sh,add=2 erratic.sh";
    let played = sandbox.run(&format!("play lab {bots} --seats 2 --sprt 0,100 --out r {CALM}"));
    assert_has(
        &played.ok().stdout,
        &["There is no verdict", "some bots play a board the same way"],
    );
    for pair in report(&sandbox, "r")[0]["pairs"].as_array().unwrap() {
        let has_chance = pair["bot"] == "erratic" || pair["opponent"] == "erratic";
        assert_eq!(pair["score"]["margin"].is_number(), has_chance, "{pair}");
    }
}

#[test]
fn the_same_moves_are_new_samples_where_the_dice_decide() {
    let sandbox = Sandbox::new();
    let scores = (0..300).map(|round| if round % 8 == 7 { [0.0, 1.0] } else { [1.0, 0.0] });
    let records = invented(false, scores, json!({ "low": 0, "high": 50 }));
    sandbox.write("r", edited(&records, |_, record| record["throws"] = 0.into()));
    let standings = &report(&sandbox, "r")[0];
    assert!(warnings(standings).is_empty());
    assert_eq!(json!([standings["samples"], standings["sprt"]["verdict"]]), json!([300, "better"]));
}

#[test]
fn each_map_is_one_sample_however_often_it_is_played_alike() {
    let sandbox = Sandbox::new();
    let standings = |rounds: usize, maps: usize, odd_round: Option<usize>| {
        let score = |round: usize| (round % 100 % maps * 37 % 11) as f64;
        let scores = (0..rounds).map(|round| [score(round), 4.5]);
        let records = invented(true, scores, json!({ "low": 0, "high": 0.6 }));
        let on_maps = |index: usize, record: &mut Value| {
            let (round, board) = (index / 2, index / 2 % 100);
            record["round"] = json!({ "index": round, "games": 2, "board": board, "boards": 100 });
            record["round_seed"] = round.into();
            record["map"] = (board % maps).to_string().into();
            record["map_name"] = board.to_string().into();
            record["throws"] = (Some(round) == odd_round).into();
        };
        sandbox.write("r", edited(&records, on_maps));
        report(&sandbox, "r --by seat")[0].take()
    };
    let (once, often) = (standings(100, 100, None), standings(400, 100, None));
    assert_eq!((warnings(&once), warnings(&often)), (vec![], vec!["repeated"]));
    for figure in ["/samples", "/pairs", "/bots/0/mean", "/sprt/llr", "/breakdown/rows/0/mean"] {
        assert_eq!(once.pointer(figure).unwrap(), often.pointer(figure).unwrap(), "{figure}");
    }
    assert_eq!(often["sprt"]["verdict"], "undecided");
    // Chance on one map is none on the others, and files with the same text are one map.
    assert_eq!(standings(400, 100, Some(150))["samples"], 103);
    assert_eq!(standings(100, 10, None)["samples"], 10);
}

/// Twins in `lab` with `neighbours`, seated as the host seats them. Each bot's move is its skill
/// and some chance, and costs the next seat half as much.
#[test]
fn a_twin_is_called_better_in_one_test_of_twenty_at_most() {
    const TESTS: usize = 120;
    let sandbox = with_programs();
    let mut rng = Rng::new("twins", &[]);
    for (seats, has_chance) in [(2, true), (3, true), (4, true), (3, false)] {
        let bots = "steady.sh,add=0 ".repeat(seats);
        let rounds = if has_chance { 24 } else { 8 };
        let schedule = sandbox.records(&format!("play lab {bots} --rounds {rounds} {CALM}"));
        let mut records = String::new();
        for test in 0..TESTS {
            let mut moves = [0.0; 4];
            for game in &schedule {
                if has_chance || game["index"] == 0 {
                    moves =
                        [0.0, 0.0, -2.0, 2.0].map(|skill| skill + rng.below(300) as f64 / 100.0);
                }
                let entry = |seat: usize| game["seats"][seat % seats]["entry"].as_u64().unwrap();
                let own = |seat: usize| moves[entry(seat) as usize];
                let score = |seat: usize| own(seat) - own(seat + seats - 1) / 2.0;
                let seat = |seat: usize| {
                    let rank = 1 + (0..seats).filter(|&other| score(other) > score(seat)).count();
                    let (entry, score) = (entry(seat), score(seat));
                    format!(
                        r#"{{"bot":"{entry}","build":"b","entry":{entry},"score":{score},"rank":{rank},"faults":0}}"#
                    )
                };
                let seats = Vec::from_iter((0..seats).map(seat)).join(",");
                records += &format!(
                    r#"{{"format":1,"game":"lab","match":"{test}","seed":0,"index":{},"round":{},"sprt":{{"low":0,"high":120}},"seats":[{seats}]}}"#,
                    game["index"], game["round"]
                );
                records += "\n";
            }
        }
        sandbox.write("r", records);
        let matches = report(&sandbox, "r");
        let count = |verdict: &str| {
            matches.as_array().unwrap().iter().filter(|it| it["sprt"]["verdict"] == verdict).count()
        };
        let (better, undecided) = (count("better"), count("undecided"));
        println!("{seats} seats, chance {has_chance}: {better} better, {undecided} undecided");
        // 5%, and two standard errors.
        assert!(better <= 10, "{better} of {TESTS} with {seats} seats");
        assert!(undecided < TESTS / 2 || !has_chance, "{undecided} of {TESTS} with {seats} seats");
    }
}

#[test]
fn a_test_gives_up_when_no_game_comes_to_an_end() {
    let sandbox = with_programs();
    sandbox.write("quits.sh", "exit 1");
    let bots = "steady.sh,add=1 erratic.sh quits.sh --set insist=true --set turns=9 --max-turns 40";
    let shown = sandbox.run(&format!("play lab {bots} --sprt 0,20 --out r {CALM}")).ok().stdout;
    assert_has(&shown, &["no game of the two bots came to an end", "games did not end"]);
    let standings = &report(&sandbox, "r")[0];
    let pairs = standings["pairs"].as_array().unwrap();
    assert!(pairs.len() == 2 && pairs.iter().all(|pair| pair["opponent"] == "quits"), "{pairs:?}");
}

#[test]
fn a_verdict_that_a_fixed_seating_gave_is_not_repeated() {
    let sandbox = Sandbox::new();
    sandbox.write("r", include_str!("../data/release-2/output/lab-twins.jsonl"));
    let standings = &report(&sandbox, "r")[0];
    assert_eq!(standings["sprt"]["verdict"], "undecided");
    assert!(warnings(standings).contains(&"fixed-seating"));
}

#[test]
fn a_verdict_says_whose_faults_it_rests_on() {
    let sandbox = Sandbox::new();
    let last_line = |scores: fn(usize) -> [f64; 2], every: usize| {
        let records = invented(false, (0..400).map(scores), json!({ "low": 0, "high": 50 }));
        let fault = |index: usize, record: &mut Value| {
            record["seats"][1]["faults"] = u8::from(index.is_multiple_of(every)).into();
        };
        sandbox.write("r", edited(&records, fault));
        sandbox.run("report r").ok().stdout.lines().last().unwrap().to_owned()
    };
    let by_faults = last_line(|round| [f64::from(round.is_multiple_of(3)), 0.0], 3);
    assert_has(&by_faults, &["a is better than b", "This rests on faults: b faulted in"]);
    assert_eq!(report(&sandbox, "r")[0]["sprt"]["rests_on_faults_of"], "b");
    let by_play = last_line(|_| [1.0, 0.0], 100);
    assert!(by_play.ends_with("). b faulted in 1 game."), "{by_play}");
}

#[test]
fn a_duel_shows_the_difference_in_elo_and_counts_rounds_where_there_are_no_maps() {
    let sandbox = Sandbox::new();
    let scores = || (0..200).map(|round| if round % 10 < 7 { [1.0, 0.0] } else { [0.0, 1.0] });
    for test in [Value::Null, json!({ "low": 0, "high": 3 })] {
        sandbox.write("r", invented(false, scores(), test.clone()));
        // 70% of the points are 147 Elo.
        let elo = &report(&sandbox, "r")[0]["pairs"][0]["elo"];
        let [low, value, high] = ["low", "value", "high"].map(|it| elo[it].as_f64().unwrap());
        assert!((value - 147.0).abs() < 1.0 && (100.0..115.0).contains(&(high - low)), "{elo}");
        let figure = format!("{value:.0} ± {:.0}", high - value);
        let table = sandbox.run("report r").ok().stdout;
        assert_has(&table, &["200 games in 200 rounds;", "difference in Elo", &figure]);
        assert_eq!(table.contains(&format!("a difference of {figure} Elo")), !test.is_null());
        sandbox.run("report r --html page.html").ok();
        assert_has(&sandbox.read("page.html"), &[&format!("{figure} Elo")]);
    }
}

#[test]
fn games_that_end_after_the_test_did_change_nothing_in_its_verdict() {
    let sandbox = Sandbox::new();
    let verdict = |rounds: usize| {
        let scores = (0..rounds).map(|round| [f64::from(round % 10 < 8), 0.5]);
        sandbox.write("r", invented(false, scores, json!({ "low": 0, "high": 100 })));
        sandbox.run("report r").ok().stdout.lines().last().unwrap().to_owned()
    };
    assert_has(&verdict(60), &["a is better than b", "a difference of "]);
    assert_eq!(verdict(60), verdict(69));
}

#[test]
fn a_ladders_ratings_hold_along_a_chain_of_41_versions() {
    let sandbox = Sandbox::new();
    let game = |bots: [usize; 2], index: usize, newer_wins: bool| {
        let seat = |entry: usize| {
            let wins = newer_wins == (entry == 0);
            let name = format!("v{:02}", bots[entry]);
            json!({ "bot": name, "build": name, "entry": entry, "score": u8::from(wins),
                    "rank": 2 - u8::from(wins), "faults": 0 })
        };
        let record = json!({ "format": 1, "game": "darts", "match": "m", "seed": 0, "index": index,
            "lineup": format!("{bots:?}"), "round": { "index": index / 2, "games": 2 },
            "seats": [seat(index % 2), seat(1 - index % 2)], "throws": index });
        format!("{record}\n")
    };
    let games = || (1..=40).flat_map(|version| (0..40).map(move |index| (version, index)));
    let chain =
        games().map(|(new, index)| game([new, new - 1], index, (index + 7 * new) % 40 < 24));
    let chain: String = chain.collect();
    // A weak opponent that all later versions beat every time must not pull them together either.
    let baseline = games().filter(|&(new, _)| new > 15).map(|(new, at)| game([new, 0], at, true));
    for records in [chain.clone(), chain + &baseline.collect::<String>()] {
        sandbox.write("r", records);
        let standings = &report(&sandbox, "r")[0];
        for (place, row) in standings["bots"].as_array().unwrap().iter().enumerate() {
            let plain_fit = 70.44 * (20.0 - place as f64);
            let [value, margin] = ["value", "margin"].map(|it| row["elo"][it].as_f64().unwrap());
            assert_eq!(row["bot"], format!("v{:02}", 40 - place));
            assert!((value - plain_fit).abs() < margin.min(100.0), "{row}");
        }
    }
}

#[test]
fn a_renamed_entry_is_linked_to_its_row_in_a_ladder() {
    let sandbox = with_programs();
    sandbox.write("old/main.sh", "while read -r _; do echo 3; done");
    let enter = |bots: &str| {
        let play = format!("play lab {bots} --schedule ladder --rounds 2 --out r {CALM}");
        sandbox.run(&play).ok().stdout
    };
    assert!(!enter("old erratic.sh").contains("is listed as"));
    sandbox.shell("mv old renamed");
    assert_has(&enter("renamed erratic.sh"), &["renamed is listed as old", "4 games"]);
    assert_eq!(enter("renamed steady.sh,add=1").matches("renamed is listed as old").count(), 1);
    assert_has(&sandbox.run("report r").ok().stdout, &["renamed is listed as old"]);
}

#[test]
fn the_fault_that_is_shown_is_of_the_kind_that_cost_most() {
    let sandbox = Sandbox::new();
    let shown = |kinds: fn(usize) -> Vec<&'static str>| {
        let with_faults = |index: usize, record: &mut Value| {
            let event =
                |(turn, kind)| json!({ "turn": turn, "seat": 0, "kind": kind, "text": "so" });
            record["events"] = kinds(index).into_iter().enumerate().map(event).collect();
            record["seats"][0]["faults"] = kinds(index).len().into();
        };
        let records = invented(false, std::iter::repeat_n([0.0, 1.0], 16), Value::Null);
        sandbox.write("r", edited(&records, with_faults));
        sandbox.run("report r").ok().stdout
    };
    let in_one_game = shown(|_| vec!["illegal", "crash", "crash", "crash"]);
    assert_has(&in_one_game, &["a in game 0, turn 1: crash: so"]);
    let in_others = shown(|game| vec![if game < 4 { "illegal" } else { "crash" }]);
    assert_has(&in_others, &["12 crash, 4 illegal", "a in game 4, turn 0: crash: so"]);
}
