//! Randomness that needs no saved state.

use fastrand::Rng;

/// A generator that depends on the seat's seed and the turn alone, so that a strategy restarted in
/// mid-game plays on as it would have.
pub(crate) fn for_turn(seed: u64, turn: u32) -> Rng {
    Rng::with_seed(
        Rng::with_seed(seed).u64(..) ^ u64::from(turn).wrapping_mul(0x9e37_79b9_7f4a_7c15),
    )
}
