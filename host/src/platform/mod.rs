//! All that is specific to an operating system, and all of the host's `unsafe`.
//!
//! What POSIX has no word for is in `system`, with a file for each system. What Linux can do better
//! than POSIX is in `back_end`. The rest is the same everywhere.

pub mod back_end;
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
mod charge;
mod clock;
mod exit;
mod launch;
mod library;
mod library_format;
mod output;
mod pipes;
mod process;
mod shape_lines;
mod system;
mod timestamp;
mod tree;

pub use activity::Activity;
pub use channel::{Channel, WorkerChannel};
pub use clock::{Answered, Clock};
pub use exit::{Exit, Termination};
pub use launch::{Launch, SocketStream, SpawnError};
pub use library::LibraryCopy;
pub use output::Output;
pub use pipes::PipedProcess;
pub use process::{Process, WaitError};
pub use system::DEBUGGER;
pub use timestamp::Timestamp;
