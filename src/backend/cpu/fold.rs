//! Folding blocks lane by lane, and then the lanes into one another.
//!
//! # Safety
//! The unsafe functions need the blocks passed to be good for the lengths given, and those to be
//! within the folder's width. `width` and `lines` stay the same from one `finish` to the next.

use std::mem;
use std::sync::Arc;

use once_cell::sync::Lazy;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kernels::{Float, pairwise, with_float};
use super::memory::Scratch;
use super::routine::{Frame, Routine};
use super::simd::Simd;
use super::transfer::{copy, fill, transpose};
use super::{MAX_BLOCK, block_len};
use crate::ir::{Fold, Interned, Precision};

/// The elements in a block of this fold. Its order follows from that, so what is fused into it has
/// no say. A sum does so little per element that it gains from long blocks.
pub fn fold_block(fold: &Fold) -> usize {
    if fold.additive { MAX_BLOCK } else { block_len(fold.precision) }
}

/// The compiled form of a fold's `merge`. Folds are few and never freed, so all are kept.
pub fn merge_routine(fold: Interned<Fold>) -> Arc<Routine> {
    static ROUTINES: Lazy<Mutex<FxHashMap<Interned<Fold>, Arc<Routine>>>> =
        Lazy::new(Mutex::default);
    let compile = || Arc::new(Routine::new(&fold.merge, &vec![false; 2 * fold.fields()]));
    ROUTINES.lock().entry(fold).or_insert_with(compile).clone()
}

/// Merges the `parts` shares of one line in a fixed order, and returns the fields of the result.
///
/// `states` holds them as a launch leaves them, at any alignment.
pub fn merge_states(fold: Interned<Fold>, states: &[u8], parts: usize) -> Vec<f64> {
    let size = fold.precision.bytes() as usize;
    assert!(states.len() / size / fold.fields() >= parts, "states are missing");
    // Blocks of one length leave the fewest lanes to pad.
    let width = parts.div_ceil(parts.div_ceil(block_len(fold.precision)).max(1)).max(1);
    let routine = merge_routine(fold);
    let mut folder = Folder::new(&fold, &routine, Simd::best(), width);
    // SAFETY: the folder is `width` wide, and the states read are within `states`. They are copied
    // bytewise to aligned blocks before they are read as numbers.
    unsafe {
        for first in (0..parts).step_by(width) {
            let field = |field| states[(field * parts + first) * size..].as_ptr().cast_mut();
            let fields: Bank = (0..fold.fields()).map(field).collect();
            let len = width.min(parts - first);
            if mem::take(&mut folder.lanes.empty) {
                pad(&fold, &fields, &folder.lanes.total, len, width);
            } else {
                pad(&fold, &fields, &folder.staged, len, width);
                folder.lanes.absorb(&folder.staged, width);
            }
        }
        let fields = folder.finish(width, 1).iter();
        fields
            .map(|field| with_float!(fold.precision, T => field.cast::<T>().read().widen()))
            .collect()
    }
}

/// A block for each field of a state, or for each of its terms.
type Bank = SmallVec<[*mut u8; 8]>;

fn lane(precision: Precision, block: *mut u8, n: usize) -> *mut u8 {
    block.wrapping_add(n * precision.bytes() as usize)
}

/// Copies `len` lanes, unless they are in place, and makes the rest of `width` neutral.
unsafe fn pad(fold: &Fold, from: &[*mut u8], to: &[*mut u8], len: usize, width: usize) {
    for ((&from, &to), &neutral) in from.iter().zip(to).zip(&fold.neutral) {
        // SAFETY: the caller's promise.
        unsafe {
            if from != to {
                copy(fold.precision, from, to, len);
            }
            fill(fold.precision, lane(fold.precision, to, len), neutral, width - len);
        }
    }
}

/// A running state in each lane.
struct Lanes<'a> {
    fold: &'a Fold,
    merge: Frame<'a>,
    neutral: Bank,
    /// Counts as neutral while `empty`.
    total: Bank,
    empty: bool,
    spare: Bank,
}

impl Lanes<'_> {
    /// Merges states into the first `width` lanes. Fields that `states` lacks are neutral.
    unsafe fn absorb(&mut self, states: &[*mut u8], width: usize) {
        let left = if mem::take(&mut self.empty) { &self.neutral } else { &self.total };
        self.merge.bind_params(0, left);
        self.merge.bind_params(left.len(), states);
        self.merge.bind_params(left.len() + states.len(), &self.neutral[states.len()..]);
        // SAFETY: the caller's promise, and `spare` is none of the arguments.
        unsafe { run_into(&mut self.merge, &self.spare, width) };
        mem::swap(&mut self.total, &mut self.spare);
    }

    /// Merges lane `i` into lane `i % lines`, by halves, and leaves the lanes empty.
    unsafe fn collapse(&mut self, mut width: usize, lines: usize) -> &[*mut u8] {
        if mem::replace(&mut self.empty, true) {
            return &self.neutral;
        }
        let precision = self.fold.precision;
        let lane = |block, n| lane(precision, block, n);
        while width > lines {
            let pairs = width / lines / 2 * lines;
            width -= pairs;
            self.merge.bind_params(0, &self.total);
            for (field, &block) in self.total.iter().enumerate() {
                self.merge.bind_params(self.total.len() + field, &[lane(block, width)]);
            }
            // SAFETY: all lanes are within the width given, and `spare` is not `total`.
            unsafe {
                run_into(&mut self.merge, &self.spare, pairs);
                if width > pairs {
                    for (&from, &to) in self.total.iter().zip(&self.spare) {
                        copy(precision, lane(from, pairs), lane(to, pairs), lines);
                    }
                }
            }
            mem::swap(&mut self.total, &mut self.spare);
        }
        &self.total
    }
}

/// Runs a routine into `results`, which overlap nothing.
unsafe fn run_into(frame: &mut Frame, results: &[*mut u8], len: usize) {
    results.iter().enumerate().for_each(|(n, &result)| frame.aim_result(n, result));
    // SAFETY: the caller's promise.
    unsafe {
        frame.run(len);
        results.iter().enumerate().for_each(|(n, &result)| frame.deliver_result(n, result, len));
    }
}

/// One thread's working space for a fold.
pub struct Folder<'a> {
    fold: &'a Fold,
    simd: Simd,
    lanes: Lanes<'a>,
    staged: Bank,
    /// Plain sums of terms that wait to be merged, and the number of lanes that they fill.
    sums: Bank,
    summed: usize,
    _scratch: Scratch,
}

impl<'a> Folder<'a> {
    pub fn new(fold: &'a Fold, merge: &'a Routine, simd: Simd, width: usize) -> Self {
        let merge = Frame::new(merge, simd, width, &[]);
        let scratch = Scratch::new(4 * fold.fields() + fold.terms());
        let mut blocks = scratch.blocks();
        let mut bank = |len| -> Bank { blocks.by_ref().take(len).collect() };
        let [neutral, total, spare, staged] = [fold.fields(); 4].map(&mut bank);
        for (&block, &value) in neutral.iter().zip(&fold.neutral) {
            // SAFETY: the frame has checked that `width` is within a block.
            unsafe { fill(fold.precision, block, value, width) };
        }
        let lanes = Lanes { fold, merge, neutral, total, empty: true, spare };
        Self { fold, simd, lanes, staged, sums: bank(fold.terms()), summed: 0, _scratch: scratch }
    }

    /// Takes the terms of `len` elements, for the first lanes.
    pub unsafe fn push(&mut self, terms: &[*mut u8], len: usize, width: usize, lines: usize) {
        let (precision, piece) = (self.fold.precision, width / Fold::PLAIN_TERMS);
        let lanes = pairwise::lanes(precision);
        let plain = self.fold.additive
            && width.is_multiple_of(Fold::PLAIN_TERMS * lanes)
            && lanes.is_multiple_of(lines);
        // SAFETY: the caller's promise. `sums` is emptied as soon as it is `width` long.
        unsafe {
            let mut terms = terms;
            if len < width {
                pad(self.fold, terms, &self.staged, len, width);
                terms = &self.staged[..terms.len()];
            }
            if !plain {
                return self.lanes.absorb(terms, width);
            }
            for (&terms, &sums) in terms.iter().zip(&self.sums) {
                pairwise::add(
                    self.simd,
                    precision,
                    lane(precision, sums, self.summed),
                    terms,
                    piece,
                );
            }
            self.summed += piece;
            if self.summed == width {
                self.lanes.absorb(&self.sums, mem::take(&mut self.summed));
            }
        }
    }

    /// Takes the terms of `lines` whole lines that follow one another.
    pub unsafe fn push_transposed(&mut self, terms: &[*mut u8], lines: usize, width: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            for (&from, &to) in terms.iter().zip(&self.staged) {
                transpose(self.fold.precision, from, to, lines, width / lines);
            }
            self.lanes.absorb(&self.staged[..terms.len()], width);
        }
    }

    /// Gives a block for each field, with the state of each line, and starts afresh.
    pub unsafe fn finish(&mut self, mut width: usize, lines: usize) -> &[*mut u8] {
        let summed = mem::take(&mut self.summed);
        // SAFETY: the caller's promise.
        unsafe {
            if summed > 0 {
                width = if self.lanes.empty { summed } else { width };
                pad(self.fold, &self.sums, &self.sums, summed, width);
                self.lanes.absorb(&self.sums, width);
            }
            self.lanes.collapse(width, lines)
        }
    }
}
