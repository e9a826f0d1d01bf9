//! The games. Each is one folder, and one line in [`ALL`].

pub mod khiva;
pub mod radio_spies;

use crate::base::{Problem, Result, text};
use crate::contracts::Game;

pub const ALL: &[&dyn Game] = &[&khiva::Khiva, &radio_spies::RadioSpies];

pub fn ids() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|game| game.profile().id)
}

pub fn find(name: &str) -> Result<&'static dyn Game> {
    let game = ALL.iter().find(|game| game.profile().id == text::canonical(name));
    game.copied().ok_or_else(|| {
        Problem::new(format!("there is no game named {name:?}")).suggest(name, ids())
    })
}
