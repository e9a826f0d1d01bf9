//! The operations and payloads that cross the ABI. Shared with the host; not for plugin authors.
//!
//! Payloads are MessagePack maps, and either side may be the newer one: a field added here needs
//! a default, and a field that exists keeps its name and meaning.

pub mod game;
pub(crate) mod lossless;
pub mod text;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Operation numbers.
pub mod operation {
    /// Nothing in, a [`Catalog`](super::Catalog) out.
    pub const DESCRIBE: u32 = 1;
    /// [`Start`](super::Start) in, [`Started`](super::Started) out. Replaces the instance.
    pub const START: u32 = 2;
    /// [`Ask`](super::Ask) in, [`Answer`](super::Answer) out. It is refused if the view does not
    /// decode, or the action does not encode.
    pub const ACT: u32 = 3;
    /// Nothing in, [`Saved`](super::Saved) out; unsupported by a strategy that never saves.
    pub const SAVE: u32 = 4;
    /// [`Saved`](super::Saved) in, nothing out.
    pub const RESTORE: u32 = 5;
    /// Nothing in or out. Drops the instance.
    pub const END: u32 = 6;
    /// An action in, nothing out. It is refused if it does not decode as the strategy's own type.
    pub const READ_ACTION: u32 = 7;
    /// The text of another judge's input in, a view out; unsupported by a strategy with no parser.
    pub const PARSE_INPUT: u32 = 8;
}

/// Status numbers. `REFUSED` and `PANICKED` come with a [`Refusal`].
pub mod status {
    pub const OK: u32 = 0;
    pub const UNSUPPORTED: u32 = 1;
    pub const REFUSED: u32 = 2;
    pub const PANICKED: u32 = 3;
}

/// How much text the host keeps of one turn's notes.
pub const MAX_NOTE_BYTES: usize = 16 * 1024;
/// The squares of the largest board.
pub const MAX_NOTE_VALUES: usize = 255 * 255;
/// How much the host keeps of one turn's shapes.
pub const MAX_SHAPE_BYTES: usize = 256 * 1024;
/// The values that one turn may give names to.
pub const MAX_VALUE_NAMES: usize = 8;
/// The names that one seat may give metrics in a game.
pub const MAX_METRICS: usize = 16;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Catalog {
    pub strategies: Vec<Listing>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub game: String,
    pub name: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Start {
    pub game: String,
    pub strategy: String,
    pub seed: u64,
    /// A MessagePack map.
    #[serde(with = "serde_bytes")]
    pub params: Vec<u8>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Started {
    /// The parameters that the strategy read, or `None` if it takes any.
    pub known: Option<Vec<String>>,
    /// The default that it gave for each parameter that it read by name, as text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<(String, String)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ask<'a> {
    /// The game's `View`, encoded.
    #[serde(with = "serde_bytes", borrow)]
    pub view: &'a [u8],
    /// Microseconds to answer in; `None` for no limit.
    pub micros: Option<u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// The game's `Action`, encoded.
    #[serde(with = "serde_bytes")]
    pub action: Vec<u8>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// `(x, y, value)` in the game's own coordinates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<(u8, u8, f32)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<(String, f64)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub value_names: Vec<(f32, String)>,
    /// Lines that begin with `draw `, as a program prints them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub shapes: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    #[serde(with = "serde_bytes")]
    pub state: Vec<u8>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Refusal {
    pub text: String,
    /// The parameter at fault, so that the host can show its line.
    pub parameter: Option<String>,
    /// As in [`Started`], when it is a start that was refused.
    pub known: Option<Vec<String>>,
}

/// Writes and reads one game's view and action.
pub struct Codec<V, A> {
    pub(crate) encode_view: fn(&V) -> Result<Vec<u8>, crate::Error>,
    pub(crate) decode_view: fn(&[u8]) -> Result<V, crate::Error>,
    pub(crate) encode_action: fn(&A) -> Result<Vec<u8>, crate::Error>,
    pub(crate) decode_action: fn(&[u8]) -> Result<A, crate::Error>,
}

impl<V: Serialize + DeserializeOwned, A: Serialize + DeserializeOwned> Default for Codec<V, A> {
    fn default() -> Self {
        Self {
            encode_view: lossless::to_bytes,
            decode_view: lossless::from_bytes,
            encode_action: lossless::to_bytes,
            decode_action: lossless::from_bytes,
        }
    }
}

/// Encodes a payload, a view or an action.
pub fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    rmp_serde::encode::write_named(&mut bytes, value)
        .expect("payloads are plain data, and a Vec takes every write");
    bytes
}

/// Decodes a payload, a view or an action.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    // Skipping an unknown field recurses, and must not be able to exhaust the stack.
    reader.set_max_depth(32);
    T::deserialize(&mut reader)
}

/// The text from which a parameter is parsed. A float that is whole reads as an integer too.
pub fn parameter_text(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        number if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
