//! Each formula, real and complex, written once over the primitives.

mod function;

pub use function::{Complex, Definition, Function, Number, Reducer};
