//! The data under a reduction, as it was when the call began.
//!
//! Each pass over it is a transaction of its own, so that waiting for one's kernel to be built does
//! not repeat those before it.

use std::cell::Cell;

use super::formula::{Elements, apply, refusal};
use super::view::{View, common_shape};
use super::world::transact;
use super::{Call, Part};
use crate::error::{Result, ensure};
use crate::graph::{Attempt, Domain, Graph, Lines, States, Value};
use crate::ir::Element;
use crate::math::{Function, Reducer};

pub struct Snapshot {
    pub lines: Lines,
    value: Value,
    folded: Cell<bool>,
}

enum Folded {
    Launched(States),
    /// With the neutral state.
    Empty(&'static [f64]),
}

impl Snapshot {
    pub fn new(graph: &mut Graph, view: View, len: u64) -> Attempt<Self> {
        let (lines, value) = (Lines::one(view.domain(len)), view.read(graph, len)?);
        Ok(Self { lines, value, folded: false.into() })
    }

    /// The call's range of `part`, which must be of the given kind, if any.
    pub fn of(call: Call, part: Part, complex: Option<bool>) -> Result<Self> {
        transact(|world| {
            let view = world.handles.view(&part)?;
            let len = call.span(&[view])?;
            complex.map_or(Ok(()), |complex| view.ensure_kind(complex))?;
            Self::new(&mut world.graph, view, len)
        })
    }

    /// The call's ranges of two objects of one kind. With `same_size`, a whole form needs that.
    pub fn pair(
        call: Call,
        parts: [Part; 2],
        complex: Option<bool>,
        same_size: bool,
    ) -> Result<[Self; 2]> {
        transact(|world| {
            let [a, b] = world.handles.views(parts.each_ref())?;
            let len = call.span(&[a, b])?;
            a.ensure_compatible(b)?;
            let complex = complex.unwrap_or(a.element().complex);
            a.ensure_kind(complex).and(b.ensure_kind(complex))?;
            if same_size && call.len.is_none() {
                common_shape(&[a, b])?;
            }
            Ok([Self::new(&mut world.graph, a, len)?, Self::new(&mut world.graph, b, len)?])
        })
    }

    pub fn combined(&self, function: &'static Function, other: &Self) -> Result<Self> {
        let args = || [self.value.clone(), other.value.clone()];
        let value = transact(|world| apply(&mut world.graph, self.domain(), function, args()))?;
        Ok(Self { lines: self.lines, value, folded: false.into() })
    }

    /// For data that an earlier pass has computed as part of other data.
    pub fn again(self) -> Self {
        Self { folded: true.into(), ..self }
    }

    pub fn len(&self) -> u64 {
        self.lines.rows * self.lines.cols
    }

    pub fn domain(&self) -> Domain {
        Domain { device: self.lines.device, len: self.len() }
    }

    pub fn element(&self) -> Element {
        self.value.element()
    }

    pub fn ensure_not_empty(&self) -> Result<()> {
        ensure!(self.len() > 0, InvalidArgument, "it needs at least 1 element, but has 0");
        Ok(())
    }

    /// The state of the whole, on the host. `extra` is the reducer's second operand.
    pub fn fetch(&self, reducer: &'static Reducer, extra: Option<Value>) -> Result<Vec<f64>> {
        match self.fold(reducer, extra)? {
            Folded::Launched(states) => states.fetch(),
            Folded::Empty(neutral) => Ok(neutral.to_vec()),
        }
    }

    /// The fields of each line's state, on the device.
    pub fn conclude(&self, reducer: &'static Reducer, extra: Option<Value>) -> Result<Vec<Value>> {
        let field = |number| Value::real(number, self.element().precision);
        match self.fold(reducer, extra)? {
            Folded::Launched(states) => transact(|world| world.graph.conclude(&states)),
            Folded::Empty(neutral) => Ok(neutral.iter().copied().map(field).collect()),
        }
    }

    fn fold(&self, reducer: &'static Reducer, extra: Option<Value>) -> Result<Folded> {
        let operands: Vec<Value> = [self.value.clone()].into_iter().chain(extra).collect();
        let elements: Elements = operands.iter().map(Value::element).collect();
        let fold = reducer.fold(&elements).ok_or_else(|| refusal(&elements[..1]))?;
        if self.len() == 0 {
            return Ok(Folded::Empty(&fold.0.neutral));
        }
        let first_pass = !self.folded.replace(true);
        transact(|world| world.graph.fold(self.lines, fold, &operands, first_pass))
            .map(Folded::Launched)
    }
}
