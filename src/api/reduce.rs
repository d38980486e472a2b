//! Sums, means, products and dot products, for the host. It finishes them in double precision.

use num_complex::Complex64;

use super::snapshot::Snapshot;
use super::{Call, Part};
use crate::error::Result;
use crate::math::{self, Reducer, reduce};

/// The first totals of a sum; zero where it has fewer.
pub(super) fn totals<const N: usize>(data: &Snapshot, sum: &'static Reducer) -> Result<[f64; N]> {
    let state = data.fetch(sum, None)?;
    let (highs, lows) = state.split_at(state.len() / 2);
    let total = |(&high, &low): (&f64, &f64)| if high.is_finite() { high + low } else { high };
    let mut totals = highs.iter().zip(lows).map(total);
    Ok(std::array::from_fn(|_| totals.next().unwrap_or(0.0)))
}

fn total(data: &Snapshot) -> Result<Complex64> {
    totals(data, &reduce::SUM).map(|[re, im]| Complex64::new(re, im))
}

fn own(call: Call, complex: bool) -> Result<Snapshot> {
    Snapshot::of(call, call.this, Some(complex))
}

pub fn sum(call: Call) -> Result<f64> {
    Ok(total(&own(call, false)?)?.re)
}

pub fn sumc(call: Call) -> Result<Complex64> {
    total(&own(call, true)?)
}

pub fn sum_and_squares(call: Call) -> Result<(f64, f64)> {
    totals::<2>(&own(call, false)?, &reduce::SUM_AND_SQUARES).map(Into::into)
}

pub fn mean(call: Call) -> Result<f64> {
    Ok(average(&own(call, false)?)?.re)
}

pub fn meanc(call: Call) -> Result<Complex64> {
    average(&own(call, true)?)
}

fn average(data: &Snapshot) -> Result<Complex64> {
    data.ensure_not_empty()?;
    Ok(total(data)? / data.len() as f64)
}

pub fn product(call: Call) -> Result<f64> {
    Ok(multiply(&own(call, false)?)?.re)
}

pub fn productc(call: Call) -> Result<Complex64> {
    multiply(&own(call, true)?)
}

fn multiply(data: &Snapshot) -> Result<Complex64> {
    let state = data.fetch(&reduce::PRODUCT, None)?;
    let (mantissa, exponent) = state.split_at(data.element().parts());
    let exponent = exponent.iter().sum::<f64>() as i32;
    let part = |k| mantissa.get(k).map_or(0.0, |&part| libm::scalbn(part, exponent));
    Ok(Complex64::new(part(0), part(1)))
}

pub fn dot(call: Call, vec: Part) -> Result<f64> {
    Ok(total(&products(call, [call.this, vec], Some(false), false)?)?.re)
}

pub fn dotc(call: Call, vec: Part, conjugate: bool) -> Result<Complex64> {
    total(&products(call, [call.this, vec], Some(true), conjugate)?)
}

pub(super) fn products(
    call: Call,
    parts: [Part; 2],
    complex: Option<bool>,
    conjugate: bool,
) -> Result<Snapshot> {
    let [a, b] = Snapshot::pair(call, parts, complex, false)?;
    a.combined(if conjugate { &math::CONJ_MUL } else { &math::MUL }, &b)
}
