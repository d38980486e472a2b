//! Eigenvalues and singular values of a large square matrix on a GPU, in double precision.
//!
//! Both come of rotating pairs of rows until all are orthogonal. The rotations are not kept: the rows
//! then point along the vectors of one side, and a product gives all else.
//!
//! The matrix's greatest element is near 1, or all are 0. Each method gives None if it does not converge.

use super::decompose::orthonormal;
use super::dense::Dense;
use super::record;
use crate::api::formula::convert;
use crate::api::reduce::totals;
use crate::api::statistics::{End, Norm, Statistic, Table};
use crate::backend::device::DeviceKind;
use crate::error::Result;
use crate::ir::{Axis, Element, Precision, StepKind, Triangle};
use crate::math::{self, algebra, extreme, reduce};

/// With fewer rows, the host is done before the launches are.
const LEAST_ORDER: u64 = 256;
/// A work-group keeps two rows in its registers.
const MOST_ROW_BYTES: u64 = 64 << 10;
/// A random matrix takes 12 to 15, and a graded one up to three times as many.
const MOST_SWEEPS: u32 = 60;

pub fn suits(a: &Dense) -> bool {
    let (info, element) = (&a.device.info, Element { precision: Precision::Double, ..a.element() });
    (info.kind == DeviceKind::Gpu && info.fp64)
        && (LEAST_ORDER..=MOST_ROW_BYTES / element.bytes()).contains(&a.rows)
}

/// Of the Hermitian matrix with this lower triangle: the rising values, and their vectors as columns.
pub fn eigen(lower: &Dense) -> Result<Option<(Vec<f64>, Dense)>> {
    let both = Dense::stored(|| lower.within(Triangle::Lower, &lower.adjoint()))?;
    // This drops the imaginary parts of the diagonal.
    let a = Dense::stored(|| {
        both.map(&algebra::MIDPOINT, &[both.adjoint().value()?])?.converted(Precision::Double)
    })?;

    // Shifted until it is positive definite, it has its eigenvectors for singular vectors. The norm of
    // its fourth power bounds the shift closely, and a greater one would cost digits.
    let square = Dense::stored(|| Ok(a.times(&a)))?;
    let [squares] = totals(&record(|| square.times(&square).snapshot())?, &reduce::PLAIN_SQUARES)?;
    let shift = a.number(1.25 * squares.powf(0.125).max(1.0));
    let shifted = record(|| {
        a.identity(a.size())?.map(&math::MUL, &[shift.value()?])?.map(&math::ADD, &[a.value()?])
    })?;
    let Some(rows) = orthogonal_rows(&shifted)? else { return Ok(None) };
    let rows = Dense::stored(|| {
        rows.map(&math::DIVIDE, &[rows.broadcast(Axis::Rows, &lengths(&rows)?)?])
    })?;

    // Rayleigh's quotients have none of the shift's error.
    let quotients = record(|| {
        let products = rows.times(&a).map(&math::CONJ_MUL, &[rows.value()?])?;
        products.map(&algebra::REAL, &[])?.statistic(Axis::Rows, Statistic::Sum)
    })?;
    let (values, rows) = sorted(&quotients, &rows, f64::total_cmp)?;
    let vectors = record(|| upright(&rows)?.adjoint().converted(lower.element().precision))?;
    Ok(Some((values, vectors)))
}

/// A's falling singular values, and rows that lie along those of its Vᴴ.
pub fn singular_values(a: &Dense) -> Result<Option<(Vec<f64>, Dense)>> {
    let rows = orthogonal_rows(&record(|| a.converted(Precision::Double))?)?;
    rows.map(|rows| sorted(&record(|| lengths(&rows))?, &rows, |x, y| y.total_cmp(x))).transpose()
}

/// U and Vᴴ, given those rows. QR makes up a direction where a value is too small to show one.
pub fn singular_vectors(a: &Dense, rows: &Dense) -> Result<[Dense; 2]> {
    let v = orthonormal(&rows.adjoint())?;
    let vh = Dense::stored(|| Ok(v.adjoint()))?;
    let vh = Dense::stored(|| upright(&vh))?;
    let u =
        orthonormal(&Dense::stored(|| Ok(a.converted(Precision::Double)?.times(&vh.adjoint())))?)?;
    let precision = a.element().precision;
    record(|| Ok([u.converted(precision)?, vh.converted(precision)?]))
}

fn orthogonal_rows(a: &Dense) -> Result<Option<Dense>> {
    let mut rows = a.clone();
    for _ in 0..MOST_SWEEPS {
        let both = Dense::stored(|| rows.after(StepKind::Sweep))?;
        rows = record(|| Ok(a.with(a.size(), both.block([0, 0], [1, a.len()]).value()?)))?;
        let skew = record(|| both.block([0, a.len()], [1, a.rows]).snapshot())?;
        if skew.fetch(&extreme::MAX_MODULUS, None)?[0] == 0.0 {
            return Ok(Some(rows));
        }
    }
    Ok(None)
}

fn lengths(rows: &Dense) -> Result<Dense> {
    rows.statistic(Axis::Rows, Statistic::Norm(Norm::L2))
}

/// The values in order, and their rows.
fn sorted(
    values: &Dense,
    rows: &Dense,
    order: fn(&f64, &f64) -> std::cmp::Ordering,
) -> Result<(Vec<f64>, Dense)> {
    let mut pairs = Vec::from_iter(values.download()?.into_iter().zip(0u32..));
    pairs.sort_by(|a, b| order(&a.0, &b.0));
    let (numbers, places): (Vec<_>, Vec<_>) =
        pairs.into_iter().map(|(x, at)| (x, f64::from(at))).unzip();
    let places = values.upload([rows.rows, 1], &places)?;
    Ok((numbers, record(|| rows.gathered(&places.converted(Precision::Int32)?))?))
}

/// With the greatest element of each row real and positive.
fn upright(rows: &Dense) -> Result<Dense> {
    let (value, [row, col]) = (&rows.map(&math::POWER_SPECTRUM, &[])?.value()?, rows.places());
    let places = Table { device: rows.device, lines: rows.lines(Axis::Rows), value }
        .place_of(End::Greatest)?;
    let place = rows.broadcast(Axis::Rows, &rows.with([rows.rows, 1], places))?;
    rows.map(&algebra::UPRIGHT_BY, &[rows.entries(row, place.clone())?, place, col])
}

impl Dense {
    fn converted(&self, precision: Precision) -> Result<Self> {
        Ok(self.with(self.size(), convert(self.len(), self.value()?, precision)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::object::Shape;
    use crate::backend::platforms;
    use crate::graph::Value;

    /// The second difference has known values and vectors. Any OpenCL device stands in for a GPU.
    #[test]
    #[ignore = "it compiles fifty kernels"]
    fn the_second_difference_has_sines_for_vectors() {
        const N: usize = 22;
        let angle =
            |j: usize, k: usize| std::f64::consts::PI * ((j + 1) * (k + 1)) as f64 / (N + 1) as f64;
        let element = |at: usize| [2.0, -1.0, 0.0][(at / N).abs_diff(at % N).min(2)];
        let check = |values: &[f64], vectors: &Dense, mode: fn(usize) -> usize| {
            let vectors = vectors.download().unwrap();
            for k in 0..N {
                assert!((values[k] - 2.0 + 2.0 * angle(0, mode(k)).cos()).abs() < 1e-14);
                let along: f64 = (0..N).map(|j| vectors[j * N + k] * angle(j, mode(k)).sin()).sum();
                let error = along.abs() - ((N + 1) as f64 / 2.0).sqrt();
                assert!(error.abs() < 1e-13, "{error:e} in vector {k}");
            }
        };
        let has_steps = |info: &crate::backend::device::DeviceInfo| {
            info.kind != DeviceKind::BuiltIn && info.fp64
        };
        for device in platforms::devices().unwrap().filter(|device| has_steps(&device.info)) {
            let blank = Dense::new(device, "A", Shape::row(1), Value::real(0.0, Precision::Double));
            let a = blank.upload([N as u64; 2], &Vec::from_iter((0..N * N).map(element))).unwrap();
            let (values, vectors) = eigen(&a).unwrap().unwrap();
            check(&values, &vectors, |k| k);
            let (values, rows) = singular_values(&a).unwrap().unwrap();
            let [u, vh] = singular_vectors(&a, &rows).unwrap();
            [u, vh.adjoint()].iter().for_each(|side| check(&values, side, |k| N - 1 - k));
        }
    }
}
