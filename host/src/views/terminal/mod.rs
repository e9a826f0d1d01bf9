//! The terminal view of a live or a saved game, and the seat that a person plays from.
//!
//! `live` and `playback` each keep a `ViewState` up to date, `layout` draws it, and `screen` owns
//! the terminal.

mod action_input;
mod board;
mod human;
mod keys;
mod layout;
mod live;
mod live_state;
mod options;
mod pace;
mod palette;
mod panel;
mod playback;
mod screen;
mod shared_state;
mod square_style;
mod view_state;
mod writer;

pub use human::Human;
pub use live::{Live, LiveSetup};
pub use playback::replay;
pub use screen::{is_available, restore};
