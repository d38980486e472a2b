//! Writing in place. No value may change, so whatever reads the bytes in the way is moved first.
//!
//! Moving is a plain copy, of the readers or of the writer, whichever is smaller. It needs no
//! kernel, runs nobody's pending work, and so cannot form a cycle.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::launch::Goal;
use super::plan::Plan;
use super::value::Form;
use super::{Attempt, Buffer, Domain, Graph, Range, Reason, Span, Value};
use crate::backend::Device;
use crate::error::Result;

impl Graph {
    /// Replaces `range` of `base`, a value of `domain`, with the elements of `value`.
    pub(super) fn overwrite(
        &mut self,
        domain: Domain,
        base: &mut Value,
        range: Range,
        value: &Value,
        why: Reason,
    ) -> Attempt<()> {
        let target = range.of(&self.store(domain, base, why)?, base.element());
        if value.location() == Some(target) {
            return Ok(());
        }
        self.run(|graph, keep_repeats| {
            if value.location().is_some() {
                let to = graph.claim(domain, base, range, None)?;
                let from = value.location().expect("a moved value is still stored");
                graph.queue(domain.device)?.copy(&from.place(), &to.place(), to.bytes)?;
                return Ok(super::launch::Ran::Yes);
            }
            take_own_node(base);
            let plan = Plan::storing(value, keep_repeats);
            let to = graph.claim(domain, base, range, Some(&plan))?;
            graph.launch(Domain { len: range.len, ..domain }, plan, Goal::Overwrite(value, to), why)
        })
    }

    /// The bytes of `range` of the stored value `base`, which nothing else needs any more. If
    /// `plan` is about to write them, it may go on reading each element before it does.
    pub(super) fn claim(
        &mut self,
        domain: Domain,
        base: &mut Value,
        range: Range,
        plan: Option<&Plan>,
    ) -> Result<Span> {
        take_own_node(base);
        let target =
            |base: &Value| range.of(&base.location().expect("the base is stored"), base.element());
        let span = target(base);
        let mut readers = span.buffer.readers();
        // Besides the readers and `span`, only a download in progress holds a buffer.
        let in_transfer = Arc::strong_count(&span.buffer) > readers.len() + 1;

        readers.retain(|reader| {
            let in_step = plan.and_then(|plan| plan.entry(reader)).is_some_and(|entry| {
                !entry.survives
                    && reader.element() == base.element()
                    && reader.location().as_ref() == Some(&span)
            });
            let overlaps = reader.state().form.span().is_some_and(|read| read.overlaps(&span));
            overlaps && !in_step && reader.id() != base.id()
        });
        let bytes = |value: &Value| value.state().form.span().map_or(0, Span::bytes);
        let cheaper_to_leave = readers.iter().map(bytes).sum::<u64>() >= bytes(base);
        if !span.buffer.is_pinned() && (in_transfer || cheaper_to_leave) {
            readers = vec![base.clone()];
        }
        self.move_out(domain.device, &span.buffer, &readers)?;
        Ok(target(base))
    }

    /// Gives each of these readers of `buffer` a copy of its own.
    pub(super) fn move_out(
        &mut self,
        device: &'static Device,
        buffer: &Buffer,
        readers: &[Value],
    ) -> Result<()> {
        let mut moved = FxHashSet::default();
        let outcome = readers.iter().try_for_each(|reader| {
            let from = reader.state().form.span().expect("a reader has a span").clone();
            let to = self.duplicate(device, &from)?;
            let form = match reader.state().form {
                Form::Gather(_, walk, integers) => Form::Gather(to, walk, integers),
                _ => Form::Stored(to),
            };
            reader.become_(form);
            moved.insert(reader.id());
            Ok(())
        });
        buffer.remove_readers(|id| moved.contains(&id));
        outcome
    }

    pub(super) fn duplicate(&mut self, device: &'static Device, from: &Span) -> Result<Span> {
        let to = Buffer::allocate(device, from.bytes)?;
        self.queue(device)?.copy(&from.place(), &to.place(), from.bytes)?;
        Ok(to)
    }
}

/// Leaves the stored node `base` to whoever shares it, as an ordinary reader.
fn take_own_node(base: &mut Value) {
    if base.holders() > 1
        && let Some(span) = base.location()
    {
        *base = Value::stored(span, base.element());
    }
}
