//! Dense linear algebra, composed of steps, folds and formulas, so that all devices share it.
//!
//! Products are recorded like any call. Solvers and decompositions must refuse some data, so they
//! take their operands as they are now, work outside the lock, and give their results last.
//!
//! The steps look at no range. Rows and columns are scaled by powers of two before them, which
//! rounds nothing, and the results are scaled back.

pub mod decompose;
pub mod fit;
pub mod least_squares;
pub mod measure;
pub mod product;
pub mod solve;
pub mod spectral;

mod dense;
mod exchange;
mod factors;
mod jacobi;
mod scale;

use super::item;
use super::world::transact;
use crate::error::{Result, error};
use crate::ir::Reading;

/// For making values, which takes the lock. It must run no work, since it may start again.
fn record<T>(make: impl Fn() -> Result<T>) -> Result<T> {
    transact(|_| Ok(make()?))
}

/// From a `TMtxOperation`.
fn operation(name: &str, code: i64) -> Result<Reading> {
    let readings = [Reading::Plain, Reading::Transposed, Reading::Adjoint];
    item(name, &readings, code).copied().map_err(|_| {
        error!(InvalidArgument, "{name} is {code}, not 0 (opNone), 1 (opTran) or 2 (opHerm)")
    })
}
