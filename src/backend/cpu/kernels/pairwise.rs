//! Adding a sum's terms plainly, so that few states need the costly merge.

use std::slice;

use super::Float;
use crate::backend::cpu::simd::Simd;
use crate::ir::{Fold, Precision};

/// The reals in a cache line. Adding whole lines reads memory in order, as the prefetcher needs.
pub const fn lanes(precision: Precision) -> usize {
    precision.pick(16, 8)
}

/// Writes `len` sums, a multiple of [`lanes`]. Each line of them is the sum, in pairs, of the next
/// [`Fold::PLAIN_TERMS`] lines of `terms`.
///
/// # Safety
/// The pointers are good for that many reals, and do not overlap.
#[inline(always)]
pub unsafe fn add(simd: Simd, precision: Precision, sums: *mut u8, terms: *const u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        match precision {
            Precision::Single => {
                add_as::<f32, { lanes(Precision::Single) }>(simd, sums, terms, len)
            }
            Precision::Double => {
                add_as::<f64, { lanes(Precision::Double) }>(simd, sums, terms, len)
            }
        }
    }
}

#[inline(always)]
unsafe fn add_as<T: Float, const LANES: usize>(
    simd: Simd,
    sums: *mut u8,
    terms: *const u8,
    len: usize,
) {
    let terms = terms.cast::<[[T; LANES]; Fold::PLAIN_TERMS]>();
    // SAFETY: the caller's promise.
    let (sums, terms) = unsafe {
        (
            slice::from_raw_parts_mut(sums.cast(), len / LANES),
            slice::from_raw_parts(terms, len / LANES),
        )
    };
    for (sums, terms) in sums.iter_mut().zip(terms) {
        simd.light().run(
            #[inline(always)]
            move |_| *sums = add_lines(terms),
        );
    }
}

#[inline(always)]
fn add_lines<T: Float, const LANES: usize>(lines: &[[T; LANES]; 16]) -> [T; LANES] {
    let mut sums = [T::zero(); LANES];
    for (lane, sum) in sums.iter_mut().enumerate() {
        let two = |n: usize| lines[n][lane] + lines[n + 1][lane];
        let four = |n: usize| two(n) + two(n + 2);
        *sum = (four(0) + four(4)) + (four(8) + four(12));
    }
    sums
}
