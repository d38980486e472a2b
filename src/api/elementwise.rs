//! Methods whose result at each position comes from their operands at that position.

use std::array;

use smallvec::SmallVec;

use super::formula::{Elements, apply, constant};
use super::handles::Handles;
use super::object::Shape;
use super::target::Target;
use super::view::{View, common_shape};
use super::world::{World, transact};
use super::{Call, Part};
use crate::error::{Result, error};
use crate::graph::{Attempt, Graph, Value};
use crate::ir::{Element, Formula, Interned, Precision, Walk};
use crate::math::{self, Function, Prepared, Scalar};

#[derive(Clone, Copy)]
pub enum Operand {
    Object(Part),
    Scalar(Scalar),
}

impl From<Part> for Operand {
    fn from(part: Part) -> Self {
        Self::Object(part)
    }
}

impl<T: Into<Scalar>> From<T> for Operand {
    fn from(scalar: T) -> Self {
        Self::Scalar(scalar.into())
    }
}

/// What an indexed form does if its destination is not of the result's kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kinds {
    Refuse,
    Adapt,
}

pub fn map(call: Call, function: &'static Function, operands: &[Operand]) -> Result<()> {
    transact(|world| compute(world, call, function, operands, Kinds::Refuse))
}

/// [`map`], where an indexed form promotes a real receiver, or widens a real result, as needed.
pub fn adapt(call: Call, function: &'static Function, operands: &[Operand]) -> Result<()> {
    transact(|world| compute(world, call, function, operands, Kinds::Adapt))
}

pub fn add_scaled(call: Call, vec: Part, scale: impl Into<Operand>) -> Result<()> {
    accumulate(call, [vec.into(), scale.into()], Kinds::Adapt)
}

pub fn add_product(call: Call, a: Part, b: Part) -> Result<()> {
    accumulate(call, [a.into(), b.into()], Kinds::Refuse)
}

fn accumulate(call: Call, [a, b]: [Operand; 2], kinds: Kinds) -> Result<()> {
    transact(|world| {
        let starts_empty = call.len.is_none() && world.handles.view(&call.this)?.len() == 0;
        let start = if starts_empty { 0.0.into() } else { call.this.into() };
        compute(world, call, &math::ADD_SCALED, &[start, a, b], kinds)
    })
}

pub fn normalize(call: Call, vec: Part, offset: impl Into<Scalar>, factor: f64) -> Result<()> {
    let offset = offset.into();
    transact(|world| {
        if let (Some(_), Scalar::Real(_)) = (call.len, offset) {
            let [_, vec] = world.handles.views([&call.this, &vec])?;
            vec.ensure_kind(false)?;
        }
        let operands = [vec.into(), offset.into(), factor.into()];
        compute(world, call, &math::NORMALIZE, &operands, Kinds::Refuse)
    })
}

pub fn log_n(call: Call, base: f64, x: Part) -> Result<()> {
    prepared(call, x, |precision| math::log_n(base, precision))
}

pub fn int_power(call: Call, base: Part, exponent: i64) -> Result<()> {
    prepared(call, base, |precision| math::int_power(exponent, precision))
}

fn prepared(call: Call, x: Part, prepare: impl Fn(Precision) -> Prepared) -> Result<()> {
    transact(|world| {
        let Prepared { function, scalars } = prepare(world.handles.view(&x)?.element().precision);
        let operands: SmallVec<[Operand; 8]> =
            [x.into()].into_iter().chain(scalars.into_iter().map(Operand::Scalar)).collect();
        compute(world, call, function, &operands, Kinds::Refuse)
    })
}

pub fn copy(call: Call, src: Part) -> Result<()> {
    transact(|world| copy_in(world, call, src))
}

/// [`copy`] at the given precision.
pub fn convert(call: Call, src: Part, to: Precision) -> Result<()> {
    transact(|world| match world.handles.view(&src)?.element().precision == to {
        true => copy_in(world, call, src),
        false => compute(world, call, &math::CONVERT, &[src.into()], Kinds::Refuse),
    })
}

fn copy_in(world: &mut World, call: Call, src: Part) -> Attempt<()> {
    let (this, operands) = (world.handles.view(&call.this)?, [src.into()]);
    let sources = Sources::new(&world.handles, call, &operands, &[this])?;
    let target = sources.target(this, sources.elements()[0])?;
    target.prepare(&mut world.graph)?;
    let value = sources.read(&mut world.graph)?.remove(0);
    drop(sources);
    world.assign([target], [value])
}

/// Two functions of the receiver, which one launch stores in `first` and `second`.
pub fn split(
    call: Call,
    functions: [&'static Function; 2],
    first: Part,
    second: Part,
) -> Result<()> {
    transact(|world| {
        let views = world.handles.views([&first, &second])?;
        let operands = [call.this.into()];
        let sources = Sources::new(&world.handles, call, &operands, &views)?;
        let result = sources.formula(functions[0])?.result;
        let targets = [sources.target(views[0], result)?, sources.target(views[1], result)?];
        let graph = &mut world.graph;
        targets.iter().try_for_each(|target| target.prepare(graph))?;
        let (args, domain) = (sources.read(graph)?, targets[0].domain());
        let [a, b] = array::from_fn(|k| apply(graph, domain, functions[k], args.clone()));
        let values = [a?, b?];
        values[0].pair_with(&values[1]);
        drop((sources, args));
        world.assign(targets, values)
    })
}

fn compute(
    world: &mut World,
    call: Call,
    function: &'static Function,
    operands: &[Operand],
    kinds: Kinds,
) -> Attempt<()> {
    let (this, graph) = (world.handles.view(&call.this)?, &mut world.graph);
    let sources = Sources::new(&world.handles, call, operands, &[this])?;
    let formula = sources.formula(function)?;
    let target = match (kinds, call.len) {
        (Kinds::Adapt, Some(_)) => Target::adapting(graph, this, formula.result, sources.len)?,
        _ => sources.target(this, formula.result)?,
    };
    target.prepare(graph)?;
    let args = sources.read(graph)?;
    let mut value = graph.apply(target.domain(), formula, args)?;
    if value.element() != target.element() {
        value = apply(graph, target.domain(), &math::PROMOTE, [value])?;
    }
    drop(sources);
    world.assign([target], [value])
}

enum Source<'a> {
    Elements(View<'a>),
    /// A `TOpenCLValue` among vectors or matrices, which counts as a scalar.
    Broadcast(View<'a>),
    Scalar(Scalar),
}

/// The operands of a call, checked against one another and against its destinations.
struct Sources<'a> {
    call: Call,
    list: SmallVec<[Source<'a>; 3]>,
    precision: Precision,
    len: u64,
    shape: Option<Shape>,
}

impl<'a> Sources<'a> {
    fn new(
        handles: &'a Handles,
        call: Call,
        operands: &'a [Operand],
        outputs: &[View<'a>],
    ) -> Result<Self> {
        let mut list = SmallVec::new();
        for operand in operands {
            list.push(match *operand {
                Operand::Scalar(scalar) => Source::Scalar(scalar),
                Operand::Object(ref part) => match handles.view(part)? {
                    view if view.is_value() && !outputs[0].is_value() => Source::Broadcast(view),
                    view => Source::Elements(view),
                },
            });
        }

        let mut first: Option<View> = None;
        let mut sized = SmallVec::<[View; 4]>::new();
        for source in &list {
            let (Source::Elements(view) | Source::Broadcast(view)) = *source else { continue };
            first.get_or_insert(view).ensure_compatible(view)?;
            match source {
                Source::Elements(_) => sized.push(view),
                _ => view.range(1).map(drop)?,
            }
        }
        let first = first.expect("every method has an object among its operands");
        outputs.iter().try_for_each(|output| output.ensure_same_device(first))?;
        let (len, shape) = match call.len {
            None => (sized.first().map_or(1, |view| view.len()), common_shape(&sized)?),
            Some(_) => {
                sized.extend_from_slice(outputs);
                (call.span(&sized)?, None)
            }
        };
        Ok(Self { call, list, precision: first.element().precision, len, shape })
    }

    fn elements(&self) -> Elements {
        let element = |source: &Source| match source {
            Source::Elements(view) | Source::Broadcast(view) => view.element(),
            Source::Scalar(scalar) => scalar.element(self.precision),
        };
        self.list.iter().map(element).collect()
    }

    fn formula(&self, function: &'static Function) -> Result<Interned<Formula>> {
        let describe = |source: &Source| match source {
            Source::Elements(view) | Source::Broadcast(view) => {
                format!("{} {}", view.element().kind(), view.part.label)
            }
            Source::Scalar(scalar) => format!("a {} scalar", scalar.element(self.precision).kind()),
        };
        function.formula(&self.elements()).ok_or_else(|| {
            let operands: Vec<_> = self.list.iter().map(describe).collect();
            error!(InvalidArgument, "it is not defined for {}", operands.join(" with "))
        })
    }

    fn target(&self, output: View, result: Element) -> Result<Target> {
        Target::of(self.call, output, result, self.len, self.shape)
    }

    fn read(&self, graph: &mut Graph) -> Attempt<SmallVec<[Value; 3]>> {
        let mut values = SmallVec::new();
        for source in &self.list {
            values.push(match *source {
                Source::Elements(view) => view.read(graph, self.len)?,
                Source::Broadcast(view) => {
                    let value = view.read(graph, 1)?;
                    graph.gather(view.domain(1), &value, Walk::Stride, [0, 0])?
                }
                Source::Scalar(scalar) => constant(scalar, self.precision),
            });
        }
        Ok(values)
    }
}
