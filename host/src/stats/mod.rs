//! Statistics over records. They take games in any order, and keep sums rather than games.

mod bins;
mod breakdown;
mod distribution;
mod examples;
mod histogram;
mod labels;
mod mean;
mod metrics;
mod never_moved;
mod notable;
mod places;
mod rating;
mod repetition;
mod samples;
mod sequence;
mod sprt;
mod spsa;
mod standings;
mod tally;
mod tuning_run;
mod verdict;
mod warnings;

pub use bins::common_bins;
pub use breakdown::{Breakdown, By, PartRow};
pub use examples::{Examples, GameEntry, Recall};
pub use mean::Estimate;
pub use notable::Notable;
pub use sequence::Question;
pub use sprt::Finding;
pub use spsa::Spsa;
pub use standings::{Pair, Row, Standings};
pub use tally::Tally;
pub use tuning_run::{TunedParameter, TuningRun, TuningRuns};
pub use verdict::{UndecidedReason, Verdict};
pub use warnings::Warning;
