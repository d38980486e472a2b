//! Dense linear algebra: see `kernels/steps/algebra`.
//!
//! A factorisation is a script of small kernels along the diagonal, and of products that bring the
//! rest of the matrix up to date. The host waits for none of them.

mod cholesky;
mod copy;
mod jacobi;
mod lu;
mod matmul;
mod qr;
mod substitution;
mod tiling;

use std::ops::Range;

use self::copy::Keep;
use self::matmul::Sink;
use self::tiling::Tiling;
use super::script::{Groups, Matrix, PassCall, Script, Space};
use super::{Limits, Pass, definitions, flags, kernel_file};
use crate::backend::opencl::runtime::Traits;
use crate::backend::opencl::watchdog::WORK_PER_BYTE;
use crate::ir::{Diagonal, Element, MatMul, Step, StepKind, Substitution};

/// The most columns that are factored before the rest is brought up to date. Fewer would make the
/// products slow, and more would take more launches.
const MOST_DEFERRED: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AlgebraPass {
    pub items: u64,
    routine: Routine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Routine {
    Copy,
    MatMul(Tiling, Sink),
    MatVec { along_k: bool },
    Substitute(Block, Diagonal),
    Cholesky(Block),
    Eliminate(lu::Strip),
    Permute,
    Rotate(jacobi::Team),
    Triangulate(qr::Tile),
    Reflect(qr::Tile),
}

/// A square on the diagonal, for `side` by `side` items with so many of its rows each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Block {
    side: u64,
    own: u64,
}

impl Block {
    fn order(self) -> u64 {
        self.side * self.own
    }

    fn definitions(self) -> String {
        definitions(&[("SIDE", &self.side), ("OWN", &self.own)])
    }
}

impl AlgebraPass {
    pub fn source(self) -> String {
        let code = match self.routine {
            Routine::Copy => {
                definitions(&[("RUN", &copy::RUN)]) + kernel_file!("steps/algebra/copy")
            }
            Routine::MatMul(tiling, sink) => {
                definitions(&[("SINK", &(sink as u8))]) + &tiling.source()
            }
            Routine::MatVec { along_k } => {
                definitions(&[("FLIGHT", &matmul::FLIGHT), ("ALONG_K", &u8::from(along_k))])
                    + kernel_file!("steps/algebra/matvec")
            }
            Routine::Substitute(block, diagonal) => {
                block.definitions()
                    + &flags(&[("HAS_ONES", diagonal == Diagonal::Ones)])
                    + kernel_file!("steps/algebra/substitute")
            }
            Routine::Cholesky(block) => {
                block.definitions() + kernel_file!("steps/algebra/cholesky")
            }
            Routine::Eliminate(strip) => strip.definitions() + kernel_file!("steps/algebra/lu"),
            Routine::Rotate(team) => team.definitions() + kernel_file!("steps/algebra/jacobi"),
            Routine::Permute => lu::moves(self.items) + kernel_file!("steps/algebra/permute"),
            Routine::Triangulate(tile) | Routine::Reflect(tile) => {
                definitions(&[("BLOCK", &tile.block), ("RUN", &tile.run)])
                    + &flags(&[("FACTORS", self.routine == Routine::Triangulate(tile))])
                    + kernel_file!("steps/algebra/qr")
            }
        };
        kernel_file!("steps/algebra/matrix").to_owned() + &code
    }
}

pub fn write(script: &mut Script, limits: Limits, traits: &Traits, step: Step) {
    let Step { kind, element, rows, cols } = step;
    let mut writer = Writer { script, limits, traits, element, items: limits.items_with(1) };
    let [operand, result] = [Space::Operand, Space::Result].map(|space| Matrix::dense(space, cols));
    match kind {
        StepKind::MatMul(MatMul { cols: outer, pitches, readings }) => {
            let a = Matrix::read(Space::Operand, pitches[0], readings[0]);
            let b = Matrix::read(Space::SecondOperand, pitches[1], readings[1]);
            let c = Matrix::dense(Space::Result, outer);
            writer.multiply([a, b, c], [rows, cols, outer], Sink::ToHook);
        }
        StepKind::Substitution(Substitution { pitch, reading, triangle, diagonal }) => {
            writer.copy(operand, result, [rows, cols], Keep::All);
            let t = Matrix::read(Space::SecondOperand, pitch, reading);
            writer.substitute(t, result, [rows, cols], triangle, diagonal);
        }
        StepKind::Cholesky => {
            writer.copy(operand, result, [rows, cols], Keep::Lower);
            writer.cholesky(result, rows);
        }
        StepKind::Lu => {
            writer.copy(operand, result, [rows, cols], Keep::All);
            let tally = result.at(0, step.positions_start() / element.bytes());
            writer.lu(result, [rows, cols], tally);
        }
        StepKind::Qr { q_cols } => {
            let work = writer.scratch([rows, cols]);
            writer.copy(operand, work, [rows, cols], Keep::All);
            let q = Matrix::dense(Space::Result, q_cols).at(0, step.order() * cols);
            writer.qr(work, [rows, cols], q, q_cols);
            writer.copy(work, result, [step.order(), cols], Keep::Upper);
        }
        StepKind::Sweep => {
            writer.copy(operand, result, [rows, cols], Keep::All);
            writer.sweep(result, [rows, cols], result.at(rows, 0));
        }
        _ => unreachable!("{kind:?} is no linear algebra"),
    }
}

/// Adds the calls of one step to its script.
struct Writer<'a> {
    script: &'a mut Script,
    limits: Limits,
    traits: &'a Traits,
    element: Element,
    /// Of each work-group that is no square.
    items: u64,
}

impl Writer<'_> {
    fn call(
        &mut self,
        routine: Routine,
        groups: Groups,
        matrices: &[Matrix],
        numbers: &[u64],
    ) -> &mut PassCall {
        let items = match routine {
            Routine::MatMul(tiling, _) => tiling.items(),
            Routine::Substitute(block, _) | Routine::Cholesky(block) => block.side.pow(2),
            _ => self.items,
        };
        self.script.call_on(
            Pass::Algebra(AlgebraPass { items, routine }),
            groups,
            matrices,
            numbers,
        )
    }

    fn scratch(&mut self, [rows, cols]: [u64; 2]) -> Matrix {
        Matrix::dense(self.script.scratch(rows * cols * self.element.bytes()), cols)
    }

    /// Of the largest square of work items.
    fn side(&self) -> u64 {
        1 << (self.items.ilog2() / 2)
    }

    /// What the watchdog counts for so many products that are added up.
    fn work_of_products(&self, count: u64) -> u64 {
        2 * count * (self.element.parts() as u64).pow(2)
    }

    /// The same for so many elements that are read or written.
    fn work_of_accesses(&self, count: u64) -> u64 {
        count * self.element.bytes() * WORK_PER_BYTE
    }

    /// The most that one work-group may do.
    fn most_work(&self) -> u64 {
        self.traits.work_per_submission(self.element.precision) / self.traits.compute_units
    }
}

/// A step of the way along a diagonal.
enum Stretch {
    /// Few enough columns for one small kernel.
    Factor(Range<u64>),
    /// What is `done` is taken out of the columns that are `next`.
    Update { done: Range<u64>, next: Range<u64> },
}

/// Halves the columns again and again, so that most of the work is in large products.
fn stretches(mut columns: Range<u64>, block: u64) -> Vec<Stretch> {
    let mut all = Vec::new();
    while len(&columns) > block {
        let half = (len(&columns) / 2).next_multiple_of(block).min(MOST_DEFERRED);
        let done = columns.start..columns.start + half;
        columns.start = done.end;
        all.extend(stretches(done.clone(), block));
        all.push(Stretch::Update { done, next: columns.clone() });
    }
    all.push(Stretch::Factor(columns));
    all
}

fn len(range: &Range<u64>) -> u64 {
    range.end - range.start
}
