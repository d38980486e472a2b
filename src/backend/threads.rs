//! Sharing numbered tasks between the calling thread and a pool.

use std::any::Any;
use std::num::NonZero;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{hint, iter, mem, thread};

use once_cell::sync::Lazy;
use parking_lot::{Mutex, RwLock};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::process::owner::Owner;

/// The least work, counted in additions, that pays for waking a thread.
pub const WORK_PER_THREAD: u64 = 1 << 19;
/// Several, so that the others make up for a thread that is late or slow.
const BATCHES_PER_THREAD: usize = 16;
/// How long a caller that is done waits for its helpers, before it goes to sleep.
const LONGEST_SPIN: Duration = Duration::from_micros(100);
/// How long the first caller waits for the threads to start, before it works alone.
const PATIENCE: Duration = Duration::from_millis(20);

/// The most that work on a task, with its caller.
pub fn count() -> usize {
    static COUNT: Lazy<usize> =
        Lazy::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *COUNT
}

/// The threads that help a caller. They start on first use, with the floating-point state of that
/// call: the default. Nothing ever waits for their end.
///
/// None until all of them run: while the caller is loading a library, none can start.
fn pool() -> Option<&'static ThreadPool> {
    static OWNER: Owner = Owner::new();
    static STARTED: AtomicUsize = AtomicUsize::new(0);
    static POOL: Lazy<Option<ThreadPool>> = Lazy::new(|| {
        let helpers = NonZero::new(count() - 1)?.get();
        let pool = ThreadPoolBuilder::new().num_threads(helpers);
        let pool = pool.thread_name(|n| format!("clvec-{n}")).build().ok()?;
        let (report, all_started) = mpsc::channel();
        pool.spawn_broadcast(move |_| {
            if STARTED.fetch_add(1, Ordering::Relaxed) + 1 == helpers {
                let _ = report.send(());
            }
        });
        let _ = all_started.recv_timeout(PATIENCE);
        Some(pool)
    });
    let pool = OWNER.claim().then(|| POOL.as_ref()).flatten();
    pool.filter(|pool| STARTED.load(Ordering::Relaxed) == pool.current_num_threads())
}

/// Calls `worker` on up to as many threads as `work` is worth. Together, the iterators that they get
/// yield each number below `tasks` once.
pub fn share(tasks: usize, work: u64, worker: impl Fn(&mut dyn Iterator<Item = usize>) + Sync) {
    let wanted = (work / WORK_PER_THREAD).min(tasks as u64) as usize;
    let Some(pool) = (wanted > 1).then(pool).flatten() else {
        return worker(&mut (0..tasks));
    };

    // Each thread starts on a range of its own, whose data it may still have in its cache from the
    // last launch, and then helps with the others.
    let threads = wanted.min(pool.current_num_threads() + 1);
    let (range, batch) = (tasks.div_ceil(threads), tasks.div_ceil(threads * BATCHES_PER_THREAD));
    let cursors: Vec<_> = (0..threads).map(|n| AtomicUsize::new(n * range)).collect();
    let claim = |n: usize| -> Option<Range<usize>> {
        let (start, end) =
            (cursors[n].fetch_add(batch, Ordering::Relaxed), tasks.min((n + 1) * range));
        (start < end).then(|| start..end.min(start + batch))
    };
    with_helpers(pool, threads - 1, &|own| {
        let ranges = (own..threads).chain(0..own);
        let mut numbers = ranges.flat_map(|n| iter::from_fn(move || claim(n))).flatten().peekable();
        if numbers.peek().is_some() {
            worker(&mut numbers);
        }
    });
}

/// Has each helper call `prepare` before its next work, and does not wait for that. False if `work`
/// is not worth sharing, or there is nobody to share it with.
pub fn prepare_helpers(work: u64, prepare: fn()) -> bool {
    let pool = (work / WORK_PER_THREAD > 1).then(pool).flatten();
    pool.map(|pool| pool.spawn_broadcast(move |_| prepare())).is_some()
}

/// Takes the number of a thread.
type TakePart<'a> = &'a (dyn Fn(usize) + Sync);

/// Work that helpers may join, for as long as the caller is at it.
struct Invitation {
    /// A helper holds it for reading while it takes part.
    work: RwLock<Option<TakePart<'static>>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Invitation {
    fn take_part(&self, number: usize) {
        let Some(guard) = self.work.try_read() else { return };
        if let Some(Err(panic)) = guard.map(|work| catch_unwind(AssertUnwindSafe(|| work(number))))
        {
            *self.panic.lock() = Some(panic);
        }
    }
}

/// Calls `work` with 0 here, and with the numbers from 1 on those helpers that wake up in time. A
/// scope would wait for all of them, which on a busy machine takes longer than most launches.
fn with_helpers(pool: &ThreadPool, helpers: usize, work: TakePart) {
    // SAFETY: it is used only under the lock, and taken out again below. Nothing in between unwinds.
    let work = unsafe { mem::transmute::<TakePart, TakePart<'static>>(work) };
    let invitation =
        Arc::new(Invitation { work: RwLock::new(Some(work)), panic: Mutex::new(None) });
    for number in 1..=helpers {
        let invitation = invitation.clone();
        pool.spawn(move || invitation.take_part(number));
    }
    invitation.take_part(0);

    // The helpers are on their last tasks, which are likely to end sooner than a sleep would.
    let start = Instant::now();
    while invitation.work.is_locked() && start.elapsed() < LONGEST_SPIN {
        hint::spin_loop();
    }
    *invitation.work.write() = None;
    if let Some(panic) = invitation.panic.lock().take() {
        resume_unwind(panic);
    }
}
