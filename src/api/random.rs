//! Methods that fill the receiver with random numbers.
//!
//! Each call takes the next stream of the seed, or two for complex data. An element follows from
//! its stream and position alone, so it is the same whenever and wherever it is computed.

use super::Call;
use super::fill::target;
use super::formula::apply;
use super::world::transact;
use crate::error::{Result, ensure};
use crate::graph::Value;
use crate::ir::Precision;
use crate::math::{self, Function};

#[derive(Clone, Copy, Default)]
pub struct Generator {
    seed: i64,
    next_stream: i64,
}

pub fn set_seed(seed: i64) -> Result<()> {
    transact(|world| {
        world.generator = Generator { seed, next_stream: 0 };
        Ok(())
    })
}

pub fn uniform(call: Call, low: f64, high: f64) -> Result<()> {
    draw(call, &math::UNIFORM, |precision| {
        let [least, end] = [low, high].map(|x| precision.round(x));
        let width = precision.round(end - least);
        ensure!(
            least <= end && width.is_finite(),
            InvalidArgument,
            "Low = {low:?} and High = {high:?} are no finite range in {precision} precision"
        );
        let below = precision.pick((end as f32).next_down().into(), end.next_down());
        Ok([least, width, below.max(least)])
    })
}

pub fn gauss(call: Call, mean: f64, std_dev: f64) -> Result<()> {
    draw(call, &math::GAUSS, |precision| {
        for (name, value) in [("Mean", mean), ("StdDev", std_dev)] {
            let finite = precision.round(value).is_finite();
            ensure!(finite, InvalidArgument, "{name} = {value:?} is no finite {precision} number");
        }
        let negative = precision.round(std_dev) < 0.0;
        ensure!(!negative, InvalidArgument, "StdDev = {std_dev:?} is negative");
        Ok([mean, std_dev])
    })
}

fn draw<const N: usize>(
    call: Call,
    distribution: &'static Function,
    parameters: impl Fn(Precision) -> Result<[f64; N]>,
) -> Result<()> {
    transact(|world| {
        let (this, graph) = (world.handles.view(&call.this)?, &mut world.graph);
        let (element, Generator { seed, next_stream }) = (this.element(), world.generator);
        let parameters = parameters(element.precision)?;
        let target = target(graph, call, this, element)?;
        let mut part = |stream| {
            let draw = Value::random(seed, stream, element.precision);
            let parameters = parameters.map(|x| Value::real(x, element.precision));
            apply(graph, target.domain(), distribution, [draw].into_iter().chain(parameters))
        };
        let mut value = part(next_stream)?;
        if element.complex {
            let parts = [value, part(next_stream + 1)?];
            value = apply(graph, target.domain(), &math::REAL_TO_CPLX, parts)?;
        }
        world.assign([target], [value])?;
        world.generator.next_stream += element.parts() as i64;
        Ok(())
    })
}
