//! Steps on the built-in device.

mod algebra;
mod bin;
mod buckets;
mod filter;
mod find;
mod fourier;
mod key;
mod product;
mod radix;
mod scan;
mod select;
mod shrunk;
mod signal;
mod sort;
mod transpose;

use std::iter;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use parking_lot::Mutex;

pub use self::fourier::Transforms;
use super::memory::Region;
use super::primitives::{Float, with_float, with_number};
use super::queue::Use;
use super::{Command, Cpu, threads};
use crate::backend::{Arguments, Binding, Compiled, Datum, Device, Executable};
use crate::error::{Result, ensure, error};
use crate::ir::{Element, Precision, Step, StepKind};

/// Computes an output from inputs, with working space.
type StepFn = Box<dyn FnOnce(&[&[u8]], &mut [u8], &mut [u8]) + Send>;

/// A queued step. Its output and its working space overlap nothing.
pub struct QueuedStep {
    routine: StepFn,
    inputs: Vec<Region>,
    output: Region,
    scratch: Option<Region>,
}

impl QueuedStep {
    pub fn uses(&self) -> impl Iterator<Item = Use> {
        let Self { routine: _, inputs, output, scratch } = self;
        let written = scratch.iter().chain([output]).map(Region::as_written);
        inputs.iter().map(Region::as_read).chain(written)
    }

    /// # Safety
    /// Nothing else writes its inputs meanwhile, or uses what it writes.
    pub unsafe fn execute(self) {
        // SAFETY: what is written overlaps nothing else, and the caller keeps others away.
        unsafe {
            let inputs: Vec<_> = self.inputs.iter().map(|input| input.contents()).collect();
            let scratch = self.scratch.as_ref().map_or(&mut [][..], |region| region.contents_mut());
            (self.routine)(&inputs, self.output.contents_mut(), scratch);
        }
    }
}

impl Cpu {
    /// A transform's executable is its plan. The other steps need none.
    pub(super) fn compile_step(&self, device: &'static Device, step: Step) -> Result<Compiled> {
        let StepKind::Fourier(fourier) = step.kind else {
            return Ok(Compiled::Ready(Arc::new(())));
        };
        Ok(with_float!(step.element.precision, T => match self.transforms.find::<T>(fourier) {
            Some(plan) => Compiled::Ready(Arc::new(plan)),
            None => Compiled::Missing(self.transforms.planner::<T>(device, fourier)),
        }))
    }

    pub(super) fn queue_step(
        &self,
        device: &'static Device,
        step: Step,
        executable: &Executable,
        arguments: &Arguments,
    ) -> Result<()> {
        let mismatch = || error!(Internal, "a launch's arguments do not match its step");
        let (simd, threads) = (self.simd, device.info.compute_units);
        let precision = step.element.precision;
        let (routine, scratch_bytes): (StepFn, u64) = match step.kind {
            StepKind::CumSum => match precision {
                Precision::Int32 => typed(move |x, y| scan::run_wrapping::<i32>(step, x[0], y)),
                Precision::Int64 => typed(move |x, y| scan::run_wrapping::<i64>(step, x[0], y)),
                _ => with_float!(precision, T => typed(move |x, y| scan::run::<T>(step, x[0], y))),
            },
            StepKind::CumProduct => {
                with_float!(precision, T => typed(move |x, y| product::run::<T>(step, x[0], y)))
            }
            // It only moves bits, so floats can stand for integers.
            StepKind::Transpose => {
                let float = precision.pick(Precision::Single, Precision::Double);
                with_float!(float, T => typed(move |x, y| transpose::run::<T>(step, x[0], y)))
            }
            StepKind::Filter(f) => {
                with_float!(precision, T => typed(move |x, y| filter::run::<T>(simd, step, f, x, y)))
            }
            StepKind::Signal(own) => {
                with_float!(precision, T => typed(move |x, y| signal::run::<T>(simd, step, own, x, y)))
            }
            StepKind::Fourier(fourier) => with_float!(precision, T => {
                let plan = executable.downcast_ref::<fourier::FftPlan<T>>().ok_or_else(mismatch)?;
                plan.clone().routine(simd, fourier, step.rows.min(threads))
            }),
            StepKind::Sort(sort) => {
                with_number!(precision, T => sort::routine::<T>(simd, step, sort, threads))
            }
            StepKind::Select { .. } => {
                with_number!(precision, T => select::routine::<T>(simd, step, threads))
            }
            StepKind::Find { .. } => with_number!(precision, T => find::routine::<T>(simd, step)),
            StepKind::MatMul(_)
            | StepKind::Substitution(_)
            | StepKind::Lu
            | StepKind::Cholesky
            | StepKind::Qr { .. } => algebra::routine(step)?,
            StepKind::Sweep => return Err(mismatch()),
            StepKind::Bin { bins, keeps } => match precision {
                Precision::Int32 => bin::routine::<i32>(step.cols, bins, keeps),
                _ => bin::routine::<i64>(step.cols, bins, keeps),
            },
        };

        let region = |(place, (element, len)): (_, (Element, u64))| {
            self.heap.elements(place, element, 0..len.into())
        };
        let ([Binding { datum: Datum::Place(operand), .. }], [output]) =
            (&arguments.leaves[..], &arguments.outputs[..])
        else {
            return Err(mismatch());
        };
        let inputs = [operand].into_iter().chain(&arguments.second_operand);
        let inputs: Vec<_> = inputs.zip(step.inputs()).map(region).collect::<Result<_>>()?;
        let output = region((output, step.output()))?;
        let apart = !inputs.iter().any(|input| input.overlaps(&output));
        ensure!(apart, Internal, "a step's output overlaps its input");
        // Given back once the work is queued: its next user comes later in the queue.
        let block = (scratch_bytes > 0).then(|| device.allocate(scratch_bytes)).transpose()?;
        let scratch = block.as_ref().map(|block| self.heap.bytes(&block.at(0), scratch_bytes));
        self.push(Command::Step(QueuedStep {
            routine,
            inputs,
            output,
            scratch: scratch.transpose()?,
        }))
    }
}

/// A routine on real numbers that needs no working space.
fn typed<T: Pod>(run: impl FnOnce(&[&[T]], &mut [T]) + Send + 'static) -> (StepFn, u64) {
    let routine: StepFn = Box::new(|inputs, output, _| {
        let inputs: Vec<_> = inputs.iter().map(|input| cast_slice(input)).collect();
        run(&inputs, cast_slice_mut(output));
    });
    (routine, 0)
}

trait PlainFloat: Float + Pod + Send + Sync {}

impl<T: Float + Pod + Send + Sync> PlainFloat for T {}

/// [`threads::share`], for pieces of work that each own a part of the output.
fn share<I: Iterator + Send>(
    count: usize,
    pieces: I,
    work: usize,
    worker: impl Fn(&mut dyn Iterator<Item = I::Item>) + Sync,
) {
    let pieces = Mutex::new(pieces);
    // Behind `dyn`, the code for sharing is compiled once, and not for each step and type.
    let take_turns: &(dyn Fn(&mut dyn Iterator<Item = usize>) + Sync) =
        &|turns| worker(&mut turns.filter_map(|_| pieces.lock().next()));
    threads::share(count, work as u64, take_turns);
}

/// The same for pieces that need working space. Each thread at work holds one of `spares`.
fn share_with<S: ExactSizeIterator + Send, I: Iterator + Send>(
    spares: S,
    pieces: I,
    work: usize,
    run: impl Fn(&mut S::Item, I::Item) + Sync,
) {
    let pieces = Mutex::new(pieces);
    share(spares.len(), spares, work, |spares| {
        for mut spare in spares {
            iter::from_fn(|| pieces.lock().next()).for_each(|piece| run(&mut spare, piece));
        }
    });
}

/// How many elements of one long row are worth handing to a thread at a time.
fn piece_len(len: usize) -> usize {
    /// Each piece has counts of its own, which one thread sums.
    const MOST_PIECES: usize = 64;
    len.div_ceil(MOST_PIECES).max(1 << 16)
}

/// Splits off the first `len` elements.
fn take<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice.split_off_mut(..len).expect("the slice is long enough")
}

/// How many rows of this length are worth handing to a thread at a time.
fn rows_per_piece(len: usize) -> usize {
    4096_usize.div_ceil(len)
}
