//! Pending values, their hazards, and when they run. Nothing here knows OpenCL.
//!
//! A [`Value`] is a sequence of elements that never changes, though how it is held does: once
//! computed, an expression becomes a read of a buffer for everyone who shares it. A [`Storage`] is
//! the mutable thing, a variable that holds values.
//!
//! Running pending work is invisible to the caller. So a call may do any amount of it and then
//! fail, or be interrupted and start again, as long as it changes its objects last.

mod buffer;
mod fold;
mod hazard;
mod launch;
mod mirror;
mod plan;
mod record;
mod relief;
mod signal;
mod storage;
mod value;

use std::sync::{Arc, Weak};

use smallvec::SmallVec;

pub use buffer::{Buffer, Span};
pub use fold::{Lines, States};
pub use mirror::{Lookup, Miss};
pub use relief::RELIEFS;
pub use storage::{Range, Storage, Write};
pub use value::Value;

use crate::backend::{Backend, Chore, Device};
use crate::error::{Error, Result, Status};

/// Why a call cannot go on under the lock.
pub enum Stop {
    Failed(Error),
    Wait(Chore),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Failed(error) if error.status == Status::OutOfMemory)
    }
}

pub type Attempt<T> = Result<T, Stop>;

/// Why work runs now, for the log.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Read,
    Reduction,
    Finish,
    Pin,
    Hazard,
    Reorder,
    Step,
    SecondUse,
    KernelSize,
    Memory,
    FusionOff,
    CompileBudget,
}

/// Where a value lives, and how many elements it has. All values of one expression agree on it.
#[derive(Clone, Copy)]
pub struct Domain {
    pub device: &'static Device,
    pub len: u64,
}

/// There is one, behind the library's lock. Holding it is the right to change any value's form.
#[derive(Default)]
pub struct Graph {
    /// Storages that were written since they last ran.
    written: Vec<Weak<Storage>>,
    /// Devices that were given work under this hold of the lock.
    busy: SmallVec<[&'static Device; 2]>,
}

impl Graph {
    /// The back end, for a queueing call.
    pub fn queue(&mut self, device: &'static Device) -> Result<&'static dyn Backend> {
        if !self.busy.contains(&device) {
            self.busy.push(device);
        }
        device.backend()
    }

    /// The devices to settle once the lock is released.
    pub fn take_busy(&mut self) -> SmallVec<[&'static Device; 2]> {
        std::mem::take(&mut self.busy)
    }

    fn note_written(&mut self, storage: &Arc<Storage>) {
        push_weak(&mut self.written, storage);
    }

    fn pending(&mut self) -> Vec<Arc<Storage>> {
        self.written.retain(|weak| weak.upgrade().is_some_and(|storage| storage.stays_listed()));
        self.written.iter().filter_map(Weak::upgrade).collect()
    }

    /// Runs the device's pending work, except for values that were only steps on the way.
    pub fn run_pending(&mut self, device: &Device) -> Attempt<()> {
        for storage in self.pending() {
            if storage.device == device && !storage.is_consumed() {
                self.flush(&storage, Reason::Finish)?;
            }
        }
        Ok(())
    }
}

/// Appends to a list of weak references, dropping the dead ones at a constant cost per call.
fn push_weak<T>(list: &mut Vec<Weak<T>>, item: &Arc<T>) {
    if list.len() == list.capacity() {
        list.retain(|weak| weak.strong_count() > 0);
        list.reserve(list.len());
    }
    list.push(Arc::downgrade(item));
}
