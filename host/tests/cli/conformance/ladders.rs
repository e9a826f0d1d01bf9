//! A ladder grows by what its file lacks.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Game, report, stored};
use crate::harness::Sandbox;

for_every_game!(a_run_plays_only_what_the_file_lacks_whatever_the_order_of_the_bots);

fn a_run_plays_only_what_the_file_lacks_whatever_the_order_of_the_bots(game: &Game) {
    let sandbox = game.with_unruly("");
    let seats = if game.seats > 1 { "--seats 2" } else { "" };
    (4..=game.cases).for_each(|case| drop(sandbox.shell(&format!("rm in/{case:02}"))));
    let enter = |file: &str, bots: &str| {
        sandbox.records(&game.play(&format!("{bots} {seats} --schedule ladder --out {file}"))).len()
    };
    let strong = game.strong;
    let played = [
        format!("{strong} random --rounds 3"),
        format!("random {strong} random"),
        format!("random bot {strong}"),
        format!("bot,choice=1 {strong}"),
        format!("random bot,choice=1 {strong} bot"),
    ];
    // Alone, a bot plays each round once. In a duel, each pair plays it from both seats.
    let expected = if game.seats == 1 { [6, 0, 3, 3, 0] } else { [6, 0, 12, 6, 12] };
    assert_eq!(played.map(|bots| enter("l", &bots)), expected);
    let total = enter("at-once", &format!("bot {strong} bot,choice=1 random --rounds 3"));
    assert_eq!(total, expected.iter().sum::<usize>());
    assert_eq!(games(&sandbox, "l").len(), total);
    assert_eq!(games(&sandbox, "l"), games(&sandbox, "at-once"));

    // The second file has the same games, from bots that were listed in another order.
    let both = crate::tournaments::report(&sandbox, "l at-once");
    assert_eq!((&both[0]["games"], &both[0]["samples"]), (&json!(total), &json!(3)));
    assert_eq!(both[1], Value::Null);
    let alone = report(&sandbox, "at-once");
    assert_eq!((&both[0]["pairs"], &both[0]["warnings"]), (&alone["pairs"], &alone["warnings"]));
    // Two bots that ignore their seeds repeat themselves, where the board does.
    let warnings = alone["warnings"].as_array().unwrap();
    assert!(warnings.iter().all(|it| it["kind"] == "repeated" && game.id != "khiva"), "{alone}");
}

/// Each game's place in the ladder, its seeds and how it went.
fn games(sandbox: &Sandbox, file: &str) -> BTreeSet<String> {
    let game = |record: &Value| {
        let seats = record["seats"].as_array().unwrap();
        let seeds: Vec<&Value> = seats.iter().map(|seat| &seat["seed"]).collect();
        let fields = ["match", "index", "lineup", "actions", "probes", "transcript"]
            .map(|field| &record[field]);
        json!([fields, seeds]).to_string()
    };
    stored(sandbox, file).iter().map(game).collect()
}
