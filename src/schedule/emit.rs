//! Writing a kernel's work down as statements.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::group::Core;
use super::lower::{ValueRef, Work};
use super::program::Program;
use super::roll::{Loop, Recurrence};
use super::{Launch, NodeId};
use crate::ir::{Extent, Grid, Kernel, LeafKind, Operation, Path, Skeleton, Statement, Store, Var};

struct Emitter<'a> {
    program: &'a Program,
    work: &'a Work,
    statements: Vec<Statement>,
    leaves: Vec<(NodeId, Path)>,
    vars: FxHashMap<ValueRef, Var>,
}

pub fn emit(program: &Program, work: &Work, loops: &[Loop]) -> Launch {
    let (len, cols) = (work.len, work.cols.unwrap_or(1));
    let (skeleton, grid) = match work.core {
        Core::Map => (Skeleton::Map, Grid::Map { len, cols }),
        Core::Fold(lines) => (Skeleton::Fold(lines.axis), Grid::Fold(lines)),
        Core::Tiles(stencil) => {
            (Skeleton::Tiles, Grid::Tiles { len, cols, pitch: stencil.pitch.unwrap_or(len) })
        }
        Core::Step { step, sequel } => (Skeleton::Step, Grid::Step { step, sequel, cols }),
    };
    let loops = if skeleton == Skeleton::Map { loops } else { &[] };
    let (statements, leaves, vars) = Default::default();
    let mut emitter = Emitter { program, work, statements, leaves, vars };
    emitter.items(loops);

    let store = |&(value, node, _): &(ValueRef, NodeId, _)| {
        let extent = match program[node].operation() {
            Some(Operation::Fold(..)) => Extent::States,
            _ if program[node].len == len => Extent::Elements,
            _ => Extent::Lines,
        };
        Store { value: emitter.var(value), extent }
    };
    let stores = work.stores.iter().map(store).collect();
    let computed = work.items.iter().filter(|item| item.neighbour.is_none()).map(|item| item.node);
    let mut computes: Vec<NodeId> = computed.collect();
    computes.dedup();
    let is_step = |node: &&NodeId| matches!(program[**node].operation(), Some(Operation::Step(_)));
    Launch {
        kernel: Kernel { skeleton, statements: emitter.statements, stores }.into(),
        grid,
        leaves: emitter.leaves,
        passes: loops.iter().map(|found| found.passes as u64).collect(),
        second_operand: computes
            .iter()
            .find(is_step)
            .and_then(|&step| program[step].args.get(1).copied()),
        outputs: work.stores.iter().map(|&(_, node, reason)| (node, reason)).collect(),
        in_place: in_place(program, work),
        computes,
    }
}

fn in_place(program: &Program, work: &Work) -> SmallVec<[NodeId; 4]> {
    let (mut in_step, mut others) = (SmallVec::<[NodeId; 4]>::new(), FxHashSet::default());
    for bound in work.leaves.iter().filter(|bound| bound.leaf.kind.has_buffer()) {
        let is_whole = bound.path.offset == 0 && program[bound.node].len == work.len;
        if is_whole && bound.leaf.access.is_contiguous() {
            in_step.push(bound.node);
        } else {
            others.insert(bound.node);
        }
    }
    in_step.retain(|node| matches!(work.core, Core::Map | Core::Fold(_)) && !others.contains(node));
    in_step
}

impl Emitter<'_> {
    fn push(&mut self, statement: Statement) -> Var {
        self.statements.push(statement);
        self.statements.len() as Var - 1
    }

    /// A leaf that takes these arguments in turn.
    fn leaf(&mut self, leaves: &[usize]) -> Var {
        let bound = leaves.iter().map(|&leaf| &self.work.leaves[leaf]);
        self.leaves.extend(bound.map(|bound| (bound.node, bound.path.clone())));
        self.push(Statement::Leaf(self.work.leaves[leaves[0]].leaf.clone()))
    }

    fn var(&mut self, arg: ValueRef) -> Var {
        match (arg, self.vars.get(&arg)) {
            (_, Some(&var)) => var,
            (ValueRef::Leaf(leaf), None) => {
                let var = self.leaf(&[leaf]);
                // Each use of a scalar has its own argument, or a value that happened to equal
                // another would need a new kernel.
                let is_shared = self.work.leaves[leaf].leaf.kind != LeafKind::Scalar;
                self.vars.extend(is_shared.then_some((arg, var)));
                var
            }
            (ValueRef::Item(_), None) => unreachable!("an item comes after its operands"),
        }
    }

    fn items(&mut self, loops: &[Loop]) {
        // The items that something after their loop needs.
        let (last_uses, mut next) = (self.work.last_uses(), 0);
        let stored: FxHashSet<ValueRef> =
            self.work.stores.iter().map(|&(value, ..)| value).collect();
        for found in loops {
            (next..found.start).for_each(|at| self.item(at));
            next = found.items().end;
            let escapes =
                |&at: &usize| last_uses[at] >= next || stored.contains(&ValueRef::Item(at));
            self.repeat(found, &found.items().filter(escapes).collect::<Vec<_>>());
        }
        (next..self.work.items.len()).for_each(|at| self.item(at));
    }

    fn item(&mut self, at: usize) {
        let args = self.work.items[at].args.iter().map(|&arg| self.var(arg)).collect();
        let var = self.statement(at, args);
        self.vars.insert(ValueRef::Item(at), var);
    }

    fn statement(&mut self, at: usize, args: SmallVec<[Var; 4]>) -> Var {
        let item = &self.work.items[at];
        let node = &self.program[item.node];
        self.push(match (item.neighbour, node.operation()) {
            (Some(offset), _) => Statement::Neighbour(args[0], offset),
            (_, Some(&Operation::Call(formula))) => Statement::Call(formula, args),
            (_, Some(&Operation::Fold(fold, _))) => Statement::Fold(fold, args),
            (_, Some(&Operation::Field(field))) => Statement::Field(args[0], field),
            (_, Some(Operation::Step(_))) => Statement::Step(node.element, args[0]),
            _ => unreachable!("views and leaves are no items"),
        })
    }

    fn repeat(&mut self, found: &Loop, escaping: &[usize]) {
        let (work, period, end) = (self.work, found.period(), found.items().end);
        // The leaf that each pass takes as an operand.
        let sequence = |place: usize, n: usize| -> Vec<usize> {
            let args = found.items().skip(place).step_by(period).map(|at| work.items[at].args[n]);
            args.filter_map(|arg| if let ValueRef::Leaf(leaf) = arg { Some(leaf) } else { None })
                .collect()
        };
        let mut leaves: FxHashMap<Vec<usize>, Var> = FxHashMap::default();
        for (place, operands) in found.body.iter().enumerate() {
            for (n, &operand) in operands.iter().enumerate() {
                if let (Recurrence::Leaf(leaf), all) = (operand, sequence(place, n))
                    && all.iter().all(|&other| other == leaf)
                {
                    leaves.entry(all).or_insert_with(|| self.var(ValueRef::Leaf(leaf)));
                }
            }
        }

        // Variable `back` holds the item that far before the start of the next pass.
        let wanted = found.initial.keys().copied().chain(escaping.iter().map(|at| end - at));
        let wanted = wanted.flat_map(|back| (1..=back).rev().step_by(period));
        let mut carried: BTreeMap<usize, Var> = wanted.map(|back| (back, 0)).collect();
        for (&back, var) in &mut carried {
            let initial = found.initial.get(&back).map(|&arg| self.var(arg));
            let element = self.program[work.items[end - back].node].element;
            *var = self.push(Statement::Carried(element, initial));
        }

        self.push(Statement::Loop);
        let mut body: Vec<Var> = Vec::new();
        for (place, operands) in found.body.iter().enumerate() {
            let var = |(n, &operand): (usize, &Recurrence)| match operand {
                Recurrence::Invariant(item) => self.vars[&ValueRef::Item(item)],
                Recurrence::Leaf(_) => {
                    *leaves.entry(sequence(place, n)).or_insert_with_key(|all| self.leaf(all))
                }
                Recurrence::Back(back) if back <= place => body[place - back],
                Recurrence::Back(back) => carried[&(back - place)],
            };
            let args = operands.iter().enumerate().map(var).collect();
            body.push(self.statement(found.start + place, args));
        }
        let next = |back: usize| {
            if back <= period { body[period - back] } else { carried[&(back - period)] }
        };
        self.push(Statement::Repeat(
            carried.iter().map(|(&back, &var)| [var, next(back)]).collect(),
        ));
        self.vars.extend(escaping.iter().map(|&at| (ValueRef::Item(at), carried[&(end - at)])));
    }
}
