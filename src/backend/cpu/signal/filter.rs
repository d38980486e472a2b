//! FIR filters, summed directly.
//!
//! Every `factor`-th tap meets every `factor`-th sample. With those gathered side by side, a
//! decimating filter is a sum of plain ones, whose loops run over adjacent outputs.

use num_complex::Complex;

use super::{Real, share};
use crate::backend::cpu::simd::Simd;
use crate::backend::signal::{Filter, Task};

/// Outputs that are computed together.
const BLOCK: usize = 1024;
/// Taps that are summed apart from the others, which keeps a long filter accurate.
const CHUNK: usize = 128;
/// Real sums that stay in registers.
const STRIP: usize = 32;

pub(super) fn run<T: Real>(
    simd: Simd,
    task: Task,
    filter: Filter,
    inputs: &[&[T]],
    output: &mut [T],
) {
    let (parts, out_parts) = (task.element.parts(), task.output().0.parts());
    let (outputs, work) = (filter.outputs as usize, output.len() as u64 * (filter.taps + 8) / 2);
    let rows = inputs[0].chunks(task.cols as usize * parts);
    let blocks = rows.zip(output.chunks_mut(outputs * out_parts)).flat_map(|(samples, output)| {
        let row = Row { filter, samples, parts, taps: inputs[1] };
        output.chunks_mut(BLOCK * out_parts).enumerate().map(move |(i, y)| (row, i * BLOCK, y))
    });
    let count = task.rows as usize * outputs.div_ceil(BLOCK);
    share(count, blocks, work.try_into().unwrap_or(usize::MAX), |blocks| {
        let mut window = vec![T::zero(); (BLOCK + CHUNK) * parts + STRIP];
        let mut sums = [(); 2].map(|()| vec![T::zero(); BLOCK * parts]);
        for (row, start, output) in blocks {
            let count = output.len() / out_parts;
            row.accumulate(simd, start, count, &mut window, &mut sums);
            row.combine(&sums, output);
            for (j, y) in (start..).zip(output.chunks_mut(out_parts)) {
                if y.iter().any(|part| part.is_nan()) {
                    row.mend_edge(j, y);
                }
            }
        }
    });
}

#[derive(Clone, Copy)]
struct Row<'a, T> {
    filter: Filter,
    samples: &'a [T],
    /// Of a sample.
    parts: usize,
    taps: &'a [T],
}

impl<T: Real> Row<'_, T> {
    fn len(&self) -> i64 {
        (self.samples.len() / self.parts) as i64
    }

    fn tap_parts(&self) -> usize {
        1 + usize::from(self.filter.complex_taps)
    }

    /// The position of the sample that tap 0 meets for this output.
    fn newest(&self, output: usize) -> i64 {
        (self.filter.first + output as u64 * self.filter.factor) as i64
    }

    /// Filters with the real parts of the taps into `sums[0]`, and the imaginary into `sums[1]`.
    fn accumulate(
        &self,
        simd: Simd,
        start: usize,
        count: usize,
        window: &mut [T],
        sums: &mut [Vec<T>; 2],
    ) {
        let (taps, factor) = (self.filter.taps as usize, self.filter.factor as usize);
        let (parts, tap_parts) = (self.parts, self.tap_parts());
        let reals = (count * parts).next_multiple_of(STRIP);
        sums[..tap_parts].iter_mut().for_each(|sums| sums[..reals].fill(T::zero()));
        let mut weights = [T::zero(); CHUNK];
        for phase in 0..factor.min(taps) {
            for first in (phase..taps).step_by(factor.saturating_mul(CHUNK)) {
                let used = (taps - first).div_ceil(factor).min(CHUNK);
                let last = first + (used - 1) * factor;
                let oldest = self.newest(start) - last as i64;
                if oldest >= self.len() || self.newest(start + count - 1) < first as i64 {
                    continue;
                }
                match (parts, &mut window[..(count + used - 1) * parts]) {
                    (1, window) => self.gather::<1>(oldest, window),
                    (_, window) => self.gather::<2>(oldest, window),
                }
                for (part, sums) in sums[..tap_parts].iter_mut().enumerate() {
                    for (k, weight) in weights[..used].iter_mut().enumerate() {
                        *weight = self.taps[(last - k * factor) * tap_parts + part];
                    }
                    simd.run(
                        #[inline(always)]
                        |_| correlate(&weights[..used], window, parts, &mut sums[..reals]),
                    );
                }
            }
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
        let (newest, taps) = (self.newest(output), self.filter.taps as i64);
        let inside = (newest - self.len() + 1).max(0)..taps.min(newest + 1);
        if inside != (0..taps) {
            let term = |k: i64| {
                let x = element(self.samples, self.parts, (newest - k) as usize);
                let tap = element(self.taps, self.tap_parts(), k as usize);
                if self.filter.complex_taps { x * tap } else { x * tap.re }
            };
            let sum: Complex<T> = inside.map(term).sum();
            y.copy_from_slice(&[sum.re, sum.im][..y.len()]);
        }
    }
}

fn element<T: Real>(reals: &[T], parts: usize, index: usize) -> Complex<T> {
    Complex::new(reals[index * parts], if parts == 2 { reals[index * 2 + 1] } else { T::zero() })
}

/// Adds `weights[k] · window[i + k·stride]` to `sums[i]`, in whole strips.
#[inline(always)]
fn correlate<T: Real>(weights: &[T], window: &[T], stride: usize, sums: &mut [T]) {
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
