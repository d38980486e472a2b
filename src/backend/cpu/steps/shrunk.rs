//! Sums of products that may overflow on the way to a result that is in range.

use super::PlainFloat;

/// Products that are this much smaller add up without overflow.
pub(super) const SHRINK: f64 = 1.0 / (1u128 << 64) as f64;

/// Of a sum and the same times [`SHRINK`], the second stands in if the first has overflowed.
pub(super) fn best<T: PlainFloat>(plain: T, shrunk: T) -> T {
    if plain.is_finite() || shrunk.is_nan() { plain } else { shrunk / T::of(SHRINK) }
}

/// The sum of each weight times its sample, one after the other. Slow.
#[cold]
pub(super) fn sum_in_turn<T: PlainFloat>(terms: impl Iterator<Item = (T, T)> + Clone) -> T {
    let sum = |scale: T| {
        // Nothing brings a NaN back.
        let add = |sum: T, (weight, x)| (!sum.is_nan()).then(|| sum + weight * scale * x);
        terms.clone().try_fold(T::zero(), add).unwrap_or(T::nan())
    };
    best(sum(T::one()), sum(T::of(SHRINK)))
}

pub(super) fn all_finite<T: PlainFloat>(numbers: &[T]) -> bool {
    // With no early exit, it vectorises.
    numbers.iter().fold(true, |all, x| all & x.is_finite())
}
