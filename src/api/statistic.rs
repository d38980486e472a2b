//! Reductions whose results stay on the device, so that the caller does not wait.

use super::formula::apply;
use super::norm::Norm;
use super::reduce::products;
use super::snapshot::Snapshot;
use super::target::Target;
use super::view::View;
use super::world::{inspect, transact, with_handles};
use super::{Call, Part};
use crate::error::{Result, ensure};
use crate::graph::{Lines, Value};
use crate::ir::{Axis, Walk};
use crate::math::{self, Function, extreme, reduce};

#[derive(Clone, Copy)]
pub enum Statistic {
    Sum,
    Mean,
    Max,
    Min,
    StdDev,
    Rms,
    Norm(Norm),
}

/// Makes the receiver the one number that sums up `src`.
pub fn of_all(call: Call, statistic: Statistic, src: Part) -> Result<()> {
    check(call, src)?;
    reduce_into(call, &Snapshot::of(call, src, None)?, statistic)
}

/// Makes the receiver one number for each row, or each column, of `src`.
pub fn of_lines(call: Call, axis: Axis, statistic: Statistic, src: Part) -> Result<()> {
    check(call, src)?;
    let data = transact(|world| {
        let src = world.handles.view(&src)?;
        let (label, shape) = (src.part.label, src.shape());
        ensure!(src.len() > 0, InvalidArgument, "{label} is empty: {shape}");
        let mut data = Snapshot::new(&mut world.graph, src, src.len())?;
        data.lines = Lines { axis, rows: shape.rows, cols: shape.cols, ..data.lines };
        Ok(data)
    })?;
    reduce_into(call, &data, statistic)
}

pub fn dot(call: Call, a: Part, b: Part, conjugate: bool) -> Result<()> {
    check(call, a)?;
    reduce_into(call, &products(call, [a, b], None, conjugate)?, Statistic::Sum)
}

/// Writes a dot product to the receiver's element at its index. It needs no scratch `buffer`.
pub fn dot_at(call: Call, a: Part, b: Part, conjugate: bool, buffer: Part) -> Result<()> {
    check(call, a).and(inspect(buffer, |_| Ok(())))?;
    let total = compute(&products(call, [a, b], None, conjugate)?, Statistic::Sum)?;
    deliver(call, &total, |this| Target::indexed(this, total.element(), 1))
}

fn check(call: Call, src: Part) -> Result<()> {
    with_handles(|handles| {
        let [this, src] = handles.views([&call.this, &src])?;
        this.ensure_same_device(src)
    })
}

fn reduce_into(call: Call, data: &Snapshot, statistic: Statistic) -> Result<()> {
    let results = compute(data, statistic)?;
    deliver(call, &results, |this| Target::whole(this, results.element(), data.lines.count(), None))
}

fn deliver(call: Call, value: &Value, aim: impl Fn(View) -> Result<Target>) -> Result<()> {
    transact(|world| world.put(aim(world.handles.view(&call.this)?)?, value.clone()))
}

/// One element for each line.
pub(super) fn compute(data: &Snapshot, statistic: Statistic) -> Result<Value> {
    let (results, precision) = (data.lines.results(), data.element().precision);
    let n = (data.len() / results.len) as f64;
    let number = |x: f64| Value::real(x, precision);
    let finish = |function: &'static Function, args: &[Value]| {
        transact(|world| apply(&mut world.graph, results, function, args.iter().cloned()))
    };
    let first = |reducer| Ok(data.conclude(reducer, None)?.swap_remove(0));
    let root = |squares: &[Value], weight| {
        finish(&reduce::ROOT, &[&squares[..3], &[number(weight)]].concat())
    };

    if !matches!(statistic, Statistic::Sum | Statistic::Norm(_)) {
        data.ensure_not_empty()?;
    }
    if matches!(statistic, Statistic::Max | Statistic::Min | Statistic::StdDev | Statistic::Rms) {
        ensure!(!data.element().complex, InvalidArgument, "the data is complex, but must be real");
    }
    match statistic {
        Statistic::Sum if data.element().complex => {
            finish(&math::REAL_TO_CPLX, &data.conclude(&reduce::SUM, None)?[..2])
        }
        Statistic::Sum => first(&reduce::SUM),
        Statistic::Mean => finish(&math::DIVIDE, &[compute(data, Statistic::Sum)?, number(n)]),
        Statistic::Max => first(&extreme::MAX),
        Statistic::Min => finish(&math::NEGATE, &[first(&extreme::MIN)?]),
        Statistic::Norm(_) if data.len() == 0 => Ok(number(0.0)),
        Statistic::Norm(Norm::C) => first(&extreme::MAX_MODULUS),
        Statistic::Norm(Norm::L1) => first(&reduce::SUM_OF_MODULI),
        Statistic::Norm(Norm::L2) => root(&data.conclude(&reduce::SQUARES, None)?, 1.0),
        Statistic::Rms => root(&data.conclude(&reduce::SQUARES, None)?, n.sqrt().recip()),
        // Two passes, since one would lose a small spread beside a large mean.
        Statistic::StdDev => {
            let mean = spread_over(data.lines, &compute(data, Statistic::Mean)?)?;
            let state = data.conclude(&reduce::DEVIATIONS, Some(mean))?;
            let rms = root(&state, n.sqrt().recip())?;
            let error = finish(&math::DIVIDE, &[state[3].clone(), number(n)])?;
            finish(&reduce::STANDARD_DEVIATION, &[rms, error, number((n / (n - 1.0)).sqrt())])
        }
    }
}

/// Each line's result, at every element of that line.
fn spread_over(lines: Lines, results: &Value) -> Result<Value> {
    let (walk, integers) = match lines.axis {
        _ if lines.count() == 1 => (Walk::Stride, [0, 0]),
        Axis::Rows => (Walk::Repeat, [lines.cols as i64, 0]),
        Axis::Cols => (Walk::Cycle, [lines.cols as i64, 0]),
    };
    transact(|world| world.graph.gather(lines.results(), results, walk, integers))
}
