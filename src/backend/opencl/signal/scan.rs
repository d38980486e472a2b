//! Running sums: see `scan.cl`.

use super::script::Script;
use super::{Key, Limits, definitions, type_name};
use crate::backend::Place;
use crate::backend::signal::Task;
use crate::error::Result;
use crate::ir::Element;

/// Of the adjacent elements that one work item sums.
const RUN_BYTES: u64 = 64;
/// Enough that the last ones to finish leave the device idle for little of the time.
const GROUPS_PER_UNIT: u64 = 8;
/// A row of up to so many tiles is not worth a second launch.
const TILES_IN_ONE_PART: u64 = 4;
/// In one part. Mesa's llvmpipe silently ends a work item's loops after 65535 passes in all.
const MOST_TILES: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub items: u64,
    totals: bool,
    element: Element,
}

impl Kernel {
    pub fn source(self) -> String {
        let Self { totals, element, .. } = self;
        let run = RUN_BYTES / element.bytes();
        definitions(&[
            ("number", &type_name(element)),
            ("RUN", &run),
            ("TOTALS", &u8::from(totals)),
        ]) + kernel_file!("scan")
    }
}

pub fn write(
    script: &mut Script,
    limits: Limits,
    Task { element, rows, cols, .. }: Task,
    [input, output]: [&Place; 2],
) -> Result<()> {
    let (bytes, run) = (element.bytes(), RUN_BYTES / element.bytes());
    let items = limits.items_with(RUN_BYTES + 3 * bytes);
    let key = |totals| Key::Scan(Kernel { items, totals, element });
    let tiles = cols.div_ceil(items * run);
    let busy = GROUPS_PER_UNIT * script.device.info.compute_units;
    let wanted = if tiles > TILES_IN_ONE_PART { busy.div_ceil(rows) } else { 1 };
    let part_len = tiles.div_ceil(wanted).min(MOST_TILES) * items * run;
    let (parts, offset) = (cols.div_ceil(part_len), input.offset / bytes);

    // With one part to a row, no total is read.
    let mut totals = input.clone();
    if parts > 1 {
        totals = script.scratch(rows * parts * 2 * bytes)?;
        let numbers = [offset, cols, parts, part_len];
        script.call(key(true), rows * parts, &[input, &totals], &numbers);
    }
    let lanes = cols.div_ceil(run).next_power_of_two().min(items);
    let (groups, numbers) =
        (rows.div_ceil(items / lanes) * parts, [offset, rows, cols, parts, part_len, lanes]);
    script.call(key(false), groups, &[input, &totals, output], &numbers);
    Ok(())
}
