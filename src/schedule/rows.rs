//! Finding the leaves that need no division. A fold along rows, a transform and a product know the row
//! and the column of each position, and so do the broadcasts, blocks and frames that have their rows.

use super::group::Core;
use super::lower::{ValueRef, Work};
use super::program::Program;
use crate::ir::{Axis, Base, Map, Operation, Rows, Step, StepKind};

pub fn mark_known(program: &Program, work: &mut Work) {
    let lengths = match work.core {
        Core::Fold(lines) if lines.axis == Axis::Rows => vec![lines.cols],
        Core::Step {
            step: step @ Step { kind: StepKind::Fourier(_) | StepKind::MatMul(_), .. },
            sequel,
        } => {
            let results = [step].into_iter().chain(sequel).map(|own| own.output_shape()[1]);
            [step.cols].into_iter().chain(results).collect()
        }
        _ => return,
    };
    let sides = sides(program, work, lengths.len());
    for (bound, sides) in work.leaves.iter_mut().zip(sides) {
        let cols = match (bound.leaf.access.base, bound.path.maps.first()) {
            (Base::Row | Base::Col, _) => work.cols,
            (Base::Position, Some(&Map::Matrix { cols, .. })) => Some(cols as u64),
            _ => continue,
        };
        if (0..lengths.len()).all(|side| sides & 1 << side == 0 || cols == Some(lengths[side])) {
            bound.leaf.access.rows = Rows::Known;
        }
    }
}

/// For each leaf, a bit for each of the `count` sides of the kernel's steps on which it is read.
fn sides(program: &Program, work: &Work, count: usize) -> Vec<u8> {
    let (mut leaves, mut items) = (vec![0; work.leaves.len()], vec![0; work.items.len()]);
    let mut note = |items: &mut [u8], value: ValueRef, sides: u8| match value {
        ValueRef::Leaf(leaf) => leaves[leaf] |= sides,
        ValueRef::Item(item) => items[item] |= sides,
    };
    work.stores.iter().for_each(|&(value, ..)| note(&mut items, value, 1 << (count - 1)));
    for (at, item) in work.items.iter().enumerate().rev() {
        let is_step = matches!(program[item.node].operation(), Some(Operation::Step(_)));
        let sides = items[at] >> u8::from(is_step);
        item.args.iter().for_each(|&arg| note(&mut items, arg, sides));
    }
    leaves
}
