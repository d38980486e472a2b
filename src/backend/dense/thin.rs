//! A matrix times a vector. Unlike faer's, it adds in blocks, so that the error of a long sum stays
//! small, and with the same roundings whichever factor is conjugated.

use std::hint::black_box;

use faer::traits::ext::ComplexFieldExt;
use faer::{ColMut, Conj, MatRef};
use pulp::{Arch, Simd, WithSimd};

use crate::Scalar;
use crate::product::{Factor, Update};

/// The partial sums of a row, and the terms of a block.
const LANES: usize = 16;
const BLOCK: usize = 1024;
/// So many rows or columns at a time keep the memory busy.
const TOGETHER: usize = 4;
/// So many results are under way at once.
const BAND: usize = 4096;
/// So many terms of a row are read in one go, or the processor would not fetch ahead.
const SPAN: usize = 16 * BLOCK;

/// `x` has one column. Either the rows of `a` have no gaps, or its columns.
pub fn multiply<T: Scalar>(mut to: ColMut<T>, update: Update, a: Factor<T>, x: Factor<T>) {
    let (rows, terms) = a.matrix.shape();
    let conjugated = |z: T, conj| if conj == Conj::Yes { z.conj() } else { z };
    let is_by_rows = a.matrix.col_stride() == 1;
    let span = terms.min(if is_by_rows { SPAN } else { BLOCK });
    let mut space = vec![T::zero(); span + 2 * rows.min(BAND)];
    let (factors, space) = space.split_at_mut(span);
    for top in (0..rows).step_by(BAND) {
        let height = BAND.min(rows - top);
        let (totals, space) = space.split_at_mut(height);
        totals.fill(T::zero());
        for first in (0..terms).step_by(span) {
            let factors = &mut factors[..span.min(terms - first)];
            // The sum of conj(a)·x is the conjugate of that of a·conj(x).
            for (factor, &own) in factors.iter_mut().zip(x.matrix.col(0).get(first..).iter()) {
                *factor = conjugated(own, a.conj.compose(x.conj));
            }
            let block = a.matrix.submatrix(top, first, height, factors.len());
            Arch::new().dispatch(Block { totals, block, factors, space });
        }
        for (to, &total) in to.as_mut().get_mut(top..).iter_mut().zip(&*totals) {
            // Adding 0 undoes the sign that conjugating gives a zero.
            update.apply(to, conjugated(total, a.conj) + T::zero());
        }
    }
}

/// Work for the widest registers. They change no rounding, but keep more loads under way.
struct Block<'a, T> {
    totals: &'a mut [T],
    block: MatRef<'a, T>,
    factors: &'a [T],
    space: &'a mut [T],
}

impl<T: Scalar> WithSimd for Block<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        match self.block.col_stride() {
            1 => add_by_rows(self.totals, self.block, self.factors),
            _ => add_by_cols(self.totals, self.block, self.factors, self.space),
        }
    }
}

#[inline(always)]
fn add_by_rows<T: Scalar>(totals: &mut [T], span: MatRef<T>, factors: &[T]) {
    let last = totals.len() - 1;
    for (top, totals) in (0..).step_by(TOGETHER).zip(totals.chunks_mut(TOGETHER)) {
        let rows: [_; TOGETHER] =
            std::array::from_fn(|n| line(span.transpose(), last.min(top + n)));
        for (first, x) in (0..).step_by(BLOCK).zip(factors.chunks(BLOCK)) {
            let sums = dots(rows.map(|row| &row[first..first + x.len()]), x);
            totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
        }
    }
}

#[inline(always)]
fn dots<T: Scalar>(rows: [&[T]; TOGETHER], x: &[T]) -> [T; TOGETHER] {
    let (rows, (x, last_x)) = (rows.map(<[T]>::as_chunks::<LANES>), x.as_chunks::<LANES>());
    let ([a, b, c, d], mut all) = (rows.map(|(whole, _)| whole), [[T::zero(); LANES]; TOGETHER]);
    for ((((a, b), c), d), x) in a.iter().zip(b).zip(c).zip(d).zip(x) {
        all = [plus(all[0], a, x), plus(all[1], b, x), plus(all[2], c, x), plus(all[3], d, x)];
    }
    // Left to itself, the compiler would vectorise across the rows for the sake of these sums.
    let all = black_box(all);
    std::array::from_fn(|n| {
        let mut lanes = all[n];
        lanes.iter_mut().zip(rows[n].1).zip(last_x).for_each(|((lane, &a), &x)| *lane += a * x);
        lanes.into_iter().fold(T::zero(), |sum, lane| sum + lane)
    })
}

#[inline(always)]
fn plus<T: Scalar>(mut lanes: [T; LANES], a: &[T; LANES], x: &[T; LANES]) -> [T; LANES] {
    for k in 0..LANES {
        lanes[k] += a[k] * x[k];
    }
    lanes
}

#[inline(always)]
fn line<'a, T: Scalar>(columns: MatRef<'a, T>, col: usize) -> &'a [T] {
    columns.col(col).try_as_col_major().expect("it has no gaps").as_slice()
}

#[inline(always)]
fn add_by_cols<T: Scalar>(totals: &mut [T], block: MatRef<T>, factors: &[T], sums: &mut [T]) {
    let col = |k: usize| line(block, k);
    let (sums, (groups, rest)) = (&mut sums[..totals.len()], factors.as_chunks::<TOGETHER>());
    sums.fill(T::zero());
    for (group, x) in groups.iter().enumerate() {
        let [a, b, c, d] = [0, 1, 2, 3].map(|n| col(TOGETHER * group + n));
        for ((((sum, &a), &b), &c), &d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
            *sum += (a * x[0] + b * x[1]) + (c * x[2] + d * x[3]);
        }
    }
    for (k, &x) in (TOGETHER * groups.len()..).zip(rest) {
        sums.iter_mut().zip(col(k)).for_each(|(sum, &a)| *sum += a * x);
    }
    totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += *sum);
}
