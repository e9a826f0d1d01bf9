//! All that is specific to Linux, and all of the host's `unsafe`. A port starts here.

pub mod cache;
pub mod console;
pub mod cores;
pub mod descriptors;
pub mod files;
pub mod loader;
pub mod own_files;
pub mod scratch;
pub mod shortage;
pub mod signals;
pub mod supervisor;
pub mod this_process;

mod activity;
mod channel;
mod clock;
mod exit;
mod launch;
mod library;
mod output;
mod pipes;
mod process;
mod tree;

pub use channel::{Channel, WorkerChannel};
pub use clock::Timestamp;
pub use exit::{Exit, Termination};
pub use launch::{Launch, SocketStream, SpawnError};
pub use library::LibraryCopy;
pub use output::Output;
pub use pipes::PipedProcess;
pub use process::{Process, WaitError};
