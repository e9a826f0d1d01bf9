//! A radio-spies plugin that strides across the board and skips what silent probes rule out.
//! It shows a parameter, notes for the replay, and state that survives a reload.

#![forbid(unsafe_code)]

use serde::Deserialize;
use turncoat_plugin_api::radio_spies::{RadioSpies, Square, View};
use turncoat_plugin_api::{Error, Setup, State, Strategy, Turn, export_strategies};

#[derive(Deserialize)]
#[serde(default)]
struct Params {
    /// How many candidates to pass over between two probes.
    stride: u16,
}

impl Default for Params {
    fn default() -> Self {
        Self { stride: 17 }
    }
}

#[derive(Default)]
struct Sweeper {
    params: Params,
    cursor: usize,
}

impl Strategy<RadioSpies> for Sweeper {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.params = setup.params()?;
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Square {
        let silent = |square: Square| {
            view.probes().iter().any(|probe| probe.stations == 0 && probe.square.hears(square))
        };
        let candidates: Vec<Square> = view.unprobed().filter(|&square| !silent(square)).collect();
        turn.note(format_args!("{} squares left", candidates.len()));
        for &square in &candidates {
            turn.value(square, 1.0);
        }
        self.cursor = (self.cursor + usize::from(self.params.stride)) % candidates.len();
        candidates[self.cursor]
    }

    fn save(&self) -> Result<State, Error> {
        State::of(&self.cursor)
    }

    fn restore(&mut self, state: &State) -> Result<(), Error> {
        state.read_into(&mut self.cursor)
    }
}

export_strategies!(RadioSpies: "sweeper" => Sweeper);
