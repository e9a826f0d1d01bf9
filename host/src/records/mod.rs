//! Record files: reading them, writing them, and playing their games again.

pub mod recent;
pub mod seat_text;

mod damage;
mod earlier_rules;
mod game_set;
mod index_set;
mod key;
mod public;
mod reader;
mod replay;
mod runs;
mod scenes;
mod store;

pub use earlier_rules::earlier_rules;
pub use game_set::{GameSet, Occurrence};
pub use index_set::IndexSet;
pub use key::GameKey;
pub use public::Published;
#[cfg(any(test, fuzzing))]
pub use reader::Tail;
pub use reader::{read, read_file};
pub use replay::{Replay, Replayer};
pub use runs::{Contest, Runs};
pub use scenes::Scenes;
pub use store::Store;
