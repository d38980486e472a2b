//! Which kernel computes what.
//!
//! The nodes are visited from the last to the first, so that all of a node's *uses* are known: the
//! kernels that need it, and by which paths. A node is then either *inlined* in each of them, and
//! passes their uses on to its operands, or *placed* in one kernel, which stores it for the others.
//!
//! Each group has a rank, and runs before those of lower rank. A node is never placed below its
//! users, so there can be no cycle.

use smallvec::SmallVec;

use super::cost::{self, Decision, Reader};
use super::limits::{JOIN_CANDIDATES, PATH_MAPS, STORES};
use super::paths::PathId;
use super::program::Program;
use super::stencil::Stencil;
use super::steps::{can_follow, reads_once, writes_once};
use super::{NodeId, NodeKind, Reason, Strategy};
use crate::ir::{Axis, Fold, Lines, Map, Operation, Precision, Step};

/// What a kernel is built around. A map may still become any of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Core {
    Map,
    Fold(Lines),
    Tiles(Stencil),
    Step { step: Step, sequel: Option<Step> },
}

/// A kernel in the making.
pub struct Group {
    pub core: Core,
    pub len: u64,
    /// What it computes, the last node first, each at the positions that a path leads to.
    pub computed: Vec<(NodeId, PathId)>,
    pub stores: Vec<(NodeId, PathId, Reason)>,
    depth: u32,
    segment: usize,
    /// All that its stores and folds come from: see [`sources`].
    sources: u64,
    /// The precision of its folds, and the size of their states.
    states: Option<(Precision, u64)>,
}

/// Where in a kernel a value is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Site {
    Elements,
    /// By the formulas that finish a fold, once for each line.
    Lines,
    /// On the way into a step.
    Prologue,
    /// From memory, by a step or as a table.
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    group: usize,
    path: PathId,
    site: Site,
    /// In a stencil, how often values pass between neighbours from here to the end.
    exchanges: u64,
}

type Uses = SmallVec<[Use; 2]>;

/// Groups twice. The first time stores all that is needed in several places, which shows what
/// each value would cost either way.
pub fn group(program: &mut Program) -> Vec<Group> {
    let (groups, readers) = Grouper::new(program, None).run();
    if readers.is_empty() {
        return groups;
    }
    let choices = cost::choose(program, &readers);
    Grouper::new(program, Some(choices)).run().0
}

/// For each node, the lines whose results it is a formula of. It belongs in the kernel that
/// completes their fold.
pub fn finished_lines(program: &Program) -> Vec<Option<Lines>> {
    let mut finished: Vec<Option<Lines>> = Vec::with_capacity(program.nodes.len());
    for (node, id) in program.nodes.iter().zip(0..) {
        let mut args = node.args.iter().filter(|&&arg| program.segment(arg) == program.segment(id));
        finished.push(match node.operation() {
            _ if program.strategy == Strategy::CallByCall => None,
            Some(Operation::Field(_)) => args.find_map(|&fold| match program[fold].operation() {
                Some(&Operation::Fold(_, lines)) if lines.parts == 1 => Some(lines),
                _ => None,
            }),
            Some(Operation::Call(_)) => args
                .filter(|&&arg| finished[arg as usize].is_some())
                .max()
                .and_then(|&arg| finished[arg as usize]),
            _ => None,
        });
    }
    finished
}

/// For each node, a bit for each buffer or generator that it comes from. Only work that has one in
/// common gains from sharing a kernel. Now and then two get the same bit, which does no harm.
fn sources(program: &Program) -> Vec<u64> {
    let (mut sources, mut bits) = (Vec::<u64>::new(), (0..u64::BITS).rev().cycle());
    for node in &program.nodes {
        sources.push(match node.kind {
            NodeKind::Scalar => 0,
            NodeKind::Stored { buffer, .. } => 1 << (buffer % u64::BITS),
            NodeKind::Pending(_) => {
                let inherited = node.args.iter().fold(0, |all, &arg| all | sources[arg as usize]);
                if inherited == 0 { 1 << bits.next().unwrap_or(0) } else { inherited }
            }
        });
    }
    sources
}

struct Grouper<'a> {
    program: &'a mut Program,
    /// None the first time.
    choices: Option<Vec<Decision>>,
    finished: Vec<Option<Lines>>,
    sources: Vec<u64>,
    uses: Vec<Uses>,
    groups: Vec<Group>,
    /// For each node that was stored for want of a choice, who reads it.
    readers: Vec<(NodeId, Vec<Reader>)>,
}

impl<'a> Grouper<'a> {
    fn new(program: &'a mut Program, choices: Option<Vec<Decision>>) -> Self {
        let (finished, sources) = (finished_lines(program), sources(program));
        let uses = vec![Uses::new(); program.nodes.len()];
        Self { program, choices, finished, sources, uses, groups: Vec::new(), readers: Vec::new() }
    }

    fn run(mut self) -> (Vec<Group>, Vec<(NodeId, Vec<Reader>)>) {
        for node in (0..self.uses.len() as NodeId).rev() {
            let Some(&operation) = self.program[node].operation() else { continue };
            let mut uses = std::mem::take(&mut self.uses[node as usize]);
            // Those of the user that runs first come first.
            uses.sort_unstable_by_key(|&own| std::cmp::Reverse((self.rank(own.group), own)));
            uses.dedup_by_key(|own| (own.group, own.path, own.site));
            let from_memory =
                uses.iter().any(|own| own.site == Site::Memory).then_some(Reason::Step);
            let required = self.program.required[node as usize].or(from_memory);
            match (operation, self.finished[node as usize]) {
                _ if uses.is_empty() && required.is_none() => {}
                (Operation::Fold(fold, lines), _) => self.fold(node, &fold, lines, &uses, required),
                (Operation::Step(step), _) => self.step(node, step, &uses, required),
                (_, Some(lines)) => self.finishing(node, lines, &uses, required),
                _ => match required.or_else(|| self.reason_to_store(node, operation, &uses)) {
                    Some(reason) => self.store(node, &uses, reason),
                    None => self.inline(node, &uses),
                },
            }
        }
        (self.groups, self.readers)
    }

    fn rank(&self, group: usize) -> (u32, usize) {
        (self.groups[group].depth, group)
    }

    /// The user that runs first and its uses, if it may take the node in. No other user can.
    fn first_user<'u>(&self, node: NodeId, uses: &'u [Use]) -> Option<(usize, &'u [Use])> {
        let own = uses.chunk_by(|a, b| a.group == b.group).next()?;
        let group = &self.groups[own[0].group];
        let is_open = self.program.strategy == Strategy::Fused
            && group.segment == self.program.segment(node)
            && group.stores.len() < STORES;
        is_open.then_some((own[0].group, own))
    }

    fn inline(&mut self, node: NodeId, uses: &[Use]) {
        for own in uses {
            let computed = &mut self.groups[own.group].computed;
            if computed.last() != Some(&(node, own.path)) {
                computed.push((node, own.path));
            }
            let path = match self.program[node].operation() {
                Some(&Operation::View(map)) => self.program.paths.then(own.path, map),
                _ => own.path,
            };
            let passed_on = match self.program[node].operation() {
                Some(Operation::Table) => {
                    Use { path: PathId::IDENTITY, site: Site::Memory, ..*own }
                }
                _ => Use { path, ..*own },
            };
            self.program[node].args.iter().for_each(|&arg| self.uses[arg as usize].push(passed_on));
        }
    }

    /// Has a group compute a node at its own positions.
    fn place(&mut self, node: NodeId, group: usize, site: Site) {
        self.groups[group].sources |= self.sources[node as usize];
        self.inline(node, &[Use { group, path: PathId::IDENTITY, site, exchanges: 0 }]);
    }

    /// A related group that runs before all of a node's users and `fits` it; or else a new one.
    fn group_before(
        &mut self,
        node: NodeId,
        uses: &[Use],
        (core, len): (Core, u64),
        fits: impl Fn(&Group) -> bool,
    ) -> usize {
        let (users, segment) =
            (uses.first().map(|own| self.rank(own.group)), self.program.segment(node));
        let joins = |&id: &usize| {
            let group = &self.groups[id];
            Some(self.rank(id)) > users
                && (group.segment, group.len) == (segment, len)
                && group.sources & self.sources[node as usize] != 0
                && group.stores.len() < STORES
                && fits(group)
        };
        let may_join = self.program.strategy == Strategy::Fused;
        let recent = (0..self.groups.len()).rev().take(if may_join { JOIN_CANDIDATES } else { 0 });
        recent.filter(joins).min_by_key(|&id| self.rank(id)).unwrap_or_else(|| {
            let depth = users.map_or(0, |(depth, _)| depth + 1);
            let (computed, stores) = Default::default();
            self.groups.push(Group {
                core,
                len,
                computed,
                stores,
                depth,
                segment,
                sources: 0,
                states: None,
            });
            self.groups.len() - 1
        })
    }

    /// How many positions a use is for.
    fn positions(&self, own: &Use) -> u64 {
        match (self.groups[own.group].core, own.site) {
            (Core::Fold(lines), Site::Lines) => lines.count(),
            (Core::Step { step, .. }, Site::Prologue) => step.operand_len(),
            _ => self.groups[own.group].len,
        }
    }

    fn reason_to_store(
        &mut self,
        node: NodeId,
        operation: Operation,
        uses: &[Use],
    ) -> Option<Reason> {
        match (operation, &self.choices) {
            (Operation::View(map), _) => {
                let is_long =
                    |own: &Use| self.program.paths[own.path].then(map).maps.len() > PATH_MAPS;
                uses.iter().any(is_long).then_some(Reason::KernelFull)
            }
            (Operation::Call(_), _) if self.program.strategy == Strategy::CallByCall => {
                Some(Reason::CallByCall)
            }
            (Operation::Call(_), Some(choices)) => {
                choices[node as usize].stores.then_some(Reason::Reused)
            }
            (Operation::Call(_), None) => {
                let reader = |uses: &[Use]| Reader {
                    positions: uses.iter().map(|own| self.positions(own)).fold(0, Ord::max),
                    paths: uses
                        .chunk_by(|a, b| a.path == b.path)
                        .map(|same| same[0].path)
                        .collect(),
                };
                let readers: Vec<_> =
                    uses.chunk_by(|a, b| a.group == b.group).map(reader).collect();
                let len = self.program[node].len;
                let is_once = matches!(&readers[..], [only] if only.paths.len() == 1 && only.positions <= len);
                (!is_once).then(|| self.readers.push((node, readers))).map(|()| Reason::Reused)
            }
            _ => None,
        }
    }

    /// Places an element-wise value that some kernel has to store or share.
    fn store(&mut self, node: NodeId, uses: &[Use], reason: Reason) {
        let len = self.program[node].len;
        let user = self.first_user(node, uses).filter(|&(group, own)| {
            self.groups[group].len == len && own.iter().all(|own| own.site == Site::Elements)
        });
        if let Some((group, own)) = user {
            let shifted = own.iter().filter(|own| own.path != PathId::IDENTITY).count();
            let spare =
                self.choices.as_ref().map_or(0, |choices| choices[node as usize].spare_copies);
            let is_tiled = matches!(self.groups[group].core, Core::Tiles(_));
            let is_inlined = shifted == 0 || (shifted < own.len() && shifted <= spare && !is_tiled);
            if is_inlined || self.share_in_tile(node, group, own) {
                self.groups[group].sources |= self.sources[node as usize];
                if reason != Reason::Reused || own.len() < uses.len() {
                    self.groups[group].stores.push((node, PathId::IDENTITY, reason));
                }
                return self.inline(node, if is_inlined { own } else { &[] });
            }
        }
        let fits = |group: &Group| !matches!(group.core, Core::Step { .. });
        let group = self.group_before(node, uses, (Core::Map, len), fits);
        self.groups[group].stores.push((node, PathId::IDENTITY, reason));
        self.place(node, group, Site::Elements);
    }

    /// Has a group compute a node once for each cell of a tile, where its neighbours read it.
    fn share_in_tile(&mut self, node: NodeId, group: usize, own: &[Use]) -> bool {
        let stencil = match self.groups[group].core {
            Core::Map if self.choices.is_some() => Stencil::default(),
            Core::Tiles(stencil) => stencil,
            _ => return false,
        };
        let exchanges = own.iter().map(|own| own.exchanges + 1).fold(0, Ord::max);
        let paths = own.iter().map(|own| &self.program.paths[own.path]);
        // The loads under the first stage are shared too.
        let Some(stencil) = stencil.including(paths, self.groups[group].len, exchanges + 1) else {
            return false;
        };
        self.groups[group].core = Core::Tiles(stencil);
        self.inline(
            node,
            &[Use { group, path: PathId::IDENTITY, site: Site::Elements, exchanges }],
        );
        true
    }

    /// The first user, if it can complete these lines' folds and use their results itself.
    fn user_of_lines<'u>(
        &mut self,
        node: NodeId,
        lines: Lines,
        uses: &'u [Use],
    ) -> Option<(usize, &'u [Use])> {
        let line_number = self.line_number(lines);
        // Only the work items of a row wait for one another, and so can go on to its elements.
        let is_in_reach = |own: &Use| {
            own.site == Site::Lines || (own.site, lines.axis) == (Site::Elements, Axis::Rows)
        };
        self.first_user(node, uses).filter(|&(group, own)| {
            lines.parts == 1
                && self.groups[group].can_fold(lines)
                && own.iter().all(|own| own.path == line_number && is_in_reach(own))
        })
    }

    fn line_number(&mut self, lines: Lines) -> PathId {
        self.program.paths.then(PathId::IDENTITY, lines.line_number())
    }

    /// Places a formula of the results of folds.
    fn finishing(&mut self, node: NodeId, lines: Lines, uses: &[Use], required: Option<Reason>) {
        let (group, inside) = match self.user_of_lines(node, lines, uses) {
            Some((group, own)) => (group, own.len()),
            None => {
                let shape = (Core::Fold(lines), lines.elements());
                (self.group_before(node, uses, shape, |group| group.can_fold(lines)), 0)
            }
        };
        let (path, reason) =
            (self.line_number(lines), (inside < uses.len()).then_some(Reason::Reduced));
        let own = &mut self.groups[group];
        own.core = Core::Fold(lines);
        own.sources |= self.sources[node as usize];
        own.stores.extend(required.or(reason).map(|reason| (node, path, reason)));
        self.inline(node, &[Use { group, path, site: Site::Lines, exchanges: 0 }]);
    }

    fn fold(
        &mut self,
        node: NodeId,
        fold: &Fold,
        lines: Lines,
        uses: &[Use],
        required: Option<Reason>,
    ) {
        let most = self.program.capabilities.state_bytes;
        let has_room = |group: &Group| {
            group.states.is_none_or(|(precision, bytes)| {
                precision == fold.precision && bytes + fold.state_bytes() <= most
            })
        };
        let user = self.user_of_lines(node, lines, uses);
        let (group, inside) = match user.filter(|&(group, _)| has_room(&self.groups[group])) {
            Some((group, own)) => (group, own.len()),
            None => {
                let fits = |group: &Group| group.can_fold(lines) && has_room(group);
                (self.group_before(node, uses, (Core::Fold(lines), lines.elements()), fits), 0)
            }
        };
        let own = &mut self.groups[group];
        own.core = Core::Fold(lines);
        own.states =
            Some((fold.precision, own.states.map_or(0, |(_, bytes)| bytes) + fold.state_bytes()));
        let reason = required.or((inside < uses.len()).then_some(Reason::Reduced));
        own.stores.extend(reason.map(|reason| (node, PathId::IDENTITY, reason)));
        self.place(node, group, Site::Elements);
    }

    /// The step that alone needs this one's result, if one kernel can do both.
    fn sequel(&self, node: NodeId, step: Step, uses: &[Use]) -> Option<Step> {
        let (group, own) = self.first_user(node, uses)?;
        let Core::Step { step: next, sequel: None } = self.groups[group].core else { return None };
        let is_direct = |own: &Use| (own.path, own.site) == (PathId::IDENTITY, Site::Prologue);
        let is_alone = own.len() == uses.len() && own.iter().all(is_direct);
        (is_alone && can_follow(self.program.capabilities, step, next)).then_some(next)
    }

    fn step(&mut self, node: NodeId, step: Step, uses: &[Use], required: Option<Reason>) {
        let len = self.program[node].len;
        let fuses =
            self.program.capabilities.fuses_steps && self.program.strategy == Strategy::Fused;
        let user = self.first_user(node, uses).filter(|&(group, own)| {
            let in_step = |own: &Use| (own.path, own.site) == (PathId::IDENTITY, Site::Elements);
            let group = &self.groups[group];
            (fuses && writes_once(step))
                && (group.core, group.len) == (Core::Map, len)
                && own.iter().all(in_step)
        });
        let sequel = self.sequel(node, step, uses).filter(|_| fuses && required.is_none());
        let (group, inside) = match (user, sequel) {
            (Some((group, own)), _) => (group, own.len()),
            (_, Some(_)) => (uses[0].group, uses.len()),
            _ => (self.group_before(node, uses, (Core::Map, len), |_| false), 0),
        };
        let own = &mut self.groups[group];
        own.core = Core::Step { step, sequel };
        own.computed.push((node, PathId::IDENTITY));
        let reason = required.or((inside < uses.len()).then_some(Reason::Step));
        own.stores.extend(reason.map(|reason| (node, PathId::IDENTITY, reason)));
        for (n, &arg) in self.program[node].args.iter().enumerate() {
            let site =
                if fuses && n == 0 && reads_once(step) { Site::Prologue } else { Site::Memory };
            self.uses[arg as usize].push(Use { group, path: PathId::IDENTITY, site, exchanges: 0 });
        }
    }
}

impl Group {
    fn can_fold(&self, lines: Lines) -> bool {
        self.core == Core::Fold(lines) || (self.core, self.len) == (Core::Map, lines.elements())
    }
}

/// The map by which a field is read from the stored states of its fold.
pub fn field_in_states(field: u8, len: u64) -> Map {
    Map::slice(u64::from(field) * len)
}
