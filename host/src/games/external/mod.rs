//! Games whose referee runs outside the host and speaks text: a referee program, or CodinGame's.

pub mod codingame;

mod game;
mod operations;
mod process;
mod program;
mod protocol;
mod transcript;

pub use game::ExternalGame;
