//! A group's work as a list of items, with the views pushed down into the leaves.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::group::{Core, Group, field_in_states};
use super::limits::TILE_CELL_BYTES;
use super::paths::PathId;
use super::program::Program;
use super::{NodeId, NodeKind, Reason, rows};
use crate::ir::{Access, Base, Leaf, LeafKind, Map, Offset, Operation, Path, Reach, Rows};

/// A value in a kernel, by its position in one of the two lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueRef {
    Leaf(usize),
    Item(usize),
}

/// A leaf with its arguments.
pub struct BoundLeaf {
    pub leaf: Leaf,
    pub node: NodeId,
    /// From the leaf's base on.
    pub path: Path,
}

/// Something that a kernel computes: a node's operation, or its value at a neighbour.
pub struct Item {
    pub node: NodeId,
    pub neighbour: Option<Offset>,
    pub args: SmallVec<[ValueRef; 4]>,
}

pub struct Work {
    pub core: Core,
    pub len: u64,
    /// The length of the rows that leaves are broadcast along, if there are any.
    pub cols: Option<u64>,
    pub leaves: Vec<BoundLeaf>,
    /// In the order of the calls.
    pub items: Vec<Item>,
    pub stores: Vec<(ValueRef, NodeId, Reason)>,
}

struct Lowering<'a> {
    program: &'a mut Program,
    work: Work,
    values: FxHashMap<(NodeId, PathId), ValueRef>,
    /// The nodes that the group computes at its own positions.
    own: FxHashSet<NodeId>,
    /// What neighbours share of each cell's loads.
    shared_loads: FxHashSet<NodeId>,
}

pub fn lower(program: &mut Program, group: &Group) -> Work {
    let cols = if let Core::Fold(lines) = group.core { Some(lines.cols) } else { None };
    let (leaves, items, stores, values, own, shared_loads) = Default::default();
    let work = Work { core: group.core, len: group.len, cols, leaves, items, stores };
    let mut computed = group.computed.clone();
    // By what the paths are, and not by their numbers, so that like work gives a like kernel.
    computed.sort_by(|a, b| (a.0, &program.paths[a.1]).cmp(&(b.0, &program.paths[b.1])));
    let mut lowering = Lowering { program, work, values, own, shared_loads };
    computed.into_iter().for_each(|(node, path)| lowering.compute(node, path));
    for &(node, path, reason) in group.stores.iter().rev() {
        lowering.work.stores.push((lowering.values[&(node, path)], node, reason));
    }
    rows::mark_known(lowering.program, &mut lowering.work);
    lowering.work
}

impl Lowering<'_> {
    fn compute(&mut self, id: NodeId, path: PathId) {
        let node = self.program[id].clone();
        let value = match *node.operation().expect("only pending nodes are computed") {
            Operation::Position => self.leaf(LeafKind::Position, id, path),
            Operation::Random => self.leaf(LeafKind::Random, id, path),
            Operation::Within => self.leaf(LeafKind::Within, id, path),
            Operation::Table => {
                let (table, paths) = (node.args[0], &mut self.program.paths);
                let offset = self.program.nodes[table as usize].len as i64 - 1;
                let last = paths.then(PathId::IDENTITY, Map::Linear { offset, stride: 0 });
                self.leaf(LeafKind::Table, table, last)
            }
            Operation::View(map) => {
                let path = self.program.paths.then(path, map);
                self.value(node.args[0], path)
            }
            Operation::Field(_) if self.own.contains(&node.args[0]) => {
                self.item(id, None, smallvec![self.values[&(node.args[0], PathId::IDENTITY)]])
            }
            Operation::Field(field) => {
                let path = self.program.paths.then(path, field_in_states(field, node.len));
                self.value(node.args[0], path)
            }
            // Its second operand is no value of the kernel.
            Operation::Step(_) => {
                let operand = self.value(node.args[0], path);
                self.item(id, None, smallvec![operand])
            }
            Operation::Call(_) | Operation::Fold(..) => {
                let args = node.args.iter().map(|&arg| self.value(arg, path)).collect();
                self.item(id, None, args)
            }
        };
        self.own.extend((path == PathId::IDENTITY).then_some(id));
        self.values.insert((id, path), value);
    }

    fn item(
        &mut self,
        node: NodeId,
        neighbour: Option<Offset>,
        args: SmallVec<[ValueRef; 4]>,
    ) -> ValueRef {
        self.work.items.push(Item { node, neighbour, args });
        ValueRef::Item(self.work.items.len() - 1)
    }

    /// An operand: one that is computed here, or else comes from a neighbour or from memory.
    fn value(&mut self, node: NodeId, path: PathId) -> ValueRef {
        let is_scalar = self.program[node].kind == NodeKind::Scalar;
        let path =
            if is_scalar { self.program.paths.then(PathId::IDENTITY, Map::FIRST) } else { path };
        if let Some(&value) = self.values.get(&(node, path)) {
            return value;
        }
        let value = if is_scalar {
            self.leaf(LeafKind::Scalar, node, path)
        } else if let Some(offset) = self.neighbour(node, path) {
            let own = self.value(node, PathId::IDENTITY);
            self.item(node, Some(offset), smallvec![own])
        } else {
            self.leaf(LeafKind::Load, node, path)
        };
        *self.values.entry((node, path)).or_insert(value)
    }

    fn neighbour(&mut self, node: NodeId, path: PathId) -> Option<Offset> {
        let Core::Tiles(stencil) = self.work.core else { return None };
        let offset = stencil.offset(&self.program.paths[path], self.work.len);
        let offset = offset.filter(|_| path != PathId::IDENTITY)?;
        if !self.own.contains(&node) && !self.shared_loads.contains(&node) {
            let shared = self.shared_loads.iter().chain([&node]);
            let bytes: u64 = shared.map(|&load| self.program[load].element.bytes()).sum();
            (bytes <= TILE_CELL_BYTES).then(|| self.shared_loads.insert(node))?;
        }
        Some(offset)
    }

    fn leaf(&mut self, kind: LeafKind, node: NodeId, path: PathId) -> ValueRef {
        let Path { maps, offset } = &self.program.paths[path];
        let (base, stride) = match maps.first() {
            Some(&Map::FIRST) => (Base::Zero, 1),
            Some(&Map::Matrix { cols, row_stride, col_stride })
                if (row_stride == 0 || col_stride == 0)
                    && *self.work.cols.get_or_insert(cols as u64) == cols as u64 =>
            {
                (if col_stride == 0 { Base::Row } else { Base::Col }, row_stride + col_stride)
            }
            _ => (Base::Position, 1),
        };
        let scale = (stride != 1).then_some(Map::Linear { offset: 0, stride });
        let rest = maps.iter().copied().skip(usize::from(base != Base::Position));
        let path = Path { maps: scale.into_iter().chain(rest).collect(), offset: *offset };
        let positions = match self.work.core {
            Core::Step { step, .. } => step.operand_len().max(self.work.len),
            _ => self.work.len,
        };
        let bases = match (base, self.work.cols) {
            (Base::Row, Some(cols)) => positions.div_ceil(cols),
            (Base::Col, Some(cols)) => cols,
            _ => positions,
        };
        // A leaf that computes no index has the same kernel at any length.
        let is_plain = path.maps.is_empty() && matches!(base, Base::Zero | Base::Position);
        let is_near = !is_plain && Path::default().is_near(positions) && path.is_near(bases);
        let reach = if is_near { Reach::Near } else { Reach::Far };
        let access = Access {
            base,
            maps: path.maps.iter().map(|map| map.kind()).collect(),
            rows: Rows::Unknown,
            reach,
        };
        let leaf = Leaf { kind, element: self.program[node].element, access };
        self.work.leaves.push(BoundLeaf { leaf, node, path });
        ValueRef::Leaf(self.work.leaves.len() - 1)
    }
}

impl Work {
    /// For each item, the position of the last that takes it; or its own.
    pub fn last_uses(&self) -> Vec<usize> {
        let mut last: Vec<usize> = (0..self.items.len()).collect();
        for (at, item) in self.items.iter().enumerate() {
            for arg in &item.args {
                if let ValueRef::Item(operand) = *arg {
                    last[operand] = at;
                }
            }
        }
        last
    }
}
