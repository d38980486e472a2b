//! `cargo xtask demo`, which needs only Rust and a C compiler.

use std::env::consts::{ARCH, EXE_EXTENSION};

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use crate::{library, tools};

pub const SOURCE: &str = "examples/c/demo.c";

pub fn run(sh: &Shell) -> Result<()> {
    let library = library::release(sh)?;
    // Beside the library, where Windows looks for it.
    let program = library.with_file_name("demo").with_extension(EXE_EXTENSION);

    if let Some(mut cl) = find_msvc_tools::find(ARCH, "cl.exe") {
        cl.current_dir(crate::root()).args(["/nologo", "/Iinclude", SOURCE]);
        cl.arg("/Fo:").arg(program.with_extension("obj")).arg("/Fe:").arg(&program);
        ensure!(cl.arg(library.with_extension("dll.lib")).status()?.success(), "cl.exe failed");
    } else {
        let cc = tools::cc(sh).arg(SOURCE).arg(&library).arg("-o").arg(&program);
        cc.quiet().run().context("the demo needs a C compiler, as `cc` or in CC")?;
    }
    Ok(sh.cmd(program).quiet().run()?)
}
