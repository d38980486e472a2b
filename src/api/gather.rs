//! Taking elements by their positions, or by a mask; and finding positions.

use super::elementwise::Operand;
use super::formula::{apply, operand};
use super::indices::{self, compared_in, ensure_comparable, entries};
use super::object::Shape;
use super::precision::Typing;
use super::recipe::Recipe;
use super::snapshot::Snapshot;
use super::view::common_shape;
use super::world::{inspect, transact, with_handles};
use super::{Call, Part, Receiver, look_up};
use crate::error::Result;
use crate::graph::Value;
use crate::ir::{Map, Precision};
use crate::math::{self, Function, Scalar};

pub fn by_index(call: Call, x: Part, indexes: Part) -> Result<()> {
    let count = inspect(x, |x| Ok(x.len()))?;
    let indices = Snapshot::indices(indexes, count, || format!("{}.Length", x.label))?;
    gather(call, x, indexes, (indices.len, None), |x, count| {
        entries(x, count, &indices.value, indices.len)
    })
}

pub fn by_mask(call: Call, x: Part, mask: Part) -> Result<()> {
    with_handles(|handles| common_shape(&handles.views([&x, &mask])?))?;
    let found = Snapshot::mask(mask)?.positions(u64::MAX)?;
    gather(call, x, mask, (found.len, None), |x, count| entries(x, count, &found.value, found.len))
}

pub fn rows(call: Call, matrix: Part, indexes: Part) -> Result<()> {
    let Shape { rows, cols } = inspect(matrix, |matrix| Ok(matrix.shape()))?;
    let indices = Snapshot::indices(indexes, rows, || format!("{}.Rows", matrix.label))?;
    let shape = Shape::new(indices.len as i64, cols as i64)?;
    let len = shape.len();
    gather(call, matrix, indexes, (len, Some(shape)), |x, count| {
        let row = indices.value.view(len, Map::row_number(shape.rows, cols));
        let col = Value::position(cols).view(len, Map::col_number(shape.rows, cols));
        let pitch = Value::real(cols as f64, Precision::Int64);
        apply(len, &math::table::ROW_ENTRY, [x.table(count, len), row, col, pitch])
    })
}

/// `make` gets the elements of `x` and their number, unless the result is empty.
fn gather(
    call: Call,
    x: Part,
    chooser: Part,
    (len, shape): (u64, Option<Shape>),
    make: impl Fn(&Value, u64) -> Result<Value>,
) -> Result<()> {
    transact(|world| {
        let [this, x, chooser] = world.handles.views([&call.this, &x, &chooser])?;
        this.ensure_same_device(x).and(x.ensure_same_device(chooser))?;
        let typing = Typing::of_any(this, Receiver::Replaced, &[x]);
        let recipe = Recipe { this, typing, complex: x.element().complex, len, shape };
        let outcome = recipe
            .follow(&mut world.graph, &[x.whole_input()], |_, args| make(&args[0], x.len()))?;
        world.deliver(outcome)
    })
}

pub fn find_indexes(call: Call, mask: Part) -> Result<()> {
    give_positions(call, mask, Snapshot::mask(mask)?)
}

pub fn find_where(call: Call, a: Part, relation: &str, b: Operand) -> Result<()> {
    let relations: [(&str, &'static Function); 6] = [
        ("<", &math::LESS),
        (">", &math::GREATER),
        ("<=", &math::LESS_EQUAL),
        (">=", &math::GREATER_EQUAL),
        ("=", &math::EQUAL),
        ("<>", &math::order::DIFFERS),
    ];
    let relation = look_up(&relations, relation.trim())?;
    give_positions(call, a, compare(Call::whole_of(a), relation, b)?)
}

/// The first position of the receiver that holds `x`, or -1.
pub fn find(call: Call, x: impl Into<Scalar>) -> Result<i64> {
    let found = compare(call, &math::EQUAL, Operand::Scalar(x.into()))?.positions(1)?;
    if found.len == 0 { Ok(-1) } else { Ok(call.this.index + found.integer_at(0)?) }
}

/// The mask of where the call's range of its receiver stands in a relation to `b`.
fn compare(call: Call, relation: &'static Function, b: Operand) -> Result<Snapshot> {
    if let Operand::Object(b) = b {
        ensure_comparable([call.this, b], None)?;
    }
    transact(|world| {
        let a = world.handles.view(&call.this)?;
        let (len, mut views) = (call.span(&[a])?, vec![a]);
        if let Operand::Object(b) = &b {
            let b = world.handles.view(b)?;
            a.ensure_same_device(b).and(if b.is_value() {
                Ok(None)
            } else {
                common_shape(&[a, b])
            })?;
            views.push(b);
        }
        if !std::ptr::eq(relation, &math::EQUAL) {
            views.iter().try_for_each(|view| view.ensure_ordered())?;
        }
        let precision = compared_in(&views);
        let left = a.input(len)?.read(&mut world.graph, precision)?;
        let right = match (b, views[views.len() - 1]) {
            (Operand::Scalar(scalar), _) => operand(len, scalar, precision)?,
            (_, b) if b.is_value() => {
                b.whole_input().read(&mut world.graph, precision)?.view(len, Map::FIRST)
            }
            (_, b) => b.whole_input().read(&mut world.graph, precision)?,
        };
        Ok(Snapshot { device: a.device(), len, value: apply(len, relation, [left, right])? })
    })
}

fn give_positions(call: Call, source: Part, mask: Snapshot) -> Result<()> {
    let (found, last) = (mask.positions(u64::MAX)?, mask.len.saturating_sub(1));
    transact(|world| {
        let [this, source] = world.handles.views([&call.this, &source])?;
        this.ensure_same_device(source)?;
        let target = indices::target(this, found.len, last)?;
        let data = indices::data(&target, found.value.clone(), last)?;
        world.put(target, data)
    })
}
