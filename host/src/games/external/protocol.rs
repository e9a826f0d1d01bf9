//! The messages of a referee program. Every external referee is brought to these, and records hold
//! them. See `docs/reference/referees.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::Fill;
use turncoat_plugin_api::wire::game::New;

use crate::base::limits::DAY_MS;
use crate::base::settings::Setting;
use crate::base::{Result, text};
use crate::contracts::{EventKind, Lines};
use crate::games::rules::check_scene;

const USUAL_MS: f64 = 1000.0;

/// A referee outside the host, which plays one game after another.
pub trait ExternalReferee: Send {
    fn start(&mut self, game: &New) -> Result<Step>;
    /// `answers` has one entry for each ask of the last step, in its order.
    fn answer(&mut self, answers: &[SeatAnswer]) -> Result<Step>;
}

/// The reply to `describe`.
#[derive(Deserialize)]
pub struct Described {
    pub game: String,
    pub seats: (usize, usize),
    pub better: Option<Better>,
    pub score_name: Option<String>,
    /// Whether a person who plays must see only their own input.
    pub secrets: Option<bool>,
    /// By the extension of a program's main file, the command that is run with that file.
    pub run_bots: Option<BTreeMap<String, Vec<String>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Higher,
    Lower,
}

impl Setting for Better {
    type Value = Self;
    const VALUE_NAME: &'static str = "WAY";

    fn parse(name: &str) -> Result<Self, String> {
        match text::canonical(name).as_str() {
            "higher" => Ok(Self::Higher),
            "lower" => Ok(Self::Lower),
            _ => Err(format!("must be higher or lower, not {name:?}")),
        }
    }
}

/// The reply to `start` or to `answers`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<Vec<SeatAsk>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub illegal: Option<Vec<Complaint>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<Scene>,
}

/// A transcript leaves out what may depend on the clock, and `legal`, which can be long.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SeatAsk {
    pub seat: usize,
    pub input: String,
    #[serde(skip_serializing)]
    pub ms: Option<f64>,
    #[serde(skip_serializing)]
    pub grace_ms: Option<f64>,
    #[serde(default, deserialize_with = "read_lines", serialize_with = "write_lines")]
    #[serde(skip_serializing_if = "is_one")]
    pub lines: Lines,
    #[serde(skip_serializing)]
    pub legal: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct End {
    /// `None` for a seat that forfeited.
    pub scores: Vec<Option<f64>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Complaint {
    pub seat: usize,
    #[serde(default)]
    pub reason: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SeatAnswer {
    pub seat: usize,
    /// Every line ends in a line break, unless it is all that a program printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<EventKind>,
}

impl Step {
    pub fn asks(&self) -> &[SeatAsk] {
        self.ask.as_deref().unwrap_or_default()
    }

    /// Says what is wrong with it in a game of `seats`, if anything. A scene without fills gets
    /// empty ones.
    pub fn check(&mut self, seats: usize) -> Result<(), String> {
        let in_words = || text::count(seats, "seat");
        match (&self.ask, &self.end) {
            (None, None) => return Err("it has neither `ask` nor `end`".into()),
            (Some(_), Some(_)) => return Err("it has both `ask` and `end`".into()),
            (Some(asks), None) if asks.is_empty() => return Err("`ask` names no seat".into()),
            (None, Some(End { scores })) if scores.len() != seats => {
                let scores = text::count(scores.len(), "score");
                return Err(format!("it has {scores} in a game of {}", in_words()));
            }
            _ => {}
        }
        let blamed = self.illegal.iter().flatten().map(|complaint| complaint.seat);
        let mut named = self.asks().iter().map(|ask| ask.seat).chain(blamed);
        if let Some(seat) = named.find(|&seat| seat >= seats) {
            return Err(format!("it names seat {seat} in a game of {}, from 0", in_words()));
        }
        let mut asked = BTreeSet::new();
        if let Some(ask) = self.asks().iter().find(|ask| !asked.insert(ask.seat)) {
            return Err(format!("it asks seat {} twice at once", ask.seat));
        }
        let mut times = self.asks().iter().flat_map(|ask| [ask.ms, ask.grace_ms]).flatten();
        if let Some(time) = times.find(|time| !(0.0..=DAY_MS as f64).contains(time)) {
            return Err(format!("it gives {time} ms, and a time is from 0 to {DAY_MS}"));
        }
        let Some(scene) = &mut self.scene else { return Ok(()) };
        if scene.fills.is_empty() && scene.width.max(scene.height) <= u8::MAX.into() {
            scene.fills = vec![Fill::Empty; scene.width * scene.height];
        }
        check_scene(scene, seats).map_err(|cause| format!("its `scene` is wrong: {cause}"))
    }
}

impl SeatAsk {
    pub fn time(&self) -> Duration {
        from_millis(self.ms.unwrap_or(USUAL_MS))
    }

    pub fn grace(&self) -> Duration {
        from_millis(self.grace_ms.unwrap_or(0.0))
    }
}

fn from_millis(millis: f64) -> Duration {
    Duration::from_micros((millis * 1000.0).round() as u64)
}

/// To the microsecond.
pub fn to_millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn read_lines<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Lines, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    match value.as_u64().map(u32::try_from) {
        Some(Ok(count)) => Ok(Lines::Exactly(count)),
        _ if value == "all" => Ok(Lines::All),
        _ if value.is_null() => Ok(Lines::ONE),
        _ => Err(de::Error::custom("`lines` must be a whole number from 0, or \"all\"")),
    }
}

fn write_lines<S: Serializer>(lines: &Lines, serializer: S) -> Result<S::Ok, S::Error> {
    match *lines {
        Lines::Exactly(count) => serializer.serialize_u32(count),
        Lines::All => serializer.serialize_str("all"),
    }
}

fn is_one(lines: &Lines) -> bool {
    *lines == Lines::ONE
}
