//! The fuzzing harness for what a worker sends.

use turncoat_plugin_api::wire;

use super::frame::{Frame, HEADER};

/// Reads a frame, and its payload even where the header does not fit it.
pub fn worker_message(bytes: &[u8]) -> String {
    let payload = bytes.get(HEADER..).unwrap_or_default();
    let answer = wire::decode::<wire::Answer>(payload).err();
    let catalog = wire::decode::<wire::Catalog>(payload).err();
    let is_whole = Frame::read(bytes).map(|frame| frame.is_some()).map_err(drop);
    format!("{is_whole:?} {answer:?} {catalog:?}")
}
