//! Methods that fill the receiver, and keep its length.

use super::Call;
use super::formula::{apply, constant};
use super::target::Target;
use super::view::View;
use super::world::transact;
use crate::error::Result;
use crate::graph::{Attempt, Domain, Graph, Value};
use crate::ir::{Element, Precision};
use crate::math::{self, Prepared, Scalar};

/// Fills the call's range with what `make` gives. With `complex`, a real receiver is promoted.
pub(super) fn fill(
    call: Call,
    complex: bool,
    make: impl Fn(&mut Graph, View, &Target) -> Attempt<Value>,
) -> Result<()> {
    transact(|world| {
        let (this, graph) = (world.handles.view(&call.this)?, &mut world.graph);
        let element = Element { complex: complex || this.element().complex, ..this.element() };
        let target = target(graph, call, this, element)?;
        let value = make(graph, this, &target)?;
        world.assign([target], [value])
    })
}

/// The call's range of the receiver, ready to be filled.
pub(super) fn target(
    graph: &mut Graph,
    call: Call,
    this: View,
    element: Element,
) -> Attempt<Target> {
    let target = match call.len {
        None => Target::whole(this, element, this.len(), None)?,
        Some(_) => Target::adapting(graph, this, element, call.span(&[this])?)?,
    };
    target.prepare(graph)?;
    Ok(target)
}

pub fn set(call: Call, value: impl Into<Scalar>) -> Result<()> {
    let value = value.into();
    fill(call, value.is_complex(), |_, _, target| {
        Ok(Value::scalar(value.value(), target.element()))
    })
}

pub fn ramp(call: Call, offset: impl Into<Scalar>, step: impl Into<Scalar>) -> Result<()> {
    let (offset, step) = (offset.into(), step.into());
    let complex = offset.is_complex();
    let (offset, step) = (offset.value(), step.value());
    fill(call, complex, |graph, this, target| {
        let (domain, element) = (target.domain(), target.element());
        let re = real_ramp(graph, domain, element.precision, offset.re, step.re)?;
        let im = if complex {
            real_ramp(graph, domain, element.precision, offset.im, step.im)?
        } else if element.complex {
            let old = this.read(graph, domain.len)?;
            apply(graph, domain, &math::IMAG_PART, [old])?
        } else {
            return Ok(re);
        };
        apply(graph, domain, &math::REAL_TO_CPLX, [re, im])
    })
}

fn real_ramp(
    graph: &mut Graph,
    domain: Domain,
    precision: Precision,
    offset: f64,
    step: f64,
) -> Attempt<Value> {
    let Prepared { function, scalars } = math::ramp(offset, step, domain.len, precision);
    let scalars = scalars.into_iter().map(|scalar| constant(scalar, precision));
    apply(graph, domain, function, [Value::position(0, precision)].into_iter().chain(scalars))
}
