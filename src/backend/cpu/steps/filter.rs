//! FIR filters, summed directly.
//!
//! Every `factor`-th tap meets every `factor`-th sample. With those gathered side by side, a
//! decimating filter is a sum of plain ones, whose loops run over adjacent outputs.

use std::ops::Range;

use num_complex::Complex;

use super::shrunk::{SHRINK, all_finite, best};
use super::{PlainFloat, share};
use crate::backend::cpu::simd::Simd;
use crate::ir::{Filter, Step};

/// Outputs that are computed together.
const BLOCK: usize = 1024;
/// Taps that are summed apart from the others, which keeps a long filter accurate.
const CHUNK: usize = 128;
/// Real sums that stay in registers.
pub(super) const STRIP: usize = 32;
/// Rows of up to so many samples are filtered side by side. It is at most `CHUNK`.
const SHORT: usize = 64;
/// Real samples of short rows that lie side by side.
const LANES: usize = 3 * STRIP;

pub(super) fn run<T: PlainFloat>(
    simd: Simd,
    step: Step,
    filter: Filter,
    inputs: &[&[T]],
    output: &mut [T],
) {
    let (parts, out_parts) = (step.element.parts(), step.output().0.parts());
    let (cols, outputs) = (step.cols as usize, filter.outputs as usize);
    let work = output.len().saturating_mul(cols.min(filter.taps as usize) + 8) / 2;
    let rows =
        |samples| Rows { simd, filter, samples, cols, parts, taps: inputs[1], scale: T::one() };
    if step.rows > 1 && cols <= SHORT {
        let outputs = output.chunks_mut(LANES / parts * outputs * out_parts);
        let pieces = inputs[0].chunks(LANES * cols).zip(outputs);
        return share(pieces.len(), pieces, work, |pieces| {
            let mut space = Space::new(SHORT * LANES, LANES);
            for (samples, output) in pieces {
                rows(samples).without_overflow(output, |rows, y| rows.short(&mut space, y));
            }
        });
    }
    let blocks = inputs[0].chunks(cols * parts).zip(output.chunks_mut(outputs * out_parts));
    let blocks = blocks.flat_map(|(samples, output)| {
        output.chunks_mut(BLOCK * out_parts).enumerate().map(move |(i, y)| (samples, i * BLOCK, y))
    });
    share(step.rows as usize * outputs.div_ceil(BLOCK), blocks, work, |blocks| {
        let mut space = Space::new((BLOCK + CHUNK) * parts + STRIP, BLOCK * parts);
        for (samples, start, output) in blocks {
            rows(samples).without_overflow(output, |row, y| row.block(start, &mut space, y));
        }
    });
}

/// A thread's working space.
struct Space<T> {
    window: Vec<T>,
    /// By the real parts of the taps, and by the imaginary ones.
    sums: [Vec<T>; 2],
}

impl<T: PlainFloat> Space<T> {
    fn new(window: usize, sums: usize) -> Self {
        Self { window: vec![T::zero(); window], sums: [(); 2].map(|()| vec![T::zero(); sums]) }
    }
}

/// One row, or several short ones.
#[derive(Clone, Copy)]
struct Rows<'a, T> {
    simd: Simd,
    filter: Filter,
    samples: &'a [T],
    cols: usize,
    /// Of a sample.
    parts: usize,
    taps: &'a [T],
    /// Multiplies the taps.
    scale: T,
}

impl<T: PlainFloat> Rows<'_, T> {
    fn tap_parts(&self) -> usize {
        1 + usize::from(self.filter.complex_taps)
    }

    fn out_parts(&self) -> usize {
        self.parts.max(self.tap_parts())
    }

    /// The position of the sample that tap 0 meets for this output.
    fn newest(&self, output: usize) -> usize {
        (self.filter.first + output as u64 * self.filter.factor) as usize
    }

    /// The taps that meet a sample for this output.
    fn meeting(&self, output: usize) -> Range<usize> {
        let newest = self.newest(output);
        (newest + 1).saturating_sub(self.cols)..(self.filter.taps as usize).min(newest + 1)
    }

    /// Has `filter` compute outputs, and again with shrunk taps in place of any that is not finite.
    fn without_overflow(self, output: &mut [T], mut filter: impl FnMut(Self, &mut [T])) {
        filter(self, output);
        if all_finite(output) {
            return;
        }
        let mut shrunk = output.to_vec();
        filter(Self { scale: T::of(SHRINK), ..self }, &mut shrunk);
        output.iter_mut().zip(shrunk).for_each(|(y, shrunk)| *y = best(*y, shrunk));
    }

    /// All outputs of short rows, with the rows side by side in the loops.
    fn short(&self, space: &mut Space<T>, output: &mut [T]) {
        let Self { cols, parts, .. } = *self;
        let (outputs, out_parts) = (self.filter.outputs as usize, self.out_parts());
        let lanes = self.samples.len() / cols;
        for (col, window) in space.window.chunks_mut(LANES).take(cols).enumerate() {
            copy_strided(parts, (&self.samples[col * parts..], cols), (window, 1));
        }
        let mut column = [T::zero(); 2 * LANES];
        let column = &mut column[..lanes / parts * out_parts];
        for j in 0..outputs {
            let taps = self.meeting(j);
            let window = &space.window[(self.newest(j) + 1 - taps.end) * LANES..];
            let reals = 0..lanes.next_multiple_of(STRIP);
            space.sums.iter_mut().for_each(|sums| sums.fill(T::zero()));
            self.add_products(taps.rev(), window, LANES, &mut space.sums, reals);
            self.combine(&space.sums, column);
            copy_strided(out_parts, (column, 1), (&mut output[j * out_parts..], outputs));
        }
    }

    /// The outputs of one row from `start` on.
    fn block(&self, start: usize, space: &mut Space<T>, output: &mut [T]) {
        let factor = self.filter.factor as usize;
        let (parts, count) = (self.parts, output.len() / self.out_parts());
        for sums in &mut space.sums[..self.tap_parts()] {
            sums[..(count * parts).next_multiple_of(STRIP)].fill(T::zero());
        }
        let meeting = self.meeting(start).start..self.meeting(start + count - 1).end;
        for phase in meeting.clone().take(factor) {
            for first in (phase..meeting.end).step_by(factor.saturating_mul(CHUNK)) {
                let used = (meeting.end - first).div_ceil(factor).min(CHUNK);
                let last = first + (used - 1) * factor;
                // Only the outputs from `skipped` to `end` have a sample for these taps.
                let skipped = first.saturating_sub(self.newest(start)) / factor / STRIP * STRIP;
                let end = (last + self.cols - self.newest(start)).div_ceil(factor);
                let end = end.next_multiple_of(STRIP).min(count);
                let oldest = self.newest(start + skipped) as i64 - last as i64;
                match (parts, &mut space.window[..(end - skipped + used - 1) * parts]) {
                    (1, window) => self.gather::<1>(oldest, window),
                    (_, window) => self.gather::<2>(oldest, window),
                }
                let taps = (0..used).map(|k| last - k * factor);
                let reals = skipped * parts..(end * parts).next_multiple_of(STRIP);
                self.add_products(taps, &space.window, parts, &mut space.sums, reals);
            }
        }
        self.combine(&space.sums, output);
        if !all_finite(output) {
            let outputs = (start..).zip(output.chunks_mut(self.out_parts()));
            outputs.for_each(|(j, y)| self.mend_edge(j, y));
        }
    }

    /// Adds to these `reals` of the sums a chunk of taps times samples that lie `stride` apart.
    fn add_products(
        &self,
        taps: impl ExactSizeIterator<Item = usize> + Clone,
        window: &[T],
        stride: usize,
        sums: &mut [Vec<T>; 2],
        reals: Range<usize>,
    ) {
        let weights = &mut [T::zero(); CHUNK][..taps.len()];
        for (part, sums) in sums[..self.tap_parts()].iter_mut().enumerate() {
            for (weight, k) in weights.iter_mut().zip(taps.clone()) {
                *weight = self.taps[k * self.tap_parts() + part] * self.scale;
            }
            self.simd.run(
                #[inline(always)]
                |_| correlate(weights, window, stride, &mut sums[reals.clone()]),
            );
        }
    }

    /// Every `factor`-th sample from `oldest` on, with zeros beyond the ends.
    fn gather<const PARTS: usize>(&self, oldest: i64, window: &mut [T]) {
        let (samples, window) = (self.samples.as_chunks::<PARTS>().0, window.as_chunks_mut().0);
        let inside = usize::try_from(oldest).ok().and_then(|at| samples.get(at..at + window.len()));
        match inside {
            Some(samples) if self.filter.factor == 1 => window.copy_from_slice(samples),
            _ => window.iter_mut().zip(0..).for_each(|(slot, i)| {
                let at = usize::try_from(oldest + i * self.filter.factor as i64).ok();
                *slot = at.and_then(|at| samples.get(at)).copied().unwrap_or([T::zero(); PARTS]);
            }),
        }
    }

    fn combine(&self, [by_re, by_im]: &[Vec<T>; 2], output: &mut [T]) {
        if !self.filter.complex_taps {
            return output.copy_from_slice(&by_re[..output.len()]);
        }
        for (j, y) in output.as_chunks_mut().0.iter_mut().enumerate() {
            let (a, b) = (element(by_re, self.parts, j), element(by_im, self.parts, j));
            *y = [a.re - b.im, a.im + b.re];
        }
    }

    /// Sums an output again without the zeros beyond the ends, which an infinite tap makes NaN.
    fn mend_edge(&self, output: usize, y: &mut [T]) {
        let taps = self.meeting(output);
        if y.iter().any(|part| part.is_nan()) && taps.len() < self.filter.taps as usize {
            let term = |k: usize| {
                let x = element(self.samples, self.parts, self.newest(output) - k);
                let tap = element(self.taps, self.tap_parts(), k) * self.scale;
                if self.filter.complex_taps { x * tap } else { x * tap.re }
            };
            let sum: Complex<T> = taps.map(term).sum();
            y.copy_from_slice(&[sum.re, sum.im][..y.len()]);
        }
    }
}

/// Copies elements of so many parts, between slices in which they lie so many elements apart.
fn copy_strided<T: PlainFloat>(parts: usize, from: (&[T], usize), to: (&mut [T], usize)) {
    fn copy<E: Copy>(from: &[E], from_step: usize, to: &mut [E], to_step: usize) {
        for i in 0..from.len().div_ceil(from_step) {
            to[i * to_step] = from[i * from_step];
        }
    }
    match parts {
        1 => copy(from.0, from.1, to.0, to.1),
        _ => copy(from.0.as_chunks::<2>().0, from.1, to.0.as_chunks_mut().0, to.1),
    }
}

fn element<T: PlainFloat>(reals: &[T], parts: usize, index: usize) -> Complex<T> {
    Complex::new(reals[index * parts], if parts == 2 { reals[index * 2 + 1] } else { T::zero() })
}

/// Adds `weights[k] · window[i + k·stride]` to `sums[i]`, in whole strips.
#[inline(always)]
pub(super) fn correlate<T: PlainFloat>(weights: &[T], window: &[T], stride: usize, sums: &mut [T]) {
    for (strip, sums) in sums.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let mut partial = [T::zero(); STRIP];
        for (k, &weight) in weights.iter().enumerate() {
            let samples = &window[strip * STRIP + k * stride..][..STRIP];
            for i in 0..STRIP {
                partial[i] = partial[i] + weight * samples[i];
            }
        }
        for i in 0..STRIP {
            sums[i] = sums[i] + partial[i];
        }
    }
}
