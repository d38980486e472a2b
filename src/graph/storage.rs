//! The variables of the graph: a value, and writes to ranges of it that have not run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_complex::Complex64;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::mirror::Mirror;
use super::{Attempt, Buffer, Domain, Graph, Reason, Span, Value};
use crate::backend::Device;
use crate::error::Result;
use crate::ir::Element;
use crate::process::settings::{self, Fusion};

/// In elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub start: u64,
    pub len: u64,
}

impl Range {
    pub fn first(len: u64) -> Self {
        Self { start: 0, len }
    }

    pub fn end(self) -> u64 {
        self.start + self.len
    }

    fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end() <= self.end()
    }

    fn overlaps(self, other: Self) -> bool {
        self.start < other.end() && other.start < self.end()
    }

    pub(super) fn of(self, span: &Span, element: Element) -> Span {
        span.slice(self.start * element.bytes(), self.len * element.bytes())
    }
}

/// Its device, type and length are fixed: resizing an object gives it a new storage.
pub struct Storage {
    pub device: &'static Device,
    pub element: Element,
    pub len: u64,
    pinned: AtomicBool,
    pub(super) state: Mutex<State>,
}

pub(super) struct State {
    pub base: Value,
    /// Oldest first. There is at most one, unless one call made two.
    patches: SmallVec<[(Range, Value); 1]>,
    pub mirror: Mirror,
    /// Whether another call has taken the last write as its operand.
    consumed: bool,
    /// Whether it is in `Graph::written`.
    listed: bool,
}

impl State {
    /// The base, and then the patches.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        [&self.base].into_iter().chain(self.patches.iter().map(|(_, value)| value))
    }
}

pub struct Write<'a> {
    pub storage: &'a Arc<Storage>,
    pub range: Range,
    pub value: Value,
}

impl Storage {
    /// Zeros, which take no memory until they are needed.
    pub fn new(device: &'static Device, element: Element, len: u64) -> Result<Arc<Self>> {
        device.admit(len, element)?;
        let state = Mutex::new(State {
            base: Value::scalar(Complex64::ZERO, element),
            patches: SmallVec::new(),
            mirror: Mirror::default(),
            consumed: false,
            listed: false,
        });
        Ok(Arc::new(Self { device, element, len, pinned: false.into(), state }))
    }

    pub fn domain(&self) -> Domain {
        Domain { device: self.device, len: self.len }
    }

    fn is_pinned(&self) -> bool {
        self.pinned.load(Relaxed)
    }

    pub(super) fn is_consumed(&self) -> bool {
        self.state.lock().consumed
    }

    /// Whether it stays in `Graph::written`, as it does while anything is pending on it.
    pub(super) fn stays_listed(&self) -> bool {
        let mut state = self.state.lock();
        state.listed = state.base.location().is_none() || !state.patches.is_empty();
        state.listed
    }
}

impl Graph {
    /// The elements of `range` as they are now.
    pub fn read(&mut self, storage: &Storage, range: Range) -> Attempt<Value> {
        if range.len == 0 {
            return Ok(Value::scalar(Complex64::ZERO, storage.element));
        }
        let (domain, state) = (storage.domain(), &mut *storage.state.lock());
        self.write_back(storage, state)?;
        match state.patches.iter().rfind(|(patch, _)| patch.overlaps(range)) {
            Some((patch, value)) if patch.contains(range) => {
                state.consumed |= *patch == range;
                let inner = Range { start: range.start - patch.start, ..range };
                return self.slice(Domain { len: patch.len, ..domain }, value, inner);
            }
            Some(_) => self.apply_patches(storage, state, Reason::Hazard)?,
            None => {}
        }
        state.consumed |= range.len == storage.len;
        self.slice(domain, &state.base, range)
    }

    /// Runs what stands in the way of a write to `range`. This comes before reading the write's
    /// operands, so that they find the results stored.
    pub fn prepare(&mut self, storage: &Storage, range: Range) -> Attempt<()> {
        if range.len == 0 || range.len == storage.len {
            return Ok(());
        }
        let state = &mut *storage.state.lock();
        self.write_back(storage, state)?;
        if state.base.is_call() {
            self.store(storage.domain(), &state.base, Reason::Hazard)?;
        }
        if !state.patches.iter().all(|&(patch, _)| range.contains(patch)) {
            self.apply_patches(storage, state, Reason::Hazard)?;
        }
        Ok(())
    }

    /// Makes all of one call's prepared writes, or none.
    pub fn write(&mut self, writes: &mut [Write]) -> Attempt<()> {
        if writes[0].range.len == 0 {
            return Ok(());
        }
        if settings::get().fusion == Fusion::Off {
            self.write_now(writes, Reason::FusionOff)
        } else if writes.iter().any(|write| write.value.is_volatile() || write.storage.is_pinned())
        {
            self.write_now(writes, Reason::Pin)
        } else {
            writes.iter().for_each(|write| self.record(write));
            Ok(())
        }
    }

    fn record(&mut self, &Write { storage, range, ref value }: &Write) {
        let state = &mut *storage.state.lock();
        state.mirror.clear();
        state.consumed = false;
        state.patches.retain(|(patch, _)| !range.contains(*patch));
        if range.len == storage.len && !storage.is_pinned() {
            state.base = value.clone();
        } else {
            state.patches.push((range, value.clone()));
        }
        if !std::mem::replace(&mut state.listed, true) {
            self.note_written(storage);
        }
    }

    fn write_now(&mut self, writes: &mut [Write], why: Reason) -> Attempt<()> {
        // A value that is written in place lives there from then on, so others must not share it.
        if let [Write { storage, range, value }] = writes
            && value.holders() == 1
        {
            let state = &mut *storage.state.lock();
            if storage.is_pinned() || range.len < storage.len {
                self.write_back(storage, state)?;
                self.apply_patches(storage, state, why)?;
                self.overwrite(storage.domain(), &mut state.base, *range, value, why)?;
                state.mirror.clear();
                return Ok(());
            }
        }
        for Write { storage, range, value } in writes.iter_mut() {
            let span = self.store(Domain { device: storage.device, len: range.len }, value, why)?;
            if span.buffer.is_pinned() {
                *value = Value::stored(self.duplicate(storage.device, &span)?, value.element());
            }
        }
        writes.iter().for_each(|write| self.record(write));
        for Write { storage, .. } in writes.iter() {
            let state = &mut *storage.state.lock();
            if storage.is_pinned() {
                // The call has taken effect. If this fails, the storage's next use tries again.
                let _ = self.apply_patches(storage, state, why);
            }
        }
        Ok(())
    }

    fn apply_patches(&mut self, storage: &Storage, state: &mut State, why: Reason) -> Attempt<()> {
        while let Some((range, value)) = state.patches.first() {
            self.overwrite(storage.domain(), &mut state.base, *range, value, why)?;
            state.patches.remove(0);
        }
        Ok(())
    }

    /// Runs all that is pending on a storage.
    pub fn flush(&mut self, storage: &Storage, why: Reason) -> Attempt<()> {
        if storage.len > 0 {
            self.locate(storage, Range::first(storage.len), why)?;
        }
        Ok(())
    }

    /// [`Graph::flush`], and then the bytes of a range that is not empty.
    pub fn locate(&mut self, storage: &Storage, range: Range, why: Reason) -> Attempt<Span> {
        let state = &mut *storage.state.lock();
        self.write_back(storage, state)?;
        self.apply_patches(storage, state, why)?;
        Ok(range.of(&self.store(storage.domain(), &state.base, why)?, storage.element))
    }

    /// Gives a storage a buffer of its own, for good.
    pub fn pin(&mut self, storage: &Storage) -> Attempt<()> {
        self.flush(storage, Reason::Pin)?;
        let (all, state) = (Range::first(storage.len), &mut *storage.state.lock());
        let span = match state.base.location() {
            None => Buffer::allocate(storage.device, 0)?,
            Some(span) if !span.is_whole() => self.duplicate(storage.device, &span)?,
            Some(span) => {
                drop(span);
                self.claim(storage.domain(), &mut state.base, all, None)?
            }
        };
        span.buffer.pin();
        state.base = Value::stored(span, storage.element);
        storage.pinned.store(true, Relaxed);
        Ok(())
    }

    /// The buffer of a pinned storage, for a kernel of the caller's to read and write.
    pub fn lend(&mut self, storage: &Storage) -> Attempt<Span> {
        let state = &mut *storage.state.lock();
        self.write_back(storage, state)?;
        self.apply_patches(storage, state, Reason::Pin)?;
        state.mirror.clear();
        Ok(self.claim(storage.domain(), &mut state.base, Range::first(storage.len), None)?)
    }
}
