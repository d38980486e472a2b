//! `cargo xtask test`: the list of suites, and their runner.

mod accuracy;
mod c;
mod context;
mod csharp;
mod examples;
mod lint;
mod packages;
mod pascal;
mod rust;
mod wine;

use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::tools::Tool;
use crate::{flags, library, surface};
use context::Context;

struct Suite {
    name: &'static str,
    /// Installed before any suite runs.
    needs: &'static [Tool],
    run: fn(&Context) -> Result<()>,
}

/// The suites of every run.
const SUITES: &[Suite] = &[
    Suite { name: "lint", needs: &[Tool::Python], run: lint::run },
    Suite { name: "rust", needs: &[], run: rust::run },
    Suite { name: "c", needs: &[], run: c::run },
    Suite { name: "pascal", needs: &[Tool::FreePascal], run: pascal::run },
    Suite { name: "csharp", needs: &[Tool::Dotnet], run: csharp::run },
];

/// The suites that `--quick` leaves out, unless they are named.
const SLOW_SUITES: &[Suite] = &[
    Suite { name: "accuracy", needs: &[Tool::Python], run: accuracy::run },
    Suite { name: "examples", needs: &[Tool::Dotnet, Tool::FreePascal], run: examples::run },
    Suite { name: "surface", needs: &[Tool::Dotnet], run: |cx| surface::check(&cx.sh) },
];

/// Slow suites that only Linux can run.
const LINUX_SUITES: &[Suite] = &[
    Suite { name: "valgrind", needs: &[Tool::Valgrind], run: c::under_valgrind },
    Suite {
        name: "packages",
        needs: &[Tool::CMake, Tool::FreePascal],
        run: packages::new_projects,
    },
    Suite { name: "clone", needs: &[], run: packages::demo_in_a_clone },
    Suite {
        name: "win64",
        needs: &[Tool::FreePascal, Tool::FreePascalSource, Tool::Wine],
        run: wine::win64,
    },
];

/// The suites that run only when named.
const EXTRA_SUITES: &[Suite] = &[
    Suite { name: "csharp-full", needs: &[Tool::Dotnet], run: csharp::at_full_size },
    Suite { name: "win32", needs: &[Tool::FreePascal, Tool::FreePascalSource], run: wine::win32 },
];

fn all() -> impl Iterator<Item = &'static Suite> {
    [SUITES, SLOW_SUITES, LINUX_SUITES, EXTRA_SUITES].into_iter().flatten()
}

pub fn run(sh: &Shell, flags: &flags::Test) -> Result<()> {
    let suites = select(flags)?;
    let devices = match flags.device[..] {
        [] => vec!["cpu".to_owned(), "opencl".to_owned()],
        _ => flags.device.clone(),
    };

    let start = Instant::now();
    let mut needs: Vec<Tool> = suites.iter().flat_map(|suite| suite.needs).copied().collect();
    needs.extend(devices.iter().any(|device| device != "cpu").then_some(Tool::OpenCl));
    needs.sort();
    needs.dedup();
    needs.iter().try_for_each(|tool| tool.require(sh))?;
    let library = library::debug(sh)?;
    let mut report = vec![line("(set-up)", "ok", start)];

    let folder = crate::target().join("test");
    sh.set_var("CLVEC_LIBRARY", &library);
    if cfg!(windows) {
        // Where linked programs look for the DLL.
        sh.set_var("PATH", format!("{};{}", library.with_file_name("").display(), sh.var("PATH")?));
    }
    sh.set_var("CLVEC_CACHE_DIR", folder.join("kernel-cache"));
    sh.set_var("POCL_CACHE_DIR", folder.join("pocl-cache"));

    let mut failed = 0;
    for suite in &suites {
        eprintln!("\n=== {} ===", suite.name);
        let start = Instant::now();
        let outcome = (suite.run)(&Context {
            sh: sh.clone(),
            library: library.clone(),
            scratch: crate::fresh_dir(sh, folder.join(suite.name))?,
            devices: devices.clone(),
            quick: flags.quick,
        });
        if let Err(error) = &outcome {
            eprintln!("error: {error:#}");
            failed += 1;
        }
        report.push(line(suite.name, if outcome.is_ok() { "ok" } else { "FAILED" }, start));
    }

    println!("\n{}\n{}", report.join("\n"), line("(all)", "", start));
    if flags.suite.is_empty() {
        // A selection by default is always a prefix of the list.
        println!("not run unless named: {}", names(all().skip(suites.len())));
    }
    println!("suites: {} passed, {failed} failed", suites.len() - failed);
    ensure!(failed == 0, "the tests failed");
    Ok(())
}

fn select(flags: &flags::Test) -> Result<Vec<&'static Suite>> {
    if flags.suite.is_empty() {
        let groups: &[_] = match (flags.quick, cfg!(target_os = "linux")) {
            (true, _) => &[SUITES],
            (false, false) => &[SUITES, SLOW_SUITES],
            (false, true) => &[SUITES, SLOW_SUITES, LINUX_SUITES],
        };
        return Ok(groups.iter().copied().flatten().collect());
    }
    let find = |name: &String| {
        let unknown = || anyhow::anyhow!("no suite is called {name}; there are: {}", names(all()));
        all().find(|suite| suite.name == name).ok_or_else(unknown)
    };
    flags.suite.iter().map(find).collect()
}

fn names<'a>(suites: impl IntoIterator<Item = &'a Suite>) -> String {
    suites.into_iter().map(|suite| suite.name).collect::<Vec<_>>().join(", ")
}

fn line(name: &str, outcome: &str, start: Instant) -> String {
    format!("{name:<12}{outcome:<8}{:>6.1} s", start.elapsed().as_secs_f64())
}
