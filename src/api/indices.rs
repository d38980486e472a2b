//! What the methods of order and selection share: positions as operands and as results.

use super::formula::{apply, convert, ensure_fits};
use super::precision::{Data, can_widen, for_host};
use super::snapshot::Snapshot;
use super::target::Target;
use super::view::View;
use super::world::{transact, with_handles};
use super::{Call, Part};
use crate::error::{Result, ensure};
use crate::graph::{Cause, Origin, Range, Rise, Value};
use crate::ir::{Element, Precision, Step, StepKind};
use crate::math;

impl View<'_> {
    pub fn ensure_ordered(self) -> Result<()> {
        let label = self.part.label;
        ensure!(!self.element().complex, InvalidArgument, "{label} is complex, and has no order");
        Ok(())
    }
}

/// The precision in which the elements of these objects are compared.
pub fn compared_in(views: &[View]) -> Precision {
    let integers = views.iter().map(|view| view.is_integer().then(|| view.element().precision));
    let widest = integers.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max());
    // In single precision, integers past 2^24 would tie with their neighbours.
    let widens = views.iter().any(|view| view.is_integer())
        && views[0].device().info.fp64
        && can_widen(views);
    widest.unwrap_or_else(|| if widens { Precision::Double } else { for_host(views) })
}

/// For two objects that are about to be compared, over ranges of `len` or as wholes.
pub fn ensure_comparable(parts: [Part; 2], len: Option<i64>) -> Result<()> {
    let rounded = with_handles(|handles| {
        let views = handles.views(parts.each_ref())?;
        let is_single = compared_in(&views) == Precision::Single;
        Ok(views.iter().find(|view| is_single && view.is_integer()).map(|view| *view.part))
    })?;
    rounded.map_or(Ok(()), |this| {
        Snapshot::exact(Call { this, len }, |_| Ok(()))?.ensure_exact_in_single(this.label)
    })
}

/// A step that puts `rows` rows of `x` in order, or in bins.
pub fn ordering(kind: StepKind, x: &Value, [rows, cols]: [u64; 2]) -> Result<Step> {
    let most = Step::LONGEST_ORDERED;
    ensure!(cols <= most, InvalidArgument, "{cols} elements in a row exceed the limit of {most}");
    Ok(Step { kind, element: x.element(), rows, cols })
}

/// The entries of a table at `len` indices, which are in range.
pub fn entries(table: &Value, count: u64, indices: &Value, len: u64) -> Result<Value> {
    Ok(apply(len, &math::table::ENTRY, [table.table(count, len), indices.clone()])?
        .drawn_from(table))
}

/// How many of `len` elements are not 0, and then the positions of the first `most` such.
pub fn found(mask: &Value, len: u64, most: u64) -> Value {
    let step = Step { kind: StepKind::Find { most }, element: mask.element(), rows: 1, cols: len };
    Value::step(step, std::slice::from_ref(mask))
}

/// All of an object that is to get `len` integers from 0 to `most`.
pub fn target(view: View, len: u64, most: u64) -> Result<Target> {
    view.ensure_integer()?;
    let precision = view.element().precision;
    ensure_fits(most as i64, precision)?;
    Target::whole(view, Element::real(precision), len, None)
}

/// Such integers, for that target.
pub fn data(target: &Target, value: Value, most: u64) -> Result<Data> {
    let value = value.bounded(Some([0, most as i64]));
    let value = convert(target.range.len, value, target.element.precision)?;
    Ok(Data { value, origin: Origin::Firm })
}

impl Snapshot {
    /// All of an integer vector, once it is known to hold only positions below `count`.
    pub fn indices(part: Part, count: u64, of: impl Fn() -> String) -> Result<Self> {
        let own = Self::exact(Call::whole_of(part), |view| view.ensure_integer())?;
        own.ensure_below(part.label, count, of).map(|()| own)
    }

    /// All of a table to search, once it is known to rise.
    pub fn table(part: Part, rise: Rise) -> Result<Self> {
        let own = Self::exact(Call::whole_of(part), |view| view.ensure_ordered())?;
        let (label, len, most) = (part.label, own.len, Step::LONGEST_ORDERED);
        ensure!(len <= most, InvalidArgument, "{label}.Length = {len} exceeds the limit of {most}");
        own.ensure_rising(label, rise).map(|()| own)
    }

    /// All of a mask.
    pub fn mask(part: Part) -> Result<Self> {
        Self::exact(Call::whole_of(part), |view| view.ensure_kind(false))
    }

    /// The positions of the first `most` elements that are not 0. Their number takes a wait.
    pub fn positions(&self, most: u64) -> Result<Self> {
        let all = found(&self.value, self.len, most.min(self.len));
        if self.len == 0 {
            return Ok(Self { value: Value::zero(all.element()), ..*self });
        }
        // Stored first, so that its slices are no copies.
        transact(|world| world.graph.store(self.device, &all, Cause::Length))?;
        let len = (Self { value: all.clone(), ..*self }.integer_at(0)? as u64).min(most);
        let bounds = Some([0, self.len as i64 - 1]);
        let value = transact(|_| Ok(all.slice(Range { start: 1, len }).bounded(bounds)))?;
        Ok(Self { device: self.device, len, value })
    }
}
