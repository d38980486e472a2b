//! Looking numbers up in a rising table: their places there, or values between its knots.

use super::formula::apply;
use super::indices::{self, compared_in, ensure_comparable};
use super::precision::Typing;
use super::recipe::Recipe;
use super::snapshot::Snapshot;
use super::world::transact;
use super::{Call, Part, Receiver};
use crate::error::{Result, ensure};
use crate::graph::{Rise, Value};
use crate::ir::{Map, Precision};
use crate::math::table;

/// A knot's pull on a spline at least halves from each knot to the next. From this far it is below
/// any rounding.
const SPLINE_REACH: u64 = 128;

pub fn search_sorted(call: Call, sorted: Part, x: Part) -> Result<()> {
    Snapshot::table(sorted, Rise::OrStays)?;
    ensure_comparable([sorted, x], None)?;
    transact(|world| {
        let ([this, sorted, x], graph) =
            (world.handles.views([&call.this, &sorted, &x])?, &mut world.graph);
        this.ensure_same_device(x).and(x.ensure_same_device(sorted)).and(x.ensure_ordered())?;
        let (count, len, precision) = (sorted.len(), x.len(), compared_in(&[sorted, x]));
        let target = indices::target(this, len, count)?;
        target.prepare(graph)?;
        let [entries, wanted] = [sorted, x].map(|view| view.whole_input().read(graph, precision));
        let places = match count {
            0 => Value::zero(target.element),
            _ => apply(len, &table::SEARCH, [entries?.table(count, len), wanted?])?,
        };
        let data = indices::data(&target, places, count)?;
        world.assign([target], [data])
    })
}

pub fn interpolate(call: Call, x: Part, y: Part, at: Part, kind: i64) -> Result<()> {
    ensure!(
        matches!(kind, 0 | 1),
        InvalidArgument,
        "IntType = {kind} is not 0 (linear) or 1 (cubic)"
    );
    let is_cubic = kind == 1;
    Snapshot::table(x, if is_cubic { Rise::Strictly } else { Rise::OrStays })?;
    transact(|world| {
        let [this, x, y, at] = world.handles.views([&call.this, &x, &y, &at])?;
        [x, y, at].into_iter().try_for_each(|view| this.ensure_same_device(view))?;
        x.ensure_same_length(y).and(at.ensure_ordered())?;
        let (count, len) = (x.len(), at.len());
        ensure!(count > 0 || len == 0, InvalidArgument, "{} is empty", x.part.label);
        let typing = Typing::new(this, Receiver::Replaced, &[x, y, at]);
        let recipe =
            Recipe { this, typing, complex: y.element().complex, len, shape: at.matrix_shape() };
        let inputs = [x, y, at].map(|view| view.whole_input());
        let outcome = recipe.follow(&mut world.graph, &inputs, |_, args| {
            let ([knots, values], at) =
                ([0, 1].map(|n| args[n].table(count, len)), args[2].clone());
            if !is_cubic || count == 1 {
                return apply(len, &table::LINEAR, [knots, values, at]);
            }
            let slopes = spline_slopes(&args[0], &args[1], count)?.table(count, len);
            let last_piece = Value::real((count - 2) as f64, Precision::Int64);
            apply(len, &table::CUBIC, [knots, values, slopes, at, last_piece])
        })?;
        world.deliver(outcome)
    })
}

/// Solves a natural spline's equations by cyclic reduction: each round doubles the distance to the
/// neighbours that an equation still holds.
fn spline_slopes(knots: &Value, values: &Value, len: u64) -> Result<Value> {
    let around = |value: &Value, by: u64| {
        [-(by as i64), 0, by as i64].map(|by| match by {
            0 => value.clone(),
            _ => value.view(len, Map::Clamp { by, len: len as i64 }),
        })
    };
    let mut below = apply(len, &table::SPLINE_BELOW, around(knots, 1))?;
    let mut above = apply(len, &table::SPLINE_ABOVE, around(knots, 1))?;
    let mut right =
        apply(len, &table::SPLINE_RIGHT_SIDE, [around(values, 1), around(knots, 1)].concat())?;
    for by in (0..).map(|round| 1 << round).take_while(|&by| by < len.min(SPLINE_REACH)) {
        let ([below_before, _, below_after], [above_before, _, above_after]) =
            (around(&below, by), around(&above, by));
        let diagonal = apply(
            len,
            &table::REDUCED_DIAGONAL,
            [below.clone(), above_before, above.clone(), below_after],
        )?;
        let rest = [below.clone(), above.clone(), diagonal.clone()];
        right = apply(len, &table::REDUCED_RIGHT_SIDE, [around(&right, by), rest].concat())?;
        below = apply(len, &table::REDUCED_FACTOR, [below, below_before, diagonal.clone()])?;
        above = apply(len, &table::REDUCED_FACTOR, [above, above_after, diagonal])?;
    }
    Ok(right)
}
