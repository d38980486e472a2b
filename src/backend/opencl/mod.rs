//! Devices behind an OpenCL driver. `docs/kernels.md` describes the kernels and their caches.

mod budget;
mod cache;
mod codegen;
mod compile;
pub mod custom;
mod geometry;
mod launch;
mod runtime;
pub mod sharing;
mod steps;
#[cfg(test)]
pub(super) mod tests;
mod watchdog;

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use self::compile::Compiler;
use self::launch::Generated;
pub use self::runtime::disk::clear as clear_disk_cache;
pub use self::runtime::listing::platforms;
pub(super) use self::runtime::queries::blank_description;
pub(super) use self::runtime::shelter::{ensure_not_inherited, is_inherited};
use self::runtime::shelter::{sheltered, side_by_side, waiting, watch_for_exit};
use self::runtime::{Context, Traits, Transfers};
use self::steps::{ReadyStep, Steps};
use super::device::{Description, DeviceInfo, Hardware};
use super::{Arguments, Backend, Compiled, Device, Executable, Memory, Need, Place, SlowWork};
use crate::error::{Result, Status, error};
use crate::ir::{Grid, Kernel, Lines};
use crate::schedule::Capabilities;

pub(super) struct OpenCl {
    context: &'static Context,
    transfers: Transfers,
    compiler: &'static Compiler,
    steps: &'static Steps,
}

impl OpenCl {
    fn open(traits: Traits) -> Result<Self> {
        let context = sheltered(|| Context::open(traits).map_err(|f| f.or(Status::Unsupported)))?;
        Ok(Self::on(context))
    }

    fn on(context: &'static Context) -> Self {
        watch_for_exit();
        let compiler = Compiler::new(context);
        Self {
            context,
            transfers: Transfers::new(context),
            compiler,
            steps: Steps::new(context, compiler),
        }
    }

    pub(super) fn of(backend: &dyn Backend) -> Option<&Self> {
        (backend as &dyn Any).downcast_ref()
    }

    pub(super) fn queue_length(&self) -> Result<u64> {
        self.context.queue.length()
    }
}

impl Hardware for Traits {
    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(OpenCl::open(self.clone())?))
    }

    fn describe(&self, _: &DeviceInfo) -> Result<Description> {
        Ok(runtime::queries::describe(self.device)?)
    }
}

impl Backend for OpenCl {
    fn allocate(&self, bytes: u64) -> Result<Memory> {
        Ok(Arc::new(self.context.allocate(bytes)?))
    }

    fn capabilities(&self) -> Capabilities {
        self.compiler.style.capabilities(self.steps.transform_bytes())
    }

    fn parts(&self, lines: Lines) -> RangeInclusive<u64> {
        self.compiler.style.parts(lines)
    }

    fn compile(
        &self,
        device: &'static Device,
        kernel: &Arc<Kernel>,
        grid: Grid,
        need: Need,
    ) -> Result<Compiled> {
        self.context.queue.ensure_alive()?;
        if let Grid::Step { step, sequel, .. } = grid {
            return Ok(self.steps.compile(device, kernel, (step, sequel), need));
        }
        let found = self.compiler.find((kernel.clone(), self.compiler.variant(kernel, grid)), need);
        Ok(found.map_or_else(|otherwise| otherwise, |generated| Compiled::Ready(generated)))
    }

    fn together(&self, builds: Vec<SlowWork>) -> SlowWork {
        if self.context.traits.builds_side_by_side {
            return Box::new(|| side_by_side(builds));
        }
        Box::new(|| builds.into_iter().try_for_each(|build| build()))
    }

    fn launch(
        &self,
        device: &'static Device,
        executable: &Executable,
        arguments: &Arguments,
    ) -> Result<()> {
        match (executable.downcast_ref::<Generated>(), executable.downcast_ref::<ReadyStep>()) {
            (Some(kernel), _) => kernel.launch(self.context, device, arguments),
            (_, Some(step)) => step.launch(self.context, device, arguments),
            _ => Err(error!(Internal, "the kernel is another device's")),
        }
    }

    fn copy(&self, from: &Place, to: &Place, bytes: u64) -> Result<()> {
        self.transfers.copy(from, to, bytes)
    }

    fn copy_strips(&self, from: &Place, to: &Place, strips: super::Strips) -> Result<()> {
        self.transfers.copy_strips(from, to, strips)
    }

    fn send(&self, data: Vec<u8>, to: &Place) -> Result<()> {
        self.transfers.send(data, to)
    }

    fn write(&self, data: &[u8], to: &Place) -> Result<()> {
        waiting(|| self.transfers.write(data, to))
    }

    fn read(&self, from: &Place, data: &mut [u8]) -> Result<()> {
        waiting(|| self.transfers.read(from, data))
    }

    fn settle(&self) -> Result<()> {
        self.context.queue.settle()
    }

    fn finish(&self) -> Result<()> {
        waiting(|| self.context.queue.finish())
    }
}
