//! Square systems and inverses.
//!
//! Rounding hides a singular matrix: its last pivot is noise, and no threshold tells that from a small
//! one. So each system is also solved for random right sides, and for their residuals. That second
//! solution is the error of the first, and for a singular matrix it is at least as great.
//! A few right sides of the caller's take that second step too, as iterative refinement.

use super::dense::Dense;
use super::exchange::take;
use super::factors::{Lu, PROBES};
use super::scale::ensure_finite;
use super::{least_squares, operation, record};
use crate::api::statistics::{Norm, Statistic};
use crate::api::{Call, Part};
use crate::error::{Error, Result, ensure, error};
use crate::ir::{Axis, Diagonal, StepKind, Triangle};
use crate::math::{self, algebra, extreme};

/// A solution with a greater relative error has no digit to trust.
const WORST_ERROR: f64 = 0.125;

/// Right sides are refined if that adds little to the work: the probes' number, and one for so many rows.
const ROWS_PER_REFINED_SIDE: u64 = 32;

/// What a `TMtxType` says to look for. It only saves work, so a wrong one does no harm.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hint {
    PositiveDefinite,
    Triangular,
    None,
}

impl Hint {
    fn of(code: i64) -> Result<Self> {
        ensure!((0..=5).contains(&code), InvalidArgument, "MtxType is {code}, not one of 0 to 5");
        Ok(match code {
            0 | 2 => Self::PositiveDefinite,
            4 => Self::Triangular,
            _ => Self::None,
        })
    }
}

pub fn lu_solve(call: Call, b: Part, x: Part, mtx_type: Option<i64>, op: i64) -> Result<()> {
    let (hint, how) = (mtx_type.map_or(Ok(Hint::None), Hint::of)?, operation("Op", op)?);
    let ([a, b], outputs) = take([call.this, b], &[x])?;
    a.ensure_square().and(a.ensure_same_rows(&b))?;
    outputs.give(&[solve(&a.read(how), &b, hint, &[&a, &b])?])
}

pub fn invert(call: Call, mtx_type: i64) -> Result<()> {
    let hint = Hint::of(mtx_type)?;
    let ([a], outputs) = take([call.this], &[call.this])?;
    a.ensure_square()?;
    outputs.give(&[solve(&a, &record(|| a.identity(a.size()))?, hint, &[&a])?])
}

/// `operands` are what the caller gave.
fn solve(a: &Dense, b: &Dense, hint: Hint, operands: &[&Dense]) -> Result<Dense> {
    if a.len() == 0 {
        return Ok(b.clone());
    }
    let a = &Dense::stored(|| Ok(a.clone()))?;
    let [rows, cols] = a.balance()?;
    let system = System::new(a, b, &rows, &cols)?;
    ensure_finite(operands, &[&cols, &system.sides])?;

    if hint == Hint::PositiveDefinite && equals(a, || Ok(a.adjoint()))? {
        let halves = Dense::stored(|| a.diagonal()?.map(&algebra::HALF_SCALE, &[]))?;
        let system = System::new(a, b, &halves, &halves)?;
        let l = Dense::stored(|| system.a.after(StepKind::Cholesky))?;
        let found = system.solve(|b| {
            let half = l.substitute(Triangle::Lower, Diagonal::Stored, b)?;
            l.adjoint().substitute(Triangle::Upper, Diagonal::Stored, &half)
        })?;
        if let Some(x) = found {
            return Ok(x);
        }
    }
    for triangle in [Triangle::Lower, Triangle::Upper] {
        if hint == Hint::Triangular && equals(a, || a.triangle(triangle))? {
            let found = system.solve(|b| system.a.substitute(triangle, Diagonal::Stored, b))?;
            return found.ok_or_else(|| singular(a));
        }
    }
    let lu = Lu::of(&system.a)?;
    if let Some(x) = system.solve(|b| lu.solve(b))?
        && !lu.has_grown()?
    {
        return Ok(x);
    }
    // Nothing grows in QR, so only a singular matrix fails there.
    least_squares::solve(a, b, operands)?.ok_or_else(|| singular(a))
}

fn singular(a: &Dense) -> Error {
    let (label, precision) = (a.label, a.element().precision);
    error!(
        InvalidArgument,
        "{label} is singular, or too nearly so for {precision} precision: SVDSolve gives the solution \
         of least norm"
    )
}

fn equals(a: &Dense, other: impl Fn() -> Result<Dense>) -> Result<bool> {
    let difference = record(|| a.map(&math::SUB, &[other()?.value()?])?.snapshot())?;
    Ok(difference.fetch(&extreme::MAX_MODULUS, None)?[0] == 0.0)
}

/// About what rounding each element of A does to A·X. Some devices multiply so exactly that a matrix which
/// is singular but for that would pass.
fn rounding(a: &Dense, x: &Dense) -> Result<Dense> {
    let sizes = x.statistic(Axis::Rows, Statistic::Norm(Norm::C))?;
    let terms = a.map(&math::MUL, &[a.broadcast(Axis::Cols, &sizes)?])?;
    let unit = a.number(a.element().precision.pick(f32::EPSILON.into(), f64::EPSILON) / 4.0);
    let spread = terms
        .statistic(Axis::Rows, Statistic::Norm(Norm::L2))?
        .map(&math::MUL, &[unit.value()?])?;
    a.probes(a.rows)?.reversed()?.map(&math::MUL, &[x.broadcast(Axis::Rows, &spread)?])
}

/// A·X = B, scaled.
struct System {
    a: Dense,
    /// Not scaled yet.
    b: Dense,
    /// The scales of the rows, of the columns of A, and of those of B.
    rows: Dense,
    cols: Dense,
    sides: Dense,
}

impl System {
    fn new(a: &Dense, b: &Dense, rows: &Dense, cols: &Dense) -> Result<Self> {
        let (a, sides) =
            (record(|| a.scaled(rows, cols))?, Dense::stored(|| b.scales(Axis::Cols, rows))?);
        Ok(Self { a, b: b.clone(), rows: rows.clone(), cols: cols.clone(), sides })
    }

    /// X, unless it has no digit to trust. `divide` solves for some right sides.
    fn solve(&self, divide: impl Fn(&Dense) -> Result<Dense>) -> Result<Option<Dense>> {
        let Self { a, b, rows, cols, sides } = self;
        // B is lifted halfway up the range, so that its least elements stay in it too.
        let (order, lift) = (a.rows, a.element().precision.pick(64, 512));
        let sides = record(|| sides.plus(lift.into()))?;
        let all = Dense::stored(|| b.scaled(rows, &sides)?.beside(&a.probes(order)?))?;
        let found = Dense::stored(|| divide(&all))?;

        let is_refined = b.cols <= PROBES + order / ROWS_PER_REFINED_SIDE;
        let last = |x: &Dense, cols| x.block([0, x.cols - cols], [order, cols]);
        let errors = Dense::stored(|| {
            let cols = if is_refined { all.cols } else { PROBES };
            let blur =
                a.zeros([order, cols - PROBES]).beside(&rounding(a, &last(&found, PROBES))?)?;
            let residuals =
                last(&all, cols).map(&math::SUB, &[a.times(&last(&found, cols)).value()?])?;
            divide(&residuals.map(&math::ADD, &[blur.value()?])?)
        })?;
        let (trial, its_errors) =
            record(|| Ok((last(&found, PROBES).snapshot()?, last(&errors, PROBES).value()?)))?;
        let greatest = trial.fetch(&extreme::MAX_EXTENTS, Some(its_errors))?;
        let is_sound =
            greatest[0] < 2f64.powi(lift - 16) && greatest[1] <= WORST_ERROR * greatest[0];

        let x = || {
            let mut x = found.block([0, 0], b.size());
            if is_refined {
                x = x.map(&math::ADD, &[errors.block([0, 0], b.size()).value()?])?;
            }
            x.scaled(cols, &sides.negated()?)
        };
        is_sound.then(|| record(x)).transpose()
    }
}
