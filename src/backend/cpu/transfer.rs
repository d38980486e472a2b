//! Moving reals between buffers and blocks.
//!
//! # Safety
//! Every function here needs its pointers to be aligned and good for the elements that it names,
//! and what it writes to overlap nothing that it reads.

use std::{array, slice};

use super::kernels::{Float, with_float};
use super::simd::Simd;
use super::walk::{Leg, Path};
use crate::ir::{Element, Leaf, Precision};

pub unsafe fn copy(precision: Precision, from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { to.copy_from_nonoverlapping(from, len * precision.bytes() as usize) }
}

pub unsafe fn fill(precision: Precision, to: *mut u8, value: f64, len: usize) {
    // SAFETY: the caller's promise.
    with_float!(precision, T => unsafe { reals(to, len) }.fill(T::of(value)))
}

/// Repeats the first real until there are `len`.
pub unsafe fn spread_first(precision: Precision, block: *mut u8, len: usize) {
    with_float!(precision, T => {
        // SAFETY: the caller's promise.
        let block = unsafe { reals::<T>(block, len) };
        let first = block[0];
        block.fill(first);
    })
}

/// Writes the two parts of `len` positions from `start` on, as [`Leaf::Position`] defines them.
pub unsafe fn count(simd: Simd, precision: Precision, start: i64, to: [*mut u8; 2], len: usize) {
    const LOW: i32 = (1 << Leaf::POSITION_BITS) - 1;
    let (base, first) = (start & !i64::from(LOW), start as i32 & LOW);
    with_float!(precision, T => {
        // SAFETY: the caller's promise.
        let (high, low) = unsafe { (reals::<T>(to[0], len), reals::<T>(to[1], len)) };
        simd.light().run(#[inline(always)] move |_| {
            for (i, (high, low)) in high.iter_mut().zip(low).enumerate() {
                let k = first + i as i32;
                (*high, *low) = (base as T + (k & !LOW) as T, (k & LOW) as T);
            }
        });
    })
}

/// Reads `len` positions of a path from `position` on, into one block for each part.
pub unsafe fn gather(
    simd: Simd,
    element: Element,
    origin: *const u8,
    path: Path,
    position: usize,
    to: [*mut u8; 2],
    len: usize,
) {
    // SAFETY: the caller's promise.
    with_float!(element.precision, T => unsafe {
        if element.complex {
            gather_as::<T, 2>(simd, origin.cast(), path, position, to, len);
        } else {
            gather_as::<T, 1>(simd, origin.cast(), path, position, to, len);
        }
    })
}

unsafe fn gather_as<T: Float, const PARTS: usize>(
    simd: Simd,
    origin: *const [T; PARTS],
    path: Path,
    position: usize,
    to: [*mut u8; 2],
    len: usize,
) {
    // SAFETY: the caller's promise.
    let mut to: [&mut [T]; PARTS] = array::from_fn(|part| unsafe { reals(to[part], len) });
    simd.light().run(
        #[inline(always)]
        move |_| {
            let mut done = 0;
            while done < len {
                let Leg { index, stride, len: available } = path.leg((position + done) as i64);
                let end = done + available.min((len - done) as i64) as usize;
                let mut to = to.each_mut().map(|part| &mut part[done..end]);
                let mut put = |i: usize, element: [T; PARTS]| {
                    to.iter_mut().zip(element).for_each(|(part, real)| part[i] = real);
                };
                // SAFETY: the caller's promise covers every element that the path names.
                let get = |index: i64| unsafe { *origin.wrapping_offset(index as isize) };
                // The commonest strides get loops of their own, which vectorise.
                let steps = 0..end - done;
                match (index, stride) {
                    (None, _) => steps.for_each(|i| put(i, [T::zero(); PARTS])),
                    (Some(at), 0) => steps.for_each(|i| put(i, get(at))),
                    (Some(at), 1) => steps.for_each(|i| put(i, get(at + i as i64))),
                    (Some(at), _) => steps.for_each(|i| put(i, get(at + i as i64 * stride))),
                }
                done = end;
            }
        },
    );
}

/// Writes `len` complex numbers from their parts.
pub unsafe fn interleave(
    simd: Simd,
    precision: Precision,
    from: [*const u8; 2],
    to: *mut u8,
    len: usize,
) {
    with_float!(precision, T => {
        // SAFETY: the caller's promise.
        let ([re, im], to) = unsafe {
            (from.map(|part| slice::from_raw_parts(part.cast::<T>(), len)), reals(to, len))
        };
        simd.light().run(#[inline(always)] move |_| {
            for (to, (&re, &im)) in to.iter_mut().zip(re.iter().zip(im)) {
                *to = [re, im];
            }
        });
    })
}

/// Writes the columns of a row-major matrix one after another.
pub unsafe fn transpose(
    precision: Precision,
    from: *const u8,
    to: *mut u8,
    rows: usize,
    cols: usize,
) {
    with_float!(precision, T => {
        // SAFETY: the caller's promise.
        let (from, to) = unsafe {
            (slice::from_raw_parts(from.cast::<T>(), rows * cols), reals::<T>(to, rows * cols))
        };
        for (col, column) in to.chunks_exact_mut(rows).enumerate() {
            column.iter_mut().enumerate().for_each(|(row, real)| *real = from[row * cols + col]);
        }
    })
}

#[inline(always)]
unsafe fn reals<'a, T>(start: *mut u8, len: usize) -> &'a mut [T] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts_mut(start.cast(), len) }
}
