//! Each statistic as a value: the folds that it takes, and the formula that finishes them.

use smallvec::smallvec;

use super::formula::{Elements, apply, convert, refusal};
use crate::backend::device::{Device, DeviceKind};
use crate::error::Result;
use crate::graph::{Range, Value, Values};
use crate::ir::{Axis, Fold, Interned, Lines, Map, Precision};
use crate::math::{self, Function, Reducer, extreme, reduce};

/// A standard deviation takes its pivot from three samples of so many elements…
const SAMPLE: u64 = 64;
/// …if its lines are at least this long, and one kernel could not take both passes over them.
const LEAST_SAMPLED: u64 = 64 * SAMPLE;

/// Single precision holds every whole number up to this.
pub const EXACT_IN_SINGLE: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub enum End {
    Greatest,
    Least,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Norm {
    C,
    L1,
    L2,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statistic {
    Sum,
    Mean,
    Max,
    Min,
    StdDev,
    Rms,
    Norm(Norm),
}

/// The states that lines fold to, in as many parts as keep the device busy; none if they are empty.
pub fn fold(
    device: &Device,
    lines: Lines,
    reducer: &'static Reducer,
    operands: Values,
) -> Result<(Interned<Fold>, Lines, Option<Value>)> {
    let elements: Elements = operands.iter().map(Value::element).collect();
    let fold = reducer.fold(&elements).ok_or_else(|| refusal(&elements[..1]))?;
    if lines.elements() == 0 {
        return Ok((fold, lines, None));
    }
    let lines = Lines { parts: *device.backend()?.parts(lines).end(), ..lines };
    Ok((fold, lines, Some(Value::fold(fold, lines, operands))))
}

/// A matrix whose lines are to be summed up.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub device: &'static Device,
    pub lines: Lines,
    pub value: &'a Value,
}

impl Table<'_> {
    /// One element for each line.
    pub fn statistic(self, statistic: Statistic) -> Result<Value> {
        let (n, scale) = (self.lines.length() as f64, reduce::square_scale(self.precision()));
        let first = |reducer| Ok(self.fields(reducer, None)?.swap_remove(0));
        let root = |count| {
            self.finish(&reduce::ROOT, &self.fields(&reduce::SQUARES, None)?[..3], &[scale, count])
        };
        match statistic {
            Statistic::Sum => {
                self.each_part(&reduce::GUARDED_SUM, None, &reduce::TOTAL, reduce::SUM_SCALE)
            }
            Statistic::Mean => self.each_part(&reduce::GUARDED_SUM, None, &reduce::MEAN, n),
            Statistic::Max => first(&extreme::MAX),
            Statistic::Min => self.finish(&math::NEGATE, &[first(&extreme::MIN)?], &[]),
            Statistic::Norm(_) if n == 0.0 => Ok(Value::real(0.0, self.precision())),
            Statistic::Norm(Norm::C) => first(&extreme::MAX_MODULUS),
            Statistic::Norm(Norm::L1) => first(&reduce::SUM_OF_MODULI),
            Statistic::Norm(Norm::L2) => root(1.0),
            Statistic::Rms => root(n),
            Statistic::StdDev => {
                let (fields, count) = (
                    self.fields(&reduce::DEVIATIONS, Some(self.pivot()?))?,
                    self.precision().round(n),
                );
                self.finish(&reduce::STANDARD_DEVIATION, &fields, &[scale, count, n - count])
            }
        }
    }

    /// The sum of each line's products with the same line of `other`.
    pub fn dot(self, other: Value) -> Result<Value> {
        self.each_part(
            &reduce::GUARDED_DOT,
            Some(other),
            &reduce::TOTAL,
            reduce::square_scale(self.precision()),
        )
    }

    /// For each line, the first place in it that has the element at one end of its order, or NaN.
    pub fn place_of(self, end: End) -> Result<Value> {
        let (Lines { axis, rows, cols, .. }, count) = (self.lines, self.lines.count());
        let (statistic, located) = match end {
            End::Greatest => (Statistic::Max, &extreme::MAX_AT),
            End::Least => (Statistic::Min, &extreme::MIN_AT),
        };
        // A processor finds two maxima in a cached row far sooner than it merges candidates.
        let is_interpreted = self.device.info.kind == DeviceKind::BuiltIn;
        if is_interpreted && axis == Axis::Rows && count > 0 && cols <= EXACT_IN_SINGLE {
            // The first place scores most.
            let (len, last) = (self.lines.elements(), cols as i64 - 1);
            let scores = Value::position_as(cols, self.precision())
                .view(cols, Map::Linear { offset: last, stride: -1 })
                .view(len, Map::col_number(rows, cols));
            let extremes = self.statistic(statistic)?.view(len, self.lines.line_number());
            let args = [self.value.clone(), extremes, scores];
            let value = &apply(len, &math::order::SCORE_IF_EXTREME, args)?;
            let best = Table { value, ..self }.statistic(Statistic::Max)?;
            let best = convert(count, best, Precision::Int64)?;
            return apply(count, &math::SUB, [Value::real(last as f64, Precision::Int64), best]);
        }
        let fields = self.fields(located, Some(Value::position(self.lines.elements())))?;
        let position = self.finish(&math::order::POSITION, &fields[..2], &[])?;
        let within = if axis == Axis::Rows { &math::REM } else { &math::DIVIDE };
        apply(count, within, [position, Value::real(cols as f64, Precision::Int64)])
    }

    /// At each element, a number near the mean of its line.
    ///
    /// Deviations from a pivot k standard deviations off the mean lose a factor of 1 + k² in
    /// accuracy. The mean itself would take a pass of its own over a long line. The mean of a sample
    /// is typically off by k = 1/8, and the median of three is that close whatever one of them holds.
    pub fn pivot(self) -> Result<Value> {
        let Self { lines, .. } = self;
        let (backend, is_short) =
            (self.device.backend()?, lines.length().min(lines.elements()) < LEAST_SAMPLED);
        let pivots = if is_short || (lines.axis == Axis::Rows && *backend.parts(lines).end() == 1) {
            self.statistic(Statistic::Mean)?
        } else {
            // No period of the data can line up with two prime strides.
            let spacing = lines.length() / SAMPLE;
            let strides =
                (2..=spacing).rev().filter(|&n| (2..=n.isqrt()).all(|divisor| n % divisor != 0));
            let means = strides
                .zip([1, 3, 5])
                .map(|(stride, sixths)| self.sample_means(spacing * sixths / 6, stride));
            apply(lines.count(), &reduce::MEDIAN_OF_THREE, means.collect::<Result<Values>>()?)?
        };
        Ok(pivots.view(lines.elements(), lines.line_number()))
    }

    fn sample_means(self, first: u64, stride: u64) -> Result<Value> {
        let Lines { axis, rows, cols, .. } = self.lines;
        let (start, [rows, cols], [row_stride, col_stride]) = match axis {
            Axis::Rows => (first, [rows, SAMPLE], [cols, stride]),
            Axis::Cols => (first * cols, [SAMPLE, cols], [stride * cols, 1]),
        };
        let rest = self.value.slice(Range { start, len: self.lines.elements() - start });
        let value =
            &rest.view(rows * cols, Map::matrix(rows, cols, row_stride as i64, col_stride as i64));
        Table { lines: Lines::new(axis, rows, cols), value, ..self }.statistic(Statistic::Mean)
    }

    fn precision(self) -> Precision {
        self.value.element().precision
    }

    /// Each field of each line's state. `extra` is the reducer's second operand.
    fn fields(self, reducer: &'static Reducer, extra: Option<Value>) -> Result<Values> {
        let operands = [self.value.clone()].into_iter().chain(extra).collect();
        let (mut fold, mut lines, states) = fold(self.device, self.lines, reducer, operands)?;
        let Some(states) = states else {
            return Ok(fold
                .neutral
                .iter()
                .map(|&field| Value::real(field, fold.precision))
                .collect());
        };
        let mut fields = states.fields(&fold, lines);
        if lines.parts > 1 {
            fold = fold.0.resumed();
        }
        while lines.parts > 1 {
            lines = lines.of_states();
            lines.parts = *self.device.backend()?.parts(lines).start();
            fields = Value::fold(fold, lines, fields).fields(&fold, lines);
        }
        Ok(fields)
    }

    fn finish(
        self,
        function: &'static Function,
        fields: &[Value],
        scalars: &[f64],
    ) -> Result<Value> {
        let scalars = scalars.iter().map(|&x| Value::real(x, self.precision()));
        apply(self.lines.count(), function, fields.iter().cloned().chain(scalars))
    }

    /// Finishes a guarded sum, part by part.
    fn each_part(
        self,
        sum: &'static Reducer,
        extra: Option<Value>,
        function: &'static Function,
        scalar: f64,
    ) -> Result<Value> {
        let fields = self.fields(sum, extra)?;
        let parts = fields.len() / 4;
        let part = |n: usize| {
            self.finish(function, &[fields[n].clone(), fields[parts + n].clone()], &[scalar])
        };
        let args: Values = if parts == 1 { return part(0) } else { smallvec![part(0)?, part(1)?] };
        apply(self.lines.count(), &math::REAL_TO_CPLX, args)
    }
}
