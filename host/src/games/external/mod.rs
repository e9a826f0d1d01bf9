//! Games whose referee runs outside the host and speaks text: a referee program, CodinGame's, or a
//! task's scorer.

pub mod codingame;

mod game;
mod operations;
mod process;
mod program;
mod protocol;
mod task;
mod transcript;

pub use game::ExternalGame;
pub use protocol::Better;
pub use task::TaskSpec;
