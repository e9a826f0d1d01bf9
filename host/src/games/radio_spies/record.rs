//! Radio-spies' own fields of a record: each probe with its reading.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use turncoat_plugin_api::radio_spies::{Probe, Square};

use crate::base::{Error, Result};
use crate::contracts::{Params, Record, fields_of};
use crate::games::rules::{Details, RecordLayout};

pub const LAYOUT: RecordLayout = RecordLayout { write, read };

#[derive(Serialize, Deserialize)]
pub struct Fields {
    pub size: usize,
    pub spies: usize,
    pub probes: Vec<Reading>,
    pub attempts: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Vec<String>>,
    /// Whether a game in process ran over the time limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// What a server gave for winning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// Why a server gave nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    pub square: String,
    pub here: u8,
    pub stations: u8,
    /// A server's count, where it is not the one before plus this miss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
}

impl Fields {
    /// Whether the readings are a server's, and so need not follow from any layout.
    pub fn is_from_a_server(&self) -> bool {
        self.layout.is_none() || self.answer.is_some() || self.error.is_some()
    }

    pub fn probed(&self) -> Result<Vec<Square>> {
        self.probes.iter().map(|probe| probe.square.parse().map_err(Error::new)).collect()
    }
}

impl Reading {
    pub fn new(probe: Probe, attempts: Option<u32>) -> Self {
        let Probe { square, here, stations } = probe;
        Self { square: square.to_string(), here: here.into(), stations, attempts }
    }
}

/// A game with transmitters on the squares `layout`, before its first turn.
pub fn start(size: usize, layout: &[impl ToString]) -> Details {
    Details {
        settings: Params::from_iter([("size".into(), size.into())]),
        map: Some(layout.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")),
        ..Details::default()
    }
}

fn write(game: &Details) -> Map<String, Value> {
    let names = game.map.iter().flat_map(|map| map.split_whitespace());
    let layout: Vec<Square> = names.flat_map(str::parse).collect();
    let probed = game.actions.iter().flatten().flat_map(Square::deserialize);
    let probes: Vec<_> = probed.map(|it| Reading::new(Probe::of(it, &layout), None)).collect();
    fields_of(&Fields {
        size: game.settings["size"].as_u64().unwrap_or_default() as usize,
        spies: layout.len(),
        attempts: probes.iter().filter(|probe| probe.here == 0).count() as u32,
        probes,
        layout: Some(layout.iter().map(Square::to_string).collect()),
        late: game.late,
        answer: None,
        error: None,
    })
}

fn read(record: &Record) -> Result<Details> {
    let fields: Fields = record.details()?;
    let actions = fields.probed()?.iter().map(|square| vec![json!(square)]).collect();
    let layout = fields.layout.unwrap_or_default();
    Ok(Details { actions, late: fields.late, ..start(fields.size, &layout) })
}
