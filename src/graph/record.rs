//! Building values from values.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::value::{Form, Node, Size};
use super::{Attempt, Domain, Graph, Range, Reason, Value};
use crate::ir::{Element, Formula, Interned, Walk};

impl Graph {
    pub fn apply(
        &mut self,
        domain: Domain,
        formula: Interned<Formula>,
        args: SmallVec<[Value; 3]>,
    ) -> Attempt<Value> {
        let size = self.make_room(domain, Size::of_code(formula.cost), &args)?;
        Ok(Value::call(formula, args, size))
    }

    /// Stores operands, the largest first, until they fit one kernel with `own`. Returns its size.
    pub(super) fn make_room(&mut self, domain: Domain, own: Size, args: &[Value]) -> Attempt<Size> {
        // The sum counts shared nodes twice, but costs nothing and is usually small enough.
        let distinct = |(i, arg): &(usize, &Value)| !args[..*i].iter().any(|a| a.id() == arg.id());
        let sizes = args.iter().enumerate().filter(distinct).map(|(_, arg)| arg.state().size);
        let mut size = sizes.fold(own, |total, size| total + size);
        while size.load() > 1.0 {
            size = own + measure(args, &mut FxHashSet::default());
            let calls = args.iter().filter(|arg| arg.is_call());
            let largest = calls.max_by_key(|arg| arg.state().size.load().to_bits());
            match largest {
                Some(arg) if size.load() > 1.0 => self.store(domain, arg, Reason::KernelSize)?,
                _ => break,
            };
        }
        Ok(size)
    }

    /// Some of a value's elements. An expression is copied the first time, and stored the second.
    pub(super) fn slice(&mut self, domain: Domain, value: &Value, range: Range) -> Attempt<Value> {
        let mut state = value.state();
        match state.form {
            // A copy, so that storing one of them leaves the other free of memory.
            Form::Scalar(scalar) => return Ok(Value::scalar(scalar, value.element())),
            _ if range.len == domain.len => return Ok(value.clone()),
            _ => {}
        }
        let again =
            matches!(state.form, Form::Call(..)) && std::mem::replace(&mut state.used, true);
        drop(state);
        if again {
            self.store(domain, value, Reason::SecondUse)?;
        }
        Ok(sliced(value, range, &mut FxHashMap::default()))
    }

    /// A value's elements in another order. It is stored first: inlined, each pass of a loop that
    /// reorders would double the kernel.
    pub fn gather(
        &mut self,
        domain: Domain,
        value: &Value,
        walk: Walk,
        [a, b]: [i64; 2],
    ) -> Attempt<Value> {
        if let Form::Scalar(scalar) = value.state().form
            && (walk != Walk::Spread || domain.len == 0)
        {
            return Ok(Value::scalar(scalar, value.element()));
        }
        let span = self.store(domain, value, Reason::Reorder)?;
        Ok(Value::new(value.element(), Form::Gather(span, walk, [0, a, b])))
    }

    /// The same bytes as elements of another kind.
    pub fn reinterpret(&mut self, domain: Domain, value: &Value, to: Element) -> Attempt<Value> {
        Ok(Value::stored(self.store(domain, value, Reason::Reorder)?, to))
    }
}

fn measure(values: &[Value], seen: &mut FxHashSet<*const Node>) -> Size {
    let mut size = Size::default();
    for value in values {
        // A node with one holder is met only once.
        if value.holders() == 1 || seen.insert(value.id()) {
            let state = value.state();
            size = size + state.form.size(value.element());
            if let Form::Call(_, args) = &state.form {
                size = size + measure(args, seen);
            }
        }
    }
    size
}

fn sliced(value: &Value, range: Range, copies: &mut FxHashMap<*const Node, Value>) -> Value {
    if let Some(span) = value.location() {
        let (span, element) = (range.of(&span, value.element()), value.element());
        // A loop of indexed calls on one operand then loads it once.
        let latest = span.buffer.latest_reader();
        let same =
            latest.filter(|v| v.element() == element && v.location().as_ref() == Some(&span));
        return same.unwrap_or_else(|| Value::stored(span, element));
    }
    if let Some(copy) = copies.get(&value.id()) {
        return copy.clone();
    }
    let (state, shift) = (value.state(), range.start as i64);
    let leaf = |form| Value::new(value.element(), form);
    let copy = match &state.form {
        Form::Stored(_) => unreachable!("it has a location"),
        Form::Scalar(scalar) => leaf(Form::Scalar(*scalar)),
        Form::Position(start) => leaf(Form::Position(start + shift)),
        Form::Random([start, seed, stream]) => leaf(Form::Random([start + shift, *seed, *stream])),
        Form::Gather(span, walk, [start, a, b]) => {
            leaf(Form::Gather(span.clone(), *walk, [start + shift, *a, *b]))
        }
        Form::Call(formula, args) => {
            let (formula, args, size) = (*formula, args.clone(), state.size);
            drop(state);
            let args = args.iter().map(|arg| sliced(arg, range, copies)).collect();
            Value::call(formula, args, size)
        }
    };
    copies.insert(value.id(), copy.clone());
    copy
}
