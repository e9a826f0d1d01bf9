//! A progress bar with the running score. It shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::tables;
use crate::base::notice::{self, Diversion};
use crate::base::text;
use crate::contracts::Record;

pub struct Progress {
    bar: ProgressBar,
    _diversion: Diversion,
    /// The first bot's points, or in a solo game its scores, and how many there are.
    total: f64,
    results: u32,
}

impl Progress {
    /// `games` is `None` for a sequential test, whose end is not known.
    pub fn new(done: u64, games: Option<u64>) -> Self {
        let (bar, template) = match games {
            Some(games) => {
                (ProgressBar::new(games), "{bar:24} {pos}/{len}, {eta} left  {wide_msg}")
            }
            None => (ProgressBar::no_length(), "{pos} games in {elapsed}  {wide_msg}"),
        };
        let style = ProgressStyle::with_template(template);
        let bar = bar.with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let bar = bar.with_position(done).with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        let shown = bar.clone();
        let _diversion = Diversion::new(move |_, line| shown.suspend(|| notice::write_error(line)));
        Self { bar, _diversion, total: 0.0, results: 0 }
    }

    pub fn add(&mut self, record: &Record, llr: Option<f64>) {
        self.bar.inc(1);
        let Some(first) =
            record.seats.iter().find(|seat| seat.entry == 0).filter(|_| !self.bar.is_hidden())
        else {
            return;
        };
        let points = record.half_points_of_first(|entry| entry > 0).map(|it| f64::from(it) / 2.0);
        let score = (record.is_solo() && !record.is_forfeit()).then(|| first.standing_score());
        for result in points.chain(score) {
            self.total += result;
            self.results = self.results.saturating_add(1);
        }
        let mean = (self.results > 0).then(|| self.total / f64::from(self.results));
        let mean = match mean {
            Some(mean) if record.is_solo() => tables::mean(mean),
            _ => tables::percent(mean),
        };
        let test = llr.map(|llr| format!(", LLR {llr:.2}")).unwrap_or_default();
        self.bar.set_message(format!("{} {mean}{test}", text::one_line(&first.bot)));
    }

    /// Counts a game, and shows `message` in place of the score.
    pub fn add_with(&self, message: impl FnOnce() -> String) {
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(text::one_line(&message()));
        }
    }

    /// Runs `print` with the bar out of its way.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}
