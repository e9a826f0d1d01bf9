//! The smallest Khiva plugin: it walks in circles.

#![forbid(unsafe_code)]

use turncoat_plugin_api::khiva::{Action, Khiva, View};
use turncoat_plugin_api::{Strategy, Turn, export_strategies};

#[derive(Default)]
struct Walker;

impl Strategy<Khiva> for Walker {
    fn act(&mut self, view: &View, _turn: &mut Turn) -> Action {
        if view.turn().is_multiple_of(2) { Action::Move } else { Action::Clockwise }
    }
}

export_strategies!(Khiva: "walker" => Walker);
