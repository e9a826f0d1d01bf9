//! A bot is charged for its work and its sleep, and for nothing else.

use std::time::Duration;

use serde_json::Value;

use super::Game;
use crate::clocks::{play_crowded, suspend};
use crate::harness::{events, until};

for_every_game!(work_and_sleep_are_charged_but_no_wait_for_a_core, a_suspension_is_not_charged);

fn longest_ms(record: &Value) -> u64 {
    let times = record["seats"][0]["think_us"].as_array().unwrap();
    times.iter().filter_map(Value::as_u64).max().unwrap() / 1000
}

fn work_and_sleep_are_charged_but_no_wait_for_a_core(game: &Game) {
    let sandbox = game.with_unruly("");
    for (params, timeouts, least_ms) in [
        ("think_us = 120000", 0, 110),
        ("think_us = 300000", 1, 200),
        ("sleep_us = 400000", 1, 200),
    ] {
        game.configure(&sandbox, &format!("turns = [{}], {params}", game.mischief_turn()));
        let record = play_crowded(&sandbox, &format!("{} bot random {}", game.name, game.settings));
        assert_eq!(events(&record, "timeout").len(), timeouts, "{params}: {record}");
        assert!(longest_ms(&record) >= least_ms, "{params}: {record}");
    }
}

fn a_suspension_is_not_charged(game: &Game) {
    let sandbox =
        game.with_unruly(&format!("turns = [{}], think_us = 200000", game.mischief_turn()));
    let host = sandbox.spawn(&game.timed("bot random --budget-ms 500 --games 1 --json"));
    until("the bot works", || sandbox.path("once").exists());
    suspend(&host, true, || std::thread::sleep(Duration::from_millis(600)));
    let record = host.finish().ok().records().remove(0);
    assert_eq!(events(&record, "fault"), []);
    assert!((190..500).contains(&longest_ms(&record)), "{record}");
}
