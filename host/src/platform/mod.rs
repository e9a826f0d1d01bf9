//! All that is specific to Linux, and all of the host's `unsafe`. A port starts here.

pub mod cache;
pub mod console;
pub mod files;
pub mod keeper;
pub mod loader;
pub mod own_files;
pub mod scratch;
pub mod shortage;
pub mod signals;
pub mod this_process;

mod clock;
mod library;
mod output;
mod process;
mod tree;

pub use clock::Moment;
pub use library::Library;
pub use output::Output;
pub use process::{Ending, Exit, Launch, Process, Stalled, Unstarted, Wire};
