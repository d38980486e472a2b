//! Where a kernel that is too large ends: at a point where few values are live.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::NodeId;
use super::group::Core;
use super::limits::{KERNEL_COST, LOADS, LONG_LOADS, MOST_PASSES, OWN_KERNEL_LOOP_COST, STEP_COST};
use super::limits::{TILE_CELL_BYTES, TILES_COST, TILES_LOADS};
use super::lower::{ValueRef, Work};
use super::program::Program;
use super::roll::Loop;
use crate::ir::Operation;

pub struct Cut {
    /// The first node after it.
    pub before: NodeId,
    /// The values that cross it, and so have to be stored.
    pub live: Vec<NodeId>,
}

/// What a stretch of items puts into a kernel.
#[derive(Default)]
struct Size {
    cost: u64,
    passes: usize,
    loads: FxHashSet<ValueRef>,
    long_loads: usize,
}

pub fn cuts(program: &Program, work: &Work, loops: &[Loop]) -> Vec<Cut> {
    let last_uses = work.last_uses();
    // Only a map has loops. Getting one out of another kernel stores its values, which expanded
    // ones must not be.
    let is_expanded = |found: &Loop| program.expanded[work.items[found.start].node as usize];
    let unrolled: u64 =
        loops.iter().flat_map(Loop::items).map(|item| work.cost(program, item)).sum();
    let places = match work.core {
        Core::Map => where_full(program, work, loops, &last_uses),
        _ if unrolled < OWN_KERNEL_LOOP_COST || loops.iter().any(is_expanded) => {
            where_full(program, work, &[], &last_uses)
        }
        _ => around_loops(program, work, loops),
    };
    // Places rise, so each item is looked at once.
    let (mut live, mut seen) = (Vec::new(), 0);
    let cut = |place: usize| {
        live.extend(std::mem::replace(&mut seen, place)..place);
        live.retain(|&item| last_uses[item] >= place);
        let before = work.items[place..].iter().find(|item| item.neighbour.is_none())?.node;
        Some(Cut { before, live: live.iter().map(|&item| work.items[item].node).collect() })
    };
    places.into_iter().filter_map(cut).collect()
}

/// The places that leave each loop in a kernel without folds, neighbours or a step.
fn around_loops(program: &Program, work: &Work, loops: &[Loop]) -> Vec<usize> {
    let is_special = |items: Range<usize>| {
        work.items[items].iter().any(|item| {
            item.neighbour.is_some()
                || !matches!(program[item.node].operation(), Some(Operation::Call(_)))
        })
    };
    let mut places = Vec::new();
    for (n, found) in loops.iter().enumerate() {
        let previous = n.checked_sub(1).map_or(0, |n| loops[n].items().end);
        let next = loops.get(n + 1).map_or(work.items.len(), |next| next.start);
        places.extend(is_special(previous..found.start).then_some(found.start));
        places.extend(is_special(found.items().end..next).then_some(found.items().end));
    }
    // With none of those, the loop only goes on from the stored results of a fold.
    if places.is_empty() { vec![loops[0].start] } else { places }
}

fn where_full(program: &Program, work: &Work, loops: &[Loop], last_uses: &[usize]) -> Vec<usize> {
    // A cut can come before each of these: an item, or a whole loop.
    let (mut units, mut loops, mut at) = (Vec::new(), loops.iter().peekable(), 0);
    while at < work.items.len() {
        let found = loops.next_if(|found| found.start == at);
        units.push((at, found));
        at = found.map_or(at + 1, |found| found.items().end);
    }
    let mut live = vec![0i64; work.items.len() + 1];
    for (item, &last) in last_uses.iter().enumerate() {
        live[item + 1] += 1;
        live[last + 1] -= 1;
    }
    (1..live.len()).for_each(|at| live[at] += live[at - 1]);

    let (mut places, mut first, mut next, mut size) = (Vec::new(), 0, 0, Size::default());
    while let Some(&(at, found)) = units.get(next) {
        size.add(program, work, at..at + found.map_or(1, Loop::period), units[first].0);
        size.passes += found.map_or(0, |found| found.passes);
        if next > first && !size.fits(work.core) {
            // The later half, so that each kernel gets a fair share.
            let candidates = (first + next).div_ceil(2).max(first + 1)..=next;
            first =
                candidates.min_by_key(|&unit| (live[units[unit].0], Reverse(unit))).unwrap_or(next);
            places.push(units[first].0);
            (next, size) = (first, Size::default());
        } else {
            next += 1;
        }
    }
    if places.is_empty() && !neighbours_fit(program, work) {
        let middle = work.items.len() / 4 + 1..work.items.len() * 3 / 4 + 1;
        places.extend(middle.min_by_key(|&at| live[at]));
    }
    places
}

impl Size {
    /// Items before `first` will be stored, and so loaded.
    fn add(&mut self, program: &Program, work: &Work, items: Range<usize>, first: usize) {
        for at in items {
            self.cost += work.cost(program, at);
            for &arg in &work.items[at].args {
                let node = match arg {
                    ValueRef::Leaf(leaf) if work.leaves[leaf].leaf.kind.has_buffer() => {
                        work.leaves[leaf].node
                    }
                    ValueRef::Item(item) if item < first => work.items[item].node,
                    _ => continue,
                };
                if self.loads.insert(arg) && program[node].len == work.len && work.len > 1 {
                    self.long_loads += 1;
                }
            }
        }
    }

    fn fits(&self, core: Core) -> bool {
        let (cost, loads) = match core {
            Core::Map | Core::Fold(_) => (KERNEL_COST, LOADS),
            Core::Tiles(_) => (TILES_COST, TILES_LOADS),
            Core::Step { .. } => (STEP_COST, LOADS),
        };
        self.cost <= cost
            && self.loads.len() <= loads
            && self.long_loads <= LONG_LOADS
            && self.passes <= MOST_PASSES
    }
}

/// Whether what neighbours share in each stage fits local memory.
fn neighbours_fit(program: &Program, work: &Work) -> bool {
    let (mut stages, mut shared) = (Vec::<usize>::new(), FxHashSet::default());
    for item in work.items.iter().filter(|_| matches!(work.core, Core::Tiles(_))) {
        let stage = |arg: &ValueRef| if let ValueRef::Item(item) = *arg { stages[item] } else { 0 };
        let stage = item.args.iter().map(stage).fold(0, Ord::max);
        shared.extend(item.neighbour.map(|_| (stage, item.node)));
        stages.push(stage + usize::from(item.neighbour.is_some()));
    }
    let mut bytes = vec![0; stages.len()];
    shared.into_iter().for_each(|(stage, node)| bytes[stage] += program[node].element.bytes());
    bytes.into_iter().all(|bytes| bytes <= TILE_CELL_BYTES)
}
