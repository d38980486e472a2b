//! Filters with real coefficients: see `polyphase.cl`, `image.cl` and `recursive.cl`.

use super::script::{Groups, Script, Space};
use super::{Limits, Pass, definitions, flags, kernel_file, type_name};
use crate::backend::opencl::watchdog::WORK_PER_BYTE;
use crate::ir::{Element, ImageFilter, Polyphase, Recursive, Signal, Step};

/// The outputs of an image that a work item sums, one below another.
const RUN: u64 = 16;
/// The widest tile of an image.
const TILE_COLS: u64 = 32;
/// The rows and columns of taps whose samples are in local memory at a time. Each is a kernel to compile.
const PATCHES: [u64; 3] = [3, 5, 7];
/// The same where there are more taps than that, and so several patches.
const REPEATED_PATCH: u64 = 8;

/// The samples of each chunk of a recursive filter that are in local memory at a time.
const SLICE: u64 = 16;
/// More would leave most of the device idle on a block of a stream.
const CHUNKS_PER_GROUP: u64 = 64;
/// The operations of a product and a sum in twice the precision.
const WIDE_WORK: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Polyphase,
    Image { patch: u64 },
    Recursive { sections: u64, phase: Phase },
}

/// The kernels of a recursive filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Ends,
    Carry,
    Samples,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignalPass {
    pub items: u64,
    kind: Kind,
    element: Element,
}

impl SignalPass {
    pub fn source(self) -> String {
        let number = definitions(&[("number", &type_name(self.element))]);
        let sums = number.clone() + "#define result number\n" + kernel_file!("steps/shrunk");
        match self.kind {
            Kind::Polyphase => sums + kernel_file!("steps/polyphase"),
            Kind::Image { patch } => {
                let cols = self.items.min(TILE_COLS);
                let sizes = definitions(&[("RUN", &RUN), ("TILE_COLS", &cols), ("PATCH", &patch)]);
                let one = flags(&[("ONE_PATCH", patch != REPEATED_PATCH)]);
                sums + &sizes + &one + kernel_file!("steps/image")
            }
            Kind::Recursive { sections, phase } => {
                let sizes = definitions(&[
                    ("SECTIONS", &sections),
                    ("CHUNK", &Recursive::CHUNK),
                    ("FAN", &Recursive::FAN),
                    ("SLICE", &SLICE),
                ]);
                let phase =
                    flags(&[("ENDS", phase == Phase::Ends), ("CARRY", phase == Phase::Carry)]);
                number + &sizes + &phase + kernel_file!("steps/recursive")
            }
        }
    }
}

pub fn write(script: &mut Script, limits: Limits, step: Step, signal: Signal) {
    match signal {
        Signal::Polyphase(own) => polyphase(script, limits, step, own),
        Signal::Image(own) => image(script, limits, step, own),
        Signal::Recursive(own) => recursive(script, limits, step, own),
    }
}

fn polyphase(script: &mut Script, limits: Limits, step: Step, filter: Polyphase) {
    let (Step { element, rows, cols, .. }, Polyphase { taps, up, down, first, outputs }) =
        (step, filter);
    let items = limits.items_with(1);
    // The operands of each product come from the cache.
    let work = items * (taps.min(cols) + WORK_PER_BYTE) * 2 * element.bytes();
    script.call(
        Pass::Signal(SignalPass { items, kind: Kind::Polyphase, element }),
        Groups { count: (rows * outputs).div_ceil(items), work },
        &[Space::SecondOperand],
        &[rows, cols, taps, up, down, first, outputs],
    );
}

fn image(script: &mut Script, limits: Limits, step: Step, filter: ImageFilter) {
    let (Step { element, rows, cols, .. }, ImageFilter { taps, first, outputs }) = (step, filter);
    // A tile's border is as large as the tile at most.
    let items = limits.items_with(2 * RUN * element.bytes());
    let width = items.min(TILE_COLS);
    let count = outputs[0].div_ceil(items / width * RUN) * outputs[1].div_ceil(width);
    let patch =
        PATCHES.into_iter().find(|&side| side >= taps[0].max(taps[1])).unwrap_or(REPEATED_PATCH);
    let patches = taps[0].div_ceil(patch) * taps[1].div_ceil(patch);
    let products = 2 * element.parts() as u64 * taps[0] * taps[1];
    let work = items * RUN * (products + (2 * patches + 1) * element.bytes() * WORK_PER_BYTE);
    script.call(
        Pass::Signal(SignalPass { items, kind: Kind::Image { patch }, element }),
        Groups { count, work },
        &[Space::SecondOperand],
        &[[rows, cols], taps, first, outputs].concat(),
    );
}

fn recursive(script: &mut Script, limits: Limits, step: Step, filter: Recursive) {
    let (Step { element, rows, cols, .. }, Recursive { sections, levels }) = (step, filter);
    let items = limits.items_with((SLICE + 1) * element.bytes() + 12).min(CHUNKS_PER_GROUP);
    let pass = |phase| {
        Pass::Signal(SignalPass { items, kind: Kind::Recursive { sections, phase }, element })
    };
    let groups = |per_row: u64, products: u64, elements: u64| Groups {
        count: (rows * per_row).div_ceil(items),
        work: items
            * (products * WIDE_WORK * element.parts() as u64
                + elements * element.bytes() * WORK_PER_BYTE),
    };
    let (order, table_len) = (2 * sections, filter.table_len());
    let spans = |level: u64| cols.div_ceil(Recursive::CHUNK * Recursive::FAN.pow(level as u32));
    let states: Vec<Space> = (0..levels)
        .map(|level| script.scratch(rows * spans(level) * order * 2 * element.bytes()))
        .collect();
    let states = |level: u64| states.get(level as usize).copied().unwrap_or(Space::Unused);

    let along_chunks = |script: &mut Script, phase| {
        let samples = cols.min(Recursive::CHUNK);
        let groups = groups(spans(0), samples * 5 * sections, 2 * samples);
        let numbers = [rows, cols, spans(0), table_len];
        script.call(pass(phase), groups, &[Space::SecondOperand, states(0)], &numbers);
    };
    let carry = |script: &mut Script, level: u64, goes_down: bool| {
        let fan = Recursive::FAN;
        let groups = groups(spans(level + 1), fan * order * order, 4 * fan * order);
        let buffers = [Space::SecondOperand, states(level), states(level + 1)];
        let numbers = [rows, spans(level), level, table_len, goes_down.into()];
        script.call(pass(Phase::Carry), groups, &buffers, &numbers);
    };
    if levels > 0 {
        along_chunks(script, Phase::Ends);
        (0..levels - 1).for_each(|level| carry(script, level, false));
        (0..levels).rev().for_each(|level| carry(script, level, true));
    }
    along_chunks(script, Phase::Samples);
}
