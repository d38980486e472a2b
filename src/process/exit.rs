//! Keeps other threads out of a driver while `exit` runs its destructors, which would crash them.
//!
//! They are held back, not failed: an exception in a background thread could end the host badly.
//! Both waits are bounded, since a call may be stuck and the host may want to join the thread.

use std::cell::Cell;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use parking_lot::{RwLock, RwLockReadGuard};

/// How long the exit waits for calls in progress.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long new calls wait for the process to end.
const PAUSE: Duration = Duration::from_secs(3);

/// Each call in progress is a reader.
static CALLS: RwLock<()> = RwLock::new(());
static HAS_BEGUN: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_EXITING_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Admits a call, which lasts as long as the result.
pub fn admit() -> RwLockReadGuard<'static, ()> {
    static PAUSED: Once = Once::new();
    let call = CALLS.read();
    if !HAS_BEGUN.load(Ordering::SeqCst) || IS_EXITING_THREAD.get() {
        return call;
    }
    drop(call);
    PAUSED.call_once(|| thread::sleep(PAUSE));
    CALLS.read()
}

/// The exit handler.
pub extern "C" fn begin() {
    IS_EXITING_THREAD.set(true);
    if !HAS_BEGUN.swap(true, Ordering::SeqCst) {
        drop(CALLS.try_write_for(PATIENCE));
    }
}
