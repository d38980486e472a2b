//! The formulas around the steps of linear algebra and of long filters. A *scale* is the exponent of a
//! power of two.

use super::complex::OUT_OF_RANGE;
use super::{Function, Number};
use crate::ir::{Mask, Precision, Real};

/// Of a number and a scale: the exponent of their product. It is far below all others for 0, and
/// infinite for what is not finite.
pub static EXPONENT: Function = Function::new(|x| {
    let (extent, scale) = (x[0].extent(), x[1].real()?);
    let exponent = extent.eq(0.0).select(-OUT_OF_RANGE, extent.logb() + scale);
    Some(extent.is_finite().select(exponent, f64::INFINITY).into())
});

/// Of a number and two scales.
pub static SCALED: Function = Function::new(|x| {
    let scale = x[1].real()? + x[2].real()?;
    Some(x[0].map(|part| part.ldexp(scale)))
});

pub static EXTENT: Function = Function::new(|x| Some(x[0].extent().into()));

/// It is 0 for 0, and for what is not finite.
pub static FINITE_EXPONENT: Function = Function::new(|x| Some(x[0].real()?.logb().into()));

/// For data that may have NaN, whose own scale is infinite.
pub static FINITE_SCALE: Function =
    Function::new(|x| Some(x[0].real()?.is_finite().select(x[0].real()?, 0.0).into()));

/// The scale that brings a number near 1 if it is applied twice.
pub static HALF_SCALE: Function =
    Function::new(|x| Some((-(0.5 * x[0].extent().logb()).floor()).into()));

/// The real part of any number.
pub static REAL: Function = Function::new(|x| Some(x[0].parts()[0].into()));

pub static MIDPOINT: Function = Function::new(|x| Some((x[0] + x[1]).map(|part| 0.5 * part)));

/// Of a random draw: a number from -1 to 1.
pub static CENTRED_DRAW: Function =
    Function::new(|x| Some(x[0].complex()?.re.fma(2.0, -1.0).into()));

/// Of two numbers and two integers: the first number, unless the first integer is the greater.
pub static IF_IN_ORDER: Function = Function::new(|x| {
    let [first, second] = places(&x[2..])?;
    Some(choose(first.le(second), x[0], x[1]))
});

/// Of an element of Q, and the element of R's diagonal for its column.
pub static TURNED: Function = Function::new(|x| Some(x[0] * direction(x[1])));

/// Of an element of R, that on the diagonal in its row, its row and its column. It undoes [`TURNED`].
pub static UPRIGHT: Function = Function::new(|x| {
    let ([row, col], modulus) = (places(&x[2..])?, x[1].modulus());
    let others = choose(row.eq(col), modulus.into(), modulus.constant(0.0).into());
    Some(choose(row.lt(col), x[0] * direction(x[1]).conj(), others))
});

/// Of an element of a vector, the one that is to be real and positive, and their two positions.
pub static UPRIGHT_BY: Function = Function::new(|x| {
    let [own, other] = places(&x[2..])?;
    Some(choose(own.eq(other), x[1].modulus().into(), x[0] * direction(x[1]).conj()))
});

/// Of the comoment of two columns, that of each with itself, and their numbers.
pub static CORRELATION: Function = Function::new(|x| {
    let ([row, col], [first, second]) = (places(&x[3..])?, [x[1], x[2]].map(|own| own.parts()[0]));
    let ratio = x[0] / (first.sqrt() * second.sqrt()).into();
    let one = first.gt(0.0).select(1.0, f64::NAN);
    let ratio = choose(row.eq(col), one.into(), ratio);
    Some(ratio.map(|part| part.max(-1.0).min(1.0)))
});

fn places(x: &[Number]) -> Option<[Real; 2]> {
    Some([x[0].real()?, x[1].real()?].map(|n| n.convert(Precision::Int64)))
}

/// By a comparison of integers.
fn choose(mask: Mask, then: Number, otherwise: Number) -> Number {
    Number::select(mask.at(then.parts()[0].precision()), then, otherwise)
}

/// The number over its modulus, and 1 for 0.
fn direction(x: Number) -> Number {
    let Number::Complex(z) = x else {
        return x.map(|x| x.lt(0.0).select(-1.0, 1.0));
    };
    let (mantissa, _) = z.split();
    Number::select(z.is_zero(), z.constant(1.0).into(), (mantissa / mantissa.norm().sqrt()).into())
}
