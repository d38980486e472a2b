//! What a kernel runs on, and the checks that every back end makes of it.

use std::ops::Range;

use num_complex::Complex64;
use smallvec::SmallVec;

use super::Place;
use crate::error::{Result, ensure, error};
use crate::ir::{Base, Extent, Flat, FlatLeaf, Grid, LeafKind, Path, Skeleton};

/// What a leaf takes its values from.
#[derive(Clone, Debug)]
pub enum Datum {
    /// Already rounded to the leaf's precision.
    Scalar(Complex64),
    Place(Place),
    /// The seed and stream of random numbers, or the start and end of a range.
    Numbers([i64; 2]),
}

#[derive(Clone, Debug)]
pub struct Binding<'a> {
    pub datum: Datum,
    /// From the leaf's base to its index. That of a table leads to its last element.
    pub path: &'a Path,
}

/// An output of a map or a fold may be the very elements that contiguous loads of the same element
/// size read. It overlaps nothing else.
#[derive(Clone, Debug)]
pub struct Arguments<'a> {
    pub grid: Grid,
    /// For each leaf in turn; for one in a loop, a binding for each pass.
    pub leaves: SmallVec<[Binding<'a>; 8]>,
    /// How often each loop runs.
    pub passes: &'a [u64],
    /// A step's.
    pub second_operand: Option<Place>,
    pub outputs: SmallVec<[Place; 2]>,
}

impl<'a> Arguments<'a> {
    /// The bindings of each leaf. Refuses lists and sizes that do not suit the kernel.
    pub(super) fn per_leaf(&self, flat: &Flat) -> Result<SmallVec<[&[Binding<'a>]; 8]>> {
        let skeleton = match self.grid {
            Grid::Map { .. } => Skeleton::Map,
            Grid::Fold(lines) => Skeleton::Fold(lines.axis),
            Grid::Tiles { .. } => Skeleton::Tiles,
            Grid::Step { .. } => Skeleton::Step,
        };
        let is_sound = (1..=1 << 60).contains(&self.grid.len()) && self.grid.cols() > 0;
        let mismatch = || error!(Internal, "a launch's arguments do not match its kernel");
        let fits = skeleton == flat.skeleton && self.outputs.len() == flat.stores.len();
        (fits && is_sound && !self.passes.contains(&0)).then_some(()).ok_or_else(mismatch)?;

        let mut rest = &self.leaves[..];
        let bindings = |own: &FlatLeaf| {
            let count = own.varies_in.map_or(Some(1), |n| self.passes.get(n).copied())?;
            let suits = |Binding { datum, path }: &Binding| {
                let kind_suits = match datum {
                    Datum::Scalar(_) => own.leaf.kind == LeafKind::Scalar,
                    Datum::Place(_) => own.leaf.kind.has_buffer(),
                    Datum::Numbers(_) => {
                        own.leaf.kind != LeafKind::Scalar && !own.leaf.kind.has_buffer()
                    }
                };
                kind_suits
                    && path.maps.iter().map(|map| map.kind()).eq(own
                        .leaf
                        .access
                        .maps
                        .iter()
                        .copied())
            };
            rest.split_off(..count as usize).filter(|own| own.iter().all(suits))
        };
        let all = flat.leaves.iter().map(bindings).collect::<Option<_>>();
        all.filter(|_| rest.is_empty()).ok_or_else(mismatch)
    }

    /// A range that holds the indices that a leaf reads.
    pub(super) fn indices(&self, leaf: &FlatLeaf, path: &Path) -> Result<Range<i128>> {
        let positions = |section| match self.grid {
            Grid::Step { step, .. } if section == 0 => step.operand_len(),
            Grid::Step { step, .. } if section == 1 => step.output().1,
            grid => grid.len(),
        };
        let positions = positions(leaf.sections[0]).max(positions(leaf.sections[1]));
        let bases = match leaf.leaf.access.base {
            Base::Zero => 1,
            Base::Position => positions,
            Base::Row => positions.div_ceil(self.grid.cols()),
            Base::Col => self.grid.cols(),
        };
        let bounds =
            path.bounds(bases).ok_or_else(|| error!(Internal, "{path:?} leads nowhere"))?;
        let first = if leaf.leaf.kind == LeafKind::Table { 0 } else { *bounds.start() };
        ensure!(first <= *bounds.end(), Internal, "a table is empty");
        Ok(i128::from(first)..i128::from(*bounds.end()) + 1)
    }

    /// The elements that a store writes.
    pub(super) fn stored(&self, flat: &Flat, store: usize) -> Result<Range<i128>> {
        let count = match (flat.stores[store].1, self.grid) {
            (Extent::Elements, grid) => grid.len(),
            (Extent::Lines, Grid::Fold(lines)) if lines.parts == 1 => lines.count(),
            (Extent::States, Grid::Fold(lines)) => {
                let fold = flat.folds.iter().find(|fold| fold.store == Some(store));
                fold.map_or(0, |fold| fold.fold.fields() as u64) * lines.states()
            }
            _ => 0,
        };
        ensure!(count > 0, Internal, "a store does not suit its grid");
        Ok(0..count.into())
    }
}
