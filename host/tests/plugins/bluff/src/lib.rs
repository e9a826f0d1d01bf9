//! Each seat has a secret die, and the seats guess at each other's in an order that chance decides.
//! The setting `flaw` makes the rules go wrong in turn 2.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::{
    Error, Game, Rules, Start, Strategy, Turn, export_game, export_strategies,
};

const TURNS: u32 = 6;

struct Bluff;

impl Game for Bluff {
    const ID: &'static str = "bluff";
    type View = View;
    /// `None` is a pass, which JSON cannot tell from no action.
    type Action = Option<Call>;
}

#[derive(Serialize, Deserialize)]
struct View {
    own_die: u32,
    turn: u32,
    /// The guesses so far, by who guessed at whom. JSON has no such keys.
    guesses: HashMap<(usize, usize), u32>,
}

#[derive(Serialize, Deserialize)]
enum Call {
    Guess { seat: usize, die: u32 },
    Fold,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    flaw: String,
}

struct Table {
    flaw: String,
    seed: u64,
    turn: u32,
    dice: Vec<u32>,
    guesses: HashMap<(usize, usize), u32>,
    points: Vec<f64>,
}

impl Rules<Bluff> for Table {
    const SEATS: RangeInclusive<usize> = 1..=8;
    const MAX_TURNS: u32 = 50;

    fn new(start: &Start) -> Result<Self, Error> {
        static GAMES: AtomicU32 = AtomicU32::new(0);
        let (Settings { flaw }, seed) = (start.settings()?, start.seed());
        let shift = if flaw == "static" { GAMES.fetch_add(1, Ordering::Relaxed) } else { 0 };
        let die = |seat| ((seed >> (4 * seat)) as u32 % 6 + shift) % 6 + 1;
        let (dice, points) = ((0..start.seats()).map(die).collect(), vec![0.0; start.seats()]);
        Ok(Self { flaw, seed, turn: 0, dice, guesses: HashMap::new(), points })
    }

    fn to_act(&self) -> Vec<usize> {
        let seats = self.dice.len();
        match (self.turn, self.flaw.as_str()) {
            (2, "seat") => vec![seats],
            (TURNS.., flaw) if flaw != "endless" => vec![],
            (0, _) => (0..seats).rev().collect(),
            (turn, _) => vec![self.seed.rotate_left(7 * turn) as usize % seats],
        }
    }

    fn view(&self, seat: usize) -> View {
        assert!(self.to_act().contains(&seat), "only a seat that is to act has a view");
        let own_die = self.dice.get(seat).copied().unwrap_or_default();
        View { own_die, turn: self.turn, guesses: self.guesses.clone() }
    }

    fn check(&self, _seat: usize, call: &Option<Call>) -> Result<(), Error> {
        match *call {
            Some(Call::Guess { seat, die })
                if seat >= self.dice.len() || !(1..=6).contains(&die) =>
            {
                Err(Error::new("there is no such seat or die"))
            }
            _ => Ok(()),
        }
    }

    fn advance(&mut self, calls: &[Option<Option<Call>>]) {
        match (self.turn, self.flaw.as_str()) {
            (2, "panic") => panic!("the die fell off the table"),
            (2, "crash") => std::process::abort(),
            (2, "hang") => std::thread::sleep(std::time::Duration::from_secs(120)),
            _ => {}
        }
        for (caller, call) in calls.iter().enumerate() {
            self.points[caller] += match *call {
                Some(Some(Call::Guess { seat, die })) => {
                    self.guesses.insert((caller, seat), die);
                    f64::from(self.dice[seat] == die)
                }
                Some(Some(Call::Fold)) => -0.5,
                Some(None) => 0.25,
                None => 0.0,
            };
        }
        self.turn += 1;
    }

    fn scores(&self) -> Vec<f64> {
        if self.flaw == "scores" { vec![f64::NAN; self.dice.len()] } else { self.points.clone() }
    }
}

export_game!(Bluff => Table);

/// Passes, and gives its secret away in its notes.
#[derive(Default)]
struct Passer;

impl Strategy<Bluff> for Passer {
    fn act(&mut self, view: &View, turn: &mut Turn) -> Option<Call> {
        turn.metric("turn", -1.0);
        turn.metric("turn", view.turn.into());
        println!("my die is {}", view.own_die);
        None
    }
}

export_strategies!(Bluff: "passer" => Passer);
