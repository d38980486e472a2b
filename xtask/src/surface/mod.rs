//! The public names and signatures, which may only grow from the baseline in `tests/surface`.

mod pascal;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::{header, tools};

/// One declaration per line.
type Lines = BTreeSet<String>;

struct Surface {
    path: String,
    baseline: Lines,
    current: Lines,
}

fn surfaces(sh: &Shell) -> Result<[Surface; 3]> {
    let surface = |language: &str, current: Lines| -> Result<Surface> {
        let path = format!("tests/surface/{language}.txt");
        let baseline = sh.read_file(&path)?.lines().map(str::to_owned).collect();
        Ok(Surface { path, baseline, current })
    };
    tools::build_csharp(sh, "tests/surface")?;
    let csharp = tools::dotnet(sh).arg(tools::csharp_program("Surface")).read()?;
    Ok([
        surface("c", header::declarations(sh)?)?,
        surface("pascal", pascal::declarations(sh)?)?,
        surface("csharp", csharp.lines().map(str::to_owned).collect())?,
    ])
}

pub fn check(sh: &Shell) -> Result<()> {
    let mut lost = 0;
    for Surface { path, baseline, current } in surfaces(sh)? {
        let new = current.difference(&baseline).count();
        println!("{path}: {} declarations, and {new} for `cargo xtask baseline`", baseline.len());
        for line in baseline.difference(&current) {
            println!("  removed or changed: {line}");
            lost += 1;
        }
    }
    ensure!(lost == 0, "{lost} public declarations were removed or changed");
    Ok(())
}

/// Adds what is new. It removes nothing, so that it cannot hide a break.
pub fn extend_baseline(sh: &Shell) -> Result<()> {
    tools::require(sh, &[tools::Tool::Dotnet])?;
    for Surface { path, baseline, current } in surfaces(sh)? {
        println!("{path}: {} added", current.difference(&baseline).count());
        let lines = baseline.union(&current).map(|line| format!("{line}\n"));
        sh.write_file(path, lines.collect::<String>())?;
    }
    Ok(())
}
