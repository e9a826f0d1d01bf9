//! Who plays, whatever it is called. This tells bots apart in a ladder and across matches.

use std::cmp::Ordering;

use serde_json::{Map, Value, json};

use crate::base::short_hash;

/// Exactly what plays under a bot's name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Version {
    pub build: String,
    pub strategy: Option<String>,
    pub params: Map<String, Value>,
}

impl Version {
    /// As JSON, with sorted keys.
    fn params_text(&self) -> String {
        let mut params = Value::Object(self.params.clone());
        params.sort_all_objects();
        params.to_string()
    }

    /// What a ladder's records store as their `lineup`.
    pub fn hash_of(lineup: &[Self]) -> String {
        let parts = lineup.iter().map(|it| json!([it.strategy, it.params_text(), it.build]));
        short_hash(Value::from_iter(parts).to_string().as_bytes())
    }
}

/// A ladder seats a group in this order. The build comes last, so that the builds of one bot get
/// the same seats and seeds.
impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_params = || match self.params == other.params {
            true => Ordering::Equal,
            false => self.params_text().cmp(&other.params_text()),
        };
        self.strategy.cmp(&other.strategy).then_with(by_params).then(self.build.cmp(&other.build))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
