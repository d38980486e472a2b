//! `cargo xtask bench`: the release build, timed by `benches/run.py`.

use anyhow::Result;
use xshell::Shell;

use crate::tools::{self, Tool};
use crate::{flags, library};

pub fn run(sh: &Shell, flags: &flags::Bench) -> Result<()> {
    sh.set_var("CLVEC_LIBRARY", library::release(sh)?);
    let python = match &flags.python {
        Some(python) => sh.cmd(python),
        None => tools::require(sh, &[Tool::Python]).map(|()| tools::python(sh))?,
    };
    Ok(python.arg("benches/run.py").args(&flags.section).run()?)
}
