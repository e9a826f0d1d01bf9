//! A game of radio-spies in progress, as the referee runs it.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::{MAX_ATTEMPTS, Probe, RadioSpies, Square, View};
use crate::{Controls, Error, Rules, Scene, Start};

/// The transmitters, and what the hunter has learnt of them. It implements [`Rules`].
///
/// ```
/// use turncoat_plugin_api::radio_spies::Position;
/// use turncoat_plugin_api::{Rules, Start};
///
/// let mut game = Position::new(&Start::new(0, 1).with_map("c5"))?;
/// game.advance(&[Some("a1".parse()?)]);
/// game.advance(&[Some("c5".parse()?)]);
/// assert_eq!((game.scores(), game.won()), (vec![1.0], Some(true)));
/// # Ok::<(), turncoat_plugin_api::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Position {
    view: View,
    layout: Vec<Square>,
}

#[derive(Deserialize)]
struct Settings {
    size: Option<usize>,
}

impl Position {
    /// The position that `view` shows. `layout` has the transmitters, or none if they are not known.
    pub fn of(view: View, layout: Vec<Square>) -> Self {
        Self { view, layout }
    }
}

impl Rules<RadioSpies> for Position {
    const SEATS: RangeInclusive<usize> = 1..=1;
    const BUDGET_MS: u64 = 5000;
    const GAME_BUDGET_MS: Option<u64> = Some(240_000);
    const SCORE_NAME: &'static str = "attempts";
    const LOWER_IS_BETTER: bool = true;
    const ASKS_AGAIN: bool = true;
    const CONTROLS: Controls = Controls::Cursor;
    const PACE_MS: u64 = 300;

    /// Needs a map that lists the transmitters' squares. Its one setting is `size`, by default 12.
    fn new(start: &Start) -> Result<Self, Error> {
        let map = start.map().ok_or_else(|| Error::new("radio-spies needs a layout"))?;
        let layout: Vec<Square> =
            map.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        let view = View::new(start.settings::<Settings>()?.size.unwrap_or(12), layout.len())?;
        // Probing each finds one that is off the board, or listed twice.
        let mut trial = view.clone();
        layout.iter().try_for_each(|&spy| trial.push(Probe::of(spy, &[])))?;
        Ok(Self::of(view, layout))
    }

    fn to_act(&self) -> Vec<usize> {
        if self.view.hidden() == 0 { vec![] } else { vec![0] }
    }

    fn view(&self, _seat: usize) -> View {
        self.view.clone()
    }

    fn check(&self, _seat: usize, &square: &Square) -> Result<(), Error> {
        Ok(self.view.check(square)?)
    }

    fn advance(&mut self, actions: &[Option<Square>]) {
        if let Some(square) = actions[0] {
            // The square has been checked.
            let _ = self.view.push(Probe::of(square, &self.layout));
        }
    }

    fn scores(&self) -> Vec<f64> {
        vec![self.view.attempts().into()]
    }

    fn turns_left(&self) -> u32 {
        MAX_ATTEMPTS.saturating_sub(self.view.attempts()) + self.view.hidden() as u32
    }

    fn won(&self) -> Option<bool> {
        Some(self.view.hidden() == 0 && self.view.attempts() <= MAX_ATTEMPTS)
    }

    /// As if every empty square had been probed.
    fn unfinished_score(&self) -> Option<f64> {
        let empty_squares = (self.view.size().pow(2) - self.view.spies()) as u32;
        Some(empty_squares.max(self.view.attempts()).into())
    }

    fn scene(&self, viewer: Option<usize>) -> Option<Scene> {
        Some(super::scene::draw(&self.view, if viewer.is_none() { &self.layout } else { &[] }))
    }
}
