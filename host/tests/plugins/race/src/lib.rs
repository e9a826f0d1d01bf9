//! Every seat names a speed at once, and the fastest wins. The one bot's speed is its Elo plus luck.

mod peak;

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;

use serde::Deserialize;
use turncoat_plugin_api::{
    Error, Game, Rules, Setup, Start, Strategy, Turn, export_game, export_strategies,
};

struct Race;

impl Game for Race {
    const ID: &'static str = "race";
    type View = ();
    type Action = f64;
}

struct Track {
    speeds: Vec<f64>,
    is_over: bool,
}

impl Rules<Race> for Track {
    const SEATS: RangeInclusive<usize> = 1..=4;

    fn new(start: &Start) -> Result<Self, Error> {
        Ok(Self { speeds: vec![0.0; start.seats()], is_over: false })
    }

    fn to_act(&self) -> Vec<usize> {
        (0..self.speeds.len()).filter(|_| !self.is_over).collect()
    }

    fn view(&self, _seat: usize) {}

    fn check(&self, _seat: usize, _speed: &f64) -> Result<(), Error> {
        Ok(())
    }

    fn advance(&mut self, actions: &[Option<f64>]) {
        self.speeds = actions.iter().map(|speed| speed.unwrap_or(-1e4)).collect();
        self.is_over = true;
    }

    fn scores(&self) -> Vec<f64> {
        self.speeds.clone()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Params {
    a: Option<f64>,
    b: Option<f64>,
    c: Option<f64>,
    d: Option<f64>,
    e: Option<f64>,
    /// Best at 3, and refused above 9.
    gear: Option<u32>,
    /// Panics from 0.6 to 0.9.
    brittle: f64,
    /// These do nothing.
    #[serde(rename = "idle")]
    _idle: f64,
    #[serde(rename = "spare")]
    _spare: f64,
    #[serde(rename = "label")]
    _label: String,
}

#[derive(Default)]
struct Runner {
    params: Params,
    seed: u64,
}

impl Strategy<Race> for Runner {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        *self = Self { params: setup.params()?, seed: setup.seed() };
        if self.params.gear > Some(9) { Err(Error::new("there are nine gears")) } else { Ok(()) }
    }

    fn act(&mut self, _view: &(), _turn: &mut Turn) -> f64 {
        let Params { a, b, c, d, e, gear, brittle, .. } = self.params;
        assert!(!(0.6..0.9).contains(&brittle), "it broke");
        let shortfall = peak::shortfall([a, b, c, d, e].map(|value| value.unwrap_or(0.5)))
            + 40.0 * f64::from(gear.unwrap_or(3).abs_diff(3));
        // Two Gumbel draws differ by a logistic one, which is the Elo model.
        let draw = fastrand::Rng::with_seed(self.seed).f64().max(f64::MIN_POSITIVE);
        -(-draw.ln()).ln() * 400.0 / LN_10 - shortfall
    }
}

export_game!(Race => Track);
export_strategies!(Race: "runner" => Runner);
