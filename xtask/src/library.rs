//! Builds the shared library for this machine.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

/// The library with overflow checks and debug assertions.
pub fn debug(sh: &Shell) -> Result<PathBuf> {
    cmd!(sh, "cargo build --package clvec").run()?;
    Ok(path("debug"))
}

/// The library as it is shipped.
pub fn release(sh: &Shell) -> Result<PathBuf> {
    cmd!(sh, "cargo build --package clvec --release").run()?;
    Ok(path("release"))
}

pub fn file_name() -> String {
    format!("{DLL_PREFIX}clvec{DLL_SUFFIX}")
}

fn path(profile: &str) -> PathBuf {
    crate::target().join(profile).join(file_name())
}
