//! Builds crates, relying only on what cargo documents.
//!
//! All crates are compiled in one [`build_folder`] of the host's, so that they share their
//! dependencies. [`freshness`] sees to it that each still gets its own code there, and [`finished`]
//! spares cargo a build in which nothing has changed.

mod build_folder;
mod command;
mod executable;
mod finished;
mod freshness;
pub mod inputs;
mod layout;
mod plugin;

pub use command::Cargo;
pub use executable::Linker;
pub use layout::Layout;
pub use plugin::build_plugin;
