//! All that is specific to Linux, and all of the host's `unsafe`. A port starts here.

pub mod cache;
pub mod console;
pub mod files;
pub mod loader;
pub mod own_files;
pub mod scratch;
pub mod shortage;
pub mod signals;
pub mod supervisor;
pub mod this_process;

mod clock;
mod library;
mod output;
mod process;
mod tree;

pub use clock::Timestamp;
pub use library::LibraryCopy;
pub use output::Output;
pub use process::{Exit, Launch, Process, Stalled, Termination, Unstarted, Wire};
