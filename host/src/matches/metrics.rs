//! Collects the figures that a bot gives for its turns.

use serde_json::Number;
use turncoat_plugin_api::wire::MAX_METRICS;

use crate::base::text;
use crate::contracts::{Metrics, Notes};

const LONGEST_NAME: usize = 40;
/// With this, eight seats' metrics fit well within the limit for a record.
const MOST_TURNS: usize = 20_000;

/// Adds the metrics that a plugin gave, and those that any bot printed as `metric NAME NUMBER`.
/// The error says why one was left out.
pub fn add(metrics: &mut Metrics, notes: &Notes, turn: usize) -> Result<(), String> {
    let printed = if notes.output.is_empty() { String::new() } else { notes.output.text() };
    let given = notes.metrics.iter().map(|(name, number)| (name.as_str(), *number));
    let mut outcome = Ok(());
    for (name, number) in printed.lines().filter_map(parse).chain(given) {
        outcome = outcome.and(add_one(metrics, name, number, turn));
    }
    outcome
}

fn parse(line: &str) -> Option<(&str, f64)> {
    let (name, number) = line.strip_prefix("metric ")?.trim().rsplit_once(' ')?;
    Some((name.trim(), number.parse().ok()?))
}

fn add_one(metrics: &mut Metrics, name: &str, number: f64, turn: usize) -> Result<(), String> {
    let name = text::clip(&text::one_line(name), LONGEST_NAME);
    let whole = (number as i64 as f64 == number).then(|| (number as i64).into());
    let number = whole.or(Number::from_f64(number)).ok_or_else(|| format!("{name} is {number}"))?;
    if turn >= MOST_TURNS {
        return Err(format!("they are kept for {MOST_TURNS} turns"));
    } else if metrics.len() >= MAX_METRICS && !metrics.contains_key(&name) {
        return Err(format!("{name} is one more than the {MAX_METRICS} names that a game keeps"));
    }
    let series = metrics.entry(name).or_default();
    series.resize(turn + 1, None);
    series[turn] = Some(number);
    Ok(())
}
