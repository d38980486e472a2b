//! Running sums: see `scan.cl`.

use super::script::{Groups, Script, Space};
use super::{Limits, Pass, definitions, kernel_file, type_name, unsigned_name};
use crate::backend::opencl::runtime::Traits;
use crate::backend::opencl::watchdog::WORK_PER_BYTE;
use crate::ir::{Element, Step};

/// Of the adjacent elements that one work item sums.
pub const RUN_BYTES: u64 = 64;
/// Enough that the last ones to finish leave the device idle for little of the time.
const GROUPS_PER_UNIT: u64 = 8;
/// A row of up to so many tiles is not worth a second launch.
const TILES_IN_ONE_PART: u64 = 4;
/// In one part. Mesa's llvmpipe silently ends a work item's loops after 65535 passes in all.
const MOST_TILES: u64 = 256;

/// What a launch computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// The running sums of rows that are no longer than a run.
    ShortRows,
    /// Those of rows that are one part each.
    WholeRows,
    /// The total of each part.
    Totals,
    /// The running sums of each part, from those totals.
    Parts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScanPass {
    pub items: u64,
    /// Work items to a row.
    lanes: u64,
    phase: Phase,
    element: Element,
}

impl ScanPass {
    /// With so many, a fourth group fits a unit, and moves its tile while the others climb their trees.
    pub fn registers(self) -> Option<u64> {
        (self.element.bytes() == 4 && matches!(self.phase, Phase::WholeRows | Phase::Parts))
            .then_some(64)
    }

    pub fn source(self) -> String {
        let Self { lanes, phase, element, .. } = self;
        let flag = |own| u8::from(phase == own);
        let (number, sums) = if element.precision.is_integer() {
            (unsigned_name(element.precision), kernel_file!("steps/wrapping"))
        } else {
            (type_name(element), kernel_file!("steps/sum"))
        };
        definitions(&[
            ("number", &number),
            ("RUN", &(RUN_BYTES / element.bytes())),
            ("LANES", &lanes),
            ("SHORT_ROWS", &flag(Phase::ShortRows)),
            ("WHOLE_ROWS", &flag(Phase::WholeRows)),
            ("TOTALS", &flag(Phase::Totals)),
            ("PARTS", &flag(Phase::Parts)),
        ]) + sums
            + kernel_file!("steps/scan")
    }
}

/// How a scan's rows are shared out: see the top of `scan.cl`.
pub struct Division {
    /// Work items to a row.
    pub lanes: u64,
    pub parts: u64,
    pub part_len: u64,
    pub groups: Groups,
}

impl Division {
    pub fn new(traits: &Traits, items: u64, Step { element, rows, cols, .. }: Step) -> Self {
        let run = RUN_BYTES / element.bytes();
        let lanes = cols.div_ceil(run).next_power_of_two().min(items);
        let tiles = cols.div_ceil(lanes * run);
        let busy = GROUPS_PER_UNIT * traits.compute_units;
        let wanted = if tiles > TILES_IN_ONE_PART { busy.div_ceil(rows) } else { 1 };
        let tiles_per_part = tiles.div_ceil(wanted).min(MOST_TILES);
        let parts = tiles.div_ceil(tiles_per_part);
        let count = rows.div_ceil(items / lanes) * parts;
        let work = tiles_per_part * 2 * items * RUN_BYTES * WORK_PER_BYTE;
        Self {
            lanes,
            parts,
            part_len: tiles_per_part * lanes * run,
            groups: Groups { count, work },
        }
    }
}

pub fn write(script: &mut Script, limits: Limits, traits: &Traits, step: Step) {
    let (Step { element, rows, cols, .. }, bytes) = (step, step.element.bytes());
    // A run and its gap, two nodes of the tree, and a share of the little else.
    let items = limits.items_with(RUN_BYTES + 6 * bytes);
    let Division { lanes, parts, part_len, groups } = Division::new(traits, items, step);
    let key = |phase| Pass::Scan(ScanPass { items, lanes, phase, element });
    if cols <= RUN_BYTES / bytes {
        return script.call(key(Phase::ShortRows), groups, &[], &[rows, cols]);
    }

    let numbers = [rows, cols, parts, part_len];
    if parts == 1 {
        script.call(key(Phase::WholeRows), groups, &[Space::Unused], &numbers);
    } else {
        let totals = script.scratch(rows * parts * 2 * bytes);
        for phase in [Phase::Totals, Phase::Parts] {
            script.call(key(phase), groups, &[totals], &numbers);
        }
    }
}
