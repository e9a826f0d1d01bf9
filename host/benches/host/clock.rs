//! How exactly budgets are kept.

use std::time::Instant;

use serde_json::Value;

use crate::harness::{BusyLoops, Running, events};
use crate::{millis, quantile, with_bot};

fn think_times(records: &[Value]) -> Vec<f64> {
    let seats = records.iter().flat_map(|record| record["seats"].as_array().unwrap());
    seats
        .flat_map(|seat| seat["think_us"].as_array().unwrap())
        .map(|micros| micros.as_f64().unwrap() / 1e3)
        .collect()
}

fn timeouts(records: &[Value]) -> usize {
    records.iter().map(|record| events(record, "timeout").len()).sum()
}

/// Plays `turns` turns of the test plugin with `params`, each with a budget of 100 ms.
fn play(back_end: &str, params: &str, turns: u32) -> Vec<Value> {
    let sandbox = with_bot(params);
    let flags = format!("--max-turns 25 --max-faults 99 --games {}", turns / 50);
    let mut command =
        sandbox.command(&format!("play khiva bot bot --budget-ms 100 --json {flags}"));
    Running::new(command.env("TURNCOAT_PLATFORM", back_end)).finish().ok().records()
}

fn print_timeouts(what: &str, params: &str, turns: u32) {
    let records = play("linux", params, turns);
    let times = think_times(&records);
    println!(
        "  {what}: {} timeouts in {} turns; charged {:.1} ms at the median, {:.1} ms at worst",
        timeouts(&records),
        times.len(),
        quantile(times.clone(), 0.5),
        quantile(times, 1.0)
    );
}

pub fn idle() {
    println!();
    print_timeouts("works for 80 ms of 100", "think_us = 80000", 2000);
    print_late();
}

pub fn busy() {
    println!("beside six busy loops");
    let _loops = BusyLoops::start(6, None);
    print_timeouts("works for 80 ms of 100", "think_us = 80000", 2000);
    print_late();
}

fn print_late() {
    print_timeouts("works for 140 ms", "think_us = 140000", 100);
    print_timeouts("sleeps for 140 ms", "sleep_us = 140000", 100);
    print_timeouts(
        "sleeps for 140 ms, and four threads spin",
        "sleep_us = 140000, spinners = 4",
        100,
    );
}

pub fn hung() {
    println!();
    let turns: Vec<u32> = (0..25).collect();
    for back_end in ["linux", "posix"] {
        let records = play(back_end, &format!("mischief = 'loop', turns = {turns:?}"), 200);
        let late = |share| quantile(think_times(&records), share) - 100.0;
        println!(
            "  {back_end}, {} turns: cut off {:.2} ms late at the median, {:.2} ms at the 99th percentile",
            timeouts(&records),
            late(0.5),
            late(0.99)
        );
    }
}

pub fn contest_turn() {
    let worst = |bot: &str| {
        let sandbox = with_bot("mischief = 'loop', turns = [0]");
        sandbox.write(
            "map.in",
            format!("13 13\n0 169 300\n2 0\n0 0 E\n12 12 W\n{}", ".............\n".repeat(13)),
        );
        let turn = |_| {
            let began = Instant::now();
            sandbox.run(&format!("khiva turn {bot} --name me")).ok();
            millis(began)
        };
        quantile((0..20).map(turn), 1.0)
    };
    println!(
        "of 300 ms, `khiva turn` takes at worst {:.0} with search and {:.0} with a hung plugin",
        worst("search"),
        worst("bot")
    );
}
