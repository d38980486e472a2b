//! The same tests on every OpenCL driver that needs no special hardware, and on none.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, cmd};

use super::{Context, c, host, signal};
use crate::tools;

/// The tests of `tests/host` that depend most on the driver.
const BRIEF: [&str; 6] = [
    "exit_with_work_pending",
    "fork_while_other_threads_compute",
    "long_rows_and_columns_are_summed_to_their_end",
    "remainders_of_huge_quotients_are_exact",
    "signal_handlers_are_the_host_s",
    "single_works_and_double_is_refused",
];
const THOROUGH: [&str; 7] = ["guest", "exit", "threads", "memory", "cache", "single", "fork"];
/// Cases of `signal`. Each shows a fault of `docs/kernels.md`, or what tiny work-groups risk.
const IMAGE: &str =
    "tests/signal/test_convolution.py::test_images_of_whole_numbers_are_convolved_exactly[f-f]";
const FILTER: &str = "tests/signal/test_filter.py::test_a_long_filter_is_accurate[f]";
const PRIME: &str = "tests/signal/test_fourier.py::test_complex[4099-F]";
const RECURSIVE: &str = "tests/signal/test_recursive.py::test_channels_of_any_length[F-3]";
const SORT: &str = "tests/signal/test_order.py::test_a_range_is_sorted_alone";
/// PoCL's math libraries for CPUs before AVX-512, each with a CPU that gets it.
const POCL_LIBRARIES: [(&str, &str); 4] =
    [("sse2", "x86-64"), ("sse41", "penryn"), ("avx", "sandybridge"), ("avx2", "haswell")];

struct Driver {
    name: &'static str,
    /// From conda-forge, but for Debian's Mesa.
    package: &'static str,
    has_doubles: bool,
    /// What a brief run takes of `signal`.
    cases: &'static [&'static str],
}

const DRIVERS: [Driver; 4] = [
    Driver { name: "pocl-5.0", package: "pocl-cpu=5.0", has_doubles: true, cases: &[IMAGE] },
    Driver { name: "pocl-7.1", package: "pocl-cpu=7.1", has_doubles: true, cases: &[FILTER, SORT] },
    Driver { name: "intel", package: "intel-opencl-rt", has_doubles: true, cases: &[PRIME] },
    Driver {
        name: "rusticl",
        package: "mesa-opencl-icd",
        has_doubles: false,
        cases: &[IMAGE, RECURSIVE],
    },
];

struct Matrix<'a> {
    cx: &'a Context,
    c_tests: PathBuf,
    host: PathBuf,
    thorough: bool,
}

pub fn brief(cx: &Context) -> Result<()> {
    Matrix::new(cx, false)?.run()
}

pub fn thorough(cx: &Context) -> Result<()> {
    Matrix::new(cx, true)?.run()
}

impl<'a> Matrix<'a> {
    fn new(cx: &'a Context, thorough: bool) -> Result<Self> {
        let c_tests = cx.program("tests");
        c::build(cx, cx.cc(), &cx.library, &c_tests)?;
        Ok(Self { cx, c_tests, host: host::build(cx)?, thorough })
    }

    fn run(&self) -> Result<()> {
        let sh = &self.cx.sh;
        self.without_opencl()?;
        let _device =
            [sh.push_env("CLVEC_DEVICE", "opencl"), sh.push_env("RUSTICL_ENABLE", "llvmpipe")];
        self.under_oclgrind()?;
        if self.thorough {
            eprintln!("--- the system's driver");
            self.on_a_driver(true, &[], None)?;
            for (library, cpu) in POCL_LIBRARIES {
                eprintln!("--- the system's driver with {library}");
                let variables = [("POCL_KERNELLIB_NAME", library), ("POCL_LLVM_CPU_NAME", cpu)];
                self.primitives().envs(variables).run()?;
            }
        }
        for Driver { name, package, has_doubles, cases } in DRIVERS {
            eprintln!("--- {name}");
            let folder = tools::made_by_script(sh, name, "driver.sh", &[package])?;
            let _vendors = sh.push_env("OCL_ICD_VENDORS", folder.join("vendors"));
            let cpp_library = Some(folder.join("conda/lib/libstdc++.so.6")).filter(|f| f.exists());
            self.on_a_driver(has_doubles, cases, cpp_library)?;
        }
        Ok(())
    }

    fn on_a_driver(
        &self,
        has_doubles: bool,
        cases: &[&str],
        cpp_library: Option<PathBuf>,
    ) -> Result<()> {
        let sh = &self.cx.sh;
        sh.cmd(&self.host).args(BRIEF).run()?;
        if self.thorough {
            if has_doubles {
                sh.cmd(&self.c_tests).run()?;
                self.primitives().run()?;
            }
            sh.cmd(&self.host).args(THOROUGH).run()?;
            self.cargo_test("*").run()?;
        }
        // NumPy would load the system's C++ library, which is too old for a driver that has its own.
        let _preload = cpp_library.map(|library| sh.push_env("LD_PRELOAD", library));
        let cases = if self.thorough { &[signal::ALL] } else { cases };
        Ok(signal::tests(self.cx, cases).args((!has_doubles).then_some("--no-doubles")).run()?)
    }

    /// The default is then the built-in device, and asking for another is an error.
    fn without_opencl(&self) -> Result<()> {
        let (sh, scratch) = (&self.cx.sh, &self.cx.scratch);
        let no_drivers = sh.create_dir(scratch.join("no-drivers"))?;
        // The search for a library ends at the first file of that name, even an empty one.
        let no_loader = scratch.join("no-loader");
        sh.write_file(no_loader.join("libOpenCL.so.1"), "")?;
        for (variable, folder) in [("OCL_ICD_VENDORS", no_drivers), ("LD_LIBRARY_PATH", no_loader)]
        {
            eprintln!("--- {}", folder.display());
            let _variable = sh.push_env(variable, folder);
            sh.cmd(&self.c_tests).env_remove("CLVEC_DEVICE").run()?;
            let asking = sh.cmd(&self.host).env("CLVEC_DEVICE", "opencl").ignore_status().read()?;
            ensure!(asking.contains("there are: 0 = clvec built-in CPU)"), "it said: {asking}");
        }
        Ok(())
    }

    /// The simulator checks each access of each work item. It is given the kernels of a GPU.
    fn under_oclgrind(&self) -> Result<()> {
        eprintln!("--- Oclgrind");
        let (sh, log) = (&self.cx.sh, self.cx.scratch.join("oclgrind.log"));
        let programs = if self.thorough { "200" } else { "10" };
        let programs = self.cargo_test("programs").env("CLVEC_TEST_PROGRAMS", programs);
        for command in [sh.cmd(&self.c_tests), programs] {
            sh.remove_path(&log)?;
            let command = command.env("OCL_ICD_VENDORS", tools::OCLGRIND).env("OCLGRIND_LOG", &log);
            // It cannot run a function with such parameters once that is inlined.
            let command = command.env("OCLGRIND_BUILD_OPTIONS", "-Drestrict=");
            command.env("OCLGRIND_DATA_RACES", "1").run()?;
            let findings = sh.read_file(&log)?;
            ensure!(findings.is_empty(), "Oclgrind found:\n{findings}");
        }
        Ok(())
    }

    /// A driver's math functions differ from one instruction set to the next, and so do its faults.
    fn primitives(&self) -> Cmd<'_> {
        cmd!(self.cx.sh, "cargo test --quiet --workspace --exclude xtask --lib backend::tests::ops")
    }

    fn cargo_test(&self, name: &str) -> Cmd<'_> {
        cmd!(self.cx.sh, "cargo test --quiet --workspace --exclude xtask --test {name}")
    }
}
