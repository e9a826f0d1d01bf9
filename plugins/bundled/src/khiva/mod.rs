//! Strategies for Khiva.

mod greedy;
mod random;

pub use greedy::Greedy;
pub use random::Random;
use turncoat_plugin_api::export::Export;
use turncoat_plugin_api::khiva::Khiva;

/// The strategies by name, for the host's built-in plugin.
#[doc(hidden)]
pub const EXPORTS: &[Export] =
    &[Export::new::<Khiva, Random>("random"), Export::new::<Khiva, Greedy>("greedy")];
