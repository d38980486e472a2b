//! Each primitive as a loop over a block. A mask is a number of the same precision: 1 or 0.

mod float;

use std::slice;

pub(super) use self::float::{Float, with_float};
use super::simd::Simd;
use crate::ir::{Op, Precision};

/// Computes `len` results. An operation with fewer than three operands repeats one.
///
/// # Safety
/// Each pointer is good for `len` reals of its precision, and `out` overlaps no operand.
pub unsafe fn apply(
    simd: Simd,
    op: Op,
    precision: Precision,
    out: *mut u8,
    args: [*const u8; 3],
    len: usize,
) {
    // SAFETY: the caller's promise.
    with_float!(precision, T => unsafe { apply_as::<T>(simd, op, out, args, len) })
}

/// # Safety
/// As for [`apply`].
unsafe fn apply_as<T: Float>(simd: Simd, op: Op, out: *mut u8, args: [*const u8; 3], len: usize) {
    simd.run(
        #[inline(always)]
        move |has_fma| {
            // SAFETY: the caller's promise. Only `Convert` has an operand of the other precision.
            unsafe {
                let out = slice::from_raw_parts_mut(out.cast::<T>(), len);
                if op == Op::Convert {
                    let from = slice::from_raw_parts(args[0].cast::<T::Other>(), len);
                    out.iter_mut().zip(from).for_each(|(out, x)| *out = T::of(x.widen()));
                } else {
                    let operand = |n: usize| slice::from_raw_parts(args[n].cast(), len);
                    compute(op, has_fma, out, operand(0), operand(1), operand(2));
                }
            }
        },
    );
}

#[inline(always)]
fn compute<T: Float>(op: Op, has_fma: bool, out: &mut [T], a: &[T], b: &[T], c: &[T]) {
    // A macro, because a closure might not be inlined, and would then lose the instruction set.
    macro_rules! each {
        (|$x:ident| $result:expr) => {
            each!(|$x, _y, _z| $result)
        };
        (|$x:ident, $y:ident| $result:expr) => {
            each!(|$x, $y, _z| $result)
        };
        (|$x:ident, $y:ident, $z:ident| $result:expr) => {
            for i in 0..out.len() {
                let ($x, $y, $z) = (a[i], b[i], c[i]);
                out[i] = $result;
            }
        };
    }
    let mask = |holds| if holds { T::one() } else { T::zero() };

    match op {
        Op::Add => each!(|x, y| x + y),
        Op::Sub => each!(|x, y| x - y),
        Op::Mul | Op::And => each!(|x, y| x * y),
        Op::Div => each!(|x, y| x / y),
        Op::Sqrt => each!(|x| x.sqrt()),
        Op::Fma if has_fma => each!(|x, y, z| x.mul_add(y, z)),
        Op::Fma => each!(|x, y, z| x.soft_fma(y, z)),
        Op::Neg => each!(|x| -x),
        Op::Abs => each!(|x| x.abs()),
        Op::CopySign => each!(|x, y| x.copysign(y)),
        Op::Floor => each!(|x| x.floor()),
        Op::Ceil => each!(|x| x.ceil()),
        Op::Trunc => each!(|x| x.trunc()),
        Op::Rint => each!(|x| x.rint()),
        Op::Max | Op::Or => each!(|x, y| if x.is_nan() | (x >= y) { x } else { y }),

        Op::Less => each!(|x, y| mask(x < y)),
        Op::LessEqual => each!(|x, y| mask(x <= y)),
        Op::Equal => each!(|x, y| mask(x == y)),
        Op::Not => each!(|x| T::one() - x),
        Op::Select => each!(|x, y, z| if x == T::zero() { z } else { y }),

        _ => each!(|x, y| T::of(scalar(op, x.widen(), y.widen()))),
    }
}

/// The functions that have no vector loop. Single precision rounds their results.
#[inline(never)]
fn scalar(op: Op, x: f64, y: f64) -> f64 {
    match op {
        Op::Fmod => libm::fmod(x, y),
        Op::Logb if x == 0.0 || !x.is_finite() => 0.0,
        Op::Logb => libm::ilogb(x).into(),
        Op::Ldexp => libm::ldexp(x, y as i32),
        Op::Exp => libm::exp(x),
        Op::Exp2 => libm::exp2(x),
        // `libm::exp10` is three ulps off.
        Op::Exp10 => libm::pow(10.0, x),
        Op::Expm1 => libm::expm1(x),
        Op::Log => libm::log(x),
        Op::Log2 => libm::log2(x),
        Op::Log10 => libm::log10(x),
        Op::Log1p => libm::log1p(x),
        Op::Pow => libm::pow(x, y),
        Op::Cbrt => libm::cbrt(x),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::Tan => libm::tan(x),
        Op::Asin => libm::asin(x),
        Op::Acos => libm::acos(x),
        Op::Atan => libm::atan(x),
        Op::Atan2 => libm::atan2(x, y),
        Op::Sinh => libm::sinh(x),
        Op::Cosh => libm::cosh(x),
        Op::Tanh => libm::tanh(x),
        Op::Asinh => libm::asinh(x),
        // `libm::acosh` gives numbers for large negative arguments.
        Op::Acosh if x < 1.0 => f64::NAN,
        Op::Acosh => libm::acosh(x),
        Op::Atanh => libm::atanh(x),
        Op::Erf => libm::erf(x),
        Op::Erfc => libm::erfc(x),
        _ => unreachable!("{op:?} always has a loop of its own"),
    }
}
