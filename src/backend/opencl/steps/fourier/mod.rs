//! Fourier transforms, as passes of `fourier.cl`.
//!
//! A length with a large prime factor becomes a convolution with a chirp (Bluestein's algorithm),
//! which is two transforms of a smooth length. A real row of an even length that fits one pass is
//! transformed as half as many complex points. Other real data is widened as it is loaded, and the
//! unwanted half of its spectrum is dropped as it is stored.

mod butterfly;
mod shape;
mod stages;
mod tables;

use std::hash::{BuildHasher, RandomState};
use std::mem::{Discriminant, discriminant};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

pub use self::shape::most_bytes;
use self::shape::{Exchange, PassShape};
use self::tables::Tables;
use super::script::{Groups, Script, Space};
use super::{Limits, Pass, definitions, kernel_file};
use crate::backend::device::host_bytes;
use crate::backend::opencl::compile::NVIDIA_REGISTERS;
use crate::backend::opencl::watchdog::WORK_PER_BYTE;
use crate::backend::plans::ensure_room_to_plan;
use crate::backend::{Block, Device};
use crate::error::Result;
use crate::ir::{Element, Fourier, Layout, Precision, Step, StepKind};

/// For an item's addresses and counts, beside its points and as many registers again to compute in.
const SPARE_REGISTERS: u64 = 16;
/// Rows go through the passes a few at a time, so that each working buffer stays within this.
const BATCH_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FourierPass {
    precision: Precision,
    shape: PassShape,
    /// Among the passes of a transform.
    first: bool,
    last: bool,
    /// Whether it reads the step's input, and whether it writes its output.
    starts: bool,
    ends: bool,
    /// Whether it is the second, and so shrinks what the first has not.
    evens_out: bool,
    from: Layout,
    /// How many points it drops, or how many rows it sums, is an argument.
    to: Discriminant<Layout>,
    /// Whether it multiplies by one of the tables of Bluestein's algorithm.
    chirp: bool,
    /// Whether each point is two neighbours of a real row.
    paired: bool,
    sequel: Sequel,
}

/// What a pass that has whole rows goes on to do with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sequel {
    None,
    /// The second transform of Bluestein's algorithm.
    Chirp,
    /// These two are steps of their own.
    Transform,
    Transpose,
}

impl FourierPass {
    pub fn items(self) -> u64 {
        self.shape.items()
    }

    /// The registers that an item needs. Left alone, NVIDIA's compiler takes more for loading twiddle
    /// factors early, and too few groups then fit a unit.
    pub fn registers(self) -> u64 {
        let points = self.shape.run() * Element::complex(self.precision).bytes() / 4;
        // Two groups share a unit if they can.
        let groups = if self.items() > 256 { 1 } else { 2 };
        let most = NVIDIA_REGISTERS / (groups * self.items().max(256).next_multiple_of(128));
        // One that sums also keeps its sums, and what its hooks load for every row.
        let copies = if self.sums_powers() { 4 } else { 2 };
        (copies * points + SPARE_REGISTERS).clamp(64, most / 8 * 8)
    }

    fn sums_powers(self) -> bool {
        self.to == discriminant(&Layout::Power { summed: 0 })
    }

    /// For `rows` rows of `size` points, of which a line takes `summed` in turn.
    fn groups(self, rows: u64, size: u64, summed: u64) -> Groups {
        let rows = rows.div_ceil(summed);
        let (points, lines) = (u64::from(self.shape.points), u64::from(self.shape.lines));
        let count = match (size >> u32::from(self.paired)) / points {
            1 => rows.div_ceil(lines),
            columns => rows * columns.div_ceil(lines),
        };
        let moving = 2 * Element::complex(self.precision).bytes() * WORK_PER_BYTE;
        Groups { count, work: summed * lines * points * (moving + 10 * u64::from(points.ilog2())) }
    }

    pub fn source(self) -> String {
        let PassShape { points, lines, lanes, exchange, pitch, .. } = self.shape;
        definitions(&[
            ("POINTS", &points),
            ("LINES", &lines),
            ("LANES", &lanes),
            ("HELD", &self.shape.run()),
            ("PITCH", &pitch),
            ("word", &if exchange == Exchange::AtOnce { "real2" } else { "real" }),
            ("FIRST", &self.first),
            ("LAST", &self.last),
            ("STARTS", &self.starts),
            ("ENDS", &self.ends),
            ("EVENS_OUT", &self.evens_out),
            ("SEQUEL", &(self.sequel as u8)),
            ("FROM_REAL", &matches!(self.from, Layout::Real | Layout::Folded)),
            ("FROM_FOLDED", &(self.from == Layout::Folded)),
            ("FROM_COSINE", &(self.from == Layout::Cosine)),
            ("FROM_HALF", &(self.from == Layout::Half)),
            ("TO_FOLDED", &(self.to == discriminant(&Layout::Folded))),
            ("TO_COSINE", &(self.to == discriminant(&Layout::Cosine))),
            ("TO_HALF", &(self.to == discriminant(&Layout::Half))),
            ("TO_PARTS", &(self.to == discriminant(&Layout::Parts { dropped: 0 }))),
            ("TO_POWER", &u8::from(self.sums_powers())),
            ("CHIRP", &self.chirp),
            ("PAIRED", &self.paired),
            ("GREATEST", &self.precision.pick("FLT_MAX", "DBL_MAX")),
            ("STAGES", &stages::source(self)),
        ]) + kernel_file!("steps/fourier")
    }
}

/// The rows that a pass reads or writes: from `row` on, each of `len` points.
struct Side {
    space: Space,
    row: u64,
    len: u64,
}

/// What every Fourier transform, or every cosine transform, of one length and precision needs.
pub struct TransformPlan {
    /// The length of the transforms that the passes make.
    size: u64,
    passes: Vec<PassShape>,
    /// In place of a single pass, from real rows to half spectra.
    paired: Option<PassShape>,
    limits: Limits,
    tables: Tables,
    /// The device's copy of the tables, which it drops when it needs the room.
    resident: Mutex<Weak<Block>>,
}

impl TransformPlan {
    /// Slow.
    pub fn new(
        device: &Device,
        limits: Limits,
        precision: Precision,
        fourier: Fourier,
    ) -> Result<Self> {
        let len = fourier.len;
        let size = if Fourier::is_smooth(len) { len } else { shape::chirp_size(len) };
        let element = Element::complex(precision);
        let factors = if fourier.is_cosine() { len } else { 0 };
        if size != len {
            device.admit(size + len + factors, element)?;
            ensure_room_to_plan(device, (size + factors) * Tables::MOST_BYTES_PER_POINT)?;
        } else if factors > 0 {
            device.admit(factors, element)?;
            // A table takes up to three times its size while it grows.
            ensure_room_to_plan(device, 3 * factors * element.bytes())?;
        }
        let passes = shape::passes(size as u32, precision, limits);
        let is_single = (size, passes.len()) == (len, 1);
        let paired = is_single.then(|| shape::paired(len as u32, precision, limits)).flatten();
        let tables = Tables::new(fourier, size, &passes, paired, precision);
        Ok(Self { size, passes, paired, limits, tables, resident: Mutex::default() })
    }

    pub fn bytes(&self) -> u64 {
        self.tables.bytes.len() as u64
    }

    pub fn upload(&self, device: &'static Device) -> Result<Arc<Block>> {
        let mut resident = self.resident.lock();
        if let Some(block) = resident.upgrade() {
            return Ok(block);
        }
        let (block, mut data) = (device.allocate(self.bytes())?, host_bytes(self.bytes())?);
        data.copy_from_slice(&self.tables.bytes);
        device.backend()?.send(data, &block.at(0))?;
        let block = device.keep(block);
        *resident = Arc::downgrade(&block);
        Ok(block)
    }

    /// Each launch's pass, the length of the transforms done before it, and its twiddle factors.
    fn launches(&self, fourier: Fourier, precision: Precision) -> Vec<(FourierPass, u64, u64)> {
        let (chirps, mut launches) = (self.size != fourier.len, Vec::new());
        // A single pass does both of Bluestein's transforms.
        let last_round = usize::from(chirps && self.passes.len() > 1);
        for round in 0..=last_round {
            let mut done = 1;
            for (&shape, &twiddles) in self.passes.iter().zip(&self.tables.twiddles) {
                let (first, last) = (done == 1, done * u64::from(shape.points) == self.size);
                let (starts, ends) = (first && round == 0, last && round == last_round);
                let pass = FourierPass {
                    precision,
                    shape,
                    first,
                    last,
                    starts,
                    ends,
                    evens_out: launches.len() == 1,
                    from: if starts { fourier.from } else { Layout::Complex },
                    to: discriminant(if ends { &fourier.to } else { &Layout::Complex }),
                    chirp: chirps && (starts || last),
                    paired: false,
                    sequel: if chirps && last_round == 0 { Sequel::Chirp } else { Sequel::None },
                };
                launches.push((pass, done, twiddles));
                done *= u64::from(shape.points);
            }
        }
        if let (Some(shape), Layout::Real, Layout::Half, false) =
            (self.paired, fourier.from, fourier.to, fourier.inverse)
        {
            let pass = FourierPass { shape, paired: true, ..launches[0].0 };
            launches[0] = (pass, 1, self.tables.paired_twiddles);
        }
        launches
    }

    /// None if it cannot go on to the sequel.
    pub fn write(
        &self,
        script: &mut Script,
        step: Step,
        fourier: Fourier,
        sequel: Option<Step>,
    ) -> Option<()> {
        let (precision, size, tables) = (step.element.precision, self.size, &self.tables);
        let (mut launches, mut inverses) =
            (self.launches(fourier, precision), u64::from(fourier.inverse));
        let mut last = fourier.to;
        match (sequel.map(|own| own.kind), &mut launches[..]) {
            (None, _) => {}
            (Some(StepKind::Fourier(next)), [(pass, ..)]) if !pass.paired => {
                (pass.sequel, pass.to, last) = (Sequel::Transform, discriminant(&next.to), next.to);
                inverses += 2 * u64::from(next.inverse);
            }
            (Some(StepKind::Transpose), [(pass, ..)]) if size == fourier.len => {
                let shape = pass.shape.transposing(precision, self.limits)?;
                (!pass.paired || shape.can_mirror()).then_some(())?;
                (pass.sequel, pass.shape) = (Sequel::Transpose, shape);
            }
            _ => return None,
        }
        let dropped = if let Layout::Parts { dropped } = last { dropped.into() } else { 0 };
        let row_bytes = size * Element::complex(precision).bytes();
        let batch = if launches.len() > 1 { (BATCH_BYTES / row_bytes).max(1) } else { step.rows };
        let batch = batch.next_multiple_of(last.summed()).min(step.rows);
        let scratch = (1..launches.len().min(3)).map(|_| script.scratch(batch * row_bytes));
        let scratch: Vec<_> = scratch.collect();
        // One for the row, and one for each line of the first pass. A single pass marks nothing.
        let marks_per_row = 1 + size / u64::from(self.passes[0].points);
        let marks = if scratch.is_empty() {
            Space::Unused
        } else {
            script.scratch(batch * marks_per_row * 8)
        };

        for top in (0..step.rows).step_by(batch as usize) {
            // No buffer holds a new random number already, so the marks need no clearing.
            let (rows, stamp) = (batch.min(step.rows - top), RandomState::new().hash_one(top));
            let mut from = Side { space: Space::Unused, row: top, len: fourier.len };
            for (index, &(pass, done, twiddles)) in launches.iter().enumerate() {
                let summed = if pass.ends { last.summed() } else { 1 };
                let to = match pass.ends {
                    true => Side { space: Space::Unused, row: top / summed, len: fourier.len },
                    false => Side { space: scratch[index % 2], row: 0, len: size },
                };
                let buffers = [from.space, to.space, Space::Tables, marks];
                let numbers = [
                    &[from.row, to.row, rows, size, done, from.len, to.len][..],
                    &[dropped, summed, inverses, stamp, marks_per_row, twiddles],
                    &[tables.coarse, tables.fine, tables.fine_bits],
                    &[tables.chirp, tables.spectrum, tables.untangling],
                ];
                script.call(
                    Pass::Fourier(pass),
                    pass.groups(rows, size, summed),
                    &buffers,
                    &numbers.concat(),
                );
                from = to;
            }
        }
        Some(())
    }
}
