//! Whether two objects hold the same numbers.

use super::formula::apply;
use super::indices::{compared_in, ensure_comparable};
use super::snapshot::Snapshot;
use super::view::common_shape;
use super::world::transact;
use super::{Call, Part};
use crate::error::{Result, ensure};
use crate::graph::Value;
use crate::math::{self, extreme};

pub fn is_equal(call: Call, other: Part, tolerance: f64) -> Result<bool> {
    let pair = transact(|world| {
        let views = world.handles.views([&call.this, &other])?;
        views[0].ensure_same_device(views[1])?;
        let is_valid = tolerance >= 0.0;
        ensure!(is_valid, InvalidArgument, "Tolerance = {tolerance}, but must be 0 or more");
        if call.len.is_none() && common_shape(&views).is_err() {
            return Ok(None);
        }
        let precision = compared_in(&views);
        let is_sound = tolerance == 0.0 || !precision.is_integer();
        ensure!(is_sound, InvalidArgument, "Tolerance = {tolerance}, but must be 0 for integers");
        let (len, device) = (call.span(&views)?, views[0].device());
        let [a, b] = views.map(|view| view.input(len)?.read(&mut world.graph, precision));
        Ok(Some([a?, b?].map(|value| Snapshot { device, len, value })))
    })?;
    let Some([a, b]) = pair else { return Ok(false) };
    if a.precision().is_integer() {
        return Ok(a
            .combined(&math::order::DIFFERS, &b)?
            .state::<i64>(&math::integer::SUM, None)?
            == [0]);
    }
    ensure_comparable([call.this, other], call.len)?;
    let operands = [a.value.clone(), b.value, Value::real(tolerance, a.precision())];
    let differs = Snapshot { value: apply(a.len, &math::DIFFERS, operands)?, ..a };
    Ok(a.len == 0 || differs.fetch(&extreme::MAX_MODULUS, None)?[0] == 0.0)
}
