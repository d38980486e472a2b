//! The structure of one launch. Buffers, scalars, lengths and offsets are not part of it.

use smallvec::SmallVec;

use super::code::Builder;
use super::{Code, Element, Fold, Formula, Interned, Precision, Reg, Source};

/// Which element of a buffer position `k` reads, given two integers `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Walk {
    /// `b + k·a`. The stride may be zero or negative.
    Stride,
    /// `k + a`, less `b` if that reaches `b`.
    Wrap,
    /// `k - a` if that lies in `0..b`, else `k`.
    Shift,
    /// `(k - b) / a` where that is whole and not negative. Elsewhere the value is +0.
    Spread,
    /// `k / a`, rounded down.
    Repeat,
    /// `k % a`.
    Cycle,
}

/// An input of a program. Each takes its values from the launch's arguments, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    /// The same everywhere. Takes one scalar per part.
    Scalar(Element),
    /// Consecutive elements. Takes a buffer.
    Load(Element),
    /// Takes a buffer and the integers `start`, `a`, `b`; the walk sees position `start + k`.
    Gather(Element, Walk),
    /// Takes the integer `start`, and gives `start + k` exactly as two parts: a multiple of
    /// 2^[`Leaf::POSITION_BITS`], and the remainder.
    Position(Precision),
    /// Takes the integers `start`, `seed`, `stream`, and gives number `start + k` of that stream.
    ///
    /// Block `n` of a stream is Philox4x32-10 of the counter (`n`, `stream`) and the key `seed`,
    /// low halves first. A number takes one word, or in double precision two, high half first. With
    /// a 1 appended they are a fraction in (0, 1), given exactly as two parts: the leading 24 or
    /// 53 bits, and the rest.
    Random(Precision),
}

impl Leaf {
    pub const POSITION_BITS: u32 = 24;

    pub const fn element(self) -> Element {
        match self {
            Self::Scalar(element) | Self::Load(element) | Self::Gather(element, _) => element,
            Self::Position(precision) | Self::Random(precision) => Element::complex(precision),
        }
    }

    pub const fn scalars(self) -> usize {
        match self {
            Self::Scalar(element) => element.parts(),
            _ => 0,
        }
    }

    pub const fn has_buffer(self) -> bool {
        matches!(self, Self::Load(_) | Self::Gather(..))
    }

    pub const fn integers(self) -> usize {
        match self {
            Self::Scalar(_) | Self::Load(_) => 0,
            Self::Gather(..) | Self::Random(_) => 3,
            Self::Position(_) => 1,
        }
    }

    /// The 8-byte kernel arguments it needs; a buffer comes with an offset.
    pub const fn words(self) -> usize {
        self.scalars() + 2 * self.has_buffer() as usize + self.integers()
    }
}

/// The value of the step at this position.
pub type StepId = u16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Leaf(Leaf),
    Call(Interned<Formula>, SmallVec<[StepId; 8]>),
}

impl Step {
    pub fn element(&self) -> Element {
        match self {
            Self::Leaf(leaf) => leaf.element(),
            Self::Call(formula, _) => formula.result,
        }
    }
}

/// Which elements fold together, when the data is seen as a row-major matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// One result per row. A whole vector is one row.
    Rows,
    /// One result per column.
    Cols,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reduction {
    pub fold: Interned<Fold>,
    pub operands: SmallVec<[StepId; 8]>,
    pub axis: Axis,
}

/// One step per recorded call. This is the key of the kernel caches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub steps: Vec<Step>,
    /// The values written to the launch's outputs, in order.
    pub stores: SmallVec<[StepId; 8]>,
    pub reduction: Option<Reduction>,
}

/// A program with its formulas expanded.
#[derive(Debug)]
pub struct Flat {
    pub leaves: Vec<Leaf>,
    pub stores: Vec<Element>,
    /// From the parts of each leaf in turn to the parts of each store, and then the fold's terms.
    pub body: Code,
    pub reduction: Option<(Interned<Fold>, Axis)>,
}

impl Program {
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.steps.iter().filter_map(|step| match step {
            Step::Leaf(leaf) => Some(*leaf),
            Step::Call(..) => None,
        })
    }

    pub fn stored(&self) -> impl Iterator<Item = Element> {
        self.stores.iter().map(|&id| self.steps[usize::from(id)].element())
    }

    /// Whether it does the work of more than one call.
    pub fn is_fused(&self) -> bool {
        let calls = self.steps.iter().filter(|step| matches!(step, Step::Call(..))).count();
        calls + usize::from(self.reduction.is_some()) > 1
    }

    pub fn flatten(&self) -> Flat {
        let mut body = Builder::default();
        let mut params = 0..;
        let mut values: Vec<Vec<Reg>> = Vec::with_capacity(self.steps.len());
        let parts = |values: &[Vec<Reg>], ids: &[StepId]| -> Vec<Reg> {
            ids.iter().flat_map(|&id| values[usize::from(id)].iter().copied()).collect()
        };
        for step in &self.steps {
            values.push(match step {
                Step::Leaf(leaf) => {
                    let element = leaf.element();
                    let numbers = params.by_ref().take(element.parts());
                    numbers.map(|n| body.push(element.precision, Source::Param(n))).collect()
                }
                Step::Call(formula, args) => body.inline(&formula.code, &parts(&values, args)),
            });
        }

        let mut results = parts(&values, &self.stores);
        if let Some(Reduction { fold, operands, .. }) = &self.reduction {
            results.extend(body.inline(&fold.lift, &parts(&values, operands)));
        }
        Flat {
            leaves: self.leaves().collect(),
            stores: self.stored().collect(),
            body: body.finish(&results),
            reduction: self.reduction.as_ref().map(|r| (r.fold, r.axis)),
        }
    }
}
