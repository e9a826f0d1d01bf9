//! Strategies for Khiva.

mod greedy;
mod random;
mod search;

pub use greedy::Greedy;
pub use random::Random;
pub use search::Search;
use turncoat_plugin_api::export::Export;
use turncoat_plugin_api::khiva::Khiva;

/// The strategies by name, for the host's built-in plugin.
#[doc(hidden)]
pub const EXPORTS: &[Export] = &[
    Export::new::<Khiva, Random>("random"),
    Export::new::<Khiva, Greedy>("greedy"),
    Export::new::<Khiva, Search>("search"),
];
