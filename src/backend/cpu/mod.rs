//! The built-in device: the same kernels with no driver.
//!
//! It interprets a kernel over *blocks*: a few hundred or thousand neighbouring elements, which stay
//! in the first cache. Each instruction is a plain SIMD loop over a block, so the cost of
//! interpreting is spread thinly.
//!
//! | When | What happens | Where |
//! |---|---|---|
//! | once for a kernel | its sections become routines of instructions | `compile`, `routine` |
//! | for each launch | its arguments are checked | `launch` |
//! | | it waits for earlier work on its buffers | `queue` |
//! | | it is cut into blocks, which threads share | `sweep`, `tiling` |
//! | for each block | inputs are found, and the routines run | `worker`, `fetch`, `frame` |
//! | | the terms of reductions are taken in | `fold` |

mod compile;
mod dataflow;
mod fast_path;
mod fetch;
mod fold;
mod frame;
mod lanes;
mod launch;
mod memory;
mod primitives;
mod queue;
pub(super) mod random;
mod routine;
mod simd;
mod steps;
mod sweep;
#[cfg(test)]
pub(super) mod tests;
mod tiling;
mod transfer;
mod worker;

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use self::compile::{Interpreted, Mode};
pub use self::lanes::merge_states;
use self::launch::Checked;
use self::memory::{Heap, Region};
pub use self::primitives::evaluate;
use self::queue::{Queue, Use};
use self::simd::Simd;
use super::{
    Arguments, Backend, Compiled, Device, Executable, Memory, Need, Place, Strips, threads,
};
use crate::error::{Result, ensure, error};
use crate::ir::{Grid, Kernel, Lines};
use crate::process::trace::{self, Slice, Work};
use crate::schedule::Capabilities;

/// The most elements in a block.
const MAX_BLOCK: usize = 2048;
/// The most states that a fold keeps side by side. The order of merging depends on it.
const LANES: usize = 512;

const CACHED_KERNELS: NonZero<usize> = NonZero::new(1024).unwrap();

/// Queued work, already checked against the memory that it uses.
enum Command {
    Launch(Box<Checked>),
    Step(steps::QueuedStep),
    Copy(Region, Region),
    CopyStrips(Region, Region, Strips),
    Send(Vec<u8>, Region),
}

/// With its part in the trace.
type Queued = (Command, Option<Arc<Work>>);

impl Command {
    fn slice(&self) -> Slice {
        match self {
            Self::Launch(_) | Self::Step(_) => Slice::new("kernel", "kernel"),
            Self::Copy(_, to) => Slice::transfer("copy", to.size()),
            Self::CopyStrips(.., strips) => Slice::transfer("copy", strips.count * strips.bytes),
            Self::Send(data, _) => Slice::transfer("upload", data.len() as u64),
        }
    }

    fn uses(&self) -> SmallVec<[Use; 8]> {
        match self {
            Self::Launch(launch) => launch.uses().collect(),
            Self::Step(step) => step.uses().collect(),
            Self::Copy(from, to) | Self::CopyStrips(from, to, _) => {
                smallvec![from.as_read(), to.as_written()]
            }
            Self::Send(_, to) => smallvec![to.as_written()],
        }
    }
}

type Kernels = LruCache<(Arc<Kernel>, Mode), Arc<Interpreted>, FxBuildHasher>;

pub struct Cpu {
    simd: Simd,
    heap: Heap,
    kernels: Mutex<Kernels>,
    transforms: steps::Transforms,
    /// Whoever touches the contents of this device's memory goes through it.
    queue: Queue<Queued>,
    /// Set for good when a command has stopped halfway.
    lost: AtomicBool,
}

impl Cpu {
    pub fn new() -> Self {
        Self {
            simd: Simd::best(),
            heap: Heap::new(),
            kernels: Mutex::new(LruCache::with_hasher(CACHED_KERNELS, FxBuildHasher)),
            transforms: steps::Transforms::default(),
            queue: Queue::new(),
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

    fn push(&self, command: Command) -> Result<()> {
        self.ensure_alive()?;
        let (uses, work) = (command.uses(), trace::command(|| command.slice()));
        self.queue.push((command, work), uses);
        Ok(())
    }

    /// For the queue to call.
    fn run(&self, commands: Vec<Queued>) {
        // SAFETY: the queue keeps others from these buffers, and the regions of each copy were found
        // to be apart.
        let execute = |command| unsafe {
            match command {
                Command::Launch(launch) => sweep::execute(&launch),
                Command::Step(step) => step.execute(),
                Command::Copy(from, to) => to.write(from.contents()),
                Command::CopyStrips(from, to, strips) => {
                    copy_strips(from.contents(), to.contents_mut(), strips);
                }
                Command::Send(data, to) => to.write(&data),
            }
        };
        let traced = |(command, work): Queued| match work {
            Some(work) => work.run_here(|| execute(command)),
            None => execute(command),
        };
        self.attempt(|| commands.into_iter().for_each(traced));
    }

    /// Work that stops halfway loses the device.
    fn attempt(&self, work: impl FnOnce()) {
        if self.ensure_alive().is_ok() && catch_unwind(AssertUnwindSafe(work)).is_err() {
            self.lost.store(true, Ordering::Relaxed);
        }
    }

    /// Calls `body` after the queued work that this use of a buffer has to follow.
    fn access(&self, used: Use, body: impl FnOnce()) -> Result<()> {
        self.queue.access(used, |commands| self.run(commands), || self.attempt(body));
        self.ensure_alive()
    }
}

fn copy_strips(from: &[u8], to: &mut [u8], Strips { bytes, pitches, .. }: Strips) {
    let pairs = from.chunks(pitches[0] as usize).zip(to.chunks_mut(pitches[1] as usize));
    let copy = |len: usize| pairs.for_each(|(from, to)| to[..len].copy_from_slice(&from[..len]));
    // With a constant length, a column's elements need no call each.
    match bytes {
        4 => copy(4),
        8 => copy(8),
        _ => copy(bytes as usize),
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

    fn capabilities(&self) -> Capabilities {
        // Each primitive is a pass over the first cache. A step gains little from a fused one.
        Capabilities {
            operations_per_byte: 2,
            state_bytes: 256,
            fuses_steps: false,
            transform_bytes: 0,
        }
    }

    fn parts(&self, lines: Lines) -> RangeInclusive<u64> {
        1..=tiling::parts(lines)
    }

    fn compile(
        &self,
        device: &'static Device,
        kernel: &Arc<Kernel>,
        grid: Grid,
        _: Need,
    ) -> Result<Compiled> {
        if let Grid::Step { step, .. } = grid {
            return self.compile_step(device, step);
        }
        let mode = Mode::new(kernel, grid);
        let prepare = || Arc::new(Interpreted::new(kernel, mode, self.simd));
        Ok(Compiled::Ready(
            self.kernels.lock().get_or_insert((kernel.clone(), mode), prepare).clone(),
        ))
    }

    fn launch(
        &self,
        device: &'static Device,
        executable: &Executable,
        arguments: &Arguments,
    ) -> Result<()> {
        if let Grid::Step { step, .. } = arguments.grid {
            return self.queue_step(device, step, executable, arguments);
        }
        let kernel = executable
            .clone()
            .downcast()
            .map_err(|_| error!(Internal, "the kernel is another device's"))?;
        self.push(Command::Launch(Box::new(Checked::new(kernel, arguments, &self.heap)?)))
    }

    fn copy(&self, from: &Place, to: &Place, bytes: u64) -> Result<()> {
        let (from, to) = (self.heap.bytes(from, bytes)?, self.heap.bytes(to, bytes)?);
        ensure!(!from.overlaps(&to), Internal, "a copy overlaps its source");
        self.push(Command::Copy(from, to))
    }

    fn copy_strips(&self, from: &Place, to: &Place, strips: Strips) -> Result<()> {
        let [read, written] = strips.extents();
        let (from, to) = (self.heap.bytes(from, read)?, self.heap.bytes(to, written)?);
        ensure!(!from.overlaps(&to), Internal, "a copy overlaps its source");
        self.push(Command::CopyStrips(from, to, strips))
    }

    fn send(&self, data: Vec<u8>, to: &Place) -> Result<()> {
        let to = self.heap.bytes(to, data.len() as u64)?;
        self.push(Command::Send(data, to))
    }

    fn write(&self, data: &[u8], to: &Place) -> Result<()> {
        let to = self.heap.bytes(to, data.len() as u64)?;
        // SAFETY: the queue keeps others from the buffer.
        self.access(to.as_written(), || unsafe { to.write(data) })
    }

    fn read(&self, from: &Place, data: &mut [u8]) -> Result<()> {
        let from = self.heap.bytes(from, data.len() as u64)?;
        // SAFETY: the queue keeps writers from the buffer.
        self.access(from.as_read(), || data.copy_from_slice(unsafe { from.contents() }))
    }

    fn settle(&self) -> Result<()> {
        self.queue.settle(|commands| self.run(commands));
        self.ensure_alive()
    }

    fn finish(&self) -> Result<()> {
        self.queue.finish(|commands| self.run(commands));
        self.ensure_alive()
    }

    fn finish_writing(&self, place: &Place) -> Result<()> {
        self.read(place, &mut [])
    }

    fn would_hold_up(&self, memory: &Memory) -> bool {
        Heap::number_of(memory).is_some_and(|buffer| self.queue.is_used_elsewhere(buffer))
    }
}
