//! Transforms of which only sums of powers are kept: see [`Layout::Power`].

use bytemuck::cast_slice_mut;
use clvec_planners::Planner;
use num_complex::Complex;

use super::{FftPlan, PlainFloat, Simd, rows_per_piece};
use crate::ir::{Fourier, Layout};

impl<T: PlainFloat + Planner> FftPlan<T> {
    /// A few spectra at a time lie at the start of `space`.
    pub(super) fn sum_powers(
        &self,
        simd: Simd,
        step: Fourier,
        input: &[T],
        sums: &mut [T],
        space: &mut [Complex<T>],
    ) {
        let (len, summed) = (step.len as usize, step.to.summed() as usize);
        let (count, plain) = (rows_per_piece(len), Fourier { to: Layout::Complex, ..step });
        let (spectra, space) = space.split_at_mut(count * len);
        sums.fill(T::zero());
        for (first, rows) in (0..).step_by(count).zip(input.chunks(2 * count * len)) {
            let spectra = &mut spectra[..rows.len() / 2];
            self.transform(simd, plain, rows, cast_slice_mut(spectra), space);
            simd.light().run(
                #[inline(always)]
                |_| {
                    for (row, bins) in (first..).zip(spectra.chunks(len)) {
                        for (sum, bin) in sums[row / summed * len..].iter_mut().zip(bins) {
                            *sum = *sum + bin.norm_sqr();
                        }
                    }
                },
            );
        }
    }
}
