//! Every program in the manual and under `examples` compiles without a warning, and runs.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use regex_lite::Regex;

use super::Context;

/// The name on a Markdown block, and the extension of a file.
const LANGUAGES: [(&str, &str); 3] = [("c", "c"), ("pascal", "dpr"), ("csharp", "cs")];

pub fn run(cx: &Context) -> Result<()> {
    // Some programs have kernels of their own, so all run on the last device: OpenCL.
    cx.sh.set_var("CLVEC_DEVICE", cx.devices.last().context("there is a device")?);
    let [c, pascal, csharp] = LANGUAGES.map(|(name, extension)| sources(cx, name, extension));

    for source in c? {
        let program = cx.program(stem(&source)?);
        cx.cc().arg(&source).arg(&cx.library).args(["-lm", "-o"]).arg(&program).quiet().run()?;
        cx.sh.cmd(program).run()?;
    }
    for source in pascal? {
        cx.fpc().arg(&source).quiet().run()?;
        cx.sh.cmd(cx.program(stem(&source)?)).run()?;
    }

    let csharp = csharp?;
    build_csharp(cx, &csharp)?;
    for source in csharp {
        cx.dotnet().arg(cx.scratch.join(stem(&source)?).join("bin/Example.dll")).run()?;
    }
    Ok(())
}

/// Writes a language's programs to the scratch folder, each named after where it comes from.
fn sources(cx: &Context, language: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let files = |folder: &str, extension: &str| -> Result<_> {
        let mut files = cx.sh.read_dir(folder)?;
        files.retain(|path| path.extension() == Some(extension.as_ref()));
        Ok(files)
    };
    let block = Regex::new(&format!(r"(?ms)^ *```{language}\n(.*?)^ *```$"))?;
    let mut programs = Vec::new();
    for page in [files(".", "md")?, files("docs", "md")?].concat() {
        let text = cx.sh.read_file(&page)?;
        for code in block.captures_iter(&text).filter_map(|found| found.get(1)) {
            let line = text[..code.start()].lines().count();
            programs.push((format!("{}_{line}", stem(&page)?), code.as_str().to_owned()));
        }
    }
    for example in files(&format!("examples/{language}"), extension)? {
        programs.push((stem(&example)?.to_owned(), cx.sh.read_file(&example)?));
    }
    ensure!(!programs.is_empty(), "no {language} program was found");

    let write = |(name, code): (String, String)| {
        let path = cx.scratch.join(format!("{language}_{name}.{extension}"));
        cx.sh.write_file(&path, code)?;
        Ok(path)
    };
    programs.into_iter().map(write).collect()
}

/// A project per program, with the settings of `dotnet new console`, all in one build.
fn build_csharp(cx: &Context, sources: &[PathBuf]) -> Result<()> {
    for source in sources {
        let folder = cx.sh.create_dir(cx.scratch.join(stem(source)?))?;
        cx.sh.copy_file(source, &folder)?;
        cx.sh.copy_file("tests/examples/Example.csproj", &folder)?;
    }
    let build = cx.dotnet().args(["build", "tests/examples/All.proj", "-v", "quiet"]);
    Ok(build.env("Checkout", crate::root()).env("Examples", &cx.scratch).run()?)
}

fn stem(path: &Path) -> Result<&str> {
    path.file_stem().and_then(|stem| stem.to_str()).context("a file has a name")
}
