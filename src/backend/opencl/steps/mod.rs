//! Steps. Each is a few *passes* of the kernels in `kernels/steps`, which reach their operand and
//! result through generated code.

mod algebra;
mod bin;
mod fill;
mod filter;
mod find;
mod fourier;
mod parts;
mod product;
mod scan;
mod script;
mod select;
mod signal;
mod sort;
mod transpose;

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::fourier::TransformPlan;
use self::script::{Groups, Matrix, PassCall, Script, Space};
use super::codegen::kernel_file;
use super::compile::{Compiler, Variant};
use super::launch::Generated;
use super::runtime::{Arg, Context};
use super::watchdog::in_submissions;
use crate::backend::plans::Plans;
use crate::backend::{Arguments, Compiled, Datum, Device, Need, Place};
use crate::error::{Result, ensure, error};
use crate::ir::{Element, Kernel, Precision, Step, StepKind};

/// Larger groups, or more local memory, leave room for too few groups at a time.
const MOST: Limits = Limits { items: 256, wide_items: 512, local_bytes: 47 << 10 };

/// What one work-group may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Limits {
    items: u64,
    /// For a transform that would otherwise need another pass.
    wide_items: u64,
    local_bytes: u64,
}

impl Limits {
    /// The most work items, a power of two, that can each have this much local memory.
    fn items_with(self, bytes: u64) -> u64 {
        1 << self.items.min(self.local_bytes / bytes).max(1).ilog2()
    }
}

/// All that the step's own part of a kernel's source depends on, besides its operand's type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Scan(scan::ScanPass),
    Product(product::ProductPass),
    Transpose(transpose::TransposePass),
    Filter(filter::FilterPass),
    Signal(signal::SignalPass),
    Fourier(fourier::FourierPass),
    Sort(sort::SortPass),
    Select(select::SelectPass),
    Find(find::FindPass),
    Bin(bin::BinPass),
    Fill(fill::FillPass),
    Algebra(algebra::AlgebraPass),
}

impl Pass {
    fn items(self) -> u64 {
        match self {
            Self::Scan(pass) => pass.items,
            Self::Product(pass) => pass.items,
            Self::Transpose(pass) => pass.items,
            Self::Filter(pass) => pass.items,
            Self::Signal(pass) => pass.items,
            Self::Fourier(pass) => pass.items(),
            Self::Sort(pass) => pass.items,
            Self::Select(pass) => pass.items,
            Self::Find(pass) => pass.items,
            Self::Bin(pass) => pass.items,
            Self::Fill(pass) => pass.items,
            Self::Algebra(pass) => pass.items,
        }
    }

    /// The most that a work item should get, on a device that can be told.
    pub fn registers(self) -> Option<u64> {
        match self {
            Self::Fourier(pass) => Some(pass.registers()),
            Self::Scan(pass) => pass.registers(),
            _ => None,
        }
    }

    /// What follows the hooks.
    pub fn source(self, operand: Element) -> String {
        let body = match self {
            Self::Scan(pass) => pass.source(),
            Self::Product(pass) => pass.source(),
            Self::Transpose(pass) => pass.source(),
            Self::Filter(pass) => pass.source(),
            Self::Signal(pass) => pass.source(),
            Self::Fourier(pass) => pass.source(),
            Self::Sort(pass) => pass.source(),
            Self::Select(pass) => pass.source(),
            Self::Find(pass) => pass.source(),
            Self::Bin(pass) => pass.source(),
            Self::Fill(pass) => pass.source(),
            Self::Algebra(pass) => pass.source(),
        };
        let real = match operand.precision {
            Precision::Single => "float",
            Precision::Double => "double",
            Precision::Int32 => "int",
            Precision::Int64 => "long",
        };
        let types = definitions(&[("STEP_REAL", &real), ("STEP_REAL2", &format_args!("{real}2"))]);
        let numbers = definitions(&[
            ("COMPLEX_OPERAND", &u8::from(operand.complex)),
            ("INTEGER_OPERAND", &u8::from(operand.precision.is_integer())),
            ("WORD_BITS", &(8 * operand.precision.bytes())),
            ("ITEMS", &self.items()),
        ]);
        types + &numbers + kernel_file!("steps/common") + &body
    }
}

fn definitions(macros: &[(&str, &dyn Display)]) -> String {
    macros.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

fn flags(macros: &[(&str, bool)]) -> String {
    macros.iter().map(|&(name, is_set)| definitions(&[(name, &u8::from(is_set))])).collect()
}

/// The unsigned integers that are as wide.
fn unsigned_name(precision: Precision) -> &'static str {
    precision.pick("uint", "ulong")
}

fn type_name(element: Element) -> &'static str {
    if element.complex { "real2" } else { "real" }
}

/// A step whose kernels have all been built. It serves for one launch.
pub struct ReadyStep {
    step: Step,
    script: Script,
    kernels: Vec<Arc<Generated>>,
    transform: Option<Arc<TransformPlan>>,
}

pub struct Steps {
    context: &'static Context,
    compiler: &'static Compiler,
    /// By length, and by whether they are for cosine transforms.
    plans: Plans<(Limits, Precision, u64, bool), TransformPlan>,
    /// Falls if a kernel turns out to allow fewer work items than the device does.
    items: AtomicU64,
}

impl Steps {
    /// Like its device, it is never dropped.
    pub fn new(context: &'static Context, compiler: &'static Compiler) -> &'static Self {
        // Elsewhere only a build would tell whether a wide group has registers enough.
        let is_roomy = context.traits.takes_ptx || context.traits.is_cpu;
        let most = if is_roomy { MOST.wide_items } else { MOST.items };
        let items = most.min(context.traits.max_group as u64).into();
        Box::leak(Box::new(Self { context, compiler, plans: Plans::default(), items }))
    }

    fn limits(&self) -> Limits {
        // Drivers keep some local memory for themselves.
        let local_bytes = MOST.local_bytes.min(self.context.traits.local_bytes / 32 * 31);
        let wide_items = self.items.load(Relaxed);
        Limits { items: wide_items.min(MOST.items), wide_items, local_bytes }
    }

    pub fn transform_bytes(&self) -> u64 {
        fourier::most_bytes(self.limits())
    }

    /// Never waits.
    pub fn compile(
        &'static self,
        device: &'static Device,
        kernel: &Arc<Kernel>,
        (step, sequel): (Step, Option<Step>),
        need: Need,
    ) -> Compiled {
        let (traits, mut script, mut transform) = (&self.context.traits, Script::default(), None);
        let limits = self.limits();
        match step.kind {
            StepKind::CumSum => scan::write(&mut script, limits, traits, step),
            StepKind::CumProduct => product::write(&mut script, limits, traits, step),
            StepKind::Transpose => transpose::write(&mut script, limits, step),
            StepKind::Filter(filter) => filter::write(&mut script, limits, traits, step, filter),
            StepKind::Signal(own) => signal::write(&mut script, limits, step, own),
            StepKind::Sort(sort) => sort::write(&mut script, limits, traits, step, sort, None),
            StepKind::Select { ranks } => select::write(&mut script, limits, traits, step, ranks),
            StepKind::Find { most } => find::write(&mut script, limits, traits, step, most),
            StepKind::Bin { bins, keeps } => {
                bin::write(&mut script, limits, traits, step.cols, bins, keeps)
            }
            StepKind::MatMul(_)
            | StepKind::Substitution(_)
            | StepKind::Lu
            | StepKind::Cholesky
            | StepKind::Sweep
            | StepKind::Qr { .. } => algebra::write(&mut script, limits, traits, step),
            StepKind::Fourier(fourier) => {
                let key @ (_, precision, ..) =
                    (limits, step.element.precision, fourier.len, fourier.is_cosine());
                let Some(plan) = self.plans.get(&key) else {
                    return Compiled::Missing(Box::new(move || {
                        let plan = TransformPlan::new(device, limits, precision, fourier)?;
                        self.plans.insert(key, plan.bytes(), plan);
                        Ok(())
                    }));
                };
                if transform.insert(plan).write(&mut script, step, fourier, sequel).is_none() {
                    // The limits have fallen since the scheduler was told of them.
                    return Compiled::Missing(Box::new(|| Ok(())));
                }
            }
        }

        script.calls.retain(|call| call.groups.count > 0);
        let mut kernels = Vec::new();
        for &PassCall { pass, .. } in &script.calls {
            let generated =
                match self.compiler.find((kernel.clone(), Variant::Pass(pass, step.element)), need)
                {
                    Ok(generated) => generated,
                    Err(otherwise) => return otherwise,
                };
            let allowed = generated.entry.max_group as u64;
            if (1..pass.items()).contains(&allowed) {
                // Smaller groups round differently.
                if need != Need::Certainly {
                    return Compiled::Declined;
                }
                self.items.fetch_min(allowed, Relaxed);
                return Compiled::Missing(Box::new(|| Ok(())));
            }
            kernels.push(generated);
        }
        Compiled::Ready(Arc::new(ReadyStep { step, script, kernels, transform }))
    }
}

impl ReadyStep {
    /// Queueing. A failure halfway has written only to working space and to outputs that nobody has seen.
    pub fn launch(
        &self,
        context: &Context,
        device: &'static Device,
        arguments: &Arguments,
    ) -> Result<()> {
        // These go back to the pool once the calls are queued: their next user comes later in the queue.
        let blocks = self
            .script
            .scratch
            .iter()
            .map(|&bytes| device.allocate(bytes))
            .collect::<Result<Vec<_>>>()?;
        let tables = self.transform.as_ref().map(|plan| plan.upload(device)).transpose()?;
        let (scratch, tables): (Vec<_>, _) = (
            blocks.iter().map(|block| block.at(0)).collect(),
            tables.as_ref().map(|block| block.at(0)),
        );
        let hooks = &self.kernels[0];
        let table = hooks.table(device, arguments)?;
        let (shared, _) = hooks.bind(context, arguments, table.as_ref(), 0)?;
        let positions = self.step.operand_len().max(arguments.grid.len());
        let missing = || error!(Internal, "a launch's arguments do not match its step");

        let fused_work = hooks.work(arguments);
        let second = arguments.second_operand.as_ref().zip(self.step.inputs().nth(1));
        if let Some((place, (element, count))) = second {
            context.holding(place, element.bytes(), 0..count.into())?;
        }
        let bindings = arguments.per_leaf(&hooks.flat)?;
        let operand = hooks.flat.leaves_of(0).find_map(|leaf| match &bindings[leaf][0].datum {
            Datum::Place(place) => Some(place),
            _ => None,
        });
        let place_of = |space| -> Result<&Place> {
            let place = match space {
                Space::Scratch(n) => scratch.get(n),
                Space::Operand => operand,
                Space::SecondOperand => arguments.second_operand.as_ref(),
                Space::Tables => tables.as_ref(),
                Space::Result | Space::Unused => arguments.outputs.first(),
            };
            place.ok_or_else(missing)
        };

        for (call, kernel) in self.script.calls.iter().zip(&self.kernels) {
            let mut list = shared.clone();
            list.insert(0, Arg::Long(0));
            for &space in &call.buffers {
                list.push(Arg::Buffer(context.holding(place_of(space)?, 1, 0..1)?));
                if let (Space::SecondOperand, Some((place, (element, _)))) = (space, second) {
                    list.push(Arg::Long((place.offset / element.bytes()) as i64));
                }
            }
            for &Matrix { space, start, strides, conjugates } in &call.matrices {
                let place = place_of(space)?;
                let at = (place.offset / self.step.element.bytes()) as i64 + start;
                list.push(Arg::Buffer(context.holding(place, 1, 0..1)?));
                list.extend([at, strides[0], strides[1], conjugates.into()].map(Arg::Long));
            }
            list.extend(call.numbers.iter().map(|&number| Arg::Long(number as i64)));

            let Groups { count, work } = call.groups;
            ensure!(
                u32::try_from(count).is_ok(),
                Unsupported,
                "{count} work-groups are too many for a kernel"
            );
            let work =
                work + if call.uses_hooks { fused_work * positions.div_ceil(count) } else { 0 };
            in_submissions(context, hooks.precision(), count, work, |groups| {
                list[0] = Arg::Long(groups.start as i64);
                // SAFETY: the list follows the parameters. The hooks' ranges and the second operand have
                // been checked, and the working space was sized for the step.
                unsafe {
                    kernel.entry.enqueue(
                        &list,
                        (groups.end - groups.start) as usize,
                        call.pass.items() as usize,
                    )
                }
            })?;
        }
        Ok(())
    }
}
