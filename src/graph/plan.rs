//! What one launch computes, which of it is stored, and which of it is dead afterwards.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::value::{Form, Node};
use super::{Span, Value};
use crate::backend::Arguments;
use crate::ir::{Program, Step, StepId};

/// With `Size::LIMIT`, this keeps a kernel's arguments within 1 KiB.
const MOST_STORES: usize = 8;

pub(super) struct Entry {
    pub value: Value,
    step: Step,
    /// How many of the value's holders are calls of this plan.
    inner_holders: usize,
    used: bool,
    pub stored: bool,
    /// Whether anything can still reach it after the launch.
    pub survives: bool,
}

impl Entry {
    pub fn is_call(&self) -> bool {
        matches!(self.step, Step::Call(..))
    }

    /// The buffer that it alone holds, if the launch is that buffer's last use.
    pub fn last_use(&self) -> Option<Span> {
        let state = self.value.state();
        let span = state.form.span().filter(|_| !self.survives)?;
        (Arc::strong_count(&span.buffer) == 1 && !span.buffer.is_pinned()).then(|| span.clone())
    }
}

/// The nodes under some roots, operands before their users.
pub(super) struct Plan {
    pub entries: Vec<Entry>,
    ids: FxHashMap<*const Node, StepId>,
}

impl Plan {
    /// Stores `target`, and its twin if that is still pending.
    pub fn storing(target: &Value, keep_repeats: bool) -> Self {
        let twin = target.state().twin.upgrade().map(Value).filter(Value::is_call);
        let mut plan = Self::with_room_for(target);
        let roots: SmallVec<[StepId; 8]> =
            [target].into_iter().chain(&twin).map(|v| plan.add(v)).collect();
        roots.iter().for_each(|&root| plan.entries[usize::from(root)].stored = true);
        plan.decide(&roots, keep_repeats);
        plan
    }

    /// Computes `operands`, for a fold.
    pub fn computing(operands: &[Value], keep_repeats: bool) -> (Self, SmallVec<[StepId; 8]>) {
        let mut plan = Self::with_room_for(&operands[0]);
        let roots: SmallVec<_> = operands.iter().map(|operand| plan.add(operand)).collect();
        plan.decide(&roots, keep_repeats);
        (plan, roots)
    }

    fn with_room_for(root: &Value) -> Self {
        let nodes = root.state().size.nodes();
        Self {
            entries: Vec::with_capacity(nodes),
            ids: FxHashMap::with_capacity_and_hasher(nodes, FxBuildHasher),
        }
    }

    pub fn entry(&self, value: &Value) -> Option<&Entry> {
        self.ids.get(&value.id()).map(|&id| &self.entries[usize::from(id)])
    }

    fn add(&mut self, value: &Value) -> StepId {
        if let Some(&id) = self.ids.get(&value.id()) {
            return id;
        }
        let state = value.state();
        let step = match (&state.form, state.form.leaf(value.element())) {
            (Form::Call(formula, args), _) => {
                let args: SmallVec<_> = args.iter().map(|arg| self.add(arg)).collect();
                args.iter().for_each(|&arg| self.entries[usize::from(arg)].inner_holders += 1);
                Step::Call(*formula, args)
            }
            (_, leaf) => Step::Leaf(leaf.expect("whatever is no call is a leaf")),
        };
        let id = self.entries.len() as StepId;
        self.ids.insert(value.id(), id);
        let (value, used) = (value.clone(), state.used);
        self.entries.push(Entry {
            value,
            step,
            inner_holders: 0,
            used,
            stored: false,
            survives: false,
        });
        id
    }

    /// A value that is computed a second time and lives on is stored, so that a loop which extends
    /// it settles on a few kernels. What lies under such a value need not be.
    fn decide(&mut self, roots: &[StepId], keep_repeats: bool) {
        let mut exposed = vec![false; self.entries.len()];
        roots.iter().for_each(|&root| exposed[usize::from(root)] = keep_repeats);
        let mut stores = self.entries.iter().filter(|entry| entry.stored).count();
        for id in (0..self.entries.len()).rev() {
            let (operands, [entry, ..]) = self.entries.split_at_mut(id) else { continue };
            // The entry itself is one holder.
            entry.survives |= entry.value.holders() > entry.inner_holders + 1;
            let Step::Call(_, args) = &entry.step else { continue };
            if exposed[id] && entry.used && entry.survives && !entry.stored && stores < MOST_STORES
            {
                entry.stored = true;
                stores += 1;
            }
            for arg in args.iter().map(|&arg| usize::from(arg)) {
                operands[arg].survives |= entry.survives && !entry.stored;
                exposed[arg] |= exposed[id] && !(entry.used && entry.stored);
            }
        }
    }

    /// The program, and its arguments but for the outputs.
    pub fn lower(&self, len: u64) -> (Program, Arguments) {
        let mut program =
            Program { steps: Vec::with_capacity(self.entries.len()), ..Program::default() };
        let mut arguments = Arguments { len, ..Arguments::default() };
        for (entry, id) in self.entries.iter().zip(0..) {
            program.steps.push(entry.step.clone());
            program.stores.extend(entry.stored.then_some(id));
            if entry.is_call() {
                continue;
            }
            let (state, element) = (entry.value.state(), entry.value.element());
            arguments.inputs.extend(state.form.span().map(Span::place));
            match state.form {
                Form::Scalar(z) => {
                    let parts = [z.re, z.im].map(|part| element.precision.round(part));
                    arguments.scalars.extend_from_slice(&parts[..element.parts()]);
                }
                Form::Gather(_, _, integers) | Form::Random(integers) => {
                    arguments.integers.extend(integers);
                }
                Form::Position(start) => arguments.integers.push(start),
                Form::Stored(_) | Form::Call(..) => {}
            }
        }
        (program, arguments)
    }
}
