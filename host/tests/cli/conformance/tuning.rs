//! A tuning run follows from its seed, and resumes.

use serde_json::Value;

use super::{Game, stored};
use crate::CALM;
use crate::harness::assert_has;

for_every_game!(a_run_that_is_cut_short_ends_as_an_unbroken_one_with_other_jobs);

fn a_run_that_is_cut_short_ends_as_an_unbroken_one_with_other_jobs(game: &Game) {
    let sandbox = game.with_unruly("choice = 1");
    let Game { name, settings, .. } = game;
    let tune = |flags: &str| -> Value {
        let run = format!("tune {name} bot random --range choice=0..2 --games 24 {settings}");
        sandbox.run(&format!("{run} {flags} --json {CALM}")).ok().stdout.parse().unwrap()
    };
    let unbroken = tune("--jobs 1 --out whole");
    assert!(unbroken["params"]["choice"].as_u64().unwrap() <= 2, "{unbroken}");
    let begun: String = sandbox.read("whole").split_inclusive('\n').take(9).collect();
    let partial = sandbox.write("cut", &begun).run("report cut").ok().stdout;
    assert_has(&partial, &["of 24 games of tuning, and so not yet tested"]);
    assert_eq!(tune("--jobs 2 --out cut"), unbroken);

    let tuning_games = |file| {
        let mut records = stored(&sandbox, file);
        records.retain(|record| record["tuning"].is_object());
        records
    };
    assert_eq!(tuning_games("cut").len(), 24);
    assert_eq!(tuning_games("cut"), tuning_games("whole"));
}
