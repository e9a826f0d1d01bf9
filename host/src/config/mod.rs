//! Turns flags or TOML into validated match descriptions.

pub mod settings;

mod file;
mod naming;
mod node;
mod pattern;
mod plan;
mod roster;

pub use file::Config;
pub use plan::{Entry, Plan, Request};
pub use roster::resolve;
