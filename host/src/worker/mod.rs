//! Workers: the processes in which plugins run. The host itself never loads a library.

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod server;

mod client;
mod crash_reason;
mod frame;

pub use client::{Failure, Worker, WorkerLimits, decode};
pub use crash_reason::describe_exit;
pub use server::Serves;
