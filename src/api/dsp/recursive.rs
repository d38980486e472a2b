//! Recursive filters, as second-order sections in the transposed direct form II.

use std::cell::OnceCell;

use super::Plane;
use super::transition::{self, Section};
use crate::api::formula::{concatenate, regroup};
use crate::api::host::numbers;
use crate::api::object::Shape;
use crate::api::precision::{Typing, can_widen};
use crate::api::signal::ensure_own_state;
use crate::api::snapshot::download;
use crate::api::target::Target;
use crate::api::transfer::queued;
use crate::api::view::View;
use crate::api::world::transact;
use crate::api::{Call, Part, Receiver};
use crate::backend::device::{Device, DeviceKind};
use crate::error::{Result, ensure, error};
use crate::graph::{Graph, Range, Value};
use crate::ir::{Element, Precision, Recursive, Signal, StepKind};

pub(super) const MOST_SECTIONS: u64 = 256;

/// The objects of a call, which fit together.
struct Objects<'a> {
    this: View<'a>,
    x: View<'a>,
    sos: View<'a>,
    state: Option<View<'a>>,
}

impl<'a> Objects<'a> {
    fn check([this, x, sos]: [View<'a>; 3], state: Option<View<'a>>) -> Result<Self> {
        [x, sos].into_iter().chain(state).try_for_each(|view| this.ensure_same_device(view))?;
        sos.ensure_kind(false)?;
        let (shape, len) = (sos.shape(), sos.len());
        ensure!(
            len > 0 && len.is_multiple_of(6) && (shape.rows == 1 || shape.cols == 6),
            InvalidArgument,
            "Sos is {shape}, but must hold b0 b1 b2 a0 a1 a2 for each section"
        );
        let sections = len / 6;
        let fits = sections <= MOST_SECTIONS;
        ensure!(
            fits,
            InvalidArgument,
            "Sos has {sections} sections, over the limit of {MOST_SECTIONS}"
        );
        let own = Self { this, x, sos, state };
        if let Some(state) = state {
            ensure_own_state(state, [this, x, sos])?;
            if state.len() > 0 && x.len() > 0 {
                state.ensure_kind(x.element().complex)?;
                ensure!(
                    state.len() == own.state_len(),
                    InvalidArgument,
                    "State.Length = {}, but these sections and rows need {}; a new stream starts \
                     with an empty State",
                    state.len(),
                    own.state_len()
                );
            }
        }
        Ok(own)
    }

    fn state_len(&self) -> u64 {
        self.sos.len() / 3 * self.x.shape().rows
    }

    fn operands(&self) -> Vec<View<'a>> {
        [self.x, self.sos].into_iter().chain(self.state.filter(|state| state.len() > 0)).collect()
    }

    fn typing(&self, receiver: View) -> Typing {
        Typing::new(receiver, Receiver::Replaced, &self.operands())
    }

    fn typings(&self) -> impl Iterator<Item = Typing> {
        [self.this].into_iter().chain(self.state).map(|view| self.typing(view))
    }

    fn works_in(&self, precision: Precision) -> bool {
        self.typings().any(|typing| typing.working == precision)
    }

    fn has_twin(&self) -> bool {
        self.has_weak_doubles() && self.typings().any(|typing| typing.is_weak)
    }

    /// Whether the sections have no precision of their own, and can be had with all their digits.
    fn has_weak_doubles(&self) -> bool {
        self.sos.storage().is_weak() && self.sos.device().info.fp64 && can_widen(&[self.sos])
    }
}

/// The sections are read on the host, which checks them and works out their transitions.
pub fn filter(call: Call, x: Part, sos: Part, state: Option<Part>) -> Result<()> {
    let (device, coefficients) = transact(|world| {
        let state = state.as_ref().map(|state| world.handles.view(state)).transpose()?;
        let objects = Objects::check(world.handles.views([&call.this, &x, &sos])?, state)?;
        let is_wide = objects.works_in(Precision::Double) || objects.has_weak_doubles();
        let precision = if is_wide { Precision::Double } else { Precision::Single };
        let value = objects.sos.whole_input().read(&mut world.graph, precision)?;
        Ok((objects.sos.device(), value.spread(objects.sos.len())))
    })?;
    let coefficients = numbers(&download(device, &coefficients)?, coefficients.element().precision);

    transact(|world| {
        let state = state.as_ref().map(|state| world.handles.view(state)).transpose()?;
        let objects = Objects::check(world.handles.views([&call.this, &x, &sos])?, state)?;
        let (Objects { this, x, sos, .. }, graph) = (&objects, &mut world.graph);
        let is_same = coefficients.len() as u64 == sos.len();
        ensure!(is_same, InvalidArgument, "another thread has resized Sos during the call");
        let mut cascades = [None, None];
        for precision in [Precision::Single, Precision::Double] {
            let sections = match normalized(&coefficients, precision) {
                sections if objects.works_in(precision) => sections?,
                Ok(sections) if objects.has_twin() => sections,
                _ => continue,
            };
            let cascade = Cascade::upload(graph, device, &sections, x.shape().cols, precision)?;
            cascades[precision.pick(0, 1)] = Some(cascade);
        }

        let target = |view: View, len, shape| {
            let element = Element { precision: objects.typing(view).result, ..x.element() };
            Target::whole(view, element, len, shape)
        };
        let result = target(*this, x.len(), x.matrix_shape())?;
        if x.len() == 0 {
            return world.adopt(result);
        }
        result.prepare(graph)?;
        let inputs: Vec<_> = objects.operands().into_iter().map(View::whole_input).collect();
        let mut output = |view: View, len, which: usize| {
            objects.typing(view).compute(graph, &inputs, len, |precision, args| {
                let cascade = cascades[precision.pick(0, 1)].as_ref();
                let cascade =
                    cascade.ok_or_else(|| error!(Internal, "a filter lacks its tables"))?;
                Ok(cascade.outputs(Plane::new(args[0].clone(), x.shape()), args.get(2))?[which]
                    .clone())
            })
        };
        let samples = output(*this, x.len(), 0)?;
        let Some(state) = state else { return world.assign([result], [samples]) };
        let len = objects.state_len();
        let (next_state, latest) = (target(state, len, None)?, output(state, len, 1)?);
        world.assign([result, next_state], [samples, latest])
    })
}

/// The sections as they are computed with: divided by their a0, and rounded.
fn normalized(coefficients: &[f64], precision: Precision) -> Result<Vec<Section>> {
    let is_stable = |[.., a1, a2]: Section| a2 < 1.0 && a1.abs() - 1.0 < a2;
    let section = |(n, given @ &[b0, b1, b2, a0, a1, a2]): (usize, &[f64; 6])| {
        ensure!(a0 != 0.0, InvalidArgument, "section {n} of Sos has a0 = 0");
        let exact = [b0, b1, b2, a1, a2].map(|c| c / a0);
        let section = exact.map(|c| precision.round(c));
        let is_finite = given.iter().chain(&section).all(|c| c.is_finite());
        ensure!(is_finite, InvalidArgument, "section {n} of Sos is not finite: {given:?}");
        ensure!(
            is_stable(section),
            InvalidArgument,
            "section {n} of Sos is unstable{}",
            match is_stable(exact) {
                true => " once it is rounded to single precision: filter doubles",
                false => ": it has a pole on or outside the unit circle",
            }
        );
        Ok(section)
    };
    coefficients.as_chunks().0.iter().enumerate().map(section).collect()
}

/// A filter in one precision, as steps of a few sections each.
struct Cascade {
    /// Each with the start of its second input.
    steps: Vec<(Recursive, Value)>,
    /// The samples and the state, which two receivers ask for.
    outputs: OnceCell<Result<[Value; 2]>>,
}

impl Cascade {
    fn upload(
        graph: &mut Graph,
        device: &'static Device,
        sections: &[Section],
        cols: u64,
        precision: Precision,
    ) -> Result<Self> {
        // The built-in device gives each row to one thread.
        let levels =
            if device.info.kind == DeviceKind::BuiltIn { 0 } else { Recursive::levels_for(cols) };
        let mut steps = Vec::new();
        for few in sections.chunks(Recursive::MOST_SECTIONS) {
            for (run, transitions) in transition::tables(few, levels, precision) {
                let table = [run.as_flattened(), &transitions].concat();
                let table = queued(graph, device, table.into_iter(), precision)?;
                steps.push((Recursive { sections: run.len() as u64, levels }, table));
            }
        }
        Ok(Self { steps, outputs: OnceCell::new() })
    }

    fn outputs(&self, x: Plane, state: Option<&Value>) -> Result<[Value; 2]> {
        self.outputs.get_or_init(|| self.run(x, state)).clone()
    }

    fn run(&self, mut x: Plane, state: Option<&Value>) -> Result<[Value; 2]> {
        let (shape @ Shape { rows, .. }, element) = (x.shape, x.value.element());
        let (mut latest, mut start) = (Value::zero(element), 0);
        for &(step, ref table) in &self.steps {
            let len = step.state_len(rows);
            let reals = match state.map(|all| all.slice(Range { start, len })) {
                Some(own) if element.complex => regroup(len, &own)?,
                Some(own) => own,
                None => x.constant(0.0),
            };
            let second = [(table.clone(), step.table_len()), (reals, len * element.parts() as u64)];
            let kind = StepKind::Signal(Signal::Recursive(step));
            let both = x.step(kind, Some(&concatenate(second)?)).value;
            x = Plane::new(both.slice(Range::first(shape.len())), shape);
            let own = both.slice(Range { start: shape.len(), len });
            (latest, start) = (concatenate([(latest, start), (own, len)])?, start + len);
        }
        Ok([x.value, latest])
    }
}
