//! FIR filters: see `filter.cl`.

use super::script::Script;
use super::{Key, Limits, definitions, type_name};
use crate::backend::Place;
use crate::backend::signal::{Filter, Task};
use crate::error::{Result, ensure};
use crate::ir::Element;

/// Adjacent outputs of one work item.
const RUN: u64 = 7;
/// More would leave most of the device idle on a block of a stream.
const MOST_ITEMS: u64 = 128;

/// A system resets a GPU that drives a display if one kernel runs for seconds.
const PRODUCTS_PER_LAUNCH: u64 = 1 << 34;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub items: u64,
    sample: Element,
    tap: Element,
}

impl Kernel {
    pub fn source(self) -> String {
        let Self { items, sample, tap } = self;
        let result = Element { complex: sample.complex || tap.complex, ..sample };
        let product = if sample.complex && tap.complex { "times(a, b)" } else { "((a) * (b))" };
        definitions(&[
            ("number", &type_name(sample)),
            ("tap", &type_name(tap)),
            ("result", &type_name(result)),
            ("PRODUCT(a, b)", &product),
            ("RUN", &RUN),
            ("CHUNK", &(RUN * (items / RUN).max(1))),
        ]) + kernel_file!("filter")
    }
}

/// For llvmpipe's 65535 passes of loops. A work item takes up to 8 for a tap, and 16 for a phase.
pub fn ensure_short(Filter { taps, factor, .. }: Filter) -> Result<()> {
    const MOST: u64 = 8000;
    ensure!(
        taps + 2 * factor.min(taps) <= MOST,
        Unsupported,
        "llvmpipe cuts long loops short, so Taps.Length + 2 * Factor may be at most {MOST}"
    );
    Ok(())
}

pub fn write(
    script: &mut Script,
    limits: Limits,
    task: Task,
    Filter { taps, complex_taps, first, factor, outputs }: Filter,
    places: [&Place; 3],
) {
    let (sample, tap) = (task.element, Element { complex: complex_taps, ..task.element });
    // Samples and results for each run, and as much again at most for a chunk of taps.
    let items = limits.items_with(3 * RUN * task.output().0.bytes()).min(MOST_ITEMS);
    let groups = task.rows * outputs.div_ceil(items * RUN);
    let (offset, taps_offset) = (places[0].offset / sample.bytes(), places[1].offset / tap.bytes());
    let most = (PRODUCTS_PER_LAUNCH / (items * RUN * taps.max(items))).max(1);
    for skipped in (0..groups).step_by(most as usize) {
        let numbers = [skipped, offset, taps_offset, task.cols, taps, first, factor, outputs];
        let key = Key::Filter(Kernel { items, sample, tap });
        script.call(key, most.min(groups - skipped), &places, &numbers);
    }
}
