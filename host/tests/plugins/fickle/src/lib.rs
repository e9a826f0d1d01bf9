//! A game of two turns. Its bot plays the letter of its build, and each seat scores the rules' own.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize, de};
use turncoat_plugin_api::{
    Error, Game, Rules, Setup, Start, Strategy, Turn, export_game, export_strategies,
};

/// Tests patch the last byte to get another build without compiling one: `N` panics in `new`, `P`
/// panics in a turn, `H` hangs in one, `V` has another view and `W` another action.
static FLAVOUR: [u8; 17] = *b"fickle flavour: A";

fn flavour() -> char {
    std::hint::black_box(&FLAVOUR)[16].into()
}

/// Stands for a field that only the builds of one flavour have.
fn only_in<'de, const ONE: char, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    let is_there = bool::deserialize(from)?;
    (is_there == (flavour() == ONE)).then_some(is_there).ok_or(de::Error::custom("another shape"))
}

#[derive(Serialize, Deserialize)]
struct View {
    #[serde(deserialize_with = "only_in::<'V', _>")]
    extra: bool,
}

#[derive(Serialize, Deserialize)]
struct Action {
    letter: char,
    #[serde(deserialize_with = "only_in::<'W', _>")]
    extra: bool,
}

struct Fickle {
    turn: usize,
}

impl Game for Fickle {
    const ID: &'static str = "fickle";
    type View = View;
    type Action = Action;
}

impl Rules<Fickle> for Fickle {
    const SEATS: RangeInclusive<usize> = 2..=2;

    fn new(_start: &Start) -> Result<Self, Error> {
        assert!(flavour() != 'N', "this flavour cannot begin");
        Ok(Self { turn: 0 })
    }

    fn to_act(&self) -> Vec<usize> {
        if self.turn < 2 { vec![self.turn] } else { vec![] }
    }

    fn view(&self, _seat: usize) -> View {
        View { extra: flavour() == 'V' }
    }

    fn check(&self, _seat: usize, _action: &Action) -> Result<(), Error> {
        Ok(())
    }

    fn advance(&mut self, _actions: &[Option<Action>]) {
        assert!(flavour() != 'P', "this flavour cannot go on");
        if flavour() == 'H' {
            std::fs::write("hanging", "").unwrap();
            std::thread::sleep(std::time::Duration::from_secs(3600));
        }
        self.turn += 1;
    }

    fn scores(&self) -> Vec<f64> {
        vec![f64::from(flavour() as u8); 2]
    }
}

export_game!(Fickle => Fickle);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Echo {
    /// Played in place of its build's.
    letter: Option<char>,
    /// Whether its action is one that not even its own build decodes.
    garbles: bool,
}

impl Strategy<Fickle> for Echo {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        *self = setup.params()?;
        Ok(())
    }

    fn act(&mut self, _view: &View, _turn: &mut Turn) -> Action {
        Action { letter: self.letter.unwrap_or(flavour()), extra: self.garbles || flavour() == 'W' }
    }
}

export_strategies!(Fickle: "echo" => Echo);
