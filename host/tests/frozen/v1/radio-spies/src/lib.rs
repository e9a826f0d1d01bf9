//! Probes the squares in order, and notes the view that it was given.

use frozen_payloads::{Params, perform};
use serde_bytes::ByteBuf;

#[derive(serde::Deserialize)]
struct View {
    size: usize,
    spies: usize,
    attempts: u32,
    probes: ByteBuf,
}

#[derive(serde::Serialize)]
struct Square {
    x: u8,
    y: u8,
}

fn act(
    View { size, spies, attempts, probes }: View,
    _: &Params,
) -> Result<(Square, String), String> {
    let next = probes.len() / 4;
    Ok((
        Square { x: (next % size) as u8, y: (next / size) as u8 },
        format!("{size} {spies} {attempts} {probes:?}"),
    ))
}

struct Frozen;

impl turncoat_abi::Entry for Frozen {
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
        perform("radio-spies", operation, input, act)
    }
}

#[unsafe(export_name = "turncoat_plugin_v1")]
static HEADER: turncoat_abi::LibHeader = turncoat_abi::header::<Frozen>();
