//! Numbers that sum up a matrix, for the host: its trace, norms and determinant.

use std::f64::consts::LN_2;

use num_complex::Complex64;

use super::dense::Dense;
use super::exchange::take;
use super::factors::{Lu, Qr};
use super::record;
use super::scale::ensure_finite;
use crate::api::Call;
use crate::api::formula::{concatenate, convert, promote};
use crate::api::reduce::total;
use crate::api::snapshot::Kind;
use crate::api::statistics::{Norm, Statistic};
use crate::api::world::inspect;
use crate::error::Result;
use crate::ir::Axis;
use crate::math::{self, extreme, reduce};

fn operand(call: Call, kind: Kind) -> Result<Dense> {
    inspect(call.this, |this| kind.check([this; 2]))?;
    take([call.this], &[]).map(|([a], _)| a)
}

fn trace_of(call: Call, kind: Kind) -> Result<Complex64> {
    let a = operand(call, kind)?;
    total(&record(|| a.diagonal()?.snapshot())?, 1.0)
}

pub fn trace(call: Call) -> Result<f64> {
    Ok(trace_of(call, Kind::Real)?.re)
}

pub fn tracec(call: Call) -> Result<Complex64> {
    trace_of(call, Kind::Complex)
}

/// The greatest sum of the moduli in a row, or in a column.
pub fn norm(call: Call, axis: Axis) -> Result<f64> {
    let a = operand(call, Kind::Either)?;
    let greatest = |a: &Dense| -> Result<f64> {
        let sums = record(|| a.statistic(axis, Statistic::Norm(Norm::L1))?.snapshot())?;
        Ok(if sums.len == 0 { 0.0 } else { sums.fetch(&extreme::MAX, None)?[0] })
    };
    let (plain, scale) = (greatest(&a)?, reduce::SUM_SCALE.powi(2));
    if plain != f64::INFINITY {
        return Ok(plain);
    }
    // The result has the range of a double.
    Ok(greatest(&record(|| a.scaled(&a.number(-scale.log2()), &a.number(0.0)))?)? * scale)
}

/// `mantissa`·2^`exponent`, which no size of matrix takes out of range.
struct Determinant {
    mantissa: Complex64,
    exponent: f64,
}

impl Determinant {
    fn of(call: Call, kind: Kind) -> Result<Self> {
        let a = operand(call, kind)?;
        a.ensure_square()?;
        let mut own = Self { mantissa: Complex64::ONE, exponent: 0.0 };
        if a.len() == 0 {
            return Ok(own);
        }
        let [rows, cols] = a.balance()?;
        ensure_finite(&[&a], &[&cols])?;
        let balanced = record(|| a.scaled(&rows, &cols))?;
        let (mut lu, mut factors) = (Lu::of(&balanced)?, a.number(1.0));
        if lu.has_grown()? {
            // Nothing grows in QR, which leaves only the determinant of Q to find.
            let Qr { q, r } = Qr::of(&balanced, a.rows)?;
            (lu, factors) = (Lu::of(&q)?, record(|| r.diagonal())?);
        }

        // The pivots, the scales and the number of swaps come in one download.
        let (n, element) = (a.rows, a.element());
        let all = record(|| {
            let scales = rows.map(&math::ADD, &[cols.value()?])?.value()?;
            let swaps = convert(1, lu.swaps.clone(), element.precision)?;
            let rest = promote(n + 1, concatenate([(scales, n), (swaps, 1)])?, element.complex)?;
            let pivots = lu.packed.diagonal()?.map(&math::MUL, &[factors.value()?])?;
            let all = concatenate([(pivots.value()?, n), (rest, n + 1)])?;
            Ok(a.with([2 * n + 1, 1], all))
        })?;
        let numbers = all.download()?;
        let number = |parts: &[f64]| Complex64::new(parts[0], *parts.get(1).unwrap_or(&0.0));
        let mut numbers = numbers.chunks(element.parts()).map(number);
        numbers.by_ref().take(n as usize).for_each(|pivot| own.multiply(pivot));
        own.exponent -= numbers.by_ref().take(n as usize).map(|scale| scale.re).sum::<f64>();
        if numbers.any(|swaps| swaps.re % 2.0 == 1.0) {
            own.mantissa = -own.mantissa;
        }
        Ok(own)
    }

    fn multiply(&mut self, factor: Complex64) {
        let product = self.mantissa * factor;
        let (_, exponent) = libm::frexp(product.l1_norm());
        self.mantissa = ldexp(product, -f64::from(exponent));
        self.exponent += f64::from(exponent);
    }

    /// The determinant over its modulus, or 0; and the logarithm of that modulus.
    fn split(&self) -> (Complex64, f64) {
        let modulus = self.mantissa.norm();
        let sign = if modulus == 0.0 { Complex64::ZERO } else { self.mantissa / modulus };
        (sign, (modulus.log2() + self.exponent) * LN_2)
    }
}

/// Adding 0 leaves no zero with a sign.
fn ldexp(z: Complex64, exponent: f64) -> Complex64 {
    let part = |x| libm::ldexp(x, exponent as i32) + 0.0;
    Complex64::new(part(z.re), part(z.im))
}

pub fn determinant(call: Call) -> Result<f64> {
    Determinant::of(call, Kind::Real).map(|own| ldexp(own.mantissa, own.exponent).re)
}

pub fn determinantc(call: Call) -> Result<Complex64> {
    Determinant::of(call, Kind::Complex).map(|own| ldexp(own.mantissa, own.exponent))
}

pub fn log_determinant(call: Call) -> Result<f64> {
    Ok(Determinant::of(call, Kind::Either)?.split().1)
}

pub fn signed_log_determinant(call: Call) -> Result<(f64, f64)> {
    let (sign, logarithm) = Determinant::of(call, Kind::Real)?.split();
    Ok((sign.re, logarithm))
}

pub fn phased_log_determinant(call: Call) -> Result<(Complex64, f64)> {
    Ok(Determinant::of(call, Kind::Complex)?.split())
}
