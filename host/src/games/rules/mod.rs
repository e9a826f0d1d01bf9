//! A game's rules, whether they are linked into the host or run in a worker, and their referee.

pub mod check;
mod declared;
mod details;
mod operations;
mod referee;
mod scene;
mod view_text;

pub use declared::game_info;
pub use details::{Details, RecordLayout};
pub use operations::{Operations, Reply, Rules, failure};
pub use referee::{Reopened, Start, Started};
