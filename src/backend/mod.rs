//! What a device must do, and the two kinds of device that do it.
//!
//! A device's work acts as if it ran in the order queued. The graph calls the *queueing* methods
//! under the library's lock, so they never wait for the device or a compiler; the *waiting* methods
//! are called without it, from any number of threads.
#![allow(unsafe_code)]

mod arguments;
mod built_in;
pub mod choice;
pub mod cpu;
mod crew;
pub mod device;
pub mod opencl;
mod plans;
pub mod platforms;
mod pool;
mod relay;
#[cfg(test)]
mod tests;
mod threads;
mod tiles;

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use self::arguments::{Arguments, Binding, Datum};
pub use self::crew::crew;
pub use self::device::Device;
pub use self::pool::{Block, has_grown};
pub use self::relay::relay;
use crate::error::Result;
use crate::ir::{Grid, Kernel, Lines};
use crate::schedule::Capabilities;

/// A block of device memory. Only the back end that made it knows its type.
pub type Memory = Arc<dyn Any + Send + Sync>;

/// A position in device memory.
#[derive(Clone, Debug)]
pub struct Place {
    pub memory: Memory,
    /// In bytes; a multiple of the size of one real number of the data there.
    pub offset: u64,
}

/// Pieces of memory of one length, which do not touch. There is at least one, and none is empty.
#[derive(Clone, Copy, Debug)]
pub struct Strips {
    pub count: u64,
    pub bytes: u64,
    /// From the start of one to that of the next: where they are read, and where they are written.
    pub pitches: [u64; 2],
}

impl Strips {
    /// The bytes from the start of the first to the end of the last, on either side.
    fn extents(self) -> [u64; 2] {
        self.pitches.map(|pitch| (self.count - 1) * pitch + self.bytes)
    }
}

/// A kernel that is ready to launch. Only the back end that made it knows its type.
pub type Executable = Arc<dyn Any + Send + Sync>;

/// Work to do without the library's lock, after which the call is tried again.
pub type SlowWork = Box<dyn FnOnce() -> Result<()> + Send>;

/// When a kernel is to be compiled. If it is not, its calls run one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Certainly,
    /// Unless its folds would merge in another order than they do on their own.
    IfFaithful,
    /// The same, and only if compiling has not taken too much of the program's time.
    WithinBudget,
}

pub enum Compiled {
    Ready(Executable),
    Missing(SlowWork),
    Declined,
}

pub trait Backend: Any + Send + Sync {
    /// Memory with unspecified contents. It is really there: no later use fails for lack of it.
    fn allocate(&self, bytes: u64) -> Result<Memory>;

    fn capabilities(&self) -> Capabilities;

    /// The fewest parts in which it can fold these lines, and the number that keeps it busy.
    fn parts(&self, lines: Lines) -> RangeInclusive<u64>;

    /// Never waits. The executable suits this grid.
    fn compile(
        &self,
        device: &'static Device,
        kernel: &Arc<Kernel>,
        grid: Grid,
        need: Need,
    ) -> Result<Compiled>;

    /// What `compile` has asked for, as one piece of work.
    fn together(&self, builds: Vec<SlowWork>) -> SlowWork {
        Box::new(|| builds.into_iter().try_for_each(|build| build()))
    }

    /// Queueing. The device lends working space. If this fails, no output has changed that is also
    /// an input.
    fn launch(
        &self,
        device: &'static Device,
        executable: &Executable,
        arguments: &Arguments,
    ) -> Result<()>;

    /// Queueing. The two ranges do not overlap.
    fn copy(&self, from: &Place, to: &Place, bytes: u64) -> Result<()>;

    /// Queueing. The two places are in different memory. If this fails, some strips may be copied.
    fn copy_strips(&self, from: &Place, to: &Place, strips: Strips) -> Result<()>;

    /// Queueing. Writes `data`, which the caller gives up.
    fn send(&self, data: Vec<u8>, to: &Place) -> Result<()>;

    /// Waiting. Writes `data` after all queued work, and does not touch it after returning.
    fn write(&self, data: &[u8], to: &Place) -> Result<()>;

    /// Waiting. Fills `data` after all queued work.
    fn read(&self, from: &Place, data: &mut [u8]) -> Result<()>;

    /// Waiting. Follows each API call that queued work: starts that work, and keeps the queue short.
    fn settle(&self) -> Result<()>;

    /// Waiting. Returns when all queued work is done.
    fn finish(&self) -> Result<()>;

    /// Waiting. Returns when the queued work that writes this place's memory is done.
    fn finish_writing(&self, _: &Place) -> Result<()> {
        self.finish()
    }

    /// Whether this thread's work would wait longer in this memory than in new memory.
    fn would_hold_up(&self, _: &Memory) -> bool {
        false
    }
}
