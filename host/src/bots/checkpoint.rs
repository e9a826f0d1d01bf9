//! A strategy's state between two turns.

use serde::{Deserialize, Serialize};

/// What the plugin answered to a save, to be handed back unread.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint(#[serde(with = "serde_bytes")] pub(super) Vec<u8>);
