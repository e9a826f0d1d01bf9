//! Where a bot loses: results by map, size and seat, and the games worth a look.

use serde_json::{Value, json};

use crate::CALM;
use crate::harness::{Sandbox, assert_has, library};
use crate::tournaments::report;

fn parts(sandbox: &Sandbox, by: &str, bot: &str) -> Vec<Value> {
    let standings = report(sandbox, &format!("r --by {by}"));
    let rows = standings[0]["breakdown"]["rows"].as_array().unwrap();
    rows.iter().filter(|row| row["bot"] == bot).cloned().collect()
}

fn field(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// A file of made-up games, two to a round. Each has the scores of the first bot and the second.
fn with_games(games: &[[f64; 2]], edit: impl Fn(usize, &mut Value)) -> Sandbox {
    let record = |(index, scores): (usize, &[f64; 2])| {
        let seat = |entry: usize| {
            let (bot, rank) = (["a", "b"][entry], 1 + u8::from(scores[entry] < scores[1 - entry]));
            json!({"bot": bot, "build": bot, "entry": entry, "score": scores[entry], "rank": rank, "faults": 0})
        };
        let mut record = json!({
            "format": 1, "game": "made-up", "match": "m", "index": index, "seed": 0,
            "round": {"index": index / 2, "games": 2}, "deal": index,
            "seats": [seat(index % 2), seat(1 - index % 2)],
        });
        edit(index, &mut record);
        format!("{record}\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("r", games.iter().enumerate().map(record).collect::<String>());
    sandbox
}

fn notable(sandbox: &Sandbox) -> Value {
    let standings = report(sandbox, "r");
    let games = standings[0]["notable"].as_array().unwrap().iter();
    games.map(|it| json!([it["reason"], it["index"], it["every_seat"]])).collect()
}

#[test]
fn each_part_has_the_figures_of_a_report_on_its_games_alone() {
    let sandbox = Sandbox::new();
    let boards = "--map rooms --map open --map m --size 10 --size 7x5 --max-turns 30";
    sandbox.write("m", ">...\n...<\n");
    let games =
        sandbox.records(&format!("play khiva greedy random {boards} --rounds 20 --out r {CALM}"));
    for (by, names) in [("map", ["m", "open", "rooms"]), ("size", ["4x2", "7x5", "10x10"])] {
        let rows = parts(&sandbox, by, "greedy");
        assert_eq!(
            (field(&rows, "part"), field(&rows, "games")),
            (json!(names), json!([8, 16, 16]))
        );
        for row in rows {
            let own = games.iter().filter(|game| game["board"][by] == row["part"]);
            sandbox.write("part", own.map(|game| format!("{game}\n")).collect::<String>());
            let pair = &report(&sandbox, "part")[0]["pairs"][0];
            let wins = if pair["bot"] == "greedy" { "wins" } else { "losses" };
            assert_eq!(row["wins"], pair[wins]);
            assert_eq!(row["score"]["margin"].as_f64().unwrap(), pair["score"]["margin"]);
        }
    }
    assert_has(&sandbox.run("report --by size").ok().stdout, &["size", "10x10"]);
    let csv = sandbox.run("report --by map --csv").ok().stdout;
    assert_eq!(csv.lines().count(), 7);
    assert_has(&csv, &["rate_low,rate_high", ",map,rooms,16,8,"]);

    let by_size = parts(&sandbox, "size", "greedy");
    let older = |mut game: Value| {
        game.as_object_mut().unwrap().remove("board");
        format!("{game}\n")
    };
    sandbox.write("r", games.into_iter().map(older).collect::<String>());
    assert_eq!(parts(&sandbox, "size", "greedy"), by_size);
}

#[test]
fn a_seat_that_always_wins_shows_by_seat() {
    let sandbox = with_games(&[[1.0, 0.0], [0.0, 1.0]].repeat(20), |_, _| {});
    let rows = parts(&sandbox, "seat", "b");
    assert_eq!((field(&rows, "part"), field(&rows, "wins")), (json!(["0", "1"]), json!([20, 0])));
    let low = rows[0]["score"]["low"].as_f64().unwrap();
    assert!(0.7 < low && low < 0.9, "{low}");
}

#[test]
fn a_map_that_is_always_played_alike_is_one_sample() {
    let sandbox = Sandbox::new();
    sandbox.write("m", ">..<").write("a.sh", "echo A > a.out").write("c.sh", "echo C > c.out");
    let boards = "--map m --map caves --max-turns 1 --rounds 6";
    sandbox.run(&format!("play khiva a.sh c.sh {boards} --out r {CALM}")).ok();
    assert_eq!(field(&parts(&sandbox, "map", "a"), "samples"), json!([3, 1]));
}

#[test]
fn solo_games_and_plugin_games_break_down_too() {
    let sandbox = Sandbox::new();
    let games =
        sandbox.records(&format!("play radio-spies random --size 9,4 --rounds 8 --out r {CALM}"));
    let rows = parts(&sandbox, "size", "random");
    let large = games.iter().step_by(2).map(|game| game["attempts"].as_f64().unwrap());
    assert_eq!(field(&rows, "part"), json!(["4x4", "9x9"]));
    assert_eq!(rows[1]["mean"]["value"], large.sum::<f64>() / 4.0);

    let sandbox = Sandbox::new();
    sandbox.write("libtron.so", library("tron")).write("a", "5 3\n#####\n#1 2#\n#####\n");
    sandbox
        .write("b", "6 3\n######\n#1  2#\n######\n")
        .write("n.sh", "while read -r _; do echo 1; done");
    sandbox.run(&format!("play ./libtron.so random n.sh --map a --map b --out r {CALM}")).ok();
    assert_eq!(field(&parts(&sandbox, "map", "n"), "part"), json!(["a", "b"]));
    assert_eq!(field(&parts(&sandbox, "size", "n"), "part"), json!(["5x3", "6x3"]));
}

#[test]
fn a_board_lost_from_both_seats_comes_first() {
    let games = [[1.0, 9.0], [5.0, 5.0], [4.0, 5.0], [3.0, 5.0], [5.0, 5.0], [2.0, 9.0]];
    let sandbox = with_games(&games, |_, _| {});
    assert_eq!(
        notable(&sandbox),
        json!([["lost", 3, true], ["lost", 0, false], ["lost", 5, false]])
    );
    assert_has(&sandbox.run("report r").ok().stdout, &["lost from both seats"]);
}

#[test]
fn scores_that_only_say_who_won_are_not_lopsided() {
    for win in [[1.0, 0.0], [1.0, -1.0], [3.0, 0.0]] {
        assert_eq!(notable(&with_games(&[win; 4], |_, _| {})), json!([]));
    }
    let games = [[2.0, 0.0], [30.0, 0.0]];
    assert_eq!(notable(&with_games(&games, |_, _| {})), json!([["lopsided", 1, false]]));
}

#[test]
fn a_close_result_is_not_shown_as_lopsided() {
    for (scores, reason) in [([34.0, 32.0], "widest  "), ([50.0, 16.0], "lopsided  ")] {
        assert_has(&with_games(&[scores; 2], |_, _| {}).run("report r").ok().stdout, &[reason]);
    }
}

#[test]
fn each_bots_fault_is_shown() {
    let sandbox = with_games(&[[1.0, 1.0]; 6], |index, record| match index {
        5 => record["seats"][0]["faults"] = 1.into(),
        _ => record["seats"][index % 2]["faults"] = 9.into(),
    });
    let faulted = [0, 1, 2, 5].map(|index| json!(["faulted", index, false]));
    assert_eq!(notable(&sandbox), json!(faulted));
}
