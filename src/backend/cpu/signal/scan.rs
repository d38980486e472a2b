//! Running sums, carried in about twice the data's precision and rounded once.

use super::{Real, rows_per_piece, share};
use crate::backend::signal::Task;
use crate::ir::Precision;

pub(super) fn run<T: Real>(task: Task, input: &[T], output: &mut [T]) {
    let row = task.cols as usize * task.element.parts();
    let piece = row * rows_per_piece(row);
    let scan = if task.element.complex { scan::<T, 2> } else { scan::<T, 1> };
    let pieces = input.chunks(piece).zip(output.chunks_mut(piece));
    share(pieces.len(), pieces, 4 * input.len(), |pieces| {
        for (input, output) in pieces {
            input.chunks(row).zip(output.chunks_mut(row)).for_each(|(x, y)| scan(x, y));
        }
    });
}

fn scan<T: Real, const PARTS: usize>(input: &[T], output: &mut [T]) {
    let (mut sums, mut errors) = ([0.0; PARTS], [0.0; PARTS]);
    for (x, y) in input.as_chunks::<PARTS>().0.iter().zip(output.as_chunks_mut::<PARTS>().0) {
        for part in 0..PARTS {
            let (before, term) = (sums[part], x[part].widen());
            let mut sum = before + term;
            sums[part] = sum;
            // An infinite sum has no rounding error to make up for.
            if T::PRECISION == Precision::Double && sum.is_finite() {
                let taken = sum - before;
                errors[part] += (before - (sum - taken)) + (term - taken);
                sum += errors[part];
            }
            y[part] = T::of(sum);
        }
    }
}
