//! A game for one seat, which is told each turn's number and owes that many lines.

use std::io::BufRead;
use std::ops::RangeInclusive;

use turncoat_plugin_api::{Error, Game, Lines, Rules, Start, export_game};

struct Relay(u32);

impl Game for Relay {
    const ID: &'static str = "relay";
    type View = u32;
    type Action = Vec<u32>;

    fn write_opening(_view: &u32) -> Result<String, Error> {
        Ok("relay".into())
    }

    fn read_view(input: &mut dyn BufRead) -> Result<u32, Error> {
        Ok(input.lines().nth(1).transpose()?.unwrap_or_default().parse()?)
    }

    fn answer_lines(&turn: &u32) -> Lines {
        Lines::Exactly(turn)
    }

    fn write_action(numbers: &Vec<u32>) -> Result<String, Error> {
        Ok(Vec::from_iter(numbers.iter().map(u32::to_string)).join("\n"))
    }

    fn read_action(answer: &str) -> Result<Vec<u32>, Error> {
        Ok(answer.lines().map(str::parse).collect::<Result<_, _>>()?)
    }
}

impl Rules<Relay> for Relay {
    const SEATS: RangeInclusive<usize> = 1..=1;
    const BUDGET_MS: u64 = 60_000;

    fn new(_start: &Start) -> Result<Self, Error> {
        Ok(Self(0))
    }

    fn to_act(&self) -> Vec<usize> {
        if self.0 < 5 { vec![0] } else { vec![] }
    }

    fn view(&self, _seat: usize) -> u32 {
        self.0
    }

    fn check(&self, _seat: usize, _action: &Vec<u32>) -> Result<(), Error> {
        Ok(())
    }

    fn advance(&mut self, _actions: &[Option<Vec<u32>>]) {
        self.0 += 1;
    }

    fn scores(&self) -> Vec<f64> {
        vec![0.0]
    }
}

export_game!(Relay => Relay);
