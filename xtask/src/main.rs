//! The project's commands: `cargo xtask <command>`.

mod generate;

use std::env;
use std::path::Path;

use anyhow::{Result, bail};
use xshell::Shell;

const USAGE: &str = "usage: cargo xtask <command>
  generate [--check]  write the generated files, or check that they are current";

fn main() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    let args: Vec<String> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["generate"] => generate::write(&sh),
        ["generate", "--check"] => generate::check(&sh),
        _ => bail!(USAGE),
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the checkout")
}
