//! How near `tune` comes to a known optimum, and how often it claims a gain where there is none.

#[path = "../../tests/plugins/race/src/peak.rs"]
mod peak;

use serde_json::Value;

use crate::harness::{Sandbox, library};
use crate::quantile;

const WEIGHTS: [&str; 5] = ["a", "b", "c", "d", "e"];

/// The results of runs of 4,000 games from the middle of each range, one for each seed.
fn runs(names: &[&str], seeds: u64) -> Vec<Value> {
    let race = library("race");
    let ranges: String = names.iter().map(|name| format!(" --range {name}=0.0..1.0")).collect();
    let run = |seed| {
        let sandbox = Sandbox::new();
        sandbox.write("librace.so", &race);
        let command = format!("tune librace.so librace.so{ranges} --games 4000 --seed {seed}");
        sandbox.run(&format!("{command} --budget-ms 0 --json")).ok().stdout.parse().unwrap()
    };
    (0..seeds).map(run).collect()
}

pub fn tune() {
    let accepted =
        |runs: &[Value]| runs.iter().filter(|it| it["sprt"]["verdict"] == "better").count();
    let (tuned, idle) = (runs(&WEIGHTS, 10), runs(&["idle", "spare"], 40));
    let shortfall =
        |run: &Value| peak::shortfall(WEIGHTS.map(|it| run["params"][it].as_f64().unwrap()));
    let left = |share| quantile(tuned.iter().map(shortfall), share);
    println!(
        "from {:.0} Elo short, ten seeds end {:.1} short at the median and {:.1} at worst, and {} \
         say \"better\"; with parameters that do nothing, {} of {} do",
        peak::shortfall([0.5; 5]),
        (left(0.5) + left(0.55)) / 2.0,
        left(1.0),
        accepted(&tuned),
        accepted(&idle),
        idle.len()
    );
}
