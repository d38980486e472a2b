//! The four operations and their close relatives.

use super::{Complex, Function};
use crate::ir::{Precision, Real};

pub static ADD: Function = Function::new(|x| Some(x[0] + x[1]));
pub static SUB: Function = Function::new(|x| Some(x[0] - x[1]));
pub static MUL: Function = Function::new(|x| Some(x[0] * x[1]));
pub static DIVIDE: Function = Function::new(|x| Some(x[0] / x[1]));
pub static CONJ_MUL: Function = Function::new(|x| Some(x[0] * x[1].conj()));
/// Of self, a vector and its scale.
pub static ADD_SCALED: Function = Function::new(|x| Some(x[0] + x[1] * x[2]));
/// Of a vector, the offset and the divisor.
pub static NORMALIZE: Function = Function::new(|x| Some((x[0] - x[1]) / x[2]));

pub static NEGATE: Function = Function::new(|x| Some(-x[0]));
pub static ABS: Function = Function::new(|x| Some(x[0].modulus().into()));
pub static SQR: Function = Function::analytic(|x| x * x, Complex::sqr);
pub static INV: Function = Function::analytic(|x| 1.0 / x, Complex::inv);
pub static SGN: Function = Function::new(|x| Some(sgn(x[0].real()?).into()));
pub static SGN_MUL: Function = Function::new(|x| Some(x[0] * sgn(x[1].real()?).into()));

/// To the other precision.
pub static CONVERT: Function = Function::new(|x| {
    Some(x[0].map(|x| x.convert(x.precision().pick(Precision::Double, Precision::Single))))
});

fn sgn(x: Real) -> Real {
    x.abs().gt(0.0).select(x.constant(1.0).copysign(x), x)
}
