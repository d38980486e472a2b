//! Convolutions of images: each row of outputs is a sum of filtered rows.

use crate::backend::cpu::simd::Simd;
use crate::backend::cpu::steps::filter::{STRIP, correlate};
use crate::backend::cpu::steps::shrunk::{all_finite, sum_in_turn};
use crate::backend::cpu::steps::{PlainFloat, rows_per_piece, share};
use crate::ir::{ImageFilter, Step};

/// Real sums that are computed together, and stay in the cache.
const BLOCK: usize = 2048;

pub(super) fn run<T: PlainFloat>(
    simd: Simd,
    step: Step,
    filter: ImageFilter,
    [image, taps]: [&[T]; 2],
    output: &mut [T],
) {
    // Columns are counted in real numbers.
    let parts = step.element.parts();
    let [pitch, width, left] =
        [step.cols, filter.outputs[1], filter.first[1]].map(|cols| cols as usize * parts);
    let (tap_cols, top) = (filter.taps[1] as usize, filter.first[0] as usize);
    let reach = (tap_cols - 1) * parts;
    let weights: Vec<T> = taps.chunks(tap_cols).flat_map(|row| row.iter().rev()).copied().collect();

    // Those of one output, without the zeros round the image, which an infinite tap makes NaN.
    let terms = |lowest: usize, col: usize| {
        let rows = (0..=lowest).rev().zip(taps.chunks(tap_cols));
        rows.filter(move |&(row, _)| row < step.rows as usize).flat_map(move |(row, taps)| {
            let meeting = taps.iter().zip((0..=col).rev().step_by(parts));
            meeting
                .filter(move |&(_, at)| at < pitch)
                .map(move |(&tap, at)| (tap, image[row * pitch + at]))
        })
    };

    let (height, work) = (rows_per_piece(width), output.len().saturating_mul(taps.len() + 8) / 2);
    let pieces = output.chunks_mut(height * width).enumerate();
    share(pieces.len(), pieces, work, |pieces| {
        let (mut sums, mut edge) = (vec![T::zero(); BLOCK], vec![T::zero(); BLOCK + reach]);
        let rows = pieces.flat_map(|(n, rows)| (top + n * height..).zip(rows.chunks_mut(width)));
        for (lowest, outputs) in rows {
            for (start, outputs) in (left..).step_by(BLOCK).zip(outputs.chunks_mut(BLOCK)) {
                let sums = &mut sums[..outputs.len().next_multiple_of(STRIP)];
                sums.fill(T::zero());
                for (row, weights) in (0..=lowest).rev().zip(weights.chunks(tap_cols)) {
                    let Some(row) = image.get(row * pitch..(row + 1) * pitch) else { continue };
                    let window = window(row, start, reach, &mut edge[..sums.len() + reach]);
                    simd.run(
                        #[inline(always)]
                        |_| correlate(weights, window, parts, sums),
                    );
                }
                outputs.copy_from_slice(&sums[..outputs.len()]);
                if !all_finite(outputs) {
                    for (col, y) in (start..).zip(outputs).filter(|(_, y)| !y.is_finite()) {
                        *y = sum_in_turn(terms(lowest, col));
                    }
                }
            }
        }
    });
}

/// As many numbers as `edge` holds, from `reach` before `start` on, with zeros beyond the row.
fn window<'a, T: PlainFloat>(
    row: &'a [T],
    start: usize,
    reach: usize,
    edge: &'a mut [T],
) -> &'a [T] {
    let (before, from) = (reach.saturating_sub(start), start.saturating_sub(reach).min(row.len()));
    let inside = &row[from..row.len().min(from + edge.len() - before)];
    if inside.len() == edge.len() {
        return inside;
    }
    let (zeros, rest) = edge.split_at_mut(before);
    let (middle, after) = rest.split_at_mut(inside.len());
    zeros.fill(T::zero());
    middle.copy_from_slice(inside);
    after.fill(T::zero());
    edge
}
