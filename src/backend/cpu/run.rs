//! One launch: checking it against its memory, and running it block by block.

use std::sync::Arc;
use std::{iter, ptr};

use smallvec::SmallVec;

use super::fold::{Folder, fold_block, merge_routine};
use super::memory::{Heap, Span};
use super::routine::{Frame, Routine};
use super::simd::Simd;
use super::tiling::Tiling;
use super::walk::Path;
use super::{block_len, random, threads, transfer};
use crate::backend::{Arguments, Folding};
use crate::error::{Result, ensure};
use crate::ir::{Axis, Element, Flat, Fold, Interned, Leaf, Precision, Program, Walk};

/// A compiled program.
pub struct Plan {
    leaves: Vec<Leaf>,
    stores: Vec<Element>,
    body: Routine,
    reduction: Option<(Interned<Fold>, Axis)>,
    block: usize,
    /// Roughly the time per element, in additions.
    cost: u64,
}

impl Plan {
    pub fn new(program: &Program) -> Self {
        let Flat { leaves, stores, body, reduction } = program.flatten();
        let parts = |leaf: &Leaf| iter::repeat_n(leaf.scalars() > 0, leaf.element().parts());
        let body = Routine::new(&body, &leaves.iter().flat_map(parts).collect::<Vec<_>>());
        let read = leaves.iter().filter(|leaf| leaf.has_buffer()).map(|leaf| leaf.element());
        let moved: u64 = read.chain(stores.iter().copied()).map(Element::bytes).sum();
        let cost = body.cost() + moved / 4 + u64::from(reduction.is_some());
        let block = match reduction {
            Some((fold, _)) => fold_block(&fold),
            None => block_len(stores.first().map_or(Precision::Double, |first| first.precision)),
        };
        Self { leaves, stores, body, reduction, block, cost }
    }
}

/// How a leaf that varies gets into the frame.
enum Input {
    /// Read where it lies.
    Direct(Precision, Span),
    Gathered(Element, Span, Path),
    Position(Precision, i64),
    Random(Precision, [i64; 3]),
}

struct Reduction {
    fold: Interned<Fold>,
    merge: Arc<Routine>,
    tiling: Tiling,
    states: Span,
}

impl Reduction {
    fn new(fold: Interned<Fold>, axis: Axis, folding: &Folding, heap: &Heap) -> Result<Self> {
        let &Folding { rows, cols, parts, ref states } = folding;
        let [rows, cols, shares] = [rows, cols, parts].map(|n| n as usize);
        let tiling = Tiling { axis, rows, cols, parts: shares, block: fold_block(&fold) };
        let reals = (fold.fields() as i128 * tiling.lines() as i128).saturating_mul(parts.into());
        let states = heap.elements(states, Element::real(fold.precision), 0..reals)?;
        Ok(Self { fold, merge: merge_routine(fold), tiling, states })
    }
}

/// A plan with its arguments. All that it reads and writes lies inside its spans.
pub struct Run {
    plan: Arc<Plan>,
    len: usize,
    /// This list and the next give the number of the body's parameter first.
    scalars: SmallVec<[(usize, Precision, f64); 8]>,
    inputs: SmallVec<[(usize, Input); 4]>,
    outputs: SmallVec<[(Element, Span); 2]>,
    reduction: Option<Reduction>,
}

impl Run {
    /// The arguments have passed [`Arguments::check`].
    pub fn new(plan: Arc<Plan>, arguments: &Arguments, heap: &Heap) -> Result<Self> {
        let len = arguments.len;
        let stores = plan.stores.iter().zip(&arguments.outputs);
        let outputs = stores.map(|(&e, place)| Ok((e, heap.elements(place, e, 0..len.into())?)));
        let reduction = plan.reduction.zip(arguments.folding.as_ref());
        let reduction = reduction.map(|((fold, axis), f)| Reduction::new(fold, axis, f, heap));
        let mut run = Self {
            len: len as usize,
            scalars: SmallVec::new(),
            inputs: SmallVec::new(),
            outputs: outputs.collect::<Result<_>>()?,
            reduction: reduction.transpose()?,
            plan: plan.clone(),
        };
        let overlap = |(n, span)| run.written().take(n).any(|other| other.overlaps(span));
        ensure!(!run.written().enumerate().any(overlap), Internal, "a launch's outputs overlap");
        run.bind(&plan.leaves, arguments, heap)?;
        Ok(run)
    }

    fn written(&self) -> impl Iterator<Item = &Span> {
        let states = self.reduction.iter().map(|reduction| &reduction.states);
        self.outputs.iter().map(|(_, span)| span).chain(states)
    }

    fn bind(&mut self, leaves: &[Leaf], arguments: &Arguments, heap: &Heap) -> Result<()> {
        let Arguments { len, scalars, integers, inputs: places, .. } = arguments;
        let (mut param, mut scalar, mut integer, mut place) = (0, 0, 0, 0);
        for &leaf in leaves {
            let precision = leaf.element().precision;
            let walk = |walk, integers| -> Result<(Span, Path)> {
                let (path, indices) = Path::new(walk, integers, *len)?;
                Ok((heap.elements(&places[place], leaf.element(), indices)?, path))
            };
            match leaf {
                Leaf::Scalar(element) => self.scalars.extend(
                    (0..element.parts()).map(|n| (param + n, precision, scalars[scalar + n])),
                ),
                Leaf::Load(element) => {
                    let (span, path) = walk(Walk::Stride, [0, 1, 0])?;
                    let in_place = self.outputs.iter().any(|(_, output)| output.coincides(&span));
                    let apart = !self.written().any(|written| written.overlaps(&span));
                    ensure!(in_place || apart, Internal, "a launch's output overlaps its input");
                    // What is about to be overwritten is copied, so stores can go straight out.
                    let input = if in_place || element.complex {
                        Input::Gathered(element, span, path)
                    } else {
                        Input::Direct(precision, span)
                    };
                    self.inputs.push((param, input));
                }
                Leaf::Gather(element, kind) => {
                    let (span, path) = walk(kind, [0, 1, 2].map(|n| integers[integer + n]))?;
                    self.inputs.push((param, Input::Gathered(element, span, path)));
                }
                Leaf::Random(_) => {
                    let integers = [0, 1, 2].map(|n| integers[integer + n]);
                    self.inputs.push((param, Input::Random(precision, integers)));
                }
                Leaf::Position(_) => {
                    self.inputs.push((param, Input::Position(precision, integers[integer])));
                }
            }
            param += leaf.element().parts();
            scalar += leaf.scalars();
            integer += leaf.integers();
            place += usize::from(leaf.has_buffer());
        }
        Ok(())
    }

    /// # Safety
    /// Nothing else uses the memory of the launch meanwhile.
    pub unsafe fn execute(&self, simd: Simd) {
        let block = self.plan.block;
        let tasks = self.reduction.as_ref().map_or(self.len.div_ceil(block), |r| r.tiling.tiles());
        let work = self.plan.cost.saturating_mul(self.len as u64);
        threads::share(tasks, work, |tasks| {
            let mut frame = Frame::new(&self.plan.body, simd, self.len.min(block), &self.scalars);
            // SAFETY: the caller's promise. No two tasks have a position or a state in common.
            unsafe {
                match &self.reduction {
                    Some(reduction) => self.reduce(simd, &mut frame, reduction, tasks),
                    None => tasks.map(|number| number * block).for_each(|start| {
                        self.compute(simd, &mut frame, start, block.min(self.len - start));
                    }),
                }
            }
        });
    }

    /// Computes and stores `len` elements from `start` on, and leaves their terms in the frame.
    ///
    /// # Safety
    /// They are within the launch and the frame's width, and this thread's alone.
    unsafe fn compute(&self, simd: Simd, frame: &mut Frame, start: usize, len: usize) {
        for &(param, ref input) in &self.inputs {
            let blocks = |parts: usize| [frame.param(param), frame.param(param + parts - 1)];
            // SAFETY: `new` has checked the spans, and only direct inputs leave the frame's blocks.
            unsafe {
                match *input {
                    Input::Direct(precision, ref span) => {
                        frame.bind_params(param, &[span.real(precision, start)]);
                    }
                    Input::Gathered(element, ref span, path) => {
                        let to = blocks(element.parts());
                        transfer::gather(simd, element, span.origin(), path, start, to, len);
                    }
                    Input::Random(precision, [first, seed, stream]) => {
                        let integers = [first + start as i64, seed, stream];
                        random::fill(simd, precision, integers, blocks(2), len);
                    }
                    Input::Position(precision, first) => {
                        transfer::count(simd, precision, first + start as i64, blocks(2), len);
                    }
                }
            }
        }

        let outputs = self.outputs.iter().scan(0, |next, (element, span)| {
            let result = *next;
            *next += element.parts();
            Some((result, element, span.real(element.precision, start * element.parts())))
        });
        for (result, _, address) in outputs.clone().filter(|(_, element, _)| !element.complex) {
            frame.aim_result(result, address);
        }
        // SAFETY: `new` has checked that outputs overlap neither one another nor a direct input.
        unsafe {
            frame.run(len);
            for (result, element, address) in outputs {
                if element.complex {
                    let parts = [frame.result(result), frame.result(result + 1)];
                    transfer::interleave(simd, element.precision, parts, address, len);
                } else {
                    frame.deliver_result(result, address, len);
                }
            }
        }
    }

    /// # Safety
    /// The tiles with these numbers are this thread's alone.
    unsafe fn reduce(
        &self,
        simd: Simd,
        frame: &mut Frame,
        reduction: &Reduction,
        tiles: &mut dyn Iterator<Item = usize>,
    ) {
        let Reduction { fold, merge, tiling, states } = reduction;
        let stored: usize = self.plan.stores.iter().map(|element| element.parts()).sum();
        let mut folder = Folder::new(fold, merge, simd, self.len.min(tiling.block));
        let mut terms = vec![ptr::null_mut(); fold.terms()];
        for tile in tiles.map(|number| tiling.tile(number)) {
            // SAFETY: a tile lies within the launch and is at most a block wide, and `new` has
            // checked that there is room for every state.
            unsafe {
                for (start, len) in tile.blocks() {
                    self.compute(simd, frame, start, len);
                    for (n, term) in terms.iter_mut().enumerate() {
                        *term = frame.result(stored + n).cast_mut();
                    }
                    if tile.transposed {
                        folder.push_transposed(&terms, tile.lines, tile.width);
                    } else {
                        folder.push(&terms, len, tile.width, tile.lines);
                    }
                }
                for (field, &block) in folder.finish(tile.width, tile.lines).iter().enumerate() {
                    let first = (field * tiling.parts + tile.part) * tiling.lines();
                    let to = states.real(fold.precision, first + tile.first_line);
                    transfer::copy(fold.precision, block, to, tile.lines);
                }
            }
        }
    }
}
