//! Turncoat's bundled strategies. They use nothing that another plugin could not.
//!
//! This library exports no symbol, so a plugin may link it, for instance to fall back on
//! [`khiva::Greedy`] or to wrap it.
//! Unit tests can play against these strategies, on the maps of [`khiva::Generator`].

pub mod khiva;
pub mod radio_spies;

#[cfg(feature = "generators")]
#[doc(hidden)]
pub mod stable_rng;

mod rng;
