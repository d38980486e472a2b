//! Settings: from the environment at first use, then from the setters.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;
use once_cell::sync::Lazy;
use parking_lot::{RwLock, RwLockReadGuard};

use super::variable::{self, Faults, Variable};
use super::{log, trace};
use crate::error::Result;
use crate::ir::Precision;

/// The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fusion {
    Off = 0,
    /// Within a budget of compile time.
    On = 1,
    Always = 2,
}

pub struct Settings {
    pub device: Option<String>,
    pub fusion: Fusion,
    /// None until somebody chooses.
    pub precision: Option<Precision>,
    pub cache_dir: Option<PathBuf>,
    pub memory_limit: Option<u64>,
    /// Whether kernels do without a vendor's own instructions.
    pub is_portable: bool,
    faults: Faults,
}

const DEVICE: Variable = Variable::new("CLVEC_DEVICE", "a device");
pub const FUSION: Variable = Variable::new("CLVEC_FUSION", "on, off or always");
pub const PRECISION: Variable = Variable::new("CLVEC_PRECISION", "single or double");
pub const CACHE_DIR: Variable = Variable::new("CLVEC_CACHE_DIR", "a folder, or off");
pub const MEMORY_LIMIT: Variable =
    Variable::new("CLVEC_MEMORY_LIMIT", "a size such as 2G or 512MiB, or off");
const PORTABLE: Variable = Variable::new("CLVEC_PORTABLE", "on or off");
pub const LOG: Variable = Variable::new("CLVEC_LOG", "on or off");
pub const TRACE: Variable = Variable::new("CLVEC_TRACE", "a file that can be written, or off");

static SETTINGS: Lazy<RwLock<Settings>> = Lazy::new(|| {
    let settings = Settings::from_environment();
    settings.publish();
    RwLock::new(settings)
});
/// Copies of what every recorded call asks for, which spare it the lock.
static FUSES: AtomicBool = AtomicBool::new(true);
static MOST_BYTES: AtomicU64 = AtomicU64::new(u64::MAX);

pub fn get() -> RwLockReadGuard<'static, Settings> {
    SETTINGS.read()
}

pub fn fuses() -> bool {
    Lazy::force(&SETTINGS);
    FUSES.load(Relaxed)
}

pub fn memory_limit() -> u64 {
    Lazy::force(&SETTINGS);
    MOST_BYTES.load(Relaxed)
}

/// The settings, unless a variable is malformed: a typing error must not pass for a default.
pub fn checked() -> Result<RwLockReadGuard<'static, Settings>> {
    let settings = get();
    settings.faults.check().map(|()| settings)
}

/// Overrides a variable, even a malformed one.
pub fn change(variable: Variable, edit: impl FnOnce(&mut Settings)) {
    let mut settings = SETTINGS.write();
    settings.faults.forgive(variable);
    edit(&mut settings);
    settings.publish();
}

impl Settings {
    fn publish(&self) {
        FUSES.store(self.fusion != Fusion::Off, Relaxed);
        MOST_BYTES.store(self.memory_limit.unwrap_or(u64::MAX), Relaxed);
    }

    fn from_environment() -> Self {
        let mut faults = Faults::default();
        if LOG.word(&mut faults, variable::switch) == Some(true) {
            log::print_to_stderr();
        }
        let fusion = FUSION.word(&mut faults, |word| match variable::switch(word) {
            Some(true) => Some(Fusion::On),
            Some(false) => Some(Fusion::Off),
            None => (word == "always").then_some(Fusion::Always),
        });
        let precision = PRECISION.word(&mut faults, |word| {
            [Precision::Single, Precision::Double].into_iter().find(|p| p.to_string() == word)
        });
        let memory_limit = MEMORY_LIMIT.word(&mut faults, |word| match variable::switch(word) {
            Some(false) => Some(0),
            _ => parse_size::parse_size(word).ok(),
        });
        let cache_dir = match CACHE_DIR.value() {
            None => choose_native_strategy().ok().map(|folders| folders.cache_dir().join("clvec")),
            Some(value) if value.is_empty() || variable::is_off(&value) => None,
            Some(value) => CACHE_DIR.accept(&mut faults, variable::folder(Path::new(&value))),
        };
        if let Some(value) = TRACE.value().filter(|v| !v.is_empty() && !variable::is_off(v)) {
            let is_on = variable::switch(&value.to_string_lossy().to_lowercase()).is_some();
            let path = variable::folder(Path::new(&value)).filter(|_| !is_on);
            TRACE.accept(&mut faults, path.and_then(|path| trace::switch_to(Some(&path)).ok()));
        }
        Self {
            device: DEVICE.word(&mut faults, |word| Some(word.to_owned())),
            fusion: fusion.unwrap_or(Fusion::On),
            precision,
            cache_dir,
            memory_limit: memory_limit.filter(|&bytes| bytes > 0),
            is_portable: PORTABLE.word(&mut faults, variable::switch) == Some(true),
            faults,
        }
    }
}
