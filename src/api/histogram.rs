//! Counting values in bins. A value's bin is found among the very edges that the caller sees.

use std::slice;

use super::formula::{apply, convert};
use super::indices::{self, compared_in, ensure_comparable, ordering};
use super::precision::{Data, Typing};
use super::snapshot::Snapshot;
use super::target::Target;
use super::transfer::queued;
use super::view::View;
use super::world::transact;
use super::{Call, Part, Receiver, extreme};
use crate::error::{Result, ensure};
use crate::graph::{Attempt, Graph, Origin, Rise, Value};
use crate::ir::{Element, Keeps, Precision, Step, StepKind};
use crate::math;

pub fn count_bins(call: Call, data: Part, edges: Part) -> Result<()> {
    Snapshot::table(edges, Rise::OrStays)?;
    ensure_comparable([data, edges], None)?;
    transact(|world| {
        let ([this, data, edges], graph) =
            (world.handles.views([&call.this, &data, &edges])?, &mut world.graph);
        this.ensure_same_device(data)
            .and(data.ensure_same_device(edges))
            .and(data.ensure_ordered())?;
        let (bins, precision) = (edges.len().saturating_sub(1), compared_in(&[data, edges]));
        let [values, edges] = [data, edges].map(|view| view.whole_input().read(graph, precision));
        let counts = counts(&values?, data.len(), &edges?, bins)?;
        let (target, data) = for_counts(graph, this, counts, bins, data.len())?;
        world.assign([target], [data])
    })
}

fn counts(values: &Value, len: u64, edges: &Value, bins: u64) -> Result<Value> {
    if len == 0 || bins == 0 {
        return Ok(Value::zero(Element::real(Precision::Int64)));
    }
    let operands =
        [edges.table(bins + 1, len), values.clone(), Value::real(bins as f64, Precision::Int32)];
    let bin = apply(len, &math::table::BIN, operands)?;
    let step = ordering(StepKind::Bin { bins, keeps: Keeps::Count }, &bin, [1, len])?;
    Ok(Value::step(step, slice::from_ref(&bin)))
}

/// Counts go to an integer vector or, as weak numbers, to a real one.
fn for_counts(
    graph: &mut Graph,
    view: View,
    counts: Value,
    bins: u64,
    most: u64,
) -> Attempt<(Target, Data)> {
    if view.is_integer() {
        let target = indices::target(view, bins, most)?;
        target.prepare(graph)?;
        let data = indices::data(&target, counts, most)?;
        return Ok((target, data));
    }
    let typing = Typing::new(view, Receiver::Replaced, &[]);
    let target = Target::whole(view, Element::real(typing.result), bins, None)?;
    target.prepare(graph)?;
    Ok((
        target,
        typing
            .compute(graph, &[], bins, |precision, _| convert(bins, counts.clone(), precision))?,
    ))
}

/// Bins of one width. Without a `range`, they reach from the least of the receiver to its greatest.
pub fn histogram(
    call: Call,
    count: i64,
    [results, bins]: [Part; 2],
    centres: bool,
    range: Option<[f64; 2]>,
) -> Result<()> {
    let most = Step::LONGEST_ORDERED as i64 - 1;
    ensure!((1..=most).contains(&count), InvalidArgument, "NumBins = {count} is outside 1..{most}");
    let data = Snapshot::exact(call, |data| data.ensure_ordered())?;
    if data.precision().is_integer() && !data.device.info.fp64 {
        data.ensure_exact_in_single(call.this.label)?;
    }
    let [min, max] = match range {
        Some(range) => range,
        None if data.len == 0 => [0.0, 1.0],
        None => extreme::both(call).map(|(max, min)| [min, max])?,
    };
    let [min, max] = if min == max { [min - 0.5, max + 0.5] } else { [min, max] };
    transact(|world| {
        let ([data, results, bins], graph) =
            (world.handles.views([&call.this, &results, &bins])?, &mut world.graph);
        data.ensure_same_device(results).and(data.ensure_same_device(bins))?;
        let is_apart = results.part.handle != bins.part.handle;
        ensure!(
            is_apart,
            InvalidArgument,
            "Results and Bins are one object, but each gets a result of its own"
        );
        let (typing, count) = (Typing::new(bins, Receiver::Replaced, &[data]), count as u64);
        let (precision, device) = (typing.result, data.device());
        // Single precision does not hold all integers: its edges still have to take them all in.
        let [min, max] = match (range, precision) {
            (None, Precision::Single) if data.is_integer() => {
                [-single_above(-min), single_above(max)]
            }
            _ => [min, max],
        };
        let compared =
            if data.is_integer() && device.info.fp64 { Precision::Double } else { precision };
        let is_sound = min <= max && [min, max].iter().all(|&end| precision.round(end).is_finite());
        ensure!(
            is_sound,
            InvalidArgument,
            "Min = {min:?} and Max = {max:?} are no finite range in {precision} precision"
        );
        let reported = count + u64::from(!centres);
        let for_bins = Target::whole(bins, Element::real(precision), reported, None)?;
        for_bins.prepare(graph)?;

        let edge = |k: u64| precision.round(between(min, max, k, count));
        let edges =
            queued(graph, device, (0..count as usize + 1).map(|k| edge(k as u64)), precision)?;
        let values = data.whole_input().convert(graph, compared)?;
        let limits = convert(count + 1, edges.clone(), compared)?;
        let counted = counts(&values, data.len(), &limits, count)?;
        let (for_results, counted) = for_counts(graph, results, counted, count, data.len())?;
        let middles = (0..count as usize).map(|k| edge(k as u64).midpoint(edge(k as u64 + 1)));
        let value = if centres { queued(graph, device, middles, precision)? } else { edges };
        // These very numbers decided the bins, so they have no twin of another precision.
        let origin = match precision {
            _ if !typing.is_weak => Origin::Firm,
            Precision::Single => Origin::Exact,
            _ => Origin::Rounded,
        };
        world.assign([for_results, for_bins], [counted, Data { value, origin }])
    })
}

/// The least single that is not below `x`.
fn single_above(x: f64) -> f64 {
    let nearest = x as f32;
    f64::from(if f64::from(nearest) < x { nearest.next_up() } else { nearest })
}

/// Edge `k` of `count` bins, as `numpy.linspace` has it.
fn between(min: f64, max: f64, k: u64, count: u64) -> f64 {
    if k == count {
        return max;
    }
    // In halves, the width cannot overflow.
    let scale = if (max - min).is_finite() { 1.0 } else { 0.5 };
    let step = (max * scale - min * scale) / count as f64;
    ((k as f64 * step + min * scale) / scale).min(max)
}
