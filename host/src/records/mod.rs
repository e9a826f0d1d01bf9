//! Record files: reading them, writing them, and playing their games again.

pub mod recent;

mod damage;
mod earlier_rules;
mod entrant;
mod index_set;
mod public;
mod reader;
mod replay;
mod scenes;
mod seen;
mod store;

pub use earlier_rules::earlier_rules;
pub use entrant::Entrant;
pub use index_set::IndexSet;
pub use public::Published;
#[cfg(any(test, fuzzing))]
pub use reader::Tail;
pub use reader::{read, read_file};
pub use replay::{Replay, Replayer};
pub use scenes::Scenes;
pub use seen::{Occurrence, Seen, Twins};
pub use store::Store;
