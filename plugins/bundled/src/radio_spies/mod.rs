//! Strategies for radio-spies.

mod bayes;
mod greedy;
mod random;

pub use bayes::Bayes;
pub use greedy::Greedy;
pub use random::Random;
use turncoat_plugin_api::export::Export;
use turncoat_plugin_api::radio_spies::RadioSpies;

/// The strategies by name, for the host's built-in plugin.
#[doc(hidden)]
pub const EXPORTS: &[Export] = &[
    Export::new::<RadioSpies, Random>("random"),
    Export::new::<RadioSpies, Greedy>("greedy"),
    Export::new::<RadioSpies, Bayes>("bayes"),
];
