//! Device memory, and who reads it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::push_weak;
use super::value::{Node, Value};
use crate::backend::{Block, Device, Place};
use crate::error::Result;

/// Nobody owns a buffer: it lasts while a value or a transfer reads it.
pub struct Buffer {
    block: Block,
    pub(super) bytes: u64,
    readers: Mutex<Vec<Weak<Node>>>,
    pinned: AtomicBool,
}

impl Buffer {
    /// All of a new buffer.
    pub fn allocate(device: &'static Device, bytes: u64) -> Result<Span> {
        let block = device.allocate(bytes)?;
        let buffer = Self { block, bytes, readers: Mutex::default(), pinned: false.into() };
        Ok(Span { buffer: Arc::new(buffer), offset: 0, bytes })
    }

    pub(super) fn add_reader(&self, reader: &Value) {
        push_weak(&mut self.readers.lock(), &reader.0);
    }

    pub(super) fn remove_readers(&self, is_gone: impl Fn(*const Node) -> bool) {
        self.readers.lock().retain(|weak| !is_gone(weak.as_ptr()));
    }

    pub(super) fn readers(&self) -> Vec<Value> {
        let mut readers = self.readers.lock();
        readers.retain(|weak| weak.strong_count() > 0);
        readers.iter().filter_map(Weak::upgrade).map(Value).collect()
    }

    pub(super) fn latest_reader(&self) -> Option<Value> {
        self.readers.lock().last()?.upgrade().map(Value)
    }

    /// Whether the caller's own kernels may change it behind the graph's back.
    pub(super) fn is_pinned(&self) -> bool {
        self.pinned.load(Relaxed)
    }

    pub(super) fn pin(&self) {
        self.pinned.store(true, Relaxed);
    }
}

/// Some bytes of a buffer. Unless the buffer is pinned, they do not change while this is held.
#[derive(Clone)]
pub struct Span {
    pub(super) buffer: Arc<Buffer>,
    pub(super) offset: u64,
    pub(super) bytes: u64,
}

impl Span {
    pub fn place(&self) -> Place {
        self.buffer.block.at(self.offset)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn slice(&self, offset: u64, bytes: u64) -> Self {
        debug_assert!(offset + bytes <= self.bytes);
        Self { buffer: self.buffer.clone(), offset: self.offset + offset, bytes }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.bytes == self.buffer.bytes
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.buffer, &other.buffer)
            && self.offset < other.offset + other.bytes
            && other.offset < self.offset + self.bytes
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.buffer, &other.buffer)
            && (self.offset, self.bytes) == (other.offset, other.bytes)
    }
}
