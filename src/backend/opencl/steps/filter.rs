//! FIR filters: see `filter.cl`.

use super::script::{Groups, Script, Space};
use super::{Limits, Pass, definitions, kernel_file, type_name};
use crate::backend::opencl::runtime::Traits;
use crate::backend::opencl::watchdog::WORK_PER_BYTE;
use crate::ir::{Element, Filter, Step};

/// Adjacent outputs of one work item.
const RUN: u64 = 7;
/// More would leave most of the device idle on a block of a stream.
const MOST_ITEMS: u64 = 128;
/// A product whose operands both come from memory takes as long as this many from registers.
const LOADING: u64 = 4;
/// Slices of the taps are short enough for each unit to get this many groups in one submission.
const GROUPS_PER_UNIT: u64 = 32;
/// A chunk has about a tap for each item, but in a tiny group this many, or long sums would lose digits.
const LEAST_CHUNK: u64 = 64;
/// llvmpipe silently ends a work item's loops after 65535 passes in all, and a tap takes up to 40.
const TAPS_ON_LLVMPIPE: u64 = 1600;

/// How the outputs are shared out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sharing {
    /// A tile of one row to a work-group.
    Tiles,
    /// An output to a work item, where rows would leave most of a tile unused.
    ShortRows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FilterPass {
    pub items: u64,
    chunk: u64,
    sharing: Sharing,
    sample: Element,
    tap: Element,
}

impl FilterPass {
    pub fn source(self) -> String {
        let Self { chunk, sharing, sample, tap, .. } = self;
        let result = Element { complex: sample.complex || tap.complex, ..sample };
        let product = if sample.complex && tap.complex {
            "add_product(s, a, b)"
        } else {
            "fma((result)(a), (result)(b), s)"
        };
        definitions(&[
            ("number", &type_name(sample)),
            ("tap", &type_name(tap)),
            ("result", &type_name(result)),
            ("ADD_PRODUCT(s, a, b)", &product),
            ("RUN", &RUN),
            ("CHUNK", &chunk),
            ("SHORT_ROWS", &u8::from(sharing == Sharing::ShortRows)),
        ]) + kernel_file!("steps/shrunk")
            + kernel_file!("steps/filter")
    }
}

/// One way to run a filter.
struct Workload {
    sharing: Sharing,
    groups: u64,
    /// The most taps that one group goes through.
    taps: u64,
    /// The operations of a group: for each of those taps, and for its outputs.
    work_per_tap: u64,
    work_to_store: u64,
}

impl Workload {
    fn new(sharing: Sharing, items: u64, step: Step, filter: Filter) -> Self {
        let Filter { taps, complex_taps, factor, outputs, .. } = filter;
        let product = (2 * step.element.parts() as u64) << u8::from(complex_taps);
        let access = step.output().0.bytes() * WORK_PER_BYTE;
        let (tile, groups, taps, per_tap) = match sharing {
            Sharing::Tiles => {
                let tile = items * RUN;
                let taps = taps.min(step.cols + (tile.min(outputs) - 1) * factor);
                // Each phase loads the samples anew.
                let loads = access * factor.min(taps) / taps;
                (tile, step.rows * outputs.div_ceil(tile), taps, product + loads)
            }
            Sharing::ShortRows => {
                let groups = (step.rows * outputs).div_ceil(items);
                (items, groups, taps.min(step.cols), LOADING * product)
            }
        };
        Self { sharing, groups, taps, work_per_tap: tile * per_tap, work_to_store: tile * access }
    }

    fn work_per_group(&self, taps: u64) -> u64 {
        taps * self.work_per_tap + self.work_to_store
    }

    fn work(&self) -> u128 {
        u128::from(self.groups) * u128::from(self.work_per_group(self.taps))
    }
}

pub fn write(script: &mut Script, limits: Limits, traits: &Traits, step: Step, filter: Filter) {
    let (sample, tap) = (step.element, Element { complex: filter.complex_taps, ..step.element });
    let (result, len) = step.output();
    // Samples and results for each run, and as much again at most for a chunk of taps.
    let bytes = 3 * RUN * result.bytes();
    let items = limits.items_with(bytes).min(MOST_ITEMS);
    let least_chunk = Limits { items: LEAST_CHUNK, ..limits }.items_with(bytes);
    let chunk = RUN * (items.max(least_chunk) / RUN).max(1);
    let [tiles, short] = [Sharing::Tiles, Sharing::ShortRows]
        .map(|sharing| Workload::new(sharing, items, step, filter));
    // One row always takes tiles, so that a stream rounds alike however it is cut into blocks.
    let plan = if step.rows > 1 && short.work() < tiles.work() { short } else { tiles };

    let most_work = traits.work_per_submission(sample.precision) / traits.compute_units;
    let most_taps = (most_work / GROUPS_PER_UNIT / plan.work_per_tap).max(1);
    let most_taps = if traits.cuts_loops { most_taps.min(TAPS_ON_LLVMPIPE) } else { most_taps };
    let slices = plan.taps.div_ceil(most_taps);
    let slice = plan.taps.div_ceil(slices);
    let carried = if slices > 1 { script.scratch(2 * len * result.bytes()) } else { Space::Unused };

    let key = Pass::Filter(FilterPass { items, chunk, sharing: plan.sharing, sample, tap });
    let groups = Groups { count: plan.groups, work: plan.work_per_group(slice) };
    for index in 0..slices {
        let numbers = [
            &[step.rows, step.cols][..],
            &[filter.taps, filter.first, filter.factor, filter.outputs],
            &[index * slice, slice, (index + 1 == slices).into()],
        ];
        script.call(key, groups, &[Space::SecondOperand, carried], &numbers.concat());
    }
}
