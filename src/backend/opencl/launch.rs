//! One launch of a generated kernel: its arguments, checked against their memory, and its grid.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::codegen::{Numbers, Signature};
use super::geometry::{Geometry, Style, TILE_COLS};
use super::runtime::{Arg, Context, EntryPoint};
use super::watchdog::{WORK_PER_BYTE, in_submissions};
use crate::backend::tiles::Tiles;
use crate::backend::{Arguments, Binding, Block, Datum, Device, Place};
use crate::error::{Result, ensure, error};
use crate::ir::{
    Axis, Base, Element, Extent, Flat, Grid, Leaf, LeafKind, Lines, Map, Precision, Role,
};
use crate::schedule::limits::{RANDOM_COST, SCATTERED_BYTES};

/// A kernel that has been built.
pub struct Generated {
    pub entry: EntryPoint,
    pub flat: Flat,
    pub signature: Signature,
    pub style: Style,
    pub shape: Geometry,
}

pub type Args<'a> = SmallVec<[Arg<'a>; 24]>;

/// The numbers of a launch that are not arguments, on the device. They go back to the pool once the
/// launch is queued: their next user comes later in the queue.
pub struct NumberTable {
    _block: Block,
    place: Place,
}

/// The numbers that `codegen::signature::names` lists.
fn numbers<'a>(leaf: &Leaf, Binding { datum, path }: &Binding) -> SmallVec<[Arg<'a>; 4]> {
    let Element { precision, .. } = leaf.element;
    let mut numbers: SmallVec<[i64; 4]> = match *datum {
        Datum::Scalar(z) => {
            let parts = [z.re, z.im].into_iter().take(leaf.element.parts());
            let argument = |x| match precision {
                Precision::Single => Arg::Float(x as f32),
                Precision::Double => Arg::Double(x),
                Precision::Int32 => Arg::Int(x as i32),
                Precision::Int64 => Arg::Long(x as i64),
            };
            return parts.map(argument).collect();
        }
        Datum::Place(ref place) if leaf.kind == LeafKind::Table => {
            smallvec![(place.offset / precision.bytes()) as i64, path.offset + 1]
        }
        Datum::Place(ref place) => {
            smallvec![
                (place.offset / precision.bytes()) as i64
                    + path.offset * leaf.element.parts() as i64
            ]
        }
        Datum::Numbers(_) if leaf.kind == LeafKind::Position => smallvec![path.offset],
        Datum::Numbers([first, second]) => smallvec![path.offset, first, second],
    };
    for &map in &path.maps {
        match map {
            Map::Linear { offset, stride } => numbers.extend([offset, stride]),
            Map::Wrap { by, len } | Map::Clamp { by, len } => numbers.extend([by, len]),
            Map::Matrix { cols, row_stride, col_stride } => {
                numbers.extend([cols, inverse_of(cols as u64), row_stride, col_stride]);
            }
        }
    }
    numbers.into_iter().map(Arg::Long).collect()
}

/// What `quotient` in `kernels/prelude/maps.cl` multiplies by.
fn inverse_of(divisor: u64) -> i64 {
    let bits = divisor.next_power_of_two().ilog2();
    (1u128 << (63 + bits)).div_ceil(divisor.into()) as i64
}

fn longs<const N: usize>(numbers: [u64; N]) -> [Arg<'static>; N] {
    numbers.map(|number| Arg::Long(number as i64))
}

impl Generated {
    /// Where each loop's rows start in the table, and then its length.
    fn table_starts(&self, arguments: &Arguments) -> SmallVec<[usize; 4]> {
        let mut starts = smallvec![self.signature.spilled];
        for (n, (&words, &passes)) in self.signature.rows.iter().zip(arguments.passes).enumerate() {
            starts.push(starts[n] + words * passes as usize);
        }
        starts
    }

    /// Queueing. Sends the table, if the kernel has one.
    pub fn table(
        &self,
        device: &'static Device,
        arguments: &Arguments,
    ) -> Result<Option<NumberTable>> {
        if !self.signature.has_table() {
            return Ok(None);
        }
        let starts = self.table_starts(arguments);
        let mut words = vec![0u64; starts[starts.len() - 1]];
        for ((own, &place), bindings) in
            self.flat.leaves.iter().zip(&self.signature.leaves).zip(arguments.per_leaf(&self.flat)?)
        {
            for (pass, binding) in bindings.iter().enumerate() {
                let first = match place {
                    Numbers::Arguments => continue,
                    Numbers::Table(first) => first,
                    Numbers::Row { number, first } => {
                        starts[number] + pass * self.signature.rows[number] + first
                    }
                };
                for (word, number) in words[first..].iter_mut().zip(numbers(&own.leaf, binding)) {
                    *word = match number {
                        Arg::Float(x) => x.to_bits().into(),
                        Arg::Double(x) => x.to_bits(),
                        Arg::Int(n) => n as u64,
                        Arg::Long(n) => n as u64,
                        _ => unreachable!("a leaf has no other numbers"),
                    };
                }
            }
        }
        let block = device.allocate(size_of_val(&words[..]) as u64)?;
        let place = block.at(0);
        device.backend()?.send(bytemuck::cast_slice(&words).to_vec(), &place)?;
        Ok(Some(NumberTable { _block: block, place }))
    }

    /// The arguments for `PARAMETERS`, and whether runs are aligned in every buffer if they start
    /// `skew` elements early.
    pub fn bind<'a>(
        &self,
        context: &Context,
        arguments: &'a Arguments,
        table: Option<&'a NumberTable>,
        skew: u64,
    ) -> Result<(Args<'a>, bool)> {
        let (flat, cols, mut list) = (&self.flat, arguments.grid.cols(), Args::new());
        let buffer = |place: &'a Place, element: Element, indices: Range<i128>| {
            let offset = place.offset;
            ensure!(
                offset.is_multiple_of(element.precision.bytes()),
                Internal,
                "{element} data cannot start at {offset}"
            );
            context.holding(place, element.bytes(), indices)
        };
        let is_aligned = |place: &Place, element: Element, first: i64| {
            self.shape.is_aligned(
                element.bytes(),
                place.offset.wrapping_add_signed(first * element.bytes() as i64),
            )
        };
        list.push(Arg::Int(0));
        if self.signature.has_cols {
            list.extend([Arg::Long(cols as i64), Arg::Long(inverse_of(cols))]);
        }
        if let Some(NumberTable { place, .. }) = table {
            list.push(Arg::Buffer(context.holding(place, 1, 0..1)?));
        }
        for (&passes, start) in arguments.passes.iter().zip(self.table_starts(arguments)) {
            list.extend([Arg::Int(passes as i32), Arg::Int(start as i32)]);
        }

        let mut aligned = true;
        for ((own, &place), bindings) in
            flat.leaves.iter().zip(&self.signature.leaves).zip(arguments.per_leaf(flat)?)
        {
            let (Leaf { element, access, .. }, mut first) = (&own.leaf, None);
            let is_per_run = !matches!(arguments.grid, Grid::Fold(lines) if access.is_constant_along(lines.axis));
            for binding in bindings {
                let indices = arguments.indices(own, binding.path)?;
                let Datum::Place(place) = &binding.datum else { continue };
                let buffer = buffer(place, *element, indices)?;
                let is_same = std::ptr::eq(*first.get_or_insert(buffer), buffer);
                ensure!(is_same, Internal, "the passes of a loop read different buffers");
                if is_per_run
                    && access.maps.is_empty()
                    && matches!(access.base, Base::Position | Base::Col)
                {
                    aligned &= is_aligned(place, *element, binding.path.offset - skew as i64);
                }
            }
            list.extend(first.map(Arg::Buffer));
            if place == Numbers::Arguments {
                list.extend(numbers(&own.leaf, &bindings[0]));
            }
            if is_per_run
                && matches!(access.base, Base::Row | Base::Col)
                && !matches!(arguments.grid, Grid::Fold(Lines { axis: Axis::Rows, .. }))
            {
                // A whole run must not straddle two rows.
                aligned &= [cols, skew].iter().all(|n| n.is_multiple_of(self.shape.width()));
            }
        }
        for (store, (place, &(element, extent))) in
            arguments.outputs.iter().zip(&flat.stores).enumerate()
        {
            list.push(Arg::Buffer(buffer(place, element, arguments.stored(flat, store)?)?));
            list.push(Arg::Long((place.offset / element.precision.bytes()) as i64));
            aligned &= extent != Extent::Elements || is_aligned(place, element, -(skew as i64));
        }
        Ok((list, aligned))
    }

    pub fn precision(&self) -> Precision {
        if self.flat.uses(Precision::Double) { Precision::Double } else { Precision::Single }
    }

    /// The operations for each position, as the watchdog counts them.
    pub fn work(&self, arguments: &Arguments) -> u64 {
        let flat = &self.flat;
        let section = |(number, section): (usize, &crate::ir::Section)| {
            let leaves = flat.leaves_of(number).map(|leaf| match &flat.leaves[leaf].leaf {
                Leaf { kind: LeafKind::Random, .. } => RANDOM_COST,
                Leaf { kind: LeafKind::Table, .. } => SCATTERED_BYTES * WORK_PER_BYTE,
                Leaf { kind: LeafKind::Load, element, access } if access.base == Base::Position => {
                    element.bytes() * WORK_PER_BYTE
                }
                _ => 0,
            });
            // `Op::cost` is the size of code, and the long primitives run for about four times that.
            let cost = 4 * u64::from(section.code.cost()) + leaves.sum::<u64>();
            match section.role {
                Role::Loop(number) => cost * arguments.passes[number],
                Role::Elements => cost,
                Role::Lines => 0,
            }
        };
        let merges = flat.folds.iter().map(|own| u64::from(own.fold.merge.cost()));
        let stores = flat.stores.iter().map(|(element, _)| element.bytes() * WORK_PER_BYTE);
        flat.sections.iter().enumerate().map(section).chain(merges).chain(stores).sum()
    }

    /// Queueing.
    pub fn launch(
        &self,
        context: &Context,
        device: &'static Device,
        arguments: &Arguments,
    ) -> Result<()> {
        let (flat, shape) = (&self.flat, self.shape);
        let skew = match (arguments.grid, flat.stores.first().zip(arguments.outputs.first())) {
            (Grid::Map { .. }, Some(((element, _), place))) => {
                shape.skew(element.bytes(), place.offset)
            }
            _ => 0,
        };
        let table = self.table(device, arguments)?;
        let (mut list, aligned) = self.bind(context, arguments, table.as_ref(), skew)?;
        let groups = match arguments.grid {
            Grid::Map { len, .. } => {
                // Neighbouring items then read neighbouring elements of a rotated or reversed operand.
                let is_mapped = |leaf: &Leaf| {
                    leaf.kind == LeafKind::Load
                        && leaf.access.base == Base::Position
                        && !leaf.access.maps.is_empty()
                };
                let is_whole = aligned
                    && (shape.group == 1 || !flat.leaves.iter().any(|own| is_mapped(&own.leaf)));
                list.extend(longs([
                    if is_whole { (len + 1).saturating_sub(shape.tile()) } else { 0 },
                    skew,
                    len,
                ]));
                shape.groups(skew + len)
            }
            Grid::Fold(lines) => {
                let teams = self.style.teams(lines);
                let rows_align =
                    lines.rows == 1 || shape.lanes > 1 || teams.width.is_multiple_of(shape.width());
                let [line_pitch, part_pitch] = lines.pitches();
                list.push(Arg::Int((aligned && rows_align).into()));
                list.extend(longs([lines.rows, lines.parts, line_pitch, part_pitch, teams.share]));
                list.push(Arg::Int(teams.size as i32));
                match lines.axis {
                    Axis::Rows => list.push(Arg::Int(teams.tasks as i32)),
                    Axis::Cols => {
                        list.extend([Arg::Long(teams.width as i64), Arg::Int(teams.across as i32)])
                    }
                }
                teams.groups
            }
            Grid::Tiles { len, pitch, .. } => {
                let halo = shape.halo(flat);
                let size = if halo[0] == 0 {
                    [1, shape.tile_rows * TILE_COLS]
                } else {
                    [shape.tile_rows, TILE_COLS]
                };
                let tiles = Tiles::new(len, pitch, halo, size);
                // Tiles start anywhere in a row.
                let in_rows = shape.width() == 1 || !self.signature.has_cols;
                let rows_align = halo[0] == 0 || pitch.is_multiple_of(shape.run);
                list.push(Arg::Int((aligned && in_rows && rows_align).into()));
                list.extend(longs([len, tiles.pitch, tiles.across()]));
                tiles.count()
            }
            Grid::Step { .. } => return Err(error!(Internal, "a step has its own launches")),
        };

        list.insert(0, Arg::Long(0));
        let work = self.work(arguments).saturating_mul(arguments.grid.len().div_ceil(groups));
        in_submissions(context, self.precision(), groups, work, |groups| {
            list[0] = Arg::Long(groups.start as i64);
            // SAFETY: the list follows the parameters, and every range in it has been checked.
            match unsafe {
                self.entry.enqueue(
                    &list,
                    (groups.end - groups.start) as usize,
                    shape.group as usize,
                )
            } {
                // Some elements may have been overwritten.
                Err(cause) if groups.start > 0 => Err(context.queue.lose(cause)),
                queued => queued,
            }
        })
    }
}
