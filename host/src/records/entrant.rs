//! Who played, whatever they were called: what tells bots apart in a ladder and across matches.

use serde_json::Value;

use crate::base::short_hash;
use crate::bots::current_build;
use crate::contracts::{Params, Record, SeatResult, Version};

/// A ladder seats a group in this order. The build comes last, so that the builds of one bot get
/// the same seats and seeds.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entrant {
    pub strategy: Option<String>,
    /// As JSON, with sorted keys.
    pub params: String,
    pub build: String,
}

impl Entrant {
    fn new(build: &str, strategy: &Option<String>, params: &Params) -> Self {
        let mut params = Value::Object(params.clone());
        params.sort_all_objects();
        Self { strategy: strategy.clone(), params: params.to_string(), build: build.to_owned() }
    }

    pub fn of_version(version: &Version) -> Self {
        Self::new(&version.build, &version.strategy, &version.params)
    }

    pub fn of_seat(record: &Record, seat: &SeatResult) -> Self {
        Self::new(current_build(&record.game, seat), &seat.strategy, &seat.params)
    }

    /// The entrants of a game, by seat.
    pub fn lineup(record: &Record) -> Vec<Self> {
        record.seats.iter().map(|seat| Self::of_seat(record, seat)).collect()
    }

    /// The entrants of a game, each once, whatever their seats.
    pub fn group(record: &Record) -> Vec<Self> {
        let mut group = Self::lineup(record);
        group.sort();
        group.dedup();
        group
    }

    pub fn hash_of(lineup: &[Self]) -> String {
        let parts: Vec<_> = lineup.iter().map(|it| (&it.strategy, &it.params, &it.build)).collect();
        short_hash(serde_json::json!(parts).to_string().as_bytes())
    }
}
