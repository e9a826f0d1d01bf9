//! A tuning run as text: its progress, each value's history, and what to do with the result.

use super::columns::Table;
use super::progress::Progress;
use super::{announcement, names};
use crate::base::{notice, text};
use crate::contracts::{Params, Record};
use crate::matches::Match;
use crate::stats::{Spsa, TunedParameter, TuningRun, Verdict};

/// After this many, faults are only counted.
const FAULTS_SHOWN: u64 = 10;
const SPARKLINE_WIDTH: usize = 24;
const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub struct TuningProgress {
    bar: Progress,
    /// The tenths of the run that have been told of.
    tenths: u64,
    faults: u64,
}

impl TuningProgress {
    pub fn new(matchup: &Match, spsa: &Spsa) -> Self {
        let (tuning, done) = (&spsa.tuning, spsa.games());
        let opponents: Vec<_> = matchup.players[1..].iter().map(|it| it.name()).collect();
        let against = match (tuning.self_play, opponents.is_empty()) {
            (true, _) => " against itself".into(),
            (_, true) => String::new(),
            _ => format!(" against {}", opponents.join(", ")),
        };
        let stored = (done > 0).then(|| format!(", {done} of them already recorded"));
        let longest = matchup.longest(tuning.games() - done).filter(|_| !spsa.is_complete());
        let longest = longest.map(|time| {
            format!("; at most {} if every turn takes its whole budget", text::duration(time))
        });
        notice::say(format_args!(
            "{}: tuning {}{against} in {}{}{}",
            announcement::title(matchup),
            tuning.bot,
            text::count(tuning.games(), "game"),
            stored.unwrap_or_default(),
            longest.unwrap_or_default()
        ));
        for (range, &start) in tuning.ranges.iter().zip(&tuning.start) {
            let kind = if range.whole { ", whole numbers only" } else { "" };
            notice::say(format_args!(
                "  {} in {range}{kind}, from {}",
                range.name,
                range.value(start)
            ));
        }
        Self { bar: Progress::new(done, Some(tuning.games())), tenths: tenths(spsa), faults: 0 }
    }

    pub fn add(&mut self, record: &Record, spsa: &Spsa) {
        let tuning = &spsa.tuning;
        for fault in record.events.iter().filter(|event| event.kind.is_fault()) {
            self.faults += 1;
            let seat = &record.seats[fault.seat];
            if self.faults <= FAULTS_SHOWN {
                let bot = match seat.entry == 0 || tuning.self_play {
                    true => format!("{} with {}", seat.bot, tuning.describe(&seat.params)),
                    false => seat.bot.clone(),
                };
                notice::warn(format_args!("game {}, {}", record.index, fault.describe(&bot)));
            }
        }
        let values = || tuning.describe(&spsa.values());
        self.bar.add_with(values);
        if tenths(spsa) > self.tenths {
            self.tenths = tenths(spsa);
            let games = spsa.steps_taken() * tuning.games_per_step;
            notice::say(format_args!("after {}: {}", text::count(games, "game"), values()));
        }
    }

    pub fn finish(self) {
        if self.faults > FAULTS_SHOWN {
            notice::warn(format_args!(
                "there were {} faults in all; the records have them",
                self.faults
            ));
        }
    }
}

fn tenths(spsa: &Spsa) -> u64 {
    spsa.steps_taken() * 10 / spsa.tuning.steps
}

/// What a run is, in a line.
pub fn headline(run: &TuningRun) -> String {
    let planned = text::count(run.planned_games, "game");
    match run.is_complete() {
        true => format!("{} tuned in {planned}", run.bot),
        false => {
            format!("{} after {} of {planned} of tuning, and so not yet tested", run.bot, run.games)
        }
    }
}

/// What to know of the values: that no game bore on them, or which of them ended at an edge.
pub fn remarks(run: &TuningRun) -> Vec<String> {
    if run.is_complete() && !run.differed {
        let names: Vec<&str> = run.parameters.iter().map(|it| &*it.range.name).collect();
        return vec![format!(
            "Nothing was tuned, since no step showed any difference between its two sets of \
             values. Check that {} reads {}, and that it finishes its games.",
            run.bot,
            names::list(&names)
        )];
    }
    let sentence = |TunedParameter { range, edge, .. }: &TunedParameter| {
        let (name, edge) = (&range.name, (*edge)?);
        Some(format!("{name} ended at the {edge} edge of {range}; its best value may lie beyond."))
    };
    run.parameters.iter().filter(|_| run.is_complete()).filter_map(sentence).collect()
}

/// Each parameter's range, start and result.
pub fn values(run: &TuningRun) -> Table {
    let rows = run.parameters.iter().map(|TunedParameter { range, start, value, .. }| {
        vec![range.name.clone(), range.to_string(), start.to_string(), value.to_string()]
    });
    Table::new(&["parameter", "range", ">start", ">tuned"], rows)
}

pub fn table(run: &TuningRun) -> String {
    let mut table = values(run);
    table.header.push("course".into());
    table.rows.iter_mut().zip(&run.parameters).for_each(|(row, it)| row.push(sparkline(it)));
    let table = table.into_text();
    let title = text::one_line(&format!("{}: {}", run.game, headline(run)));
    let remarks: String =
        remarks(run).iter().map(|it| format!("\n{}", text::one_line(it))).collect();
    format!("{title}\n\n{table}{}{remarks}", if remarks.is_empty() { "" } else { "\n" })
}

/// The value over the run, from the bottom of its range to the top.
fn sparkline(TunedParameter { range, history, .. }: &TunedParameter) -> String {
    let level = |column: usize| {
        let value = history[column * (history.len() - 1) / (SPARKLINE_WIDTH - 1)];
        let level = (value - range.low) / range.width() * LEVELS.len() as f64;
        LEVELS[(level as usize).min(LEVELS.len() - 1)]
    };
    (0..SPARKLINE_WIDTH).map(level).collect()
}

/// The line for the config, and whether the closing test speaks for it.
pub fn advice(verdict: &Verdict, bot: &str, params: &Params) -> String {
    let advice = match verdict.is_better() && verdict.bounds.low >= 0.0 {
        true => format!("To keep the gain, give {bot} this line in the config:"),
        false => "The test has not accepted these values as better:".into(),
    };
    format!("\n{advice}\n\n{}", params_line(params).unwrap_or_default())
}

/// `None` for values that TOML lacks, which only an edited record has.
pub fn params_line(params: &Params) -> Option<String> {
    Some(format!("params = {}", toml::Value::try_from(params).ok()?))
}
