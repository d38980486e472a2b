//! Reductions. Each fuses the expression under it.

use super::launch::Goal;
use super::plan::Plan;
use super::value::Size;
use super::{Attempt, Buffer, Domain, Graph, Range, Reason, Span, Value};
use crate::backend::{Device, Folding, cpu};
use crate::error::Result;
use crate::ir::{Axis, Element, Fold, Interned, Reduction};

/// The data of a reduction as a matrix, and the direction to fold it in. It is not empty.
#[derive(Clone, Copy)]
pub struct Lines {
    pub device: &'static Device,
    pub axis: Axis,
    pub rows: u64,
    pub cols: u64,
}

impl Lines {
    pub fn one(Domain { device, len }: Domain) -> Self {
        Self { device, axis: Axis::Rows, rows: 1, cols: len }
    }

    /// One element for each line.
    pub fn results(self) -> Domain {
        Domain { device: self.device, len: self.count() }
    }

    pub fn count(self) -> u64 {
        match self.axis {
            Axis::Rows => self.rows,
            Axis::Cols => self.cols,
        }
    }

    fn parts(self, fold: &Fold) -> Result<u64> {
        Ok(self.device.backend()?.parts(fold, self.axis, self.rows, self.cols))
    }
}

/// What a reduction left on the device: a state for each share of each line.
pub struct States {
    fold: Interned<Fold>,
    lines: Lines,
    parts: u64,
    span: Span,
}

impl States {
    /// Waits for the only line's shares and merges them, which is quicker than a second launch.
    pub fn fetch(self) -> Result<Vec<f64>> {
        let states = self.lines.device.fetch(&self.span.place(), self.span.bytes())?;
        Ok(cpu::merge_states(self.fold, &states, self.parts as usize))
    }

    fn fields(&self) -> Vec<Value> {
        let (element, len) = (Element::real(self.fold.precision), self.parts * self.lines.count());
        let field = |f| Range { start: f * len, len }.of(&self.span, element);
        (0..self.fold.fields() as u64).map(|f| Value::stored(field(f), element)).collect()
    }
}

impl Graph {
    /// Starts a reduction. `first_pass` is false when the same call has folded these operands
    /// before, which is no sign that they are worth storing.
    pub fn fold(
        &mut self,
        lines: Lines,
        fold: Interned<Fold>,
        operands: &[Value],
        first_pass: bool,
    ) -> Attempt<States> {
        self.fold_in(lines, lines.parts(&fold)?, fold, operands, first_pass)
    }

    /// Finishes a reduction on the device. Gives each field of the state, one element per line.
    pub fn conclude(&mut self, states: &States) -> Attempt<Vec<Value>> {
        let (count, mut parts, mut fields) = (states.lines.count(), states.parts, states.fields());
        while parts > 1 {
            let lines = match count {
                1 => Lines { axis: Axis::Rows, rows: 1, cols: parts, ..states.lines },
                _ => Lines { axis: Axis::Cols, rows: parts, cols: count, ..states.lines },
            };
            let fold = states.fold.0.resumed();
            parts = lines.parts(&fold)?.min(parts / 2);
            fields = self.fold_in(lines, parts, fold, &fields, true)?.fields();
        }
        Ok(fields)
    }

    fn fold_in(
        &mut self,
        lines: Lines,
        parts: u64,
        fold: Interned<Fold>,
        operands: &[Value],
        first_pass: bool,
    ) -> Attempt<States> {
        let Lines { device, axis, rows, cols } = lines;
        let domain = Domain { device, len: rows * cols };
        // Not counting the fold's own code keeps a full expression in one piece.
        self.make_room(domain, Size::default(), operands)?;
        let reals = fold.fields() as u64 * parts * lines.count();
        let span = Buffer::allocate(device, reals * fold.precision.bytes())?;
        self.run(|graph, keep_repeats| {
            let (plan, operands) = Plan::computing(operands, keep_repeats && first_pass);
            let folding = Folding { rows, cols, parts, states: span.place() };
            let goal = Goal::Fold(Reduction { fold, operands, axis }, folding);
            graph.launch(domain, plan, goal, Reason::Reduction)
        })?;
        Ok(States { fold, lines, parts, span })
    }
}
