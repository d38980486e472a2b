//! From a kernel to a driver's executable: which variant suits a grid, and whether to build it.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::budget::{Budget, Verdict};
use super::cache::Cache;
use super::codegen::{self, Signature};
use super::geometry::Style;
use super::launch::Generated;
use super::runtime::{Build, Built, Context};
use super::steps::Pass;
use crate::backend::{Compiled, Need};
use crate::error::{Result, error};
use crate::ir::{Axis, Element, Flat, Grid, Kernel, Lines, Reuse, Skeleton};

/// What the items of a work-group may have together.
pub const NVIDIA_REGISTERS: u64 = 1 << 16;

/// All that a kernel's source depends on, besides the kernel and the device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variant {
    Plain,
    /// For rows so short that an item has at most this many runs of one.
    ShortRows(u64),
    /// One of a step on such elements.
    Pass(Pass, Element),
}

pub type KernelKey = (Arc<Kernel>, Variant);

/// Like its device, it is never dropped.
pub struct Compiler {
    context: &'static Context,
    pub style: Style,
    kernels: Cache<KernelKey, Generated>,
    pub(super) budget: Mutex<Budget<KernelKey>>,
}

impl Compiler {
    pub fn new(context: &'static Context) -> &'static Self {
        let (style, budget) = (Style::of(&context.traits), Mutex::new(Budget::new(Instant::now())));
        Box::leak(Box::new(Self { context, style, kernels: Cache::new(), budget }))
    }

    pub fn variant(&self, kernel: &Kernel, grid: Grid) -> Variant {
        match grid {
            Grid::Fold(lines @ Lines { axis: Axis::Rows, .. }) if kernel.has_stages() => {
                self.style.runs_to_keep(lines).map_or(Variant::Plain, Variant::ShortRows)
            }
            _ => Variant::Plain,
        }
    }

    /// Never waits. Gives the kernel, or else the reason that it is not ready.
    pub fn find(&'static self, key: KernelKey, need: Need) -> Result<Arc<Generated>, Compiled> {
        if let Some(generated) = self.kernels.get(&key) {
            let is_faithful = generated.style.group == self.style.group
                || !matches!(key.0.skeleton, Skeleton::Fold(_));
            return if is_faithful || need == Need::Certainly {
                Ok(generated)
            } else {
                Err(Compiled::Declined)
            };
        }
        let verdict =
            (need == Need::WithinBudget).then(|| self.budget.lock().judge(&key, Instant::now()));
        Err(match verdict {
            Some(Verdict::Decline) => Compiled::Declined,
            Some(Verdict::LoadOnly) => Compiled::Missing(Box::new(move || self.load(key))),
            Some(Verdict::Compile) | None => {
                Compiled::Missing(Box::new(move || self.build(key, need)))
            }
        })
    }

    fn load(&self, key: KernelKey) -> Result<()> {
        match self.fitted(&key, |build| build.load().ok_or_else(|| error!(BuildFailed, "a miss"))) {
            Ok(generated) => self.kernels.fill(key, || Ok(generated))?,
            Err(_) => self.budget.lock().missed(key),
        }
        Ok(())
    }

    fn build(&self, key: KernelKey, need: Need) -> Result<()> {
        let compile = |build: &Build| {
            let (start, built) = (Instant::now(), build.compile(|_, _| Ok(String::new())));
            if need == Need::WithinBudget {
                self.budget.lock().spend(start.elapsed(), Instant::now());
            }
            built
        };
        self.kernels.fill(key.clone(), || {
            self.fitted(&key, |build| build.load().map_or_else(|| compile(build), Ok))
        })
    }

    /// Only a kernel that is built tells how large its groups may be, so this may take two builds.
    fn fitted(
        &self,
        (kernel, variant): &KernelKey,
        obtain: impl Fn(&Build) -> Result<Built>,
    ) -> Result<Generated> {
        let (traits, mut style) = (&self.context.traits, self.style);
        loop {
            let kept = match *variant {
                Variant::ShortRows(runs) if style.group == self.style.group => {
                    Some((Flat::new(kernel, Reuse::Keep), runs))
                        .filter(|(flat, _)| style.can_keep(flat, runs))
                }
                _ => None,
            };
            let (flat, kept) = kept.unwrap_or_else(|| (Flat::new(kernel, Reuse::Recompute), 0));
            let (signature, shape) =
                (Signature::new(&flat, traits.argument_bytes), style.shape(&flat, kept));
            let mut source = codegen::generate(&flat, &signature, shape, traits.rounds_correctly);
            let mut registers = None;
            if let Variant::Pass(pass, operand) = *variant {
                source += &pass.source(operand);
                registers = pass.registers().filter(|_| traits.takes_ptx);
            }
            let source = codegen::defines(&[
                ("LIMITS_REGISTERS", registers.is_some().into()),
                ("LONE_ITEMS", (traits.max_group == 1).into()),
                ("SPOILS_PADDING", traits.spoils_padding.into()),
            ]) + &source;
            let mut program = obtain(&Build::exact(self.context, &source, registers))?;
            let (_, mut entry) = program
                .kernels
                .pop()
                .ok_or_else(|| error!(BuildFailed, "the driver finds no kernel in a program"))?;
            // NVIDIA's driver says 256 of every kernel, though only the registers limit it.
            if let Some(registers) = registers {
                entry.max_group = traits.max_group.min((NVIDIA_REGISTERS / registers) as usize);
            }
            let allowed = style.within(entry.max_group);
            if allowed.group == style.group || flat.skeleton == Skeleton::Step {
                return Ok(Generated { entry, flat, signature, style, shape });
            }
            style = allowed;
        }
    }
}
