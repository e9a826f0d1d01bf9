//! From a source to a build that has a hash, for bots and rules alike: crates, programs and
//! libraries, as they are now or at a git revision.
//!
//! A [`BotSpec`] is what the user named, and its source gives [`Code`].

pub mod bundled;
pub mod cache;
pub mod file_watcher;
pub mod git;
pub mod program;
pub mod source_file;
pub mod watched_source;

mod cargo;
mod checkout;
mod code;
mod compile_errors;
mod library;
mod lock;
mod revision;
mod settings;
mod spec;
mod tool;

pub use bundled::current_build;
pub use cargo::{Cargo, Linker};
pub use checkout::Checkout;
pub use code::{Code, build_rules};
pub use library::Library;
pub use program::is_clutter;
pub use revision::Revision;
pub use settings::{BotSettings, GivenBotSettings};
pub use spec::{BotSource, BotSpec, ProgramSpec, spelling};
pub use tool::Tool;
pub use watched_source::ReadSpec;
