//! A value with its rows and columns, and the operations that signals and images are made of.

use std::slice;

use crate::api::formula::{apply, inlay};
use crate::api::object::Shape;
use crate::error::{Result, ensure};
use crate::graph::{Range, Rect, Value};
use crate::ir::{Fourier, Layout, Map, Precision, Step, StepKind};
use crate::math::Function;

/// It is not empty.
#[derive(Clone)]
pub struct Plane {
    pub value: Value,
    pub shape: Shape,
}

impl Plane {
    pub fn new(value: Value, shape: Shape) -> Self {
        Self { value, shape }
    }

    pub fn precision(&self) -> Precision {
        self.value.element().precision
    }

    pub fn is_complex(&self) -> bool {
        self.value.element().complex
    }

    /// A function of each element and of the same element of the others.
    pub fn map(
        &self,
        function: &'static Function,
        others: impl IntoIterator<Item = Value>,
    ) -> Result<Self> {
        let args = [self.value.clone()].into_iter().chain(others);
        Ok(Self::new(apply(self.shape.len(), function, args)?, self.shape))
    }

    pub fn constant(&self, x: f64) -> Value {
        Value::real(x, self.precision())
    }

    /// One row, repeated for each of these.
    pub fn in_each_row(&self, row: &Value) -> Value {
        let Shape { rows, cols } = self.shape;
        row.view(rows * cols, Map::col_number(rows, cols))
    }

    /// 1 in these columns, and 0 in the others.
    pub fn in_cols(&self, cols: std::ops::Range<u64>) -> Value {
        let range = Range { start: cols.start, len: cols.end - cols.start };
        match range.len {
            0 => self.constant(0.0),
            _ => self.in_each_row(&Value::within(self.shape.cols, range, self.precision())),
        }
    }

    pub fn block(&self, [top, left]: [u64; 2], shape: Shape) -> Self {
        let pitch = self.shape.cols;
        let rect = Rect::new(top * pitch + left, [shape.rows, shape.cols], pitch);
        Self::new(self.value.cut(rect), shape)
    }

    /// With zeros to the right and below.
    pub fn padded(&self, shape: Shape) -> Result<Self> {
        Ok(Self::new(self.among_zeros(shape.len(), 0, shape.cols)?, shape))
    }

    /// `len` elements, among which the rows lie `pitch` apart from `start` on.
    pub fn among_zeros(&self, len: u64, start: u64, pitch: u64) -> Result<Value> {
        if len == self.shape.len() {
            return Ok(self.value.clone());
        }
        let rect = Rect::new(start, [self.shape.rows, self.shape.cols], pitch);
        inlay(len, Value::zero(self.value.element()), rect, &self.value)
    }

    /// Rows that start `hop` apart in `stream`.
    pub fn frames(stream: &Value, shape @ Shape { rows, cols }: Shape, hop: u64) -> Self {
        let covered = stream.slice(Range::first((rows - 1) * hop + cols));
        Self::new(covered.view(shape.len(), Map::matrix(rows, cols, hop as i64, 1)), shape)
    }

    pub fn step(&self, kind: StepKind, second: Option<&Value>) -> Self {
        let Shape { rows, cols } = self.shape;
        let step = Step { kind, element: self.value.element(), rows, cols };
        let value = match second {
            Some(second) => Value::step(step, &[self.value.clone(), second.clone()]),
            None => Value::step(step, slice::from_ref(&self.value)),
        };
        let [rows, cols] = step.output_shape();
        Self::new(value, Shape { rows, cols })
    }

    pub fn transposed(&self) -> Self {
        match self.shape {
            Shape { rows, cols } if rows.min(cols) == 1 => {
                Self::new(self.value.clone(), Shape { rows: cols, cols: rows })
            }
            _ => self.step(StepKind::Transpose, None),
        }
    }

    pub fn fft(&self) -> Result<Self> {
        self.fourier(self.shape.cols, false, [self.layout(), Layout::Complex])
    }

    pub fn ifft(&self) -> Result<Self> {
        self.fourier(self.shape.cols, true, [self.layout(), Layout::Complex])
    }

    /// The transform of each row, without the bins that mirror others if it is real.
    pub fn spectrum(&self) -> Result<Self> {
        let to = if self.is_complex() { Layout::Complex } else { Layout::Half };
        self.fourier(self.shape.cols, false, [self.layout(), to])
    }

    /// Of complex rows: see [`Layout::Parts`].
    pub fn ifft_to_parts(&self, dropped: u64) -> Result<Self> {
        let parts = Layout::Parts { dropped: dropped as u32 };
        self.fourier(self.shape.cols, true, [Layout::Complex, parts])
    }

    /// Of complex rows: see [`Layout::Power`].
    pub fn fft_to_power(&self, summed: u64) -> Result<Self> {
        let power = Layout::Power { summed: summed as u32 };
        self.fourier(self.shape.cols, false, [Layout::Complex, power])
    }

    pub fn ifft_to_real(&self, len: u64) -> Result<Self> {
        self.fourier(len, true, [Layout::Half, Layout::Real])
    }

    /// Of real rows, as is its inverse.
    pub fn dct(&self) -> Result<Self> {
        self.fourier(self.shape.cols, false, [Layout::Folded, Layout::Cosine])
    }

    pub fn idct(&self) -> Result<Self> {
        self.fourier(self.shape.cols, true, [Layout::Cosine, Layout::Folded])
    }

    fn layout(&self) -> Layout {
        if self.is_complex() { Layout::Complex } else { Layout::Real }
    }

    fn fourier(&self, len: u64, inverse: bool, [from, to]: [Layout; 2]) -> Result<Self> {
        let fits = len <= Fourier::LONGEST;
        ensure!(fits, Unsupported, "it needs a transform of {len} points, over the limit of 2^30");
        Ok(self.step(StepKind::Fourier(Fourier { len, inverse, from, to }), None))
    }
}
