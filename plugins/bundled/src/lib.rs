//! Turncoat's bundled strategies. They use nothing that another plugin could not.
//!
//! This library exports no symbol, so a plugin may link it, for instance to fall back on
//! [`khiva::Greedy`] or to wrap it.

pub mod khiva;
pub mod radio_spies;

mod rng;
