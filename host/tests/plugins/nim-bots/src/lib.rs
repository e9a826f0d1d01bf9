//! A weak bot for Nim, and a perfect one.

use nim::{Nim, View};
use turncoat_plugin_api::{Strategy, Turn, export_strategies};

#[derive(Default)]
struct One;

impl Strategy<Nim> for One {
    fn act(&mut self, _view: &View, _turn: &mut Turn) -> u32 {
        1
    }
}

/// Leaves a multiple of four.
#[derive(Default)]
struct Perfect;

impl Strategy<Nim> for Perfect {
    fn act(&mut self, view: &View, _turn: &mut Turn) -> u32 {
        (view.left % 4).max(1)
    }
}

export_strategies!(Nim: "one" => One, "perfect" => Perfect);
