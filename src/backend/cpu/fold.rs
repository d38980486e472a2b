//! Folding blocks lane by lane, and then the lanes into one another.

use std::mem;
use std::sync::Arc;

use once_cell::sync::Lazy;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::BLOCK;
use super::kernels::{self, Float, with_float};
use super::memory::Scratch;
use super::routine::{Frame, Routine};
use super::simd::Simd;
use super::transfer::{copy, fill, transpose};
use crate::ir::{Fold, Interned, Op};

/// How many levels of plain pairs an additive fold's terms go through before they are merged.
const LEVELS: usize = Fold::PLAIN_TERMS.ilog2() as usize;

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
    // Narrower than a block, because the lanes must be made neutral and collapsed as well.
    let width = parts.clamp(1, BLOCK / 2);
    let routine = merge_routine(fold);
    let mut folder = Folder::new(&fold, &routine, Simd::best(), width);
    // SAFETY: the folder is `width` wide, and the states read are within `states`. They are copied
    // bytewise to aligned blocks before they are read as numbers.
    unsafe {
        for first in (0..parts).step_by(width) {
            let field = |field| states[(field * parts + first) * size..].as_ptr().cast_mut();
            let fields: Bank = (0..fold.fields()).map(field).collect();
            folder.stage(&fields, width.min(parts - first), width);
            folder.lanes.absorb(&folder.staged, width);
        }
        let fields = folder.finish(width, 1).iter();
        fields
            .map(|field| with_float!(fold.precision, T => field.cast::<T>().read().widen()))
            .collect()
    }
}

/// A block for each field of a state, or for each of its terms.
pub type Bank = SmallVec<[*mut u8; 8]>;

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
        let args = left.iter().chain(states).chain(&self.neutral[states.len()..]).copied();
        // SAFETY: the caller's promise, and `spare` is none of the arguments.
        unsafe { call(&mut self.merge, args, &self.spare, width) };
        mem::swap(&mut self.total, &mut self.spare);
    }

    /// Merges lane `i` into lane `i % lines`, by halves, and leaves the lanes empty.
    unsafe fn collapse(&mut self, mut width: usize, lines: usize) -> &[*mut u8] {
        if mem::replace(&mut self.empty, true) {
            return &self.neutral;
        }
        let precision = self.fold.precision;
        let lane = |block: *mut u8, n: usize| block.wrapping_add(n * precision.bytes() as usize);
        while width > lines {
            let pairs = width / lines / 2 * lines;
            width -= pairs;
            let lower = self.total.iter().copied();
            let args = lower.clone().chain(lower.map(|block| lane(block, width)));
            // SAFETY: all lanes are within the width given, and `spare` is not `total`.
            unsafe {
                call(&mut self.merge, args, &self.spare, pairs);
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

/// Runs a routine from `args` to `results`, which overlap nothing.
unsafe fn call(
    frame: &mut Frame,
    args: impl Iterator<Item = *mut u8>,
    results: &[*mut u8],
    len: usize,
) {
    args.enumerate().for_each(|(n, arg)| frame.bind_param(n, arg));
    results.iter().enumerate().for_each(|(n, &result)| frame.aim_result(n, result));
    // SAFETY: the caller's promise.
    unsafe {
        frame.run(len);
        results.iter().enumerate().for_each(|(n, &result)| frame.deliver_result(n, result, len));
    }
}

/// One thread's working space for a fold.
///
/// # Safety
/// The unsafe methods need the blocks passed to be good for the lengths given, and one `width`,
/// within that of the folder, from each `finish` to the next.
pub struct Folder<'a> {
    fold: &'a Fold,
    simd: Simd,
    lanes: Lanes<'a>,
    staged: Bank,
    /// A binary counter: where bit `n` of `pushed` is set, level `n` is the sum of 2ⁿ blocks.
    sums: [Bank; LEVELS],
    pushed: usize,
    spare: Bank,
    _scratch: Scratch,
}

impl<'a> Folder<'a> {
    pub fn new(fold: &'a Fold, merge: &'a Routine, simd: Simd, width: usize) -> Self {
        let merge = Frame::new(merge, simd, width, &[]);
        let summed = if fold.additive { fold.terms() } else { 0 };
        let scratch = Scratch::new(4 * fold.fields() + (LEVELS + 1) * summed);
        let mut blocks = scratch.blocks();
        let mut bank = |len| -> Bank { blocks.by_ref().take(len).collect() };
        let [neutral, total, spare, staged] = [fold.fields(); 4].map(&mut bank);
        for (&block, &value) in neutral.iter().zip(&fold.neutral) {
            // SAFETY: the frame has checked that `width` is within a block.
            unsafe { fill(fold.precision, block, value, width) };
        }
        let lanes = Lanes { fold, merge, neutral, total, empty: true, spare };
        let (sums, spare) = ([summed; LEVELS].map(&mut bank), bank(summed));
        Self { fold, simd, lanes, staged, sums, pushed: 0, spare, _scratch: scratch }
    }

    /// Takes the terms of `len` elements, for the first lanes.
    pub unsafe fn push(&mut self, terms: &[*mut u8], len: usize, width: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            if len == width {
                self.push_full(terms, width);
            } else {
                self.stage(terms, len, width);
                self.push_full(&Bank::from_slice(&self.staged[..terms.len()]), width);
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
    pub unsafe fn finish(&mut self, width: usize, lines: usize) -> &[*mut u8] {
        let pushed = mem::take(&mut self.pushed);
        // SAFETY: the caller's promise.
        unsafe {
            for level in (0..LEVELS).filter(|level| pushed >> level & 1 == 1) {
                self.lanes.absorb(&self.sums[level], width);
            }
            self.lanes.collapse(width, lines)
        }
    }

    /// Copies `len` lanes to `staged`, and pads them with neutral ones.
    unsafe fn stage(&self, fields: &[*mut u8], len: usize, width: usize) {
        let precision = self.fold.precision;
        for ((&from, &to), &neutral) in fields.iter().zip(&self.staged).zip(&self.fold.neutral) {
            // SAFETY: the caller's promise.
            unsafe {
                copy(precision, from, to, len);
                fill(precision, to.add(len * precision.bytes() as usize), neutral, width - len);
            }
        }
    }

    unsafe fn push_full(&mut self, terms: &[*mut u8], width: usize) {
        if !self.fold.additive {
            // SAFETY: the caller's promise.
            return unsafe { self.lanes.absorb(terms, width) };
        }
        let precision = self.fold.precision;
        let carries = self.pushed.trailing_ones() as usize;
        self.pushed = (self.pushed + 1) % Fold::PLAIN_TERMS;
        for (term, &block) in terms.iter().enumerate() {
            let mut carry = block;
            for sums in &mut self.sums[..carries] {
                let args = [sums[term], carry, carry].map(<*mut u8>::cast_const);
                carry = self.spare[term];
                // SAFETY: the caller's promise, and a spare block holds no operand.
                unsafe { kernels::apply(self.simd, Op::Add, precision, carry, args, width) };
                mem::swap(&mut sums[term], &mut self.spare[term]);
            }
            if carries == 0 {
                // SAFETY: the caller's promise.
                unsafe { copy(precision, block, self.sums[0][term], width) };
            }
        }
        match carries {
            0 => {}
            // SAFETY: the caller's promise.
            LEVELS => unsafe { self.lanes.absorb(&self.sums[LEVELS - 1], width) },
            level => self.sums.swap(level - 1, level),
        }
    }
}
