//! The parts from which positions are hashed.

use turncoat_plugin_api::khiva::Player;

/// Spreads the bits of `value` over a whole key.
pub(super) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A player's square and facing, in 14 bits.
#[inline]
pub(super) fn pack_player(Player { square, facing }: Player) -> u64 {
    u64::from(square.x) | u64::from(square.y) << 6 | (facing as u64) << 12
}
