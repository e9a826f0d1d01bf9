//! Runs a loop with the widest vector instructions that this processor has.
#![allow(unsafe_code, reason = "vector code may be called only once the processor is known")]

/// Calls `work`, compiled for this processor. Only code that is inlined into `work` gains.
///
/// Every variant runs the same operations in the same order, so all give the same result.
#[inline]
pub(super) fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vpopcntdq") {
            // SAFETY: the processor has the four features that the function enables.
            return unsafe { with_avx512(work) };
        }
        // SAFETY: the processor has the two features that the function enables.
        return unsafe { with_avx2(work) };
    }
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt,avx512f,avx512vpopcntdq")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}
