//! `fuzz/`: libFuzzer steers the random programs towards code that they have not reached.

use anyhow::Result;
use xshell::cmd;

use super::Context;

const SECONDS: u32 = 20 * 60;
/// What cargo-fuzz passes. Without a sanitizer, stable Rust has it all.
const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table";

pub fn run(cx: &Context) -> Result<()> {
    let (sh, folder) = (&cx.sh, crate::target().join("fuzz"));
    // With a target named, the flags stay away from build scripts.
    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let build = cmd!(sh, "cargo build --manifest-path fuzz/Cargo.toml --target {host}");
    build.env("CARGO_TARGET_DIR", &folder).env("RUSTFLAGS", COVERAGE).run()?;

    // The corpus is kept from run to run.
    let (fuzzer, corpus) = (folder.join(host).join("debug/programs"), folder.join("corpus"));
    let limits = format!("-max_total_time={SECONDS} -max_len=800 -len_control=0 -timeout=60");
    let fuzz = sh.cmd(fuzzer).arg(sh.create_dir(corpus)?).args(limits.split(' '));
    let fuzz = fuzz.arg(format!("-artifact_prefix={}/", folder.display()));
    Ok(fuzz.env("CLVEC_DEVICE", "cpu").run()?)
}
