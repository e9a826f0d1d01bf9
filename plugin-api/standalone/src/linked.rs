//! A library that is linked into this executable.

#![allow(unsafe_code, reason = "the layout check is skipped")]

use std::time::Duration;

use turncoat_abi::{LibHeader, PluginRef, Reply};
use turncoat_plugin_api::wire::{self, operation, status};

use crate::{Plugin, advised_time, process};

pub struct Linked(PluginRef);

impl Linked {
    pub fn new(header: &LibHeader) -> Result<Self, String> {
        // SAFETY: the layout is frozen, and the host checked it in a library of the same sources
        // before it linked them here. Checking again would cost time in every turn.
        let root = unsafe { header.init_root_module_with_unchecked_layout() };
        root.map(Self).map_err(|_| "the strategy was built for another ABI".into())
    }
}

impl Plugin for Linked {
    fn call(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let Reply { status, bytes } = self.0.call()(operation, input.into());
        let text = || wire::decode::<wire::Refusal>(&bytes).unwrap_or_default().text;
        match status {
            status::OK => Ok(Some(bytes.to_vec())),
            status::UNSUPPORTED => Ok(None),
            status::PANICKED => Err(format!("panic: {}", text())),
            _ => Err(text()),
        }
    }

    fn act(&mut self, view: &[u8], time: Option<Duration>) -> Result<Vec<u8>, String> {
        let micros = time.map(|time| advised_time(time).as_micros() as u64);
        let answer = self.call(operation::ACT, &wire::encode(&wire::Ask { view, micros }))?;
        let answer: wire::Answer =
            wire::decode(&answer.unwrap_or_default()).map_err(|it| it.to_string())?;
        if !answer.text.is_empty() {
            process::say(&answer.text);
        }
        for (name, number) in answer.metrics {
            process::say(&format!("metric {name} {number}"));
        }
        Ok(answer.action)
    }
}
