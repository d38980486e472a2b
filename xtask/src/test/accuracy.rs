//! Each function's error, against NumPy and mpmath.

use anyhow::Result;

use super::Context;

pub fn run(cx: &Context) -> Result<()> {
    cx.keep_no_binaries();
    cx.on_each_device(|| cx.python().args(["-m", "pytest", "-q", "tests/accuracy"]))
}
