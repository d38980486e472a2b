//! Sharing numbered tasks between the calling thread and a pool.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, process, thread};

use once_cell::sync::Lazy;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// The least work, counted in additions, that pays for waking a thread.
const WORK_PER_THREAD: u64 = 1 << 19;
/// Several, so that the others make up for a thread that is late or slow.
const BATCHES_PER_THREAD: usize = 16;

/// The threads that help a caller, and the process that they are in. They start on first use,
/// with the floating-point state of that call: the default. Nothing ever waits for their end.
static POOL: Lazy<Option<(ThreadPool, u32)>> = Lazy::new(|| {
    let helpers = NonZero::new(thread::available_parallelism().ok()?.get() - 1)?;
    let pool = ThreadPoolBuilder::new().num_threads(helpers.get());
    Some((pool.thread_name(|n| format!("clvec-{n}")).build().ok()?, process::id()))
});

/// Calls `worker` once on each of as many threads as `work` is worth. Together, the iterators that
/// they get yield each number below `tasks` once.
pub fn share(tasks: usize, work: u64, worker: impl Fn(&mut dyn Iterator<Item = usize>) + Sync) {
    let wanted = (work / WORK_PER_THREAD).min(tasks as u64) as usize;
    // A forked process has the pool without its threads.
    let pool = (wanted > 1).then(|| POOL.as_ref().filter(|(_, owner)| *owner == process::id()));
    let Some((pool, _)) = pool.flatten() else {
        return worker(&mut (0..tasks));
    };

    let threads = wanted.min(pool.current_num_threads() + 1);
    let batch = tasks.div_ceil(threads * BATCHES_PER_THREAD);
    let next = AtomicUsize::new(0);
    let claim = || -> Option<Range<usize>> {
        let start = next.fetch_add(batch, Ordering::Relaxed);
        (start < tasks).then(|| start..tasks.min(start + batch))
    };
    let take_part = || worker(&mut iter::from_fn(claim).flatten());
    pool.in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| take_part()));
        take_part();
    });
}
