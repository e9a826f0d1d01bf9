//! Areas and territory, a whole frontier at a time, by the fastest code that the processor runs.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub mod portable;
mod rows;

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::{area, territory};
#[cfg(not(target_arch = "x86_64"))]
pub(super) use portable::{area, territory};
