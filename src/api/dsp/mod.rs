//! Signals and images: methods that are made of several views, formulas and steps.

pub mod convolution;
pub mod design;
pub mod recursive;
pub mod resample;
pub mod spectra;
pub mod transforms;
pub mod windows;

mod plane;
mod scale;
mod transition;

use self::plane::Plane;
use super::formula::convert;
use super::object::Shape;
use super::precision::Typing;
use super::recipe::Recipe;
use super::transfer::queued;
use super::view::View;
use super::world::transact;
use super::{Call, Part, Receiver};
use crate::error::{Result, ensure};
use crate::graph::Value;
use crate::ir::{Element, Precision};

/// Numbers that the host works out in double precision: how many, and each by its position.
struct Coefficients(u64, Box<dyn Fn(u64) -> f64>);

/// From the operands, and the coefficients as one row, to the result.
type Make<const N: usize> = Box<dyn Fn([Plane; N], Plane) -> Result<Plane>>;

/// What a call has found out from the sizes and kinds of its operands.
struct Plan<const N: usize> {
    shape: Shape,
    complex: bool,
    /// Whether the result is a matrix though the operands are not.
    needs_matrix: bool,
    coefficients: Option<Coefficients>,
    /// Not called for an empty result.
    make: Make<N>,
}

impl<const N: usize> Plan<N> {
    fn new(
        shape: Shape,
        complex: bool,
        make: impl Fn([Plane; N], Plane) -> Result<Plane> + 'static,
    ) -> Self {
        Self { shape, complex, needs_matrix: false, coefficients: None, make: Box::new(make) }
    }

    fn with(self, coefficients: Coefficients) -> Self {
        Self { coefficients: Some(coefficients), ..self }
    }

    fn for_matrix(self) -> Self {
        Self { needs_matrix: true, ..self }
    }
}

/// Gives the receiver the result that `plan` describes.
fn record<const N: usize>(
    call: Call,
    operands: [Part; N],
    plan: impl Fn([View; N]) -> Result<Plan<N>>,
) -> Result<()> {
    transact(|world| {
        let this = world.handles.view(&call.this)?;
        let mut views = [this; N];
        for (view, part) in views.iter_mut().zip(&operands) {
            *view = world.handles.view(part)?;
        }
        views.iter().try_for_each(|&view| this.ensure_same_device(view))?;
        let Plan { shape, complex, needs_matrix, coefficients, make } = plan(views)?;
        let shape = Shape::new(shape.rows as i64, shape.cols as i64)?;
        if needs_matrix {
            this.ensure_can_take(shape)?;
        }
        let (device, typing) = (this.device(), Typing::new(this, Receiver::Replaced, &views));

        let (mut row, mut count) = (Value::real(0.0, typing.working), 0);
        if let Some(Coefficients(len, number)) = coefficients.filter(|_| shape.len() > 0) {
            // The twin of weak data may need all their digits.
            let has_twin = typing.is_weak && device.info.fp64;
            let precision = if has_twin { Precision::Double } else { typing.working };
            device.admit(len, Element::real(precision))?;
            let numbers = (0..len as usize).map(|k| number(k as u64));
            (row, count) = (queued(&mut world.graph, device, numbers, precision)?, len);
        }

        let has_rows = needs_matrix || views.first().is_some_and(|x| x.matrix_shape().is_some());
        let recipe =
            Recipe { this, typing, complex, len: shape.len(), shape: has_rows.then_some(shape) };
        let inputs = views.map(View::whole_input);
        let outcome = recipe.follow(&mut world.graph, &inputs, |element, args| {
            let planes = std::array::from_fn(|n| Plane::new(args[n].clone(), views[n].shape()));
            let row = convert(count, row.clone(), element.precision)?;
            Ok(make(planes, Plane::new(row, Shape::row(count)))?.value)
        })?;
        world.deliver(outcome)
    })
}

fn positive(name: &str, number: i64) -> Result<u64> {
    ensure!(number >= 1, InvalidArgument, "{name} = {number} is below 1");
    Ok(number as u64)
}
