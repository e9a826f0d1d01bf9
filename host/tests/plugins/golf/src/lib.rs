//! Each seat in turn hits its ball four yards to the hole, and the fewest strokes win.

use std::ops::RangeInclusive;

use turncoat_plugin_api::{Controls, Error, Game, Rules, Start, export_game};

struct Golf {
    yards_left: Vec<u32>,
    strokes: Vec<f64>,
}

impl Game for Golf {
    const ID: &'static str = "golf";
    type View = u32;
    /// In yards.
    type Action = u32;

    fn write_action(&yards: &u32) -> Result<String, Error> {
        Ok(if yards == 1 { "P" } else { "D" }.into())
    }

    fn read_action(line: &str) -> Result<u32, Error> {
        match line {
            "P" => Ok(1),
            "D" => Ok(2),
            _ => Err(Error::new("putt or drive")),
        }
    }
}

impl Rules<Golf> for Golf {
    const SEATS: RangeInclusive<usize> = 1..=2;
    const SCORE_NAME: &'static str = "strokes";
    const LOWER_IS_BETTER: bool = true;
    const ASKS_AGAIN: bool = true;
    const HAS_SECRETS: bool = false;
    const CONTROLS: Controls = Controls::Keys(&[("P", ' ', "putt"), ("D", '↑', "drive")]);

    fn new(start: &Start) -> Result<Self, Error> {
        Ok(Self { yards_left: vec![4; start.seats()], strokes: vec![0.0; start.seats()] })
    }

    fn to_act(&self) -> Vec<usize> {
        self.yards_left.iter().position(|&yards| yards > 0).into_iter().collect()
    }

    fn view(&self, seat: usize) -> u32 {
        self.yards_left[seat]
    }

    fn check(&self, _seat: usize, yards: &u32) -> Result<(), Error> {
        if (1..=2).contains(yards) { Ok(()) } else { Err(Error::new("no club hits that")) }
    }

    fn advance(&mut self, actions: &[Option<u32>]) {
        let seat = self.to_act()[0];
        let yards = actions[seat].expect("a turn without a stroke is asked again");
        self.yards_left[seat] = self.yards_left[seat].saturating_sub(yards);
        self.strokes[seat] += 1.0;
    }

    fn scores(&self) -> Vec<f64> {
        self.strokes.clone()
    }

    fn won(&self) -> Option<bool> {
        Some(self.to_act().is_empty() && self.strokes[0] <= 3.0)
    }

    fn unfinished_score(&self) -> Option<f64> {
        Some(10.0)
    }
}

export_game!(Golf => Golf);
