//! The terminal view of a live or a saved game, and the seat that a person plays from.
//!
//! `live` and `playback` each keep a `Scene` up to date, `layout` draws it, and `screen` owns the
//! terminal.

mod board;
mod booth;
mod desk;
mod human;
mod keys;
mod layout;
mod live;
mod look;
mod pace;
mod palette;
mod panel;
mod pen;
mod playback;
mod scene;
mod screen;

pub use human::{HUMAN, Human};
pub use live::{Live, LiveSetup};
pub use playback::replay;
pub use screen::{is_available, restore};
