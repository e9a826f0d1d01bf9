//! Plays the words of its `script` parameter, one a turn, and notes the view that it was given.

use frozen_payloads::{Params, perform};
use serde_bytes::ByteBuf;

#[derive(serde::Deserialize)]
struct View {
    width: u8,
    height: u8,
    floor: ByteBuf,
    players: ByteBuf,
    me: u8,
    turn: u32,
    max_turns: u32,
}

fn act(view: View, params: &Params) -> Result<(String, String), String> {
    let View { width, height, floor, players, me, turn, max_turns } = view;
    match params["script"].split(' ').nth(turn as usize).unwrap() {
        "panic" => Err("as scripted".into()),
        word => Ok((
            word.into(),
            format!("{width}x{height} {floor:?} {players:?} me {me} of {max_turns}"),
        )),
    }
}

struct Frozen;

impl turncoat_abi::Entry for Frozen {
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
        perform("khiva", operation, input, act)
    }
}

#[unsafe(export_name = "turncoat_plugin_v1")]
static HEADER: turncoat_abi::LibHeader = turncoat_abi::header::<Frozen>();
