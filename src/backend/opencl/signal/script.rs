//! The launches of one step, gathered before any of them is queued.

use std::sync::Arc;

use super::Key;
use crate::backend::{Block, Device, Memory, Place};
use crate::error::Result;

pub struct Script {
    pub device: &'static Device,
    pub calls: Vec<Call>,
    /// Given back once the calls are queued: the next user comes later in the queue.
    blocks: Vec<Arc<Block>>,
}

/// Every kernel takes its buffers first, and then 64-bit numbers.
pub struct Call {
    pub key: Key,
    pub groups: u64,
    pub buffers: Vec<Memory>,
    pub numbers: Vec<u64>,
}

impl Script {
    pub fn new(device: &'static Device) -> Self {
        Self { device, calls: Vec::new(), blocks: Vec::new() }
    }

    pub fn scratch(&mut self, bytes: u64) -> Result<Place> {
        Ok(self.hold(Arc::new(self.device.allocate(bytes)?)))
    }

    pub fn hold(&mut self, block: Arc<Block>) -> Place {
        let place = block.at(0);
        self.blocks.push(block);
        place
    }

    pub fn call(&mut self, key: Key, groups: u64, buffers: &[&Place], numbers: &[u64]) {
        let buffers = buffers.iter().map(|place| place.memory.clone()).collect();
        self.calls.push(Call { key, groups, buffers, numbers: numbers.into() });
    }
}
