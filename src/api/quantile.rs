//! Medians and percentiles. They select a few ranks, and sort nothing.

use super::formula::apply;
use super::host::numbers;
use super::order::selected;
use super::precision::Typing;
use super::snapshot::{Snapshot, download, finish};
use super::target::Target;
use super::transfer::{HostMut, queued};
use super::view::View;
use super::world::transact;
use super::{Call, Part, Receiver, member};
use crate::backend::Device;
use crate::error::{Result, ensure};
use crate::graph::{Graph, Value};
use crate::ir::{Axis, Element, Map, Precision, Step, StepKind};
use crate::math::order::QUANTILE;

/// Where a fraction of the data lies among its ranks, by NumPy's names.
#[derive(Clone, Copy)]
enum Method {
    Weibull,
    Linear,
    ClosestObservation,
    InvertedCdf,
    AveragedInvertedCdf,
}

#[derive(Clone, Copy)]
struct Quantile(f64, Method);

const MEDIAN: Quantile = Quantile(0.5, Method::Linear);

impl Quantile {
    fn new(p: f64, method: i64) -> Result<Self> {
        use Method::*;
        const METHODS: [Method; 5] =
            [Weibull, Linear, ClosestObservation, InvertedCdf, AveragedInvertedCdf];
        ensure!((0.0..=1.0).contains(&p), InvalidArgument, "P = {p:?} is outside 0..1");
        Ok(Self(p, member("Method", &METHODS, method)?))
    }

    /// The rank among `len` elements. A fraction lies between two.
    fn rank(self, len: u64) -> f64 {
        let (Self(p, method), n) = (self, len as f64);
        let below = n * p - 1.0;
        let rank = match method {
            Method::Weibull => n * p + p - 1.0,
            Method::Linear => (n - 1.0) * p,
            Method::ClosestObservation => (n * p).round_ties_even() - 1.0,
            Method::AveragedInvertedCdf if below.fract() == 0.0 => below + 0.5,
            Method::InvertedCdf | Method::AveragedInvertedCdf => below.ceil(),
        };
        rank.clamp(0.0, n - 1.0)
    }
}

/// The ranks that some quantiles of `len` elements need, rising.
struct Ranks(Vec<u64>, u64);

impl Ranks {
    fn new(quantiles: &[Quantile], len: u64) -> Self {
        let mut ranks: Vec<u64> =
            quantiles.iter().flat_map(|&own| Self::needed(own, len)).collect();
        ranks.sort_unstable();
        ranks.dedup();
        Self(ranks, len)
    }

    /// The last tells whether there is a NaN.
    fn needed(quantile: Quantile, len: u64) -> [u64; 3] {
        let rank = quantile.rank(len);
        [rank.floor() as u64, rank.ceil() as u64, len - 1]
    }

    fn upload(&self, graph: &mut Graph, device: &'static Device) -> Result<Value> {
        queued(graph, device, self.0.iter().map(|&rank| rank as f64), Precision::Int64)
    }

    /// Which of them are the first operands of [`QUANTILE`], and its last operand.
    fn operands(&self, quantile: Quantile) -> ([usize; 3], f64) {
        let places =
            Self::needed(quantile, self.1).map(|rank| self.0.partition_point(|&own| own < rank));
        (places, quantile.rank(self.1).fract())
    }
}

pub fn median(call: Call) -> Result<f64> {
    Ok(for_host(call, &[MEDIAN])?[0])
}

pub fn percentile(call: Call, p: f64, method: i64) -> Result<f64> {
    Ok(for_host(call, &[Quantile::new(p, method)?])?[0])
}

pub fn percentiles(call: Call, p: &[f64], method: i64, results: HostMut<f64>) -> Result<()> {
    let quantiles = p.iter().map(|&p| Quantile::new(p, method)).collect::<Result<Vec<_>>>()?;
    results.0.copy_from_slice(bytemuck::cast_slice(&for_host(call, &quantiles)?));
    Ok(())
}

fn for_host(call: Call, quantiles: &[Quantile]) -> Result<Vec<f64>> {
    let data = Snapshot::exact(call, |this| this.ensure_ordered())?;
    if quantiles.is_empty() {
        return Ok(Vec::new());
    }
    data.ensure_not_empty()?;
    let ranks = Ranks::new(quantiles, data.len);
    let table = transact(|world| Ok(ranks.upload(&mut world.graph, data.device)?))?;
    let found = selected(&data.value, [1, data.len], &table, ranks.0.len() as u64)?;
    let found: Vec<f64> = numbers(&download(data.device, &found)?, data.precision());
    let value = |&quantile: &Quantile| {
        let ([low, high, last], share) = ranks.operands(quantile);
        finish(&QUANTILE, &[found[low], found[high], found[last], share])
    };
    Ok(quantiles.iter().map(value).collect())
}

/// Makes the receiver the median of `src`, with no wait.
pub fn median_of_all(call: Call, src: Part) -> Result<()> {
    on_device(call, MEDIAN, src, None)
}

pub fn percentile_of_all(call: Call, src: Part, p: f64, method: i64) -> Result<()> {
    on_device(call, Quantile::new(p, method)?, src, None)
}

pub fn median_of_lines(call: Call, axis: Axis, src: Part) -> Result<()> {
    on_device(call, MEDIAN, src, Some(axis))
}

fn on_device(call: Call, quantile: Quantile, src: Part, axis: Option<Axis>) -> Result<()> {
    transact(|world| {
        let ([this, src], graph) = (world.handles.views([&call.this, &src])?, &mut world.graph);
        this.ensure_same_device(src).and(src.ensure_ordered())?;
        let [count, len] = lines(src, axis);
        ensure!(len > 0 || count == 0, InvalidArgument, "it needs at least 1 element, but has 0");
        let typing = Typing::new(this, Receiver::Replaced, &[src]);
        let target = Target::whole(this, Element::real(typing.result), count, None)?;
        if count == 0 {
            return world.adopt(target);
        }
        target.prepare(graph)?;
        let ranks = Ranks::new(&[quantile], len);
        let ((places, share), stride) = (ranks.operands(quantile), ranks.0.len() as u64);
        let table = ranks.upload(graph, src.device())?;
        let data = typing.compute(graph, &[src.whole_input()], count, |precision, x| {
            let transpose =
                Step { kind: StepKind::Transpose, element: x[0].element(), rows: len, cols: count };
            let rows =
                if axis == Some(Axis::Cols) { Value::step(transpose, x) } else { x[0].clone() };
            let found = selected(&rows, [count, len], &table, stride)?;
            let at = |place| {
                found.view(count, Map::Linear { offset: place as i64, stride: stride as i64 })
            };
            apply(
                count,
                &QUANTILE,
                places.map(at).into_iter().chain([Value::real(share, precision)]),
            )
        })?;
        world.assign([target], [data])
    })
}

/// How many there are, and their length.
fn lines(src: View, axis: Option<Axis>) -> [u64; 2] {
    let shape = src.shape();
    match axis {
        None => [1, src.len()],
        Some(Axis::Rows) => [shape.rows, shape.cols],
        Some(Axis::Cols) => [shape.cols, shape.rows],
    }
}
