//! The language between the layers.
//!
//! `math` writes [`Formula`]s and [`Fold`]s as [`Code`] over real primitives. `graph` records
//! [`Operation`]s, `schedule` groups them into [`Kernel`]s, and a back end compiles each kernel's
//! [`Flat`] form.

mod algebra;
mod code;
mod element;
mod flat;
mod formula;
mod kernel;
mod lines;
mod map;
mod op;
mod operation;
mod signal;
mod step;
mod trace;

pub use algebra::{Diagonal, MatMul, Reading, Substitution, Triangle};
pub use code::{Code, Reg, Source};
pub use element::{Element, Precision};
pub use flat::{Flat, FlatFold, FlatLeaf, Input, Output, Reuse, Role, Section};
pub use formula::{Fold, Formula, Interned};
pub use kernel::{
    Access, Base, Extent, Grid, Kernel, Leaf, LeafKind, Offset, Reach, Rows, Skeleton, Statement,
    Store, Var,
};
pub use lines::{Axis, Lines};
#[cfg(test)]
pub use map::tests::random_map;
pub use map::{Map, MapKind, Path};
pub use op::Op;
pub use operation::Operation;
pub use signal::{ImageFilter, Polyphase, Recursive, Signal};
pub use step::{Direction, Filter, Fourier, Keeps, Layout, Sort, Step, StepKind};
pub use trace::{IntoReal, Mask, Real, trace};
