//! The tests written in C#, the examples, and the search for the library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use xshell::Cmd;

use super::context::{Context, expect};
use crate::VERSION;

pub fn run(cx: &Context) -> Result<()> {
    build(cx, "bindings/csharp")?;
    build(cx, "tests/csharp")?;
    cx.on_each_device(|| program(cx, "Tests"))?;
    check_examples(cx)?;
    check_loader(cx)?;
    if cfg!(target_os = "linux") { check_netstandard(cx) } else { Ok(()) }
}

/// The memory tests with vectors of 64 MiB.
pub fn at_full_size(cx: &Context) -> Result<()> {
    build(cx, "tests/csharp")?;
    let library = crate::library::release(&cx.sh)?;
    let tests = || program(cx, "Tests").env("CLVEC_LIBRARY", &library);
    cx.on_each_device(|| tests().args(["--full", "Memory"]))
}

fn build(cx: &Context, project: &str) -> Result<()> {
    let dotnet = cx.dotnet().args(["build", project, "-c", "Release", "-v", "q"]);
    Ok(dotnet.arg("--artifacts-path").arg(&cx.scratch).run()?)
}

fn output(cx: &Context, project: &str) -> PathBuf {
    cx.scratch.join("bin").join(project).join("release")
}

fn program<'a>(cx: &'a Context, name: &str) -> Cmd<'a> {
    cx.dotnet().arg(output(cx, name).join(format!("{name}.dll")))
}

fn check_examples(cx: &Context) -> Result<()> {
    build(cx, "examples/csharp/Maxwell")?;
    build(cx, "examples/csharp/OwnKernel")?;
    for device in &cx.devices {
        let example = |name| program(cx, name).env("CLVEC_DEVICE", device);
        // The distribution has its peak at sqrt(2), and a mean of 2 sqrt(2 / pi).
        expect(example("Maxwell"), &["most likely speed 1.41", "mean speed 1.596"])?;
        if device != "cpu" {
            expect(example("OwnKernel"), &["longest: 871, in 178 steps"])?;
        }
    }
    Ok(())
}

fn check_loader(cx: &Context) -> Result<()> {
    let loader = || program(cx, "Tests").arg("--load").env_remove("CLVEC_LIBRARY");
    let named = |library: &Path| loader().env("CLVEC_LIBRARY", library);
    let loaded = format!("loaded {VERSION}");
    let name = format!("{DLL_PREFIX}clvec{DLL_SUFFIX}");
    let (beside, other) = (output(cx, "Tests").join(&name), cx.scratch.join("other.lib"));

    expect(named(&cx.library), &[&loaded])?;
    expect(named(&other), &["Cannot find", "other.lib", "CLVEC_LIBRARY"])?;
    impostor(cx, None, &other)?;
    expect(named(&other), &["is not the clvec library"])?;
    impostor(cx, Some("0.0.9"), &beside)?;
    expect(loader(), &["is clvec 0.0.9", &format!("needs {VERSION}")])?;

    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        let mut bytes = cx.sh.read_binary_file(&other)?;
        bytes[4] = 1; // The ELF class: 32 bits.
        cx.sh.write_file(&other, bytes)?;
        expect(named(&other), &["Cannot load", "needs the 64-bit"])?;

        let runtimes = output(cx, "Tests").join("runtimes");
        let folder = cx.sh.create_dir(runtimes.join("linux-x64/native"))?;
        cx.sh.hard_link(&cx.library, folder.join(&name))?;
        expect(loader(), &[&loaded])?;

        cx.sh.remove_path(runtimes)?;
        cx.sh.remove_path(&beside)?;
        expect(loader().env("LD_LIBRARY_PATH", ""), &["Cannot find clvec", &name])?;
        expect(loader().env("LD_LIBRARY_PATH", library_folder(cx)?), &[&loaded])?;
    }
    Ok(cx.sh.remove_path(beside)?)
}

fn impostor(cx: &Context, version: Option<&str>, library: &Path) -> Result<()> {
    let cc = cx.cc().args(version.map(|version| format!("-DVERSION=\"{version}\"")));
    Ok(cc.args(["-shared", "-fPIC", "tests/csharp/impostor.c", "-o"]).arg(library).run()?)
}

/// The same program, with the .NET Standard build of the binding in place of the other.
fn check_netstandard(cx: &Context) -> Result<()> {
    let assembly = cx.scratch.join("bin/ClVec/release_netstandard2.0/ClVec.Net.dll");
    cx.sh.copy_file(assembly, output(cx, "Tests"))?;
    let tests = program(cx, "Tests").env("LD_LIBRARY_PATH", library_folder(cx)?);
    let classes = ["Basics", "Devices", "Expressions", "Objects", "Records", "Text", "Transfers"];
    Ok(tests.env("CLVEC_DEVICE", "cpu").args(classes).run()?)
}

fn library_folder(cx: &Context) -> Result<&Path> {
    cx.library.parent().context("the library is in a folder")
}
