//! Eigenvalues and singular values. QR on the device makes the problem square. A GPU solves a
//! large one itself, and the host any other. Both work in double precision.

use clvec_dense::spectral::{self, Failure};

use super::dense::Dense;
use super::exchange::take;
use super::factors::Qr;
use super::scale::{ensure_finite, greatest_exponent};
use super::{jacobi, record};
use crate::api::{Call, Part};
use crate::backend::crew;
use crate::backend::device::host_zeros;
use crate::error::{Error, Result, ensure, error};
use crate::ir::{Axis, Precision, Triangle};
use crate::math;

/// Which singular vectors are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Vectors {
    None,
    /// One on each side for each value.
    Thin,
    Full,
}

/// Real numbers in units of 2^`exponent`.
struct Spectrum {
    values: Vec<f64>,
    exponent: f64,
}

impl Spectrum {
    fn result(&self, a: &Dense) -> Result<Dense> {
        let values =
            Vec::from_iter(self.values.iter().map(|&x| libm::ldexp(x, self.exponent as i32)));
        a.upload([1, values.len() as u64], &values)
    }
}

fn worded(failure: Failure, a: &Dense) -> Error {
    let (label, shape) = (a.label, a.shape());
    match failure {
        Failure::OutOfMemory => error!(OutOfMemory, "no room on the host to decompose {shape}"),
        Failure::NoConvergence => {
            error!(InvalidArgument, "the iteration on {label} does not converge")
        }
    }
}

/// Room for a square matrix like `numbers`, if it is wanted.
fn room_like(numbers: &[f64], is_wanted: bool) -> Result<Option<Vec<f64>>> {
    is_wanted.then(|| host_zeros(numbers.len() as u64)).transpose()
}

pub fn eig_sym(call: Call, d: Part, v: Option<Part>) -> Result<()> {
    let ([a], outputs) = take([call.this], &Vec::from_iter([d].into_iter().chain(v)))?;
    a.ensure_square()?;
    if a.len() == 0 {
        return outputs.give(&[a.upload([1, 0], &[])?, a]);
    }
    let scales = |x: &Dense| record(|| x.scales(Axis::Rows, &x.number(0.0)));
    ensure_finite(&[&a], &[&scales(&a)?])?;
    let lower = record(|| a.triangle(Triangle::Lower))?;
    let exponent = greatest_exponent(&[&a], &[&scales(&lower)?])?;
    let lower = record(|| lower.scaled(&a.number(-exponent), &a.number(0.0)))?;
    let (values, vectors) = eigen(&lower, v.is_some())?;
    outputs.give(&[Spectrum { values, exponent }.result(&a)?, vectors])
}

/// Of a lower triangle whose greatest element is near 1. Vectors that are not wanted may be empty.
fn eigen(lower: &Dense, has_vectors: bool) -> Result<(Vec<f64>, Dense)> {
    if jacobi::suits(lower)
        && let Some(found) = jacobi::eigen(lower)?
    {
        return Ok(found);
    }
    let numbers = lower.download()?;
    let (mut values, mut vectors) = (host_zeros(lower.rows)?, room_like(&numbers, has_vectors)?);
    spectral::eigen(crew(), &numbers, &mut values, vectors.as_deref_mut())
        .map_err(|failure| worded(failure, lower))?;
    let vectors = vectors.map(|vectors| lower.upload(lower.size(), &vectors)).transpose()?;
    Ok((values, vectors.unwrap_or_else(|| lower.zeros([0, 0]))))
}

/// The same for the singular values of a square matrix, with U and Vᴴ.
fn singular(
    square: &Dense,
    has_vectors: bool,
    operand: &Dense,
) -> Result<(Vec<f64>, Option<[Dense; 2]>)> {
    if jacobi::suits(square)
        && let Some((values, rows)) = jacobi::singular_values(square)?
    {
        return Ok((
            values,
            has_vectors.then(|| jacobi::singular_vectors(square, &rows)).transpose()?,
        ));
    }
    let (numbers, mut values) = (square.download()?, host_zeros(square.rows)?);
    let room = || room_like(&numbers, has_vectors);
    let mut sides = room()?.zip(room()?);
    spectral::singular(&numbers, &mut values, sides.as_mut().map(|(u, vh)| [&mut u[..], vh]))
        .map_err(|failure| worded(failure, operand))?;
    let Some((u, vh)) = sides else { return Ok((values, None)) };
    Ok((values, Some([square.upload(square.size(), &u)?, square.upload(square.size(), &vh)?])))
}

pub fn singular_values(call: Call, s: Part) -> Result<()> {
    let ([a], outputs) = take([call.this], &[s])?;
    outputs.give(&[Svd::of(&a, Vectors::None)?.s.result(&a)?])
}

pub fn svd(call: Call, u: Part, s: Part, v: Part, min_size: bool) -> Result<()> {
    let ([a], outputs) = take([call.this], &[u, s, v])?;
    let Svd { u, s, vh } = Svd::of(&a, if min_size { Vectors::Thin } else { Vectors::Full })?;
    outputs.give(&[u, s.result(&a)?, vh])
}

/// Gives the rank.
pub fn svd_solve(call: Call, b: Part, x: Part, s: Part, threshold: f64) -> Result<i64> {
    let ([a, b], outputs) = take([call.this, b], &[x, s])?;
    let is_valid = threshold >= 0.0;
    ensure!(is_valid, InvalidArgument, "Threshold = {threshold} is not 0 or more");
    a.ensure_same_rows(&b)?;
    a.device.admit(a.cols.saturating_mul(b.cols), a.element())?;
    let sides = b.own_scales(Axis::Cols)?;
    ensure_finite(&[&b], &[&sides])?;
    let Svd { u, s, vh } = Svd::of(&a, Vectors::Thin)?;

    let least = threshold.max(noise(&a)) * s.values.first().unwrap_or(&0.0);
    let inverses = Vec::from_iter(s.values.iter().filter(|&&x| x > least).map(|x| 1.0 / x));
    let rank = inverses.len() as u64;
    let inverses = a.upload([rank, 1], &inverses)?;
    let x = Dense::stored(|| {
        if rank == 0 {
            return Ok(a.zeros([a.cols, b.cols]));
        }
        let b = b.scaled(&a.number(0.0), &sides)?;
        let parts = u.block([0, 0], [a.rows, rank]).adjoint().times(&b);
        let parts = parts.map(&math::MUL, &[parts.broadcast(Axis::Rows, &inverses)?])?;
        let x = vh.block([0, 0], [rank, a.cols]).adjoint().times(&parts);
        x.scaled(&a.number(-s.exponent), &sides.negated()?)
    })?;
    outputs.give(&[x, s.result(&a)?]).map(|()| rank as i64)
}

/// Beside the greatest singular value, a smaller one than this may be rounding alone.
fn noise(a: &Dense) -> f64 {
    let is_single = a.element().precision == Precision::Single;
    let epsilon = if is_single { f32::EPSILON.into() } else { f64::EPSILON };
    epsilon * (8.0 + (a.rows.max(a.cols) as f64).sqrt())
}

/// A = U·S·Vᴴ. Vectors that are not wanted are empty.
struct Svd {
    u: Dense,
    s: Spectrum,
    vh: Dense,
}

impl Svd {
    fn of(a: &Dense, vectors: Vectors) -> Result<Self> {
        if a.rows >= a.cols {
            return Self::of_tall(a, vectors, a);
        }
        let Self { u, s, vh } = Self::of_tall(&Dense::stored(|| Ok(a.adjoint()))?, vectors, a)?;
        Ok(Self { u: vh.adjoint(), s, vh: u.adjoint() })
    }

    fn of_tall(a: &Dense, vectors: Vectors, operand: &Dense) -> Result<Self> {
        let (n, unscaled) = (a.cols, a.number(0.0));
        let u_cols = [0, n, a.rows][vectors as usize];
        if n == 0 {
            let s = Spectrum { values: Vec::new(), exponent: 0.0 };
            return Ok(Self { u: Qr::of(a, u_cols)?.q, s, vh: a.zeros([0, 0]) });
        }
        let scales = a.own_scales(Axis::Cols)?;
        let exponent = greatest_exponent(&[operand], &[&scales])?;
        let (q, square) = if a.rows == n {
            (None, record(|| a.scaled(&a.number(-exponent), &unscaled))?)
        } else {
            let Qr { q, r } = Qr::of(&record(|| a.scaled(&unscaled, &scales))?, u_cols)?;
            let r =
                || r.triangle(Triangle::Upper)?.scaled(&a.number(-exponent), &scales.negated()?);
            (Some(q), record(r)?)
        };

        let (values, sides) = singular(&square, vectors != Vectors::None, operand)?;
        let s = Spectrum { values, exponent };
        let Some([mut u, vh]) = sides else {
            return Ok(Self { u: a.zeros([0, 0]), s, vh: a.zeros([0, 0]) });
        };
        if let Some(q) = q {
            u = Dense::stored(|| {
                let others = q.block([0, n], [a.rows, u_cols - n]);
                q.block([0, 0], a.size()).times(&u).beside(&others)
            })?;
        }
        Ok(Self { u, s, vh })
    }
}
