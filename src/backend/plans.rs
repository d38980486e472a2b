//! What both back ends' plans for Fourier transforms share. Plans are slow to make and may be large, so
//! the most recent are kept.

use std::f64::consts::FRAC_PI_2;
use std::hash::Hash;
use std::hint::black_box;
use std::sync::Arc;

use lru::LruCache;
use num_complex::Complex64;
use parking_lot::Mutex;

use super::Device;
use super::device::host_bytes;
use crate::error::Result;

/// RustFFT aborts the process if it cannot allocate. This fails first, unless the system can give
/// so many bytes now. They go back to it at once, and not to a pool, which RustFFT cannot draw on.
pub(super) fn ensure_room_to_plan(device: &Device, bytes: u64) -> Result<()> {
    // The compiler would otherwise remove an allocation that is never used.
    let probe = || host_bytes(bytes).map(|room| drop(black_box(room)));
    probe().or_else(|_| {
        device.trim();
        probe()
    })
}

/// `exp(-2πi·turn / of)`. The angle is first folded, exactly, into an eighth of the circle.
pub(super) fn root(turn: u64, of: u64) -> Complex64 {
    let (quadrant, rest) = (4 * (turn % of) / of, 4 * (turn % of) % of);
    let (sin, cos) = libm::sincos(FRAC_PI_2 * (rest.min(of - rest) as f64 / of as f64));
    let (sin, cos) = if 2 * rest > of { (cos, sin) } else { (sin, cos) };
    let (re, im) = [(cos, -sin), (-sin, -cos), (-cos, sin), (sin, cos)][quadrant as usize];
    Complex64::new(re, im)
}

/// For bin `k` of [`Layout::Cosine`](crate::ir::Layout): it turns back by half a sample, and scales.
pub(super) fn cosine_factor(k: u64, len: u64) -> Complex64 {
    root(k, 4 * len) * (if k == 0 { 1.0 } else { 2.0 } / len as f64).sqrt()
}

pub(super) struct Plans<K, P>(Mutex<LruCache<K, (Arc<P>, u64)>>);

impl<K: Hash + Eq, P> Plans<K, P> {
    const MOST: usize = 64;
    /// The latest plan stays even if it is larger.
    const MOST_BYTES: u64 = 256 << 20;

    pub fn get(&self, key: &K) -> Option<Arc<P>> {
        self.0.lock().get(key).map(|(plan, _)| plan.clone())
    }

    pub fn insert(&self, key: K, bytes: u64, plan: P) {
        let mut plans = self.0.lock();
        plans.put(key, (Arc::new(plan), bytes));
        let mut bytes: u64 = plans.iter().map(|(_, (_, bytes))| bytes).sum();
        while plans.len() > Self::MOST || (plans.len() > 1 && bytes > Self::MOST_BYTES) {
            bytes -= plans.pop_lru().map_or(0, |(_, (_, bytes))| bytes);
        }
    }
}

impl<K: Hash + Eq, P> Default for Plans<K, P> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::unbounded()))
    }
}
