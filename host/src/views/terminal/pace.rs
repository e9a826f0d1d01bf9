//! The time per turn, as the speed keys change it.

use std::time::Duration;

use super::keys::Key;
use crate::base::text;

const STEPS_MS: [u64; 10] = [0, 10, 25, 50, 100, 200, 300, 500, 1000, 2000];

#[derive(Clone, Copy)]
pub struct Pace(pub Duration);

impl Pace {
    /// Takes a step if `key` is a speed key.
    pub fn press(&mut self, key: Key) {
        let mut steps = STEPS_MS.into_iter().map(Duration::from_millis);
        let next = match key {
            Key::Char('+' | '=') => steps.rfind(|&step| step < self.0),
            Key::Char('-' | '_') => steps.find(|&step| step > self.0),
            _ => None,
        };
        self.0 = next.unwrap_or(self.0);
    }

    pub fn label(self) -> String {
        if self.0.is_zero() {
            "full speed".into()
        } else {
            format!("{} a turn", text::duration(self.0))
        }
    }
}
