//! Covariances, and fitting polynomials.

use num_complex::Complex64;

use super::dense::Dense;
use super::exchange::{Outputs, take};
use super::product::{compose, outline};
use super::scale::ensure_finite;
use super::{least_squares, record};
use crate::api::formula::convert;
use crate::api::statistics::Statistic;
use crate::api::view::View;
use crate::api::{Call, Part, count};
use crate::error::{Result, ensure, error};
use crate::graph::Value;
use crate::ir::{Axis, Map, Precision, Reading, StepKind};
use crate::math::{self, algebra};

pub fn covariance(call: Call, x: Part, over_all: bool) -> Result<()> {
    let lost = u64::from(!over_all);
    let plan = |[x]: [View; 1]| of_columns(x, 1 + lost);
    compose(call, [x], plan, |[x]| {
        let (sums, scales) = comoments(&x)?;
        let (count, back) = (x.number((x.rows - lost) as f64), scales.negated()?);
        sums.map(&math::DIVIDE, &[count.value()?])?.scaled(&back, &back)
    })
}

pub fn correlation(call: Call, x: Part) -> Result<()> {
    let plan = |[x]: [View; 1]| of_columns(x, 2);
    compose(call, [x], plan, |[x]| {
        let (sums, _) = comoments(&x)?;
        let (squares, [row, col]) = (sums.diagonal()?, sums.places());
        let [first, second] = [Axis::Rows, Axis::Cols].map(|axis| sums.broadcast(axis, &squares));
        sums.map(&algebra::CORRELATION, &[first?, second?, row, col])
    })
}

fn of_columns(x: View, least: u64) -> Result<[u64; 2]> {
    let Dense { label, rows, cols, .. } = outline(x);
    let is_defined = rows >= least || cols == 0;
    ensure!(is_defined, InvalidArgument, "{label}.Rows = {rows}, but it needs at least {least}");
    Ok([cols; 2])
}

/// For each two columns, the sum of the products of their scaled deviations; and the scales.
fn comoments(x: &Dense) -> Result<(Dense, Dense)> {
    let (unscaled, means) = (x.number(0.0), x.statistic(Axis::Cols, Statistic::Mean)?);
    let scales = x.scales(Axis::Cols, &unscaled)?.map(&algebra::FINITE_SCALE, &[])?;
    let means = x.broadcast(Axis::Cols, &means.scaled(&scales, &unscaled)?)?;
    let deviations = x.scaled(&unscaled, &scales)?.map(&math::SUB, &[means])?;
    let sums = deviations.read(Reading::Transposed).times(&deviations.read(Reading::Conjugated));
    // However a device rounds, the result is Hermitian.
    Ok((sums.map(&algebra::MIDPOINT, &[sums.adjoint().value()?])?, scales))
}

pub fn vandermonde(call: Call, cols: i64, vec: Part) -> Result<()> {
    let cols = count("Cols", cols)?;
    compose(call, [vec], |[vec]| Ok([vec.len(), cols]), |[vec]| powers(&vec, cols))
}

/// A row for each element, with its powers from `cols` - 1 down to 0.
fn powers(x: &Dense, cols: u64) -> Result<Dense> {
    let all = x.zeros([x.len(), cols]);
    let ([_, col], one) = (all.places(), Value::scalar(Complex64::ONE, x.element()));
    let factors =
        [all.broadcast(Axis::Rows, &x.reversed()?)?, col, Value::real(0.0, Precision::Int32)];
    all.with(all.size(), one)
        .map(&algebra::IF_IN_ORDER, &factors)?
        .after(StepKind::CumProduct)?
        .reversed()
}

pub fn poly_fit(call: Call, x: Part, y: Part, degree: i64, weights: Option<Part>) -> Result<()> {
    let terms = count("Degree", degree)? + 1;
    match weights.filter(|weights| weights.handle != 0) {
        None => take([x, y], &[call.this]).and_then(|(points, to)| fit(&points, terms, &to)),
        Some(weights) => {
            take([x, y, weights], &[call.this]).and_then(|(points, to)| fit(&points, terms, &to))
        }
    }
}

/// `points` are x, y, and perhaps the weights.
fn fit(points: &[Dense], terms: u64, outputs: &Outputs) -> Result<()> {
    let (label, len, degree) = (points[0].label, points[0].len(), terms - 1);
    for other in points {
        let (name, own) = (other.label, other.len());
        ensure!(len == own, InvalidArgument, "{label}.Length = {len}, but {name}.Length = {own}");
    }
    ensure!(
        len >= terms,
        InvalidArgument,
        "{label}.Length = {len}, but Degree = {degree} needs at least {terms} points"
    );
    points[0].device.admit(len.saturating_mul(terms), points[0].element())?;
    let column = |x: &Dense| Ok(x.with([len, 1], x.value()?));
    let columns = record(|| points.iter().map(column).collect::<Result<Vec<_>>>())?;

    // With x near 1, its powers stay in range; and with weights just under 1, their products.
    let (x, unscaled) = (&columns[0], columns[0].number(0.0));
    let scale = x.own_scales(Axis::Cols)?;
    ensure_finite(&[&points[0]], &[&scale])?;
    let under_one = |weights: &Dense| {
        let scale = weights.scales(Axis::Cols, &unscaled)?.map(&algebra::FINITE_SCALE, &[])?;
        weights.scaled(&x.number(-1.0), &scale)
    };
    let weights = record(|| columns.get(2).map(under_one).transpose())?;
    let weighted = |rows: Dense| match &weights {
        Some(weights) => rows.map(&math::MUL, &[rows.broadcast(Axis::Rows, weights)?]),
        None => Ok(rows),
    };
    let a = Dense::stored(|| weighted(powers(&x.scaled(&unscaled, &scale)?, terms)?))?;
    let b = record(|| weighted(columns[1].clone()))?;
    let precision = x.element().precision;
    let found = least_squares::solve(&a, &b, &Vec::from_iter(points))?.ok_or_else(|| {
        error!(
            InvalidArgument,
            "the points of {label} are too few or too close to fix Degree = {degree} in {precision} \
             precision: lower it, centre {label}, or use VanderMonde and SVDSolve"
        )
    })?;
    let coefficients = record(|| {
        let rising = found.with([terms, 1], convert(terms, Value::position(terms), precision)?);
        let scales =
            rising.reversed()?.map(&math::MUL, &[scale.value()?.view(terms, Map::FIRST)])?;
        Ok(found.scaled(&scales, &unscaled)?.read(Reading::Transposed))
    })?;
    outputs.give(&[coefficients])
}
