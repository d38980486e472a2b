//! A matrix as a value. Its transpose, conjugate and blocks cost nothing, and steps read them in place.

use num_complex::Complex64;

use super::record;
use crate::api::formula::{apply, promote, side_by_side};
use crate::api::matrix::among_zeros;
use crate::api::object::Shape;
use crate::api::snapshot::Snapshot;
use crate::api::statistics::{Statistic, Table};
use crate::api::world::transact;
use crate::backend::Device;
use crate::error::{Result, ensure};
use crate::graph::{Cause, Range, Rect, Value};
use crate::ir::{
    Axis, Diagonal, Element, Lines, Map, MatMul, Operation, Precision, Reading, Step, StepKind,
    Substitution, Triangle,
};
use crate::math::{self, Function, algebra};

/// Unless they say otherwise, its methods need the lock: see [`record`].
#[derive(Clone)]
pub struct Dense {
    pub device: &'static Device,
    /// The operand that it comes from, for messages.
    pub label: &'static str,
    pub rows: u64,
    pub cols: u64,
    /// From its first element to its last.
    data: Value,
    pitch: u64,
    reading: Reading,
}

impl Dense {
    pub fn new(device: &'static Device, label: &'static str, shape: Shape, data: Value) -> Self {
        let Shape { rows, cols } = shape;
        Self { device, label, rows, cols, data, pitch: cols, reading: Reading::Plain }
    }

    /// Another matrix of the same call.
    pub fn with(&self, [rows, cols]: [u64; 2], data: Value) -> Self {
        Self::new(self.device, self.label, Shape { rows, cols }, data)
    }

    pub fn zeros(&self, shape: [u64; 2]) -> Self {
        self.with(shape, Value::zero(self.element()))
    }

    pub fn identity(&self, [rows, cols]: [u64; 2]) -> Result<Self> {
        let (shape, one) = (Shape { rows, cols }, Value::scalar(Complex64::ONE, self.element()));
        Ok(self.with([rows, cols], among_zeros(shape, shape.diagonal(0), &one)?))
    }

    /// A real number, which stands for a vector of any length.
    pub fn number(&self, x: f64) -> Self {
        self.with([1, 1], Value::real(x, self.element().precision))
    }

    /// What `make` gives, with its work queued. This takes the lock itself.
    pub fn stored(make: impl Fn() -> Result<Self>) -> Result<Self> {
        let own = record(|| {
            let made = make()?;
            let value = made.value()?;
            Ok(made
                .with(made.size(), if made.len() > 0 { value.spread(made.len()) } else { value }))
        })?;
        if own.len() > 0 {
            transact(|world| world.graph.store(own.device, &own.data, Cause::Algebra))?;
        }
        Ok(own)
    }

    pub fn size(&self) -> [u64; 2] {
        [self.rows, self.cols]
    }

    pub fn shape(&self) -> Shape {
        Shape { rows: self.rows, cols: self.cols }
    }

    pub fn len(&self) -> u64 {
        self.rows * self.cols
    }

    /// The length of the diagonal.
    pub fn order(&self) -> u64 {
        self.rows.min(self.cols)
    }

    pub fn element(&self) -> Element {
        self.data.element()
    }

    pub fn ensure_square(&self) -> Result<()> {
        let (label, shape) = (self.label, self.shape());
        ensure!(self.rows == self.cols, InvalidArgument, "{label} is {shape}, but must be square");
        Ok(())
    }

    /// For the right sides of a system.
    pub fn ensure_same_rows(&self, b: &Self) -> Result<()> {
        let [(a, own), (other, others)] = [self, b].map(|x| (x.label, x.shape()));
        ensure!(
            self.rows == b.rows,
            InvalidArgument,
            "{a} is {own} and {other} is {others}, but they need equally many rows"
        );
        Ok(())
    }

    pub fn read(&self, how: Reading) -> Self {
        let [rows, cols] = if how.transposes() { [self.cols, self.rows] } else { self.size() };
        let conjugates = self.element().complex && self.reading.conjugates() != how.conjugates();
        // A row with no gaps is a column too.
        let is_line =
            self.order() == 1 && self.reading.extent(self.pitch, self.size()) == self.len();
        let transposes = !is_line && self.reading.transposes() != how.transposes();
        let reading = match (transposes, conjugates) {
            (false, false) => Reading::Plain,
            (true, false) => Reading::Transposed,
            (false, true) => Reading::Conjugated,
            (true, true) => Reading::Adjoint,
        };
        Self { rows, cols, reading, pitch: if is_line { cols } else { self.pitch }, ..self.clone() }
    }

    pub fn adjoint(&self) -> Self {
        self.read(Reading::Adjoint)
    }

    pub fn block(&self, [row, col]: [u64; 2], size @ [rows, cols]: [u64; 2]) -> Self {
        let ([down, right], len) =
            (self.reading.strides(self.pitch), self.reading.extent(self.pitch, size));
        let data = self.data.slice(Range { start: row * down + col * right, len });
        Self { rows, cols, data, ..self.clone() }
    }

    /// A column of the main diagonal.
    pub fn diagonal(&self) -> Result<Self> {
        Ok(self.with([self.order(), 1], self.value()?.cut(self.shape().diagonal(0))))
    }

    /// The same matrix, read from under the pending transposes, conjugates and block that made it.
    pub fn in_place(&self) -> Self {
        let (mut held, mut readings) = (self.clone(), Vec::new());
        while held.reading == Reading::Plain && held.pitch == held.cols {
            let Some((operation, source)) = held.data.pending_operation() else { break };
            match operation {
                Operation::Step(Step { kind: StepKind::Transpose, rows, cols, .. })
                    if [cols, rows] == held.size() =>
                {
                    held = held.with([rows, cols], source);
                    readings.push(Reading::Transposed);
                }
                Operation::Call(own) if math::CONJ.formula(&[held.element()]) == Some(own) => {
                    held.data = source;
                    readings.push(Reading::Conjugated);
                }
                // All of a pending source would have to be computed.
                Operation::View(map) if source.is_stored() => {
                    let shown = Rect::shown_by(map, held.len());
                    if let Some(rect) = shown.filter(|rect| rect.shape() == held.size()) {
                        (held.data, held.pitch) = (source.slice(rect.extent()), rect.pitch());
                    }
                    break;
                }
                _ => break,
            }
        }
        readings.into_iter().fold(held, |held, how| held.read(how))
    }

    /// Whether neighbours in a column lie side by side in memory, and whether those in a row do.
    pub fn gapless(&self) -> [bool; 2] {
        self.reading.strides(self.pitch).map(|stride| stride == 1)
    }

    /// Its elements, row by row.
    pub fn value(&self) -> Result<Value> {
        let transposes = self.reading.transposes();
        let [rows, cols] = if transposes { [self.cols, self.rows] } else { self.size() };
        let mut value = self.data.view(self.len(), Rect::new(0, [rows, cols], self.pitch).map());
        if transposes && self.order() > 1 {
            let step = Step { kind: StepKind::Transpose, element: self.element(), rows, cols };
            value = Value::step(step, &[value]);
        }
        if self.reading.conjugates() { apply(self.len(), &math::CONJ, [value]) } else { Ok(value) }
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(Snapshot { device: self.device, len: self.len(), value: self.value()? })
    }

    /// A function of its elements, and then of `others`.
    pub fn map(&self, function: &'static Function, others: &[Value]) -> Result<Self> {
        let args = [self.value()?].into_iter().chain(others.iter().cloned());
        Ok(self.with(self.size(), apply(self.len(), function, args)?))
    }

    pub fn promoted(&self, complex: bool) -> Result<Self> {
        if !complex || self.element().complex {
            return Ok(self.clone());
        }
        Ok(self.with(self.size(), promote(self.len(), self.value()?, complex)?))
    }

    pub fn lines(&self, axis: Axis) -> Lines {
        Lines::new(axis, self.rows, self.cols)
    }

    /// At each of its positions, a vector's element for that row or column.
    pub fn broadcast(&self, axis: Axis, vector: &Self) -> Result<Value> {
        Ok(vector.value()?.view(self.len(), self.lines(axis).line_number()))
    }

    /// At each of its positions, the number of that row and of that column.
    pub fn places(&self) -> [Value; 2] {
        [Axis::Rows, Axis::Cols].map(|axis| self.lines(axis)).map(|lines| {
            Value::position(lines.count().max(1)).view(self.len(), lines.line_number())
        })
    }

    /// At each of its positions, its element in the row and the column that these have there.
    pub fn entries(&self, row: Value, col: Value) -> Result<Value> {
        let (len, cols) = (self.len(), Value::real(self.cols as f64, Precision::Int64));
        apply(len, &math::table::ROW_ENTRY, [self.value()?.table(len, len), row, col, cols])
    }

    /// Its rows in another order: a column has the one that each comes from.
    pub fn gathered(&self, sources: &Self) -> Result<Self> {
        let [_, col] = self.places();
        Ok(self.with(self.size(), self.entries(self.broadcast(Axis::Rows, sources)?, col)?))
    }

    /// A column with an element for each row, or each column.
    pub fn statistic(&self, axis: Axis, statistic: Statistic) -> Result<Self> {
        let table = Table { device: self.device, lines: self.lines(axis), value: &self.value()? };
        Ok(self.with([table.lines.count(), 1], table.statistic(statistic)?))
    }

    /// Its own elements in a triangle, which has the diagonal, and those of `other` outside it.
    pub fn within(&self, triangle: Triangle, other: &Self) -> Result<Self> {
        let [row, col] = self.places();
        let [lesser, greater] = if triangle == Triangle::Lower { [col, row] } else { [row, col] };
        self.map(&algebra::IF_IN_ORDER, &[other.value()?, lesser, greater])
    }

    pub fn triangle(&self, triangle: Triangle) -> Result<Self> {
        self.within(triangle, &self.zeros(self.size()))
    }

    pub fn beside(&self, right: &Self) -> Result<Self> {
        let size = [self.rows, self.cols + right.cols];
        Ok(match (self.len(), right.len()) {
            (_, 0) => self.with(size, self.value()?),
            (0, _) => self.with(size, right.value()?),
            _ => {
                let parts = [(self.value()?, self.cols), (right.value()?, right.cols)];
                self.with(size, side_by_side(self.rows, &parts)?)
            }
        })
    }

    /// The same elements in the opposite order.
    pub fn reversed(&self) -> Result<Self> {
        let backwards = Map::Linear { offset: self.len() as i64 - 1, stride: -1 };
        Ok(self.with(self.size(), self.value()?.view(self.len(), backwards)))
    }

    /// The matrix product. The types are equal, and the shapes fit.
    pub fn times(&self, other: &Self) -> Self {
        let size = [self.rows, other.cols];
        if self.cols == 0 {
            return self.zeros(size);
        }
        let (pitches, readings) = ([self.pitch, other.pitch], [self.reading, other.reading]);
        let step = self.step(StepKind::MatMul(MatMul { cols: other.cols, pitches, readings }));
        self.with(size, Value::step(step, &[self.data.clone(), other.data.clone()]))
    }

    /// The X of T·X = B, where T is one of its triangles.
    pub fn substitute(&self, triangle: Triangle, diagonal: Diagonal, b: &Self) -> Result<Self> {
        let how = Substitution { pitch: self.pitch, reading: self.reading, triangle, diagonal };
        let inputs = [b.value()?, self.data.clone()];
        Ok(b.with(b.size(), Value::step(b.step(StepKind::Substitution(how)), &inputs)))
    }

    pub fn step(&self, kind: StepKind) -> Step {
        Step { kind, element: self.element(), rows: self.rows, cols: self.cols }
    }

    /// All that a step makes of it, in the shape that the step says.
    pub fn after(&self, kind: StepKind) -> Result<Self> {
        let step = self.step(kind);
        Ok(self.with(step.output_shape(), Value::step(step, &[self.value()?])))
    }
}
