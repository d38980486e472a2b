//! Methods whose elements come from other positions.

use super::formula::apply;
use super::object::Shape;
use super::target::Target;
use super::view::View;
use super::world::transact;
use super::{Call, Part};
use crate::error::{Result, ensure};
use crate::graph::{Attempt, Graph, Range, Reason, Value};
use crate::ir::{Axis, Walk};
use crate::math;

pub fn reverse(call: Call, src: Part) -> Result<()> {
    permute(call, src, Walk::Stride, |n| [-1, n - 1])
}

pub fn rotate(call: Call, src: Part, offset: i64) -> Result<()> {
    permute(call, src, Walk::Wrap, |n| [(n - offset.rem_euclid(n)) % n, n])
}

pub fn shift(call: Call, src: Part, offset: i64) -> Result<()> {
    permute(call, src, Walk::Shift, |n| [offset.clamp(-n, n), n])
}

pub fn up_sample(call: Call, src: Part, factor: i64, phase: i64) -> Result<()> {
    let step = sampling(factor, phase)?;
    let counts = Counts { written: &|n| Ok(n.saturating_mul(step)), read: &|room| room / step };
    reorder(call, src, counts, |graph, src, n| gather(graph, src, n, Walk::Spread, [factor, phase]))
}

pub fn down_sample(call: Call, src: Part, factor: i64, phase: i64) -> Result<()> {
    let (step, skipped) = (sampling(factor, phase)?, phase as u64);
    let counts = Counts {
        written: &|n| Ok(n.saturating_sub(skipped).div_ceil(step)),
        read: &|room| room.saturating_mul(step).saturating_add(skipped),
    };
    reorder(call, src, counts, |graph, src, n| {
        gather(graph, src, n, Walk::Stride, [factor.min(n as i64), phase])
    })
}

fn sampling(factor: i64, phase: i64) -> Result<u64> {
    ensure!(factor >= 1, InvalidArgument, "Factor = {factor} is below 1");
    let fits = (0..factor).contains(&phase);
    ensure!(fits, InvalidArgument, "Phase = {phase} is outside 0..{}", factor - 1);
    Ok(factor as u64)
}

pub fn difference(call: Call, src: Part, lag: i64) -> Result<()> {
    let written = |n: u64| {
        let fits = call.len.is_some() || (1..=n as i64).contains(&lag);
        ensure!(fits, InvalidArgument, "Lag = {lag} is outside 1..{}.Length = {n}", src.label);
        Ok(n.saturating_sub(lag as u64))
    };
    let counts = Counts { written: &written, read: &|room| room.saturating_add(lag as u64) };
    reorder(call, src, counts, |graph, src, n| {
        // Inlined twice, the source would double the kernel with each pass of a loop.
        graph.flush(src.storage(), Reason::Reorder)?;
        let earlier = src.range(n - lag as u64)?;
        let later = Range { start: earlier.start + lag as u64, ..earlier };
        let args = [graph.read(src.storage(), later)?, graph.read(src.storage(), earlier)?];
        apply(graph, src.domain(earlier.len), &math::SUB, args)
    })
}

/// A matrix with `count` copies of `src`, as its rows or as its columns. It takes no memory.
pub fn broadcast(call: Call, axis: Axis, src: Part, count: i64) -> Result<()> {
    super::count("Count", count)?;
    transact(|world| {
        let [this, src] = world.handles.views([&call.this, &src])?;
        this.ensure_same_device(src)?;
        let n = src.len();
        let (shape, walk) = match axis {
            Axis::Rows => (Shape::new(count, n as i64)?, Walk::Cycle),
            Axis::Cols => (Shape::new(n as i64, count)?, Walk::Repeat),
        };
        ensure!(shape.len() > 0, InvalidArgument, "the result would be empty: {shape}");
        let target = Target::whole(this, src.element(), shape.len(), Some(shape))?;
        target.prepare(&mut world.graph)?;
        let value = gather(&mut world.graph, src, n, walk, [shape.cols as i64, 0])?;
        world.assign([target], [value])
    })
}

fn permute(call: Call, src: Part, walk: Walk, integers: impl Fn(i64) -> [i64; 2]) -> Result<()> {
    let counts = Counts { written: &Ok, read: &|room| room };
    reorder(call, src, counts, |graph, src, n| gather(graph, src, n, walk, integers(n as i64)))
}

fn gather(graph: &mut Graph, src: View, n: u64, walk: Walk, integers: [i64; 2]) -> Attempt<Value> {
    let value = src.read(graph, n)?;
    graph.gather(src.domain(n), &value, walk, integers)
}

/// How many elements come from so many of the source, and the most that a room has place for.
struct Counts<'a> {
    written: &'a dyn Fn(u64) -> Result<u64>,
    read: &'a dyn Fn(u64) -> u64,
}

/// `make` gets the number of source elements, unless the result is empty.
fn reorder(
    call: Call,
    src: Part,
    counts: Counts,
    make: impl Fn(&mut Graph, View, u64) -> Attempt<Value>,
) -> Result<()> {
    transact(|world| {
        let [this, src] = world.handles.views([&call.this, &src])?;
        this.ensure_same_device(src)?;
        let mut n = call.span(&[src])?;
        if call.len == Some(super::TO_END) {
            n = n.min((counts.read)(this.remainder()?));
        }
        let target = Target::of(call, this, src.element(), (counts.written)(n)?, None)?;
        if target.range.len == 0 {
            return world.adopt(target);
        }
        target.prepare(&mut world.graph)?;
        let value = make(&mut world.graph, src, n)?;
        world.assign([target], [value])
    })
}
