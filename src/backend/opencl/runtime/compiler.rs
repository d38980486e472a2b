//! From source text to kernels, by way of the disk cache. All of it is slow, and takes no lock.

use std::ffi::CString;
use std::hint::black_box;
use std::ptr::null_mut;

use opencl3::program::{Program, build_program};
use opencl3::types::cl_device_id;

use super::context::Context;
use super::disk::CacheFile;
use super::fault::{During, Outcome};
use super::kernel::EntryPoint;
use super::owned::Owned;
use super::queries;
use super::shelter::sheltered;
use crate::backend::device::host_bytes;
use crate::error::{Result, Status, error};
use crate::process::counters::COMPILES;
use crate::process::trace::{self, Slice};
use crate::process::{c_string, log, settings};

/// Changes with the layout of an entry.
const FORMAT: &[u8] = b"clvec 2";

/// A program's kernels, and what was noted when it was compiled. A binary cannot tell that again.
pub struct Built {
    pub kernels: Vec<(CString, EntryPoint)>,
    pub notes: String,
}

pub struct Build<'a> {
    context: &'static Context,
    source: &'a [u8],
    options: CString,
    entry: Option<CacheFile>,
}

impl<'a> Build<'a> {
    pub fn new(context: &'static Context, source: &'a [u8], options: &[u8]) -> Self {
        // Compilers print their warnings.
        let options = c_string([b"-w ", options].concat().trim_ascii_end());
        let key = [FORMAT, context.traits.identity.as_bytes(), options.as_bytes(), source];
        let entry = settings::get().cache_dir.as_deref().map(|folder| CacheFile::new(folder, &key));
        Self { context, source, options, entry }
    }

    /// With the options that keep the library's promises about rounding. Only NVIDIA takes a limit
    /// on `registers`.
    pub fn exact(context: &'static Context, source: &'a str, registers: Option<u64>) -> Self {
        let rounding = "-cl-fp32-correctly-rounded-divide-sqrt";
        let rounding = if context.traits.rounds_correctly { rounding } else { "" };
        let limit = registers.map_or(String::new(), |most| format!("-cl-nv-maxrregcount={most}"));
        Self::new(
            context,
            source.as_bytes(),
            format!("-cl-std=CL1.2 {rounding} {limit}").as_bytes(),
        )
    }

    pub fn uncached(self) -> Self {
        Self { entry: None, ..self }
    }

    /// What an earlier [`Build::compile`] left on disk.
    pub fn load(&self) -> Option<Built> {
        let contents = self.entry.as_ref()?.read()?;
        let (notes, binary) = contents.split_at(contents.iter().position(|&byte| byte == 0)?);
        let notes = str::from_utf8(notes).ok()?.to_owned();
        let link = || sheltered(|| Ok(self.kernels(&*self.link(&binary[1..])?)?));
        let kernels =
            trace::span(|| Slice::new("compile", "load from the kernel cache"), link).ok()?;
        Some(Built { kernels, notes })
    }

    /// `note` gets the compiler's log and the kernels.
    pub fn compile(
        &self,
        note: impl FnOnce(String, &[(CString, EntryPoint)]) -> Result<String> + Send,
    ) -> Result<Built> {
        self.context.queue.ensure_alive()?;
        ensure_room_to_compile()?;
        COMPILES.add(1);
        log::line(|| {
            format!("compiling with {:?}:\n{}", self.options, String::from_utf8_lossy(self.source))
        });
        let build = || {
            let (program, log) = self.translate()?;
            let kernels = self.kernels(&program)?;
            let notes = note(log, &kernels)?;
            Ok((Built { kernels, notes }, self.entry.as_ref().and_then(|_| binary(&program))))
        };
        let (built, binary) =
            trace::span(|| Slice::new("compile", "compile"), || sheltered(build))?;
        if let Some((entry, binary)) = self.entry.as_ref().zip(binary)
            && let Err(cause) = entry.write(&[built.notes.as_bytes(), &[0], &binary].concat())
        {
            log::line(|| format!("the kernel cache cannot be written: {cause}"));
        }
        Ok(built)
    }

    fn device(&self) -> cl_device_id {
        self.context.traits.device.id()
    }

    /// With no callback: opencl3 declares those with the wrong calling convention for Win32.
    fn build(&self, program: &Program) -> Outcome {
        build_program(program.get(), &[self.device()], &self.options, None, null_mut())
            .during("clBuildProgram")
    }

    fn translate(&self) -> Result<(Owned<Program>, String)> {
        // SAFETY: opencl3 hands the text's address and length to the driver, and never reads it.
        let source = unsafe { str::from_utf8_unchecked(self.source) };
        let program = Program::create_from_source(&self.context.context, source);
        let program = Owned::new(program.during("clCreateProgramWithSource")?);
        let built = self.build(&program);
        let log = queries::text(program.get_build_log(self.device()).unwrap_or_default());
        match built {
            Ok(()) => Ok((program, log)),
            Err(fault) if fault.is_out_of_memory() => Err(fault.or(Status::BuildFailed)),
            Err(fault) => Err(error!(BuildFailed, "{fault}\n{log}")),
        }
    }

    fn link(&self, binary: &[u8]) -> Outcome<Owned<Program>> {
        // SAFETY: this driver made the binary, for this device.
        let program = unsafe {
            Program::create_from_binary(&self.context.context, &[self.device()], &[binary])
        };
        let program = Owned::new(program.during("clCreateProgramWithBinary")?);
        self.build(&program).map(|()| program)
    }

    fn kernels(&self, program: &Program) -> Outcome<Vec<(CString, EntryPoint)>> {
        let names = queries::text(program.get_kernel_names().during("clGetProgramInfo")?);
        let names = names.split(';').filter(|name| !name.is_empty()).map(c_string);
        names.map(|name| EntryPoint::new(self.context, program, &name).map(|k| (name, k))).collect()
    }
}

/// A driver's compiler crashes or hangs if it cannot allocate, so this fails first. PoCL's takes 140 MiB.
/// They are asked for in pieces, since a 32-bit process may not have them in one.
fn ensure_room_to_compile() -> Result<()> {
    let pieces: Result<Vec<_>> = (0..4).map(|_| host_bytes(40 << 20).map(black_box)).collect();
    pieces.map(drop).map_err(|_| error!(OutOfMemory, "no room on the host to compile a kernel"))
}

fn binary(program: &Program) -> Option<Vec<u8>> {
    // opencl3 would hand the driver a dangling pointer for a binary of no bytes.
    program.get_binary_sizes().ok().filter(|sizes| !sizes.contains(&0))?;
    program.get_binaries().ok()?.pop()
}
