//! The tests written in Rust.

use anyhow::Result;
use xshell::cmd;

use super::Context;

pub fn run(cx: &Context) -> Result<()> {
    cx.keep_no_binaries();
    // Apart: together they would share features, and rebuild their dependencies.
    cmd!(cx.sh, "cargo test --quiet --package xtask --profile xtask").run()?;
    let mut units = cmd!(cx.sh, "cargo test --quiet --workspace --exclude xtask --lib");
    if cx.quick {
        // They take every device that they find, and this folder lists no driver.
        units = units.env("OCL_ICD_VENDORS", &cx.scratch);
    }
    units.envs((!cx.named).then_some(("CLVEC_TEST_BRIEFLY", "1"))).run()?;

    let counts = |programs, jobs| [("CLVEC_TEST_PROGRAMS", programs), ("CLVEC_TEST_JOBS", jobs)];
    let on_built_in =
        (!cx.named).then(|| if cx.quick { counts("300", "20") } else { counts("1000", "50") });
    cx.on_each_device_or_briefly(
        || {
            let tests = cmd!(cx.sh, "cargo test --quiet --workspace --exclude xtask --test *");
            tests.envs(on_built_in.into_iter().flatten())
        },
        // The first is about the API alone, and `c` has cases of the second.
        |tests| {
            tests
                .args(["--", "--skip=jobs_that_load_doubles", "--skip=range::"])
                .envs(counts("8", "1"))
        },
    )
}
