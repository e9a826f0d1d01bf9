//! How exactly budgets are kept.

use std::time::Instant;

use serde_json::Value;

use crate::harness::{Running, events};
use crate::{millis, quantile, with_bot};

fn think_times(records: &[Value]) -> Vec<f64> {
    let seats = records.iter().flat_map(|record| record["seats"].as_array().unwrap());
    seats
        .flat_map(|seat| seat["think_us"].as_array().unwrap())
        .map(|micros| micros.as_f64().unwrap() / 1e3)
        .collect()
}

pub fn deadline() {
    println!();
    for back_end in ["linux", "posix"] {
        deadline_on(back_end);
    }
}

fn deadline_on(back_end: &str) {
    let play = |params: &str, flags: &str| {
        let sandbox = with_bot(params);
        let mut command =
            sandbox.command(&format!("play khiva bot bot --budget-ms 100 --json {flags}"));
        Running::new(command.env("TURNCOAT_PLATFORM", back_end)).finish().ok().records()
    };
    let faults = |records: &[Value]| {
        records.iter().map(|record| events(record, "timeout").len()).sum::<usize>()
    };
    let busy = play("think_us = 80000", "--max-turns 50 --games 20");
    let times = think_times(&busy);
    println!(
        "  {back_end}, using 80 of 100 ms: {} timeouts in {} turns, worst {:.1} ms",
        faults(&busy),
        times.len(),
        quantile(times, 1.0)
    );

    let turns: Vec<u32> = (0..25).collect();
    let hung = play(
        &format!("mischief = 'loop', turns = {turns:?}"),
        "--max-turns 25 --max-faults 99 --games 8",
    );
    let late = |share| quantile(think_times(&hung), share) - 100.0;
    println!(
        "  {back_end}, hung, {} turns: cut off {:.2} ms late at the median, {:.2} ms at the 99th percentile",
        faults(&hung),
        late(0.5),
        late(0.99)
    );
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
