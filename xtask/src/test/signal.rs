//! Scans, filters, transforms and random numbers, against NumPy.

use anyhow::Result;
use xshell::Cmd;

use super::Context;

pub const ALL: &str = "tests/signal";

pub fn run(cx: &Context) -> Result<()> {
    cx.keep_no_binaries();
    cx.on_each_device_or_briefly(|| tests(cx, &[ALL]), |pytest| pytest.arg("--briefly"))
}

pub fn tests<'a>(cx: &'a Context, cases: &[&str]) -> Cmd<'a> {
    cx.python().args(["-m", "pytest", "-q"]).args(cases)
}
