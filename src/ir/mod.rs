//! The language between the layers: real primitives, straight-line code over them, and programs.
//!
//! `math` writes [`Formula`]s and [`Fold`]s, `graph` strings them into a [`Program`], and a back
//! end compiles its [`Flat`] form.

mod code;
mod element;
mod formula;
mod op;
mod program;
mod trace;

pub use code::{Code, Instr, Reg, Source};
pub use element::{Element, Precision};
pub use formula::{Fold, Formula, Interned};
pub use op::Op;
pub use program::{Axis, Flat, Leaf, Program, Reduction, Step, StepId, Walk};
pub use trace::{Mask, Operand, Real, trace};
