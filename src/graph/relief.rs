//! Pending work keeps its operands in memory after their objects are gone. Running it frees them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Form, Node};
use super::{Attempt, Buffer, Graph, Reason, Stop, Storage, Value};
use crate::process::counters::Counter;

/// How often work has run for the sake of memory.
pub static RELIEFS: Counter = Counter::new();

impl Graph {
    /// Runs pending work that lets go of more memory than it takes. Work that fails stays pending,
    /// for whoever needs its result to hear of.
    pub fn relieve(&mut self) -> Attempt<()> {
        for storage in self.pending() {
            self.run_if_it_pays(&[storage])?;
        }
        // A buffer with several readers is freed only by running them all.
        let mut storages = self.pending();
        let (freed, mut seen) = (Forecast::of(&storages).freed, FxHashMap::default());
        storages.retain(|storage| {
            storage.state.lock().values().any(|value| reads_any(value, &freed, &mut seen))
        });
        self.run_if_it_pays(&storages)
    }

    fn run_if_it_pays(&mut self, storages: &[Arc<Storage>]) -> Attempt<()> {
        if Forecast::of(storages).gain <= 0 {
            return Ok(());
        }
        for storage in storages {
            match self.flush(storage, Reason::Memory) {
                Ok(()) => RELIEFS.add(1),
                Err(Stop::Failed(_)) => {}
                Err(wait) => return Err(wait),
            }
        }
        Ok(())
    }
}

/// What running the pending work of some storages would do, found by counting references down.
#[derive(Default)]
struct Forecast {
    /// The holders that each node or buffer would have left, by its address.
    holders: FxHashMap<usize, usize>,
    emptied: FxHashSet<*const Node>,
    freed: FxHashSet<*const Buffer>,
    /// In bytes.
    gain: i64,
}

impl Forecast {
    fn of(storages: &[Arc<Storage>]) -> Self {
        let mut forecast = Self::default();
        for storage in storages {
            let state = storage.state.lock();
            if state.base.location().is_none() && forecast.empty(&state.base) {
                forecast.gain -= (storage.len * storage.element.bytes()) as i64;
            }
            // A patch that is stored and shared stays where it is.
            for patch in state.values().skip(1) {
                if patch.holders() == 1 || patch.location().is_none() {
                    forecast.empty(patch);
                }
            }
        }
        forecast
    }

    /// Lets go of all that a value holds. Says whether that was still to do.
    fn empty(&mut self, value: &Value) -> bool {
        if !self.emptied.insert(value.id()) {
            return false;
        }
        let state = value.state();
        if let Form::Call(_, args) = &state.form {
            for arg in args {
                if self.is_last_holder(arg.id().addr(), arg.holders()) {
                    self.empty(arg);
                }
            }
        } else if let Some(buffer) = state.form.span().map(|span| &span.buffer)
            && self.is_last_holder(Arc::as_ptr(buffer).addr(), Arc::strong_count(buffer))
        {
            self.freed.insert(Arc::as_ptr(buffer));
            self.gain += buffer.bytes as i64;
        }
        true
    }

    fn is_last_holder(&mut self, address: usize, holders: usize) -> bool {
        let left = self.holders.entry(address).or_insert(holders);
        *left -= 1;
        *left == 0
    }
}

fn reads_any(
    value: &Value,
    buffers: &FxHashSet<*const Buffer>,
    seen: &mut FxHashMap<*const Node, bool>,
) -> bool {
    if let Some(&reads) = seen.get(&value.id()) {
        return reads;
    }
    let reads = match &value.state().form {
        Form::Call(_, args) => args.iter().any(|arg| reads_any(arg, buffers, seen)),
        leaf => leaf.span().is_some_and(|span| buffers.contains(&Arc::as_ptr(&span.buffer))),
    };
    seen.insert(value.id(), reads);
    reads
}
