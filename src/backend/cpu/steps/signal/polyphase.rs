//! Filters between two sample rates: a dot product for each output.

use std::array;

use crate::backend::cpu::steps::shrunk::{all_finite, sum_in_turn};
use crate::backend::cpu::steps::{PlainFloat, share};
use crate::ir::{Polyphase, Step};

/// Outputs that a thread takes at a time.
const BLOCK: usize = 4096;
/// Sums that do not wait for one another.
const LANES: usize = 4;

pub(super) fn run<T: PlainFloat, const PARTS: usize>(
    step: Step,
    Polyphase { taps, up, down, first, outputs }: Polyphase,
    [input, phases]: [&[T]; 2],
    output: &mut [T],
) {
    let (taps, cols, outputs) = (taps as usize, step.cols as usize, outputs as usize);
    let work = output.len().saturating_mul(taps);
    let (input, output) = (input.as_chunks::<PARTS>().0, output.as_chunks_mut::<PARTS>().0);
    let blocks = input.chunks(cols).zip(output.chunks_mut(outputs)).flat_map(|(row, output)| {
        output.chunks_mut(BLOCK).enumerate().map(move |(n, y)| (row, n * BLOCK, y))
    });
    let divided = |time: u64| ((time / up) as usize, (time % up) as usize);
    share(step.rows as usize * outputs.div_ceil(BLOCK), blocks, work, |blocks| {
        for (row, start, output) in blocks {
            let ((mut newest, mut phase), (whole, rest)) =
                (divided(first + start as u64 * down), divided(down));
            for y in output {
                let samples =
                    &row[(newest + 1).saturating_sub(taps).min(cols)..cols.min(newest + 1)];
                let skipped = taps.saturating_sub(newest + 1);
                let weights = &phases[phase * taps + skipped..][..samples.len()];
                *y = dot(weights, samples);
                if !all_finite(y) {
                    let part = |n: usize| weights.iter().zip(samples).map(move |(&w, x)| (w, x[n]));
                    *y = array::from_fn(|n| sum_in_turn(part(n)));
                }
                (newest, phase) = (newest + whole, phase + rest);
                if phase >= up as usize {
                    (newest, phase) = (newest + 1, phase - up as usize);
                }
            }
        }
    });
}

#[inline(always)]
fn dot<T: PlainFloat, const PARTS: usize>(weights: &[T], samples: &[[T; PARTS]]) -> [T; PARTS] {
    let add =
        |sum: [T; PARTS], weight: T, x: [T; PARTS]| array::from_fn(|n| sum[n] + weight * x[n]);
    let ((weights, last_weights), (samples, last_samples)) =
        (weights.as_chunks::<LANES>(), samples.as_chunks::<LANES>());
    let mut sums = [[T::zero(); PARTS]; LANES];
    for (weights, samples) in weights.iter().zip(samples) {
        sums = array::from_fn(|lane| add(sums[lane], weights[lane], samples[lane]));
    }
    let total = array::from_fn(|n| (sums[0][n] + sums[2][n]) + (sums[1][n] + sums[3][n]));
    last_weights.iter().zip(last_samples).fold(total, |sum, (&weight, &x)| add(sum, weight, x))
}
