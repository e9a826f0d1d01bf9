//! Write a strategy plugin, or a whole game, for Turncoat.
//!
//! A plugin is a `cdylib` crate that implements [`Strategy`] for a game and names the type in
//! [`export_strategies!`]. This is a whole plugin:
//!
//! ```
//! use turncoat_plugin_api::khiva::{Action, Khiva, View};
//! use turncoat_plugin_api::{Strategy, Turn, export_strategies};
//!
//! #[derive(Default)]
//! struct Walker;
//!
//! impl Strategy<Khiva> for Walker {
//!     fn act(&mut self, view: &View, _turn: &mut Turn) -> Action {
//!         if view.turn() % 2 == 0 { Action::Move } else { Action::Clockwise }
//!     }
//! }
//!
//! export_strategies!(Khiva: "walker" => Walker);
//! ```
//!
//! Each game's module, [`khiva`] and [`radio_spies`], holds what a player sees, what it may do,
//! the rules as the referee runs them, and fast building blocks for searching. For a game of your
//! own, implement [`Game`] and [`Rules`].
//! A bot for a game that has only a text protocol implements [`TextStrategy`].
//! A unit test plays whole games of any `Rules` with [`TestGame`].

pub mod khiva;
pub mod radio_spies;
pub mod scene;

#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod wire;

mod controls;
mod error;
mod game;
mod lines;
mod rules;
mod setup;
mod start;
mod state;
mod strategy;
mod table;
mod table_reader;
mod test_game;
mod text;
mod turn;

pub use controls::Controls;
pub use error::{Error, ParseError};
pub use game::Game;
pub use lines::Lines;
pub use rules::Rules;
pub use scene::Scene;
pub use serde;
pub use setup::Setup;
pub use start::Start;
pub use state::State;
pub use strategy::Strategy;
pub use test_game::TestGame;
pub use text::{Input, TextStrategy};
pub use turn::Turn;
