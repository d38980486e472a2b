//! LU, Cholesky and QR for the caller.

use super::dense::Dense;
use super::exchange::take;
use super::factors::{Lu, Qr};
use super::record;
use super::scale::ensure_finite;
use crate::api::formula::concatenate;
use crate::api::world::inspect;
use crate::api::{Call, Part};
use crate::error::Result;
use crate::graph::Value;
use crate::ir::{Axis, Element, Precision, StepKind, Triangle};
use crate::math::{algebra, extreme};

/// The matrix with its columns scaled, and their scales. That changes no pivot and no reflection.
fn by_columns(a: &Dense, operand: &Dense) -> Result<(Dense, Dense)> {
    let scales = a.own_scales(Axis::Cols)?;
    ensure_finite(&[operand], &[&scales])?;
    Ok((record(|| a.scaled(&a.number(0.0), &scales))?, scales))
}

pub fn lu(call: Call, dst: Part, p: Part) -> Result<()> {
    let ([a], outputs) = take([call.this], &[dst, p])?;
    if a.len() == 0 {
        let none = Value::zero(Element::real(Precision::Int32));
        let rows = a.with([a.rows, 1], if a.rows > 0 { Value::position(a.rows) } else { none });
        return outputs.give(&[a, rows]);
    }
    let (scaled, scales) = by_columns(&a, &a)?;
    let Lu { packed, sources, .. } = Lu::of(&scaled)?;
    let u = record(|| packed.scaled(&a.number(0.0), &scales.negated()?))?;
    outputs.give(&[record(|| u.within(Triangle::Upper, &packed))?, sources])
}

/// It needs no scaling: no number on the way is greater than the diagonal's.
pub fn cholesky(call: Call) -> Result<bool> {
    let ([a], outputs) = take([call.this], &[call.this])?;
    a.ensure_square()?;
    if a.len() == 0 {
        return Ok(true);
    }
    ensure_finite(&[&a], &[&record(|| a.scales(Axis::Rows, &a.number(0.0)))?])?;
    let l = Dense::stored(|| a.after(StepKind::Cholesky))?;
    let diagonal = record(|| l.diagonal()?.map(&algebra::REAL, &[])?.snapshot())?;
    let is_definite = -diagonal.fetch(&extreme::MIN, None)?[0] > 0.0;
    if is_definite { outputs.give(&[l]).map(|()| true) } else { Ok(false) }
}

/// A = Q·R, or A = L·Q. A factor whose handle is 0 is not wanted. If that leaves the choice open, the
/// triangle is the smaller one.
pub fn lqr(call: Call, l: Part, q: Part, r: Part, minimized: bool) -> Result<()> {
    let [l, q, r] = [l, q, r].map(|part| (part.handle != 0).then_some(part));
    [l, q, r].into_iter().flatten().try_for_each(|part| inspect(part, |_| Ok(())))?;
    let is_wide = inspect(call.this, |a| Ok(a.matrix_shape().is_some_and(|a| a.rows < a.cols)))?;
    let is_lq = if l.is_some() == r.is_some() { is_wide } else { l.is_some() };
    let wanted = [q, if is_lq { l } else { r }];
    let ([a], outputs) = take([call.this], &Vec::from_iter(wanted.into_iter().flatten()))?;

    let oriented = |x: &Dense| if is_lq { x.adjoint() } else { x.clone() };
    let (scaled, scales) = by_columns(&oriented(&a), &a)?;
    let inner = if minimized { scaled.order() } else { scaled.rows };
    let qr = Qr::of(&scaled, if q.is_some() { inner } else { 0 })?;
    let factors = record(|| with_positive_diagonal(&qr, &scales, inner))?;
    let results = wanted.iter().zip(&factors).filter(|(part, _)| part.is_some());
    outputs.give(&Vec::from_iter(results.map(|(_, factor)| oriented(factor))))
}

/// The Q of a square matrix: each column, less its part along those before it, as a unit vector.
pub(super) fn orthonormal(a: &Dense) -> Result<Dense> {
    let scales = a.own_scales(Axis::Cols)?;
    let qr = Qr::of(&record(|| a.scaled(&a.number(0.0), &scales))?, a.cols)?;
    record(|| with_positive_diagonal(&qr, &scales, a.cols)).map(|[q, _]| q)
}

/// Q, and R with so many rows and its columns scaled back. With a diagonal that is real and not
/// negative, they are the same on every device.
fn with_positive_diagonal(Qr { q, r }: &Qr, scales: &Dense, rows: u64) -> Result<[Dense; 2]> {
    let padded = |x: &Dense, size @ [rows, cols]: [u64; 2]| -> Result<Dense> {
        let zeros = (Value::zero(x.element()), rows * cols - x.len());
        Ok(x.with(size, concatenate([(x.value()?, x.len()), zeros])?))
    };
    let diagonal = padded(&r.diagonal()?, [rows, 1])?;
    let q = match q.cols {
        0 => q.clone(),
        _ => q.map(&algebra::TURNED, &[q.broadcast(Axis::Cols, &diagonal)?])?,
    };
    let r = padded(r, [rows, r.cols])?;
    let [row, col] = r.places();
    let r = r.map(&algebra::UPRIGHT, &[r.broadcast(Axis::Rows, &diagonal)?, row, col])?;
    Ok([q, r.scaled(&r.number(0.0), &scales.negated()?)?])
}
