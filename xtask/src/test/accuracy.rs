//! Each function's error, against NumPy and mpmath.

use anyhow::Result;

use super::Context;

pub fn run(cx: &Context) -> Result<()> {
    cx.keep_no_binaries();
    // The formulas are the same on every device, and `rust` checks each of a driver's functions.
    cx.on_each_device_or_briefly(
        || cx.python().args(["-m", "pytest", "-q", "tests/accuracy"]),
        |pytest| pytest.args(["-k", "Exp2 or Power"]),
    )
}
