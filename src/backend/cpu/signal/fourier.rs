//! Fourier transforms, by RustFFT and RealFFT.

use std::any::Any;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use clvec_planners::Planner;
use num_complex::Complex;
use parking_lot::Mutex;
use realfft::{ComplexToReal, RealToComplex};
use rustfft::{Fft, FftDirection};

use super::{Real, Routine, rows_per_piece, share};
use crate::backend::signal::{Fourier, Layout, Plans};
use crate::backend::{Chore, Device};
use crate::ir::Precision;

/// The precision, the length, whether it is the inverse, and whether the spectrum is halved.
type Key = (Precision, u64, bool, bool);

#[derive(Default)]
pub struct Transforms(Arc<Plans<Key, Box<dyn Any + Send + Sync>>>);

#[derive(Clone)]
pub(super) enum Plan<T> {
    Complex(Arc<dyn Fft<T>>),
    /// A complex transform that stands in for a real one.
    Widened(Arc<dyn Fft<T>>),
    FromReal(Arc<dyn RealToComplex<T>>),
    ToReal(Arc<dyn ComplexToReal<T>>),
}

fn key<T: Real>(step: Fourier) -> Key {
    (T::PRECISION, step.len, step.inverse, is_halved(step))
}

fn is_halved(step: Fourier) -> bool {
    [step.from, step.to].contains(&Layout::Half)
}

impl Transforms {
    pub(super) fn find<T: Real + Planner>(&self, step: Fourier) -> Option<Plan<T>> {
        self.0.get(&key::<T>(step))?.downcast_ref().cloned()
    }

    pub(super) fn planner<T: Real + Planner>(
        &self,
        device: &'static Device,
        step: Fourier,
    ) -> Chore {
        let plans = self.0.clone();
        Box::new(move || {
            // RustFFT aborts if it cannot allocate its tables, so see first that there is room.
            let bytes = (step.len + 8 * rough_part(step.len)) * size_of::<Complex<T>>() as u64;
            drop(device.allocate(bytes)?);
            plans.insert(key::<T>(step), bytes, Box::new(Plan::<T>::new(step)));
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

impl<T: Real + Planner> Plan<T> {
    fn new(step: Fourier) -> Self {
        let len = step.len as usize;
        let direction = if step.inverse { FftDirection::Inverse } else { FftDirection::Forward };
        // The AVX planner takes Rader's algorithm for primes that the scalar one has butterflies
        // for, and in double precision loses two bits by it. RealFFT cannot be given a planner.
        if T::PRECISION == Precision::Double && rough_part(step.len) > 1 {
            let plan = T::scalar(len, direction);
            return if is_halved(step) { Self::Widened(plan) } else { Self::Complex(plan) };
        }
        match (step.from, step.to) {
            (_, Layout::Half) => Self::FromReal(T::from_real(len)),
            (Layout::Half, _) => Self::ToReal(T::to_real(len)),
            _ => Self::Complex(T::complex(len, direction)),
        }
    }

    /// A routine for up to so many threads, and the bytes of working space that it needs.
    pub fn routine(self, step: Fourier, threads: u64) -> (Routine, u64) {
        // RealFFT overwrites its input, so it gets a copy.
        let copy = step.len as usize / 2 + 1;
        let space = match &self {
            Self::Complex(plan) => plan.get_inplace_scratch_len().max(1),
            Self::Widened(plan) => plan.len() + plan.get_inplace_scratch_len(),
            Self::FromReal(plan) => copy + plan.get_scratch_len(),
            Self::ToReal(plan) => copy + plan.get_scratch_len(),
        };
        let routine: Routine = Box::new(move |inputs, output, scratch| {
            let spaces = Mutex::new(cast_slice_mut(scratch).chunks_mut(space));
            let (input, output): (&[T], &mut [T]) = (cast_slice(inputs[0]), cast_slice_mut(output));
            let rows = rows_per_piece(step.len as usize);
            let work = output.len().saturating_mul(step.len.ilog2() as usize + 1);
            let pieces = input.chunks(rows * step.from.reals(step.len) as usize);
            let pieces = pieces.zip(output.chunks_mut(rows * step.to.reals(step.len) as usize));
            share(pieces.len(), pieces, work, |pieces| {
                let Some(space) = spaces.lock().next() else { return };
                pieces.for_each(|(input, output)| self.transform(step, input, output, space));
            });
        });
        (routine, threads * space as u64 * size_of::<Complex<T>>() as u64)
    }

    /// Transforms whole rows.
    fn transform(&self, step: Fourier, input: &[T], output: &mut [T], space: &mut [Complex<T>]) {
        let (len, half) = (step.len as usize, step.len as usize / 2 + 1);
        let rows = input.chunks(step.from.reals(step.len) as usize);
        match self {
            Self::Complex(plan) => {
                let output: &mut [Complex<T>] = cast_slice_mut(output);
                match step.from {
                    Layout::Real => output.iter_mut().zip(input).for_each(|(z, x)| *z = x.into()),
                    _ => output.copy_from_slice(cast_slice(input)),
                }
                plan.process_with_scratch(output, space);
            }
            Self::Widened(plan) if step.to == Layout::Half => {
                let (row, space) = space.split_at_mut(len);
                for (x, y) in rows.zip(cast_slice_mut(output).chunks_mut(half)) {
                    row.iter_mut().zip(x).for_each(|(z, x)| *z = x.into());
                    plan.process_with_scratch(row, space);
                    // Each bin comes out twice, and the mean of the two is nearer.
                    for (k, bin) in y.iter_mut().enumerate() {
                        *bin = row[k] * T::of(0.5) + row[(len - k) % len].conj() * T::of(0.5);
                    }
                    clear_self_conjugates(y, len);
                }
            }
            Self::Widened(plan) => {
                let (row, space) = space.split_at_mut(len);
                for (x, y) in rows.zip(output.chunks_mut(len)) {
                    row[..half].copy_from_slice(cast_slice(x));
                    clear_self_conjugates(row, len);
                    (half..len).for_each(|k| row[k] = row[len - k].conj());
                    plan.process_with_scratch(row, space);
                    y.iter_mut().zip(&*row).for_each(|(y, z)| *y = z.re);
                }
            }
            Self::FromReal(plan) => {
                let (copy, space) = space.split_at_mut(half);
                let copy = &mut cast_slice_mut(copy)[..len];
                for (x, y) in rows.zip(cast_slice_mut(output).chunks_mut(half)) {
                    copy.copy_from_slice(x);
                    plan.process_with_scratch(copy, y, space).expect("the lengths fit the plan");
                    clear_self_conjugates(y, len);
                }
            }
            Self::ToReal(plan) => {
                let (copy, space) = space.split_at_mut(half);
                for (x, y) in rows.zip(output.chunks_mut(len)) {
                    copy.copy_from_slice(cast_slice(x));
                    clear_self_conjugates(copy, len);
                    plan.process_with_scratch(copy, y, space).expect("the lengths fit the plan");
                }
            }
        }
        if step.inverse {
            let scale = T::of(1.0 / len as f64);
            output.iter_mut().for_each(|y| *y = *y * scale);
        }
    }
}

/// Makes real the bins of a half spectrum that are their own mirror images.
fn clear_self_conjugates<T: Real>(bins: &mut [Complex<T>], len: usize) {
    bins[0].im = T::zero();
    if len.is_multiple_of(2) {
        bins[len / 2].im = T::zero();
    }
}
