//! What rules or a referee print, as the user is shown it.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::{Error, notice, text};
use crate::platform::Output;

/// Of what one build prints, this many lines are shown.
const LINES_SHOWN: usize = 100;
const LINES_IN_AN_ERROR: usize = 20;
const LONGEST_LINE: usize = 1000;

pub struct PrintedLines {
    /// What stands before each line.
    label: &'static str,
    count: AtomicUsize,
}

impl PrintedLines {
    pub fn new(label: &'static str) -> Self {
        Self { label, count: AtomicUsize::new(0) }
    }

    /// Shows nothing.
    pub fn hidden() -> Self {
        Self { label: "", count: AtomicUsize::new(LINES_SHOWN + 1) }
    }

    pub fn show(&self, printed: &Output) {
        if printed.is_empty() {
            return;
        }
        let label = self.label;
        for line in printed.text().lines() {
            match self.count.fetch_add(1, Ordering::Relaxed) {
                ..LINES_SHOWN => notice::say(format_args!("{label} | {line}")),
                LINES_SHOWN => {
                    notice::say(format_args!(
                        "{label} | … and more, which is shown only with a failure"
                    ));
                }
                _ => return,
            }
        }
    }
}

/// `error` with the end of what was `printed` before it.
pub fn with_last_lines(error: Error, printed: &Output) -> Error {
    let text = printed.text();
    let last = text.lines().skip(text.lines().count().saturating_sub(LINES_IN_AN_ERROR));
    last.fold(error, |error, line| error.detail(format!("| {}", text::clip(line, LONGEST_LINE))))
}
