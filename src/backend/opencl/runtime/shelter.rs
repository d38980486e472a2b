//! Keeps the host program as it was while a driver starts up, compiles or shuts down.

use std::{iter, panic, thread};

use parking_lot::Mutex;

use super::loader_lock;
use crate::backend::{SlowWork, threads};
use crate::error::{Result, ensure, error};
use crate::process::owner::Owner;
use crate::process::{gate, log};

/// Compilers recurse deeply, and the host's threads may have little stack.
const STACK_BYTES: usize = 16 << 20;

static DRIVERS: Owner = Owner::new();

/// Whether this is a child of `fork` whose parent had started the drivers.
pub fn is_inherited() -> bool {
    DRIVERS.is_an_ancestor()
}

pub fn ensure_not_inherited() -> Result<()> {
    ensure!(
        !is_inherited(),
        DeviceLost,
        "OpenCL is lost to this process, which was forked after its parent had used it; \
         use the built-in device, or fork before the first call"
    );
    Ok(())
}

/// For all that waits for a driver's threads outside the library's lock.
pub fn waiting<T>(wait: impl FnOnce() -> Result<T>) -> Result<T> {
    DRIVERS.claim();
    ensure_not_inherited()?;
    gate::wait_for_driver(wait)
}

/// Does `work` on a thread of its own, and puts back the signal handlers that it replaces. What
/// else a driver does to its thread, such as giving it a signal stack, ends with that thread.
pub fn sheltered<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    ensure!(
        !loader_lock::is_held(),
        Unsupported,
        "OpenCL cannot start or compile while a library is being loaded; \
         make this call later, or use the built-in device"
    );
    waiting(|| on_own_thread(work))
}

fn on_own_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    #[cfg(unix)]
    let _handlers = handlers::Saved::new();
    thread::scope(|scope| {
        let builder =
            thread::Builder::new().name(gate::DRIVER_THREAD.into()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work);
        let thread = thread.map_err(|cause| error!(OutOfMemory, "no thread can start: {cause}"))?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Shares work that is mostly [`sheltered`] among the processor's cores.
pub fn side_by_side(work: Vec<SlowWork>) -> Result<()> {
    let threads = threads::count().min(work.len());
    let work = Mutex::new(work.into_iter());
    let take_turns = || iter::from_fn(|| work.lock().next()).try_for_each(|piece| piece());
    if threads < 2 || loader_lock::is_held() {
        return take_turns();
    }
    // Each counts as a call of its own, so that a fork waits until it holds no lock.
    let help = || (gate::admit().and_then(|_pass| take_turns()), log::take_lines());
    thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, help)).collect();
        let own = take_turns();
        let outcomes: Vec<_> =
            gate::wait_for_driver(|| helpers.into_iter().map(|helper| helper.join()).collect());
        outcomes.into_iter().fold(own, |own, outcome| {
            let (other, lines) = outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
            lines.into_iter().for_each(|line| log::line(|| line));
            own.and(other)
        })
    })
}

/// For when a driver has started: exit handlers run newest first, so ours precedes the driver's.
/// Windows needs none, since it ends the other threads before any destructor runs.
pub fn watch_for_exit() {
    if cfg!(unix) {
        // SAFETY: the library is never unloaded, so the handler stays.
        unsafe { libc::atexit(gate::at_exit) };
    }
}

#[cfg(unix)]
mod handlers {
    use std::{mem, ptr};

    use libc::*;
    use parking_lot::Mutex;

    /// Those that LLVM takes, and so every driver that is built on it.
    const SIGNALS: [c_int; 16] = [
        SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGUSR1, SIGSEGV,
        SIGUSR2, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS,
    ];

    /// How many threads are in the driver, and the handlers from before the first went in. A later
    /// one might see the driver's, and so does not look.
    static HOST: Mutex<(usize, Vec<sigaction>)> = Mutex::new((0, Vec::new()));

    fn current(signal: c_int) -> sigaction {
        // SAFETY: all zeros is a valid action, and this call only reads the real one into it.
        unsafe {
            let mut action = mem::zeroed();
            sigaction(signal, ptr::null(), &mut action);
            action
        }
    }

    pub struct Saved(());

    impl Saved {
        pub fn new() -> Self {
            let (visitors, actions) = &mut *HOST.lock();
            if *visitors == 0 {
                *actions = SIGNALS.map(current).into();
            }
            *visitors += 1;
            Self(())
        }
    }

    impl Drop for Saved {
        fn drop(&mut self) {
            let (visitors, actions) = &mut *HOST.lock();
            *visitors -= 1;
            let saved = SIGNALS.into_iter().zip(actions.iter());
            let differs = |(signal, action): &(c_int, &sigaction)| {
                current(*signal).sa_sigaction != action.sa_sigaction
            };
            // Drivers always take one of these. Else any change is by another thread of the host's.
            let faults = |(signal, _): &(c_int, _)| [SIGFPE, SIGSEGV].contains(signal);
            if saved.clone().filter(faults).any(|pair| differs(&pair)) {
                for (signal, action) in saved.filter(differs) {
                    // SAFETY: the action is the host's own.
                    unsafe { sigaction(signal, action, ptr::null_mut()) };
                }
            }
        }
    }
}
