//! The factorisations, as the steps give them. Each is stored, and takes the lock itself.

use super::dense::Dense;
use super::record;
use crate::api::world::transact;
use crate::error::{Result, ensure};
use crate::graph::{Cause, Value};
use crate::ir::{Diagonal, Element, Precision, Step, StepKind, Triangle};
use crate::math::{algebra, extreme};

/// So many random right sides test a factorisation. Each alone would miss a singular matrix about
/// once in ten times.
pub const PROBES: u64 = 8;

/// At any order, U may have elements up to this, where those of A are near 1.
const HARMLESS_GROWTH: u64 = 64;

pub struct Lu {
    /// U, and L under its diagonal.
    pub packed: Dense,
    /// For each row, the one that it came from.
    pub sources: Dense,
    pub swaps: Value,
}

impl Lu {
    /// Of a matrix that is not empty.
    pub fn of(a: &Dense) -> Result<Self> {
        let (label, rows, most) = (a.label, a.rows, Step::MOST_PIVOTED_ROWS);
        ensure!(rows <= most, InvalidArgument, "{label}.Rows = {rows} is over the limit of {most}");
        let all = record(|| a.after(StepKind::Lu)?.value())?;
        transact(|world| {
            let all = world.graph.store(a.device, &all, Cause::Algebra)?;
            let part = |start, len, element: Element| {
                Value::stored(all.slice(start, len * element.bytes()), element)
            };
            let (start, integer) =
                (a.step(StepKind::Lu).positions_start(), Element::real(Precision::Int32));
            Ok(Self {
                packed: a.with(a.size(), part(0, a.len(), a.element())),
                sources: a.with([rows, 1], part(start, rows, integer)),
                swaps: part(start + rows * integer.bytes(), 1, integer),
            })
        })
    }

    /// Whether the elements of a balanced matrix have grown so much on the way that U has lost digits.
    /// They double at each step in Wilkinson's matrix, but stay under the order in nearly all others.
    pub fn has_grown(&self) -> Result<bool> {
        let greatest = record(|| self.packed.snapshot())?.fetch(&extreme::MAX_MODULUS, None)?[0];
        Ok(greatest.is_nan() || greatest > (2 * self.packed.rows).max(HARMLESS_GROWTH) as f64)
    }

    /// The X of A·X = B. It needs the lock.
    pub fn solve(&self, b: &Dense) -> Result<Dense> {
        let permuted = b.gathered(&self.sources)?;
        let half = self.packed.substitute(Triangle::Lower, Diagonal::Ones, &permuted)?;
        self.packed.substitute(Triangle::Upper, Diagonal::Stored, &half)
    }
}

pub struct Qr {
    pub q: Dense,
    /// It has a row for each element of the diagonal. Nothing under that counts.
    pub r: Dense,
}

impl Qr {
    /// Of a matrix whose columns are scaled, with the first `q_cols` columns of Q.
    pub fn of(a: &Dense, q_cols: u64) -> Result<Self> {
        let sizes = [[a.order(), a.cols], [a.rows, q_cols]];
        a.device.admit(a.rows.saturating_mul(q_cols), a.element())?;
        if a.len() == 0 {
            return record(|| Ok(Self { q: a.identity(sizes[1])?, r: a.zeros(sizes[0]) }));
        }
        let both = Dense::stored(|| a.after(StepKind::Qr { q_cols }))?;
        let part = |start, size @ [rows, cols]: [u64; 2]| -> Result<Dense> {
            Ok(a.with(size, both.block([0, start], [1, rows * cols]).value()?))
        };
        record(|| Ok(Self { r: part(0, sizes[0])?, q: part(a.order() * a.cols, sizes[1])? }))
    }
}

impl Dense {
    /// [`PROBES`] columns of so many numbers, spread evenly from -1 to 1, and the same in every call.
    pub fn probes(&self, rows: u64) -> Result<Self> {
        let Element { precision, complex } = self.element();
        let draws = self.with([rows, PROBES], Value::random(rows * PROBES, [1, 0], precision));
        draws.map(&algebra::CENTRED_DRAW, &[])?.promoted(complex)
    }
}
