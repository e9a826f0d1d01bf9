//! Strategies and map generators for Khiva.

#[cfg(feature = "generators")]
mod generator;
mod greedy;
mod random;
mod search;

#[cfg(feature = "generators")]
pub use generator::Generator;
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
