//! The built-in device: the same programs with no driver.
//!
//! It interprets a program one primitive at a time over blocks that stay in the cache, so that the
//! cost of interpreting is spread over a block and each primitive is a plain SIMD loop.

mod fold;
mod kernels;
mod memory;
pub(super) mod random;
mod routine;
mod run;
mod signal;
mod simd;
#[cfg(test)]
pub(super) mod tests;
mod tiling;
mod transfer;

use std::mem;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lru::LruCache;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxBuildHasher;

pub use self::fold::merge_states;
use self::memory::{Heap, Span};
use self::run::{Plan, Run};
use self::simd::Simd;
use super::signal::{Operands, Task};
use super::{Arguments, Backend, Launch, Memory, Place, threads, walk};
use crate::error::{Result, ensure};
use crate::ir::{Axis, Fold, Precision, Program};

/// How many elements a primitive handles at a time. Fewer cost more to interpret; with more, the
/// processor's prefetcher falls idle while a block is being worked on.
const fn block_len(precision: Precision) -> usize {
    2048 / precision.bytes() as usize
}

const MAX_BLOCK: usize = block_len(Precision::Single);

const CACHED_PLANS: NonZero<usize> = NonZero::new(1024).unwrap();

/// Queued work, already checked against the memory that it uses.
enum Job {
    Run(Box<Run>),
    Step(signal::Work),
    Copy(Span, Span),
    Send(Vec<u8>, Span),
}

pub struct Cpu {
    simd: Simd,
    heap: Heap,
    plans: Mutex<LruCache<Program, Arc<Plan>, FxBuildHasher>>,
    transforms: signal::Transforms,
    queue: Mutex<Vec<Job>>,
    /// Held by whoever touches the contents of this device's memory.
    executor: Mutex<()>,
    /// Set for good when a job has stopped halfway.
    lost: AtomicBool,
}

impl Cpu {
    pub fn new() -> Self {
        Self {
            simd: Simd::best(),
            heap: Heap::new(),
            plans: Mutex::new(LruCache::with_hasher(CACHED_PLANS, FxBuildHasher)),
            transforms: signal::Transforms::default(),
            queue: Mutex::default(),
            executor: Mutex::default(),
            lost: AtomicBool::new(false),
        }
    }

    fn ensure_alive(&self) -> Result<()> {
        ensure!(
            !self.lost.load(Ordering::Relaxed),
            DeviceLost,
            "the built-in device failed while computing, and its data is lost"
        );
        Ok(())
    }

    fn push(&self, job: Job) -> Result<()> {
        self.ensure_alive()?;
        self.queue.lock().push(job);
        Ok(())
    }

    /// Does all queued work, and leaves the caller alone with the device's memory.
    fn drain(&self) -> Result<MutexGuard<'_, ()>> {
        let executor = self.executor.lock();
        let jobs = mem::take(&mut *self.queue.lock());
        self.ensure_alive()?;
        // SAFETY: the executor lock is held, and `copy` has checked that its spans are apart.
        let execute = |job| unsafe {
            match job {
                Job::Run(run) => run.execute(self.simd),
                Job::Step(work) => work.execute(),
                Job::Copy(from, to) => to.write(from.contents()),
                Job::Send(data, to) => to.write(&data),
            }
        };
        if catch_unwind(AssertUnwindSafe(|| jobs.into_iter().for_each(execute))).is_err() {
            self.lost.store(true, Ordering::Relaxed);
        }
        self.ensure_alive().map(|()| executor)
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

impl Backend for Cpu {
    fn allocate(&self, bytes: u64) -> Result<Memory> {
        self.heap.allocate(bytes)
    }

    fn parts(&self, _: &Fold, axis: Axis, rows: u64, cols: u64) -> u64 {
        tiling::parts(axis, rows, cols)
    }

    fn launch(&self, program: &Program, arguments: Arguments) -> Result<Launch> {
        arguments.check(program)?;
        let compile = || Arc::new(Plan::new(program));
        let plan = self.plans.lock().get_or_insert_ref(program, compile).clone();
        self.push(Job::Run(Box::new(Run::new(plan, &arguments, &self.heap)?)))?;
        Ok(Launch::Queued)
    }

    fn perform(&self, task: &Task, operands: Operands) -> Result<Launch> {
        self.queue_step(*task, operands)
    }

    fn copy(&self, from: &Place, to: &Place, bytes: u64) -> Result<()> {
        let (from, to) = (self.heap.bytes(from, bytes)?, self.heap.bytes(to, bytes)?);
        ensure!(!from.overlaps(&to), Internal, "a copy overlaps its source");
        self.push(Job::Copy(from, to))
    }

    fn send(&self, data: Vec<u8>, to: &Place) -> Result<()> {
        let to = self.heap.bytes(to, data.len() as u64)?;
        self.push(Job::Send(data, to))
    }

    fn write(&self, data: &[u8], to: &Place) -> Result<()> {
        let to = self.heap.bytes(to, data.len() as u64)?;
        let _executor = self.drain()?;
        // SAFETY: the executor lock is held.
        unsafe { to.write(data) };
        Ok(())
    }

    fn read(&self, from: &Place, data: &mut [u8]) -> Result<()> {
        let from = self.heap.bytes(from, data.len() as u64)?;
        let _executor = self.drain()?;
        // SAFETY: the executor lock is held.
        data.copy_from_slice(unsafe { from.contents() });
        Ok(())
    }

    fn settle(&self) -> Result<()> {
        self.finish()
    }

    fn finish(&self) -> Result<()> {
        self.drain().map(drop)
    }
}
