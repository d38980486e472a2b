//! Our threads, as `clvec-dense` takes them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clvec_dense::{Crew, prepare_thread};

use super::threads;

pub fn crew() -> Crew {
    Crew { threads: threads::count(), share }
}

fn share(count: usize, work: u64, worker: &(dyn Fn() + Sync)) {
    // Preparing takes the system loader's lock, which a caller may hold. So it must not wait for that.
    static ARE_PREPARED: AtomicBool = AtomicBool::new(false);
    if !ARE_PREPARED.load(Relaxed) && threads::prepare_helpers(work, || _ = prepare_thread()) {
        ARE_PREPARED.store(true, Relaxed);
    }
    threads::share(count, work, |turns| turns.for_each(|_| worker()));
}
