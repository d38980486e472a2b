//! Turning a plan into a launch.

use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::plan::Plan;
use super::value::Form;
use super::{Attempt, Buffer, Domain, Graph, Reason, Span, Stop, Value};
use crate::backend::{Folding, Launch};
use crate::ir::Reduction;
use crate::process::counters::LAUNCHES;
use crate::process::log;

/// What a launch does besides storing values in buffers of their own.
pub(super) enum Goal<'a> {
    Store,
    /// This value goes there instead.
    Overwrite(&'a Value, Span),
    Fold(Reduction, Folding),
}

/// Whether a launch did its work. If not, it changed the graph, and a new plan will get further.
#[must_use]
#[derive(PartialEq, Eq)]
pub(super) enum Ran {
    Yes,
    PlanAgain,
}

impl Graph {
    /// Where the value's elements lie in order, once it is computed.
    pub fn store(&mut self, domain: Domain, value: &Value, why: Reason) -> Attempt<Span> {
        loop {
            if let Some(span) = value.location() {
                return Ok(span);
            }
            self.run(|graph, keep_repeats| {
                graph.launch(domain, Plan::storing(value, keep_repeats), Goal::Store, why)
            })?;
        }
    }

    /// Repeats `attempt` until it runs. Its argument says whether to store values that are merely
    /// being computed again, which is given up when memory is short.
    pub(super) fn run(
        &mut self,
        mut attempt: impl FnMut(&mut Self, bool) -> Attempt<Ran>,
    ) -> Attempt<()> {
        let mut keep_repeats = true;
        loop {
            match attempt(self, keep_repeats) {
                Ok(Ran::Yes) => return Ok(()),
                Ok(Ran::PlanAgain) => {}
                Err(stop) if keep_repeats && stop.is_out_of_memory() => keep_repeats = false,
                Err(stop) => return Err(stop),
            }
        }
    }

    pub(super) fn launch(
        &mut self,
        domain: Domain,
        plan: Plan,
        goal: Goal,
        why: Reason,
    ) -> Attempt<Ran> {
        let outputs = outputs(domain, &plan, &goal)?;
        let (mut program, mut arguments) = plan.lower(domain.len);
        arguments.outputs = outputs.iter().map(Span::place).collect();
        if let Goal::Fold(reduction, folding) = goal {
            (program.reduction, arguments.folding) = (Some(reduction), Some(folding));
        }
        match self.queue(domain.device)?.launch(&program, arguments)? {
            Launch::Queued => {}
            Launch::Unbuilt(build) => return Err(Stop::Wait(build)),
            Launch::Declined => {
                drop(outputs);
                return self.run_call_by_call(domain, plan, program.reduction.is_some());
            }
        }

        LAUNCHES.add(1);
        log::line(|| {
            let calls = plan.entries.iter().filter(|entry| entry.is_call()).count();
            let (device, len, stores) = (&domain.device.info.name, domain.len, outputs.len());
            format!("launch ({why:?}) on {device}: {calls} calls, {len} elements, {stores} stored")
        });
        let mut outputs = outputs.into_iter();
        for entry in &plan.entries {
            if !entry.stored {
                entry.value.state().used = true;
            } else if let Some(span) = outputs.next() {
                // A gather reads a buffer, and stops doing so.
                let old = entry.value.state().form.span().map(|old| old.buffer.clone());
                old.inspect(|old| old.remove_readers(|id| id == entry.value.id()));
                entry.value.become_(Form::Stored(span));
            }
        }
        Ok(Ran::Yes)
    }

    /// Stores each call with a kernel of its own; the last one is left to the caller, unless a fold
    /// comes after it.
    fn run_call_by_call(&mut self, domain: Domain, plan: Plan, folds: bool) -> Attempt<Ran> {
        // Held weakly, so that each buffer is reused as soon as its last reader has run.
        let calls = plan.entries.iter().filter(|entry| entry.is_call());
        let mut calls: Vec<_> = calls.map(|entry| Arc::downgrade(&entry.value.0)).collect();
        calls.truncate(calls.len() - usize::from(!folds));
        for entry in &plan.entries {
            entry.value.state().twin = Weak::new();
        }
        drop(plan);
        for call in calls.iter().filter_map(Weak::upgrade).map(Value) {
            let plan = call.is_call().then(|| Plan::storing(&call, false));
            if let Some(plan) = plan {
                let _ = self.launch(domain, plan, Goal::Store, Reason::CompileBudget)?;
            }
        }
        Ok(Ran::PlanAgain)
    }
}

/// A place for each stored value: the buffer of an operand that dies here, or else a new one.
fn outputs(domain: Domain, plan: &Plan, goal: &Goal) -> Attempt<SmallVec<[Span; 2]>> {
    let mut outputs = SmallVec::new();
    for entry in plan.entries.iter().filter(|entry| entry.stored) {
        let element = entry.value.element();
        // A span that is taken has a second holder, so it is not found again.
        let dying = plan.entries.iter().filter(|e| !e.is_call() && e.value.element() == element);
        let mut dying = dying.filter_map(|e| e.last_use().filter(|_| e.value.location().is_some()));
        outputs.push(match goal {
            Goal::Overwrite(value, span) if value.id() == entry.value.id() => span.clone(),
            _ => match dying.find(Span::is_whole) {
                Some(span) => span,
                None => Buffer::allocate(domain.device, domain.len * element.bytes())?,
            },
        });
    }
    Ok(outputs)
}
