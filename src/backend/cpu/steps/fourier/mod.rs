//! Fourier transforms, by RustFFT and RealFFT.

mod cosine;
mod loader;
mod power;

use std::any::Any;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use clvec_planners::Planner;
use num_complex::Complex;
use parking_lot::Mutex;
use realfft::{ComplexToReal, RealToComplex};
use rustfft::{Fft, FftDirection};

use self::cosine::CosinePlan;
use self::loader::{Loader, SHRINK, is_huge};
use super::{PlainFloat, StepFn, rows_per_piece, share};
use crate::backend::cpu::simd::Simd;
use crate::backend::plans::{Plans, ensure_room_to_plan};
use crate::backend::{Device, SlowWork};
use crate::ir::{Element, Fourier, Layout, Precision};

/// RealFFT takes one row a call, which costs more than it saves on shorter rows.
const SHORTEST_REAL: u64 = 8;

/// The precision, the length, and whether it is the inverse, its spectrum halved, or a cosine transform.
type FftKey = (Precision, u64, [bool; 3]);

#[derive(Default)]
pub struct Transforms(Arc<Plans<FftKey, Box<dyn Any + Send + Sync>>>);

#[derive(Clone)]
pub(super) enum FftPlan<T> {
    Complex(Arc<dyn Fft<T>>),
    /// A complex transform that stands in for a real one.
    Widened(Arc<dyn Fft<T>>),
    FromReal(Arc<dyn RealToComplex<T>>),
    ToReal(Arc<dyn ComplexToReal<T>>),
    Cosine(Arc<CosinePlan<T>>),
}

fn key<T: PlainFloat>(step: Fourier) -> FftKey {
    (T::PRECISION, step.len, [step.inverse, is_halved(step), step.is_cosine()])
}

fn is_halved(step: Fourier) -> bool {
    [step.from, step.to].contains(&Layout::Half)
}

impl Transforms {
    pub(super) fn find<T: PlainFloat + Planner>(&self, step: Fourier) -> Option<FftPlan<T>> {
        self.0.get(&key::<T>(step))?.downcast_ref().cloned()
    }

    pub(super) fn planner<T: PlainFloat + Planner>(
        &self,
        device: &'static Device,
        step: Fourier,
    ) -> SlowWork {
        let plans = self.0.clone();
        Box::new(move || {
            let factors = if step.is_cosine() { step.len / 2 } else { 0 };
            // RustFFT keeps about this many numbers, and takes up to three more a point to plan.
            let (kept, element) =
                (step.len + 8 * rough_part(step.len) + factors, Element::complex(T::PRECISION));
            device.admit(kept, element)?;
            ensure_room_to_plan(device, (kept + 3 * step.len) * element.bytes())?;
            plans.insert(key::<T>(step), kept * element.bytes(), Box::new(FftPlan::<T>::new(step)));
            Ok(())
        })
    }
}

/// What is left of a length without the small primes, which RustFFT is best at.
fn rough_part(len: u64) -> u64 {
    [2, 3, 5, 7, 11].into_iter().fold(len, |mut rest, prime| {
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        rest
    })
}

impl<T: PlainFloat + Planner> FftPlan<T> {
    fn new(step: Fourier) -> Self {
        if step.is_cosine() {
            return Self::Cosine(Arc::new(CosinePlan::new(step)));
        }
        let len = step.len as usize;
        let direction = if step.inverse { FftDirection::Inverse } else { FftDirection::Forward };
        // The AVX planner takes Rader's algorithm for primes that the scalar one has butterflies
        // for, and in double precision loses two bits by it. RealFFT cannot be given a planner.
        if T::PRECISION == Precision::Double && rough_part(step.len) > 1 {
            let plan = T::scalar(len, direction);
            return if is_halved(step) { Self::Widened(plan) } else { Self::Complex(plan) };
        }
        match (step.from, step.to) {
            _ if is_halved(step) && step.len < SHORTEST_REAL => {
                Self::Widened(T::complex(len, direction))
            }
            (_, Layout::Half) => Self::FromReal(T::from_real(len)),
            (Layout::Half, _) => Self::ToReal(T::to_real(len)),
            _ => Self::Complex(T::complex(len, direction)),
        }
    }

    /// The complex numbers of one thread's working space.
    fn space(&self, step: Fourier) -> usize {
        // RealFFT overwrites its input, so it gets a copy.
        let copy = step.len as usize / 2 + 1;
        let rows = rows_per_piece(step.len as usize);
        match self {
            Self::Complex(plan) if matches!(step.to, Layout::Power { .. }) => {
                rows * plan.len() + plan.get_inplace_scratch_len()
            }
            Self::Complex(plan) if step.to != Layout::Complex => {
                plan.len() + plan.get_inplace_scratch_len()
            }
            Self::Complex(plan) => plan.get_inplace_scratch_len().max(1),
            Self::Widened(plan) => rows * plan.len() + plan.get_inplace_scratch_len(),
            Self::FromReal(plan) => copy + plan.get_scratch_len(),
            Self::ToReal(plan) => copy + plan.get_scratch_len(),
            Self::Cosine(plan) => plan.space(),
        }
    }

    /// A routine for up to so many threads, and the bytes of working space that it needs.
    pub fn routine(self, simd: Simd, step: Fourier, threads: u64) -> (StepFn, u64) {
        let (rows, space) = (rows_per_piece(step.len as usize), self.space(step));
        let routine: StepFn = Box::new(move |inputs, output, scratch| {
            let spaces = Mutex::new(cast_slice_mut(scratch).chunks_mut(space));
            let (input, output): (&[T], &mut [T]) = (cast_slice(inputs[0]), cast_slice_mut(output));
            let summed = step.to.summed() as usize;
            let work = (output.len() * summed).saturating_mul(step.len.ilog2() as usize + 1);
            let pieces = input.chunks(rows * summed * step.from.reals(step.len) as usize);
            let pieces = pieces.zip(output.chunks_mut(rows * step.to.reals(step.len) as usize));
            share(pieces.len(), pieces, work, |pieces| {
                let Some(space) = spaces.lock().next() else { return };
                pieces.for_each(|(input, output)| match step.to {
                    Layout::Power { .. } => self.sum_powers(simd, step, input, output, space),
                    _ => self.transform(simd, step, input, output, space),
                });
            });
        });
        (routine, threads * space as u64 * size_of::<Complex<T>>() as u64)
    }

    /// Transforms whole rows. Those with a huge number are done again, shrunk so that no sum overflows.
    fn transform(
        &self,
        simd: Simd,
        step: Fourier,
        input: &[T],
        output: &mut [T],
        space: &mut [Complex<T>],
    ) {
        let mut loader = Loader { simd, scale: T::one(), met_huge: false };
        self.transform_scaled(step, &mut loader, input, output, space);
        if loader.met_huge {
            loader.scale = T::of(SHRINK);
            let rows = input.chunks(step.from.reals(step.len) as usize);
            let rows = rows.zip(output.chunks_mut(step.to.reals(step.len) as usize));
            for (x, y) in rows.filter(|(x, _)| x.iter().copied().any(is_huge)) {
                self.transform_scaled(step, &mut loader, x, y, space);
            }
        }
    }

    /// The output is divided by the scale that the input is loaded at.
    fn transform_scaled(
        &self,
        step: Fourier,
        loader: &mut Loader<T>,
        input: &[T],
        output: &mut [T],
        space: &mut [Complex<T>],
    ) {
        self.apply(step, loader, input, output, space);
        let divisor = if step.inverse && !step.is_cosine() { step.len as f64 } else { 1.0 };
        let factor = T::of(1.0 / divisor) / loader.scale;
        if factor != T::one() {
            loader.simd.light().run(
                #[inline(always)]
                |_| output.iter_mut().for_each(|y| *y = *y * factor),
            );
        }
    }

    /// To what the loader gives. An inverse Fourier transform is not divided by its length.
    fn apply(
        &self,
        step: Fourier,
        loader: &mut Loader<T>,
        input: &[T],
        output: &mut [T],
        space: &mut [Complex<T>],
    ) {
        let (len, half) = (step.len as usize, step.len as usize / 2 + 1);
        let rows = input.chunks(step.from.reals(step.len) as usize);
        match self {
            Self::Complex(plan) if step.to != Layout::Complex => {
                let ((row, space), kept) =
                    (space.split_at_mut(len), step.to.cols(step.len) as usize / 2);
                for (x, y) in rows.zip(output.chunks_mut(2 * kept)) {
                    loader.load::<T>(cast_slice_mut(row), x);
                    plan.process_with_scratch(row, space);
                    let (re, im) = y.split_at_mut(kept);
                    re.iter_mut()
                        .zip(im)
                        .zip(&row[len - kept..])
                        .for_each(|((re, im), z)| (*re, *im) = (z.re, z.im));
                }
            }
            Self::Complex(plan) => {
                match step.from {
                    Layout::Real => loader.load::<Complex<T>>(cast_slice_mut(output), input),
                    _ => loader.load(output, input),
                }
                plan.process_with_scratch(cast_slice_mut(output), space);
            }
            Self::Widened(plan) if step.to == Layout::Half => {
                let (wide, space) = space.split_at_mut(input.len());
                loader.load(wide, input);
                plan.process_with_scratch(wide, space);
                for (row, y) in wide.chunks(len).zip(cast_slice_mut(output).chunks_mut(half)) {
                    y[0] = row[0];
                    // Each other bin comes out twice, and the mean of the two is nearer.
                    (1..half).for_each(|k| y[k] = (row[k] + row[len - k].conj()) * T::of(0.5));
                    clear_self_conjugates(y, len);
                }
            }
            Self::Widened(plan) => {
                let (wide, space) = space.split_at_mut(output.len());
                for (x, row) in rows.zip(wide.chunks_mut(len)) {
                    loader.load::<T>(cast_slice_mut(row), x);
                    clear_self_conjugates(row, len);
                    (half..len).for_each(|k| row[k] = row[len - k].conj());
                }
                plan.process_with_scratch(wide, space);
                output.iter_mut().zip(&*wide).for_each(|(y, z)| *y = z.re);
            }
            Self::FromReal(plan) => {
                let (copy, space) = space.split_at_mut(half);
                let copy = &mut cast_slice_mut(copy)[..len];
                for (x, y) in rows.zip(cast_slice_mut(output).chunks_mut(half)) {
                    loader.load(copy, x);
                    plan.process_with_scratch(copy, y, space).expect("the lengths fit the plan");
                    clear_self_conjugates(y, len);
                }
            }
            Self::ToReal(plan) => {
                let (copy, space) = space.split_at_mut(half);
                for (x, y) in rows.zip(output.chunks_mut(len)) {
                    loader.load::<T>(cast_slice_mut(copy), x);
                    clear_self_conjugates(copy, len);
                    plan.process_with_scratch(copy, y, space).expect("the lengths fit the plan");
                }
            }
            Self::Cosine(plan) => plan.apply(loader, input, output, space),
        }
    }
}

/// Makes real the bins of a half spectrum that are their own mirror images.
fn clear_self_conjugates<T: PlainFloat>(bins: &mut [Complex<T>], len: usize) {
    bins[0].im = T::zero();
    if len.is_multiple_of(2) {
        bins[len / 2].im = T::zero();
    }
}
