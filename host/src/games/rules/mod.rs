//! A game's rules, whether they are linked into the host or run in another process, and their referee.

pub mod check;
pub mod view_text;

mod declared;
mod details;
mod operations;
mod printed;
mod referee;
mod scene;

pub use declared::game_info;
pub use details::{Details, RecordLayout};
pub use operations::{Operations, Reply, Rules, Source};
pub use printed::{PrintedLines, with_last_lines};
pub use referee::{Reopened, Start, Started};
pub use scene::check as check_scene;
