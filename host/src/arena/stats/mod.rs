//! Statistics over records. They take games in any order, in memory that does not grow with them.

mod histogram;
mod mean;
mod notable;
mod rating;
mod sequence;
mod sprt;
mod standings;
mod tally;

pub use mean::Estimate;
pub use notable::Notable;
pub use sequence::{Sequence, Verdict};
pub use sprt::{Bounds, Finding};
pub use standings::{Row, Standings};
pub use tally::Tally;
