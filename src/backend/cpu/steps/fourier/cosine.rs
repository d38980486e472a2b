//! Cosine transforms, by way of a real Fourier transform of the same length: see [`Layout::Cosine`].

use bytemuck::{cast_slice, cast_slice_mut};
use clvec_planners::Planner;
use num_complex::Complex;

use super::{FftPlan, Loader, PlainFloat, rows_per_piece};
use crate::backend::plans::cosine_factor;
use crate::ir::{Fourier, Layout};

pub struct CosinePlan<T> {
    /// Between folded rows and their half spectra.
    step: Fourier,
    plan: FftPlan<T>,
    /// One for each bin.
    factors: Vec<Complex<T>>,
}

impl<T: PlainFloat + Planner> CosinePlan<T> {
    pub(super) fn new(Fourier { len, inverse, .. }: Fourier) -> Self {
        let [from, to] =
            if inverse { [Layout::Half, Layout::Real] } else { [Layout::Real, Layout::Half] };
        let step = Fourier { len, inverse, from, to };
        let factors = (0..Layout::Half.cols(len)).map(|k| cosine_factor(k, len));
        let factors = factors.map(|z| Complex::new(T::of(z.re), T::of(z.im))).collect();
        Self { step, plan: FftPlan::new(step), factors }
    }

    /// For the bins and the folded rows of a piece, and then for the Fourier transform.
    pub(super) fn space(&self) -> usize {
        2 * rows_per_piece(self.step.len as usize) * self.factors.len() + self.plan.space(self.step)
    }

    pub(super) fn apply(
        &self,
        loader: &mut Loader<T>,
        input: &[T],
        output: &mut [T],
        space: &mut [Complex<T>],
    ) {
        let (len, half) = (self.step.len as usize, self.factors.len());
        let (bins, space) = space.split_at_mut(input.len() / len * half);
        let (folded, space) = space.split_at_mut(bins.len());
        let folded = &mut cast_slice_mut(folded)[..input.len()];
        if self.step.inverse {
            input.chunks(len).zip(bins.chunks_mut(half)).for_each(|(x, y)| self.to_bins(x, y));
            self.plan.apply(self.step, loader, cast_slice(bins), folded, space);
            folded.chunks(len).zip(output.chunks_mut(len)).for_each(|(x, y)| unfold(x, y));
        } else {
            input.chunks(len).zip(folded.chunks_mut(len)).for_each(|(x, y)| fold(x, y));
            self.plan.apply(self.step, loader, folded, cast_slice_mut(bins), space);
            bins.chunks(half).zip(output.chunks_mut(len)).for_each(|(x, y)| self.to_cosines(x, y));
        }
    }

    /// A bin also gives the cosine of its mirror image.
    fn to_cosines(&self, bins: &[Complex<T>], cosines: &mut [T]) {
        let (lower, upper) = cosines.split_at_mut(bins.len());
        let turned = bins.iter().zip(&self.factors).map(|(bin, factor)| bin * factor);
        lower.iter_mut().zip(turned.clone()).for_each(|(y, z)| *y = z.re);
        upper.iter_mut().rev().zip(turned.skip(1)).for_each(|(y, z)| *y = -z.im);
    }

    fn to_bins(&self, cosines: &[T], bins: &mut [Complex<T>]) {
        bins[0] = self.factors[0] * cosines[0];
        let pairs = cosines[1..].iter().zip(cosines.iter().rev());
        for ((bin, factor), (&own, &mirror)) in
            bins[1..].iter_mut().zip(&self.factors[1..]).zip(pairs)
        {
            *bin = factor.conj() * T::of(0.5) * Complex::new(own, -mirror);
        }
    }
}

fn fold<T: Copy>(row: &[T], folded: &mut [T]) {
    let ((pairs, last), (even, odd)) =
        (row.as_chunks(), folded.split_at_mut(row.len().div_ceil(2)));
    even[pairs.len()..].copy_from_slice(last);
    for ((even, odd), &pair) in even.iter_mut().zip(odd.iter_mut().rev()).zip(pairs) {
        [*even, *odd] = pair;
    }
}

fn unfold<T: Copy>(folded: &[T], row: &mut [T]) {
    let ((even, odd), (pairs, last)) =
        (folded.split_at(row.len().div_ceil(2)), row.as_chunks_mut());
    last.copy_from_slice(&even[pairs.len()..]);
    for ((&even, &odd), pair) in even.iter().zip(odd.iter().rev()).zip(pairs) {
        *pair = [even, odd];
    }
}
