//! The host's own speed and size. `cargo bench -p turncoat` runs every part, and naming parts
//! after `--` runs those. `docs/internals/measurements.md` describes the method.

#[path = "../../tests/harness/mod.rs"]
mod harness;

mod building;
mod clock;
mod export;
mod pages;
mod referees;
mod reloading;
mod saving;
mod tasks;
mod text_bots;
mod throughput;
mod tuning;

use harness::{Sandbox, flavour};

const PARTS: &[(&str, fn())] = &[
    ("move", throughput::cost_per_move),
    ("unpinned", throughput::unpinned),
    ("league", throughput::league),
    ("nim", throughput::cost_per_nim_move),
    ("ask", referees::cost_per_ask),
    ("referee-memory", referees::memory),
    ("task", tasks::cost_per_case),
    ("task-jobs", tasks::two_jobs),
    ("task-memory", tasks::memory),
    ("jobs", throughput::two_jobs),
    ("memory", throughput::memory),
    ("idle", clock::idle),
    ("busy", clock::busy),
    ("hung", clock::hung),
    ("contest", clock::contest_turn),
    ("swap", reloading::swap),
    ("catch-up", text_bots::catching_up),
    ("source", text_bots::exported_speed),
    ("save", saving::khiva_bot),
    ("save-game", saving::new_game),
    ("save-text", saving::text_bot),
    ("first", building::first_game),
    ("second", building::second_crate),
    ("leaks", reloading::leaks),
    ("export", export::export),
    ("tune", tuning::tune),
    ("pages", pages::pages),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if wanted.first().is_some_and(|word| word == throughput::ECHO) {
        return throughput::echo();
    }
    for word in &wanted {
        assert!(PARTS.iter().any(|(name, _)| name == word), "there is no part named {word}");
    }
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            print!("{name}: ");
            part();
        }
    }
}

/// A sandbox with the test plugin configured as `bot`.
fn with_bot(params: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("libbot.so", flavour('C'));
    sandbox
        .write("config.toml", format!("[bots.bot]\nplugin = 'libbot.so'\nparams = {{ {params} }}"));
    sandbox
}

/// The value that `share` of `values` do not exceed.
fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}

fn millis(since: std::time::Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}
