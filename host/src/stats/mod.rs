//! Statistics over records. They take games in any order, and keep sums rather than games.

mod caveats;
mod distribution;
mod histogram;
mod mean;
mod notable;
mod rating;
mod repetition;
mod samples;
mod sequence;
mod silence;
mod sprt;
mod standings;
mod tally;
mod verdict;

pub use caveats::Warning;
pub use mean::Estimate;
pub use notable::Notable;
pub use sequence::Question;
pub use sprt::Finding;
pub use standings::{Row, Standings};
pub use tally::Tally;
pub use verdict::{Obstacle, Verdict};
