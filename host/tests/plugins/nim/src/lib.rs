//! Nim with one pile. Whoever takes the last stone wins.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use turncoat_plugin_api::{Error, Game, Rules, Start, export_game};

pub struct Nim;

impl Game for Nim {
    const ID: &'static str = "nim";
    type View = View;
    type Action = u32;
}

#[derive(Serialize, Deserialize)]
pub struct View {
    pub left: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    stones: Option<u32>,
}

pub struct Pile {
    left: u32,
    mover: usize,
}

impl Rules<Nim> for Pile {
    const SEATS: RangeInclusive<usize> = 2..=2;

    fn new(start: &Start) -> Result<Self, Error> {
        let stones = start.settings::<Settings>()?.stones;
        Ok(Self { left: stones.unwrap_or(15 + (start.seed() % 10) as u32), mover: 0 })
    }

    fn to_act(&self) -> Vec<usize> {
        if self.left == 0 { vec![] } else { vec![self.mover] }
    }

    fn view(&self, _seat: usize) -> View {
        View { left: self.left }
    }

    fn check(&self, _seat: usize, action: &u32) -> Result<(), Error> {
        if (1..=self.left.min(3)).contains(action) {
            Ok(())
        } else {
            Err(Error::new("take 1 to 3 stones"))
        }
    }

    fn advance(&mut self, actions: &[Option<u32>]) {
        self.left -= actions[self.mover].unwrap_or(1);
        self.mover = 1 - self.mover;
    }

    fn scores(&self) -> Vec<f64> {
        (0..2).map(|seat| f64::from(seat != self.mover)).collect()
    }
}

export_game!(Nim => Pile);
