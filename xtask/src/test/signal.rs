//! Scans, filters, transforms and random numbers, against NumPy.

use anyhow::Result;

use super::Context;

pub fn run(cx: &Context) -> Result<()> {
    cx.keep_no_binaries();
    cx.on_each_device(|| cx.python().args(["-m", "pytest", "-q", "tests/signal"]))
}
