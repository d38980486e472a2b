//! The structure of one launch. Buffers, scalars, lengths and offsets are not part of it.

use smallvec::SmallVec;

use super::{Axis, Element, Fold, Formula, Interned, Lines, MapKind, Step};

/// What a leaf gives at an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LeafKind {
    /// The same number everywhere.
    Scalar,
    /// The element of a buffer.
    Load,
    /// All elements of a buffer, whatever the index. Only primitives that take a table may use it.
    Table,
    /// The index itself, an integer.
    Position,
    /// That number of a stream of a seed.
    ///
    /// Block `n` of a stream is Philox4x32-10 of the counter (`n`, `stream`) and the key `seed`,
    /// low halves first. A number takes one word, or in double precision two, high half first. With
    /// a 1 appended they are a fraction in (0, 1), given exactly as two parts: the leading 24 or
    /// 53 bits, and the rest.
    Random,
    /// 1 if the index lies in a range, else 0.
    Within,
}

/// What a leaf's index is worked out from. Rows and columns are those of the kernel's [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Zero,
    Position,
    Row,
    Col,
}

/// Whether the kernel knows the row and the column that a leaf's base or first map asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rows {
    /// It divides the position.
    Unknown,
    Known,
}

/// How great the numbers on the way to a leaf's index may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// They fit 32 bits, which a GPU multiplies several times as fast.
    Near,
    Far,
}

/// The structure of a leaf's [`Path`](super::Path), which leads from the base to the index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub base: Base,
    pub maps: SmallVec<[MapKind; 8]>,
    pub rows: Rows,
    pub reach: Reach,
}

impl Access {
    /// Whether neighbouring positions read neighbouring indices.
    pub fn is_contiguous(&self) -> bool {
        self.base == Base::Position && self.maps.is_empty()
    }

    pub fn is_constant_along(&self, axis: Axis) -> bool {
        matches!(
            (self.base, axis),
            (Base::Zero, _) | (Base::Row, Axis::Rows) | (Base::Col, Axis::Cols)
        )
    }
}

/// An input of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub kind: LeafKind,
    pub element: Element,
    pub access: Access,
}

impl LeafKind {
    pub fn has_buffer(self) -> bool {
        matches!(self, Self::Load | Self::Table)
    }
}

/// The value of the statement at this position.
pub type Var = u32;

/// From a position to the one `down·pitch + right` further on, wrapping round at the ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offset {
    pub down: i8,
    pub right: i8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    /// Inside a loop, it has other arguments in each pass.
    Leaf(Leaf),
    Call(Interned<Formula>, SmallVec<[Var; 4]>),

    /// Only for [`Skeleton::Fold`].
    Fold(Interned<Fold>, SmallVec<[Var; 4]>),
    /// A field of the state that a fold in one part has reached, all along its line. Only along
    /// rows can it lead to further folds, or to stores of elements.
    Field(Var, u8),

    /// Only for [`Skeleton::Map`]. A variable of the next loop, and the value that it starts with.
    Carried(Element, Option<Var>),
    /// The statements up to the next `Repeat` run a number of times.
    Loop,
    /// Gives each of these carried variables, at once, the value beside it.
    Repeat(Vec<[Var; 2]>),

    /// Only for [`Skeleton::Tiles`]. A value at a position nearby.
    Neighbour(Var, Offset),

    /// Only for [`Skeleton::Step`]. The result of its step or sequel, given the value that this works on.
    Step(Element, Var),
}

impl Statement {
    /// The values that it needs at the same position and in the same section.
    pub(super) fn operands(&self) -> &[Var] {
        match self {
            Self::Call(_, args) | Self::Fold(_, args) => args,
            _ => &[],
        }
    }
}

/// The fixed part of a kernel, which says who computes what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skeleton {
    Map,
    Fold(Axis),
    /// Stencils, over tiles that overlap.
    Tiles,
    Step,
}

/// How many numbers a store writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Elements,
    /// One for each line, along which the value is constant.
    Lines,
    /// All of a fold's states.
    States,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Store {
    pub value: Var,
    pub extent: Extent,
}

/// This is the key of the kernel caches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub skeleton: Skeleton,
    pub statements: Vec<Statement>,
    pub stores: Vec<Store>,
}

impl Kernel {
    /// Whether it goes over its elements again, with the results of a fold.
    pub fn has_stages(&self) -> bool {
        let mut is_later: SmallVec<[bool; 64]> = SmallVec::new();
        for statement in &self.statements {
            let follows = statement.operands().iter().any(|&arg| is_later[arg as usize]);
            if follows && matches!(statement, Statement::Fold(..)) {
                return true;
            }
            is_later.push(follows || matches!(statement, Statement::Field(..)));
        }
        self.stores
            .iter()
            .any(|store| store.extent == Extent::Elements && is_later[store.value as usize])
    }

    /// Whether a loop reads another part of some buffer in each pass.
    pub fn loads_in_loops(&self) -> bool {
        let mut is_inside = false;
        self.statements.iter().any(|statement| {
            is_inside ^= matches!(statement, Statement::Loop | Statement::Repeat(_));
            is_inside && matches!(statement, Statement::Leaf(leaf) if leaf.kind.has_buffer())
        })
    }

    /// For a fold, that of its fields.
    pub fn element(&self, var: Var) -> Element {
        match self.statements[var as usize] {
            Statement::Leaf(Leaf { element, .. })
            | Statement::Carried(element, _)
            | Statement::Step(element, _) => element,
            Statement::Call(formula, _) => formula.result,
            Statement::Fold(fold, _) => Element::real(fold.precision),
            Statement::Field(source, _) | Statement::Neighbour(source, _) => self.element(source),
            Statement::Loop | Statement::Repeat(_) => unreachable!("a loop's ends have no value"),
        }
    }
}

/// The sizes that a kernel runs on. None is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    Map {
        len: u64,
        cols: u64,
    },
    Fold(Lines),
    Tiles {
        len: u64,
        cols: u64,
        pitch: u64,
    },
    /// A `sequel` is a second step on the result of a transform: another, or a transposition.
    Step {
        step: Step,
        sequel: Option<Step>,
        cols: u64,
    },
}

impl Grid {
    /// The number of positions; for a step, in its last result.
    pub fn len(self) -> u64 {
        match self {
            Self::Map { len, .. } | Self::Tiles { len, .. } => len,
            Self::Fold(lines) => lines.elements(),
            Self::Step { step, sequel, .. } => sequel.unwrap_or(step).output().1,
        }
    }

    /// The length of a row, for [`Base::Row`] and [`Base::Col`].
    pub fn cols(self) -> u64 {
        match self {
            Self::Map { cols, .. } | Self::Tiles { cols, .. } | Self::Step { cols, .. } => cols,
            Self::Fold(lines) => lines.cols,
        }
    }
}
