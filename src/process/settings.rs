//! Settings: from the environment at first use, then from the setters.

use std::env;
use std::path::PathBuf;

use once_cell::sync::Lazy;
use parking_lot::{RwLock, RwLockReadGuard};

use super::log;
use crate::error::{Error, Result, error};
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
    pub precision: Precision,
    pub cache_dir: Option<PathBuf>,
    pub memory_limit: Option<u64>,
    /// What is wrong with the environment.
    fault: Option<Error>,
}

static SETTINGS: Lazy<RwLock<Settings>> = Lazy::new(|| RwLock::new(Settings::from_environment()));

pub fn get() -> RwLockReadGuard<'static, Settings> {
    SETTINGS.read()
}

/// The settings, unless a variable is malformed: a typing error must not pass for a default.
pub fn checked() -> Result<RwLockReadGuard<'static, Settings>> {
    let settings = get();
    settings.fault.clone().map_or(Ok(settings), Err)
}

pub fn change(edit: impl FnOnce(&mut Settings)) {
    edit(&mut SETTINGS.write());
}

fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

fn parsed<T>(
    name: &str,
    expected: &str,
    fault: &mut Option<Error>,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let text = variable(name)?;
    let value = parse(&text.to_lowercase());
    if value.is_none() {
        *fault = Some(error!(InvalidArgument, "{name} is {text:?}, but must be {expected}"));
    }
    value
}

impl Settings {
    fn from_environment() -> Self {
        if variable("CLVEC_LOG").is_some_and(|value| value != "0" && value != "off") {
            log::print_to_stderr();
        }
        let mut fault = None;
        let fusion = parsed("CLVEC_FUSION", "on, off or always", &mut fault, |text| match text {
            "on" => Some(Fusion::On),
            "off" => Some(Fusion::Off),
            "always" => Some(Fusion::Always),
            _ => None,
        });
        let precision = parsed("CLVEC_PRECISION", "single or double", &mut fault, |text| {
            [Precision::Single, Precision::Double].into_iter().find(|p| p.to_string() == text)
        });
        let memory_limit =
            parsed("CLVEC_MEMORY_LIMIT", "a number of bytes", &mut fault, |text| text.parse().ok());
        let cache_dir = match env::var_os("CLVEC_CACHE_DIR") {
            Some(path) => (!path.is_empty()).then(|| path.into()),
            None => dirs::cache_dir().map(|folder| folder.join("clvec")),
        };
        Self {
            device: variable("CLVEC_DEVICE"),
            fusion: fusion.unwrap_or(Fusion::On),
            precision: precision.unwrap_or(Precision::Single),
            cache_dir,
            memory_limit: memory_limit.filter(|&bytes| bytes > 0),
            fault,
        }
    }
}
