//! Powers.

use std::f64::consts::{LN_2, LOG2_E};

use super::exponential::BASE_2;
use super::logarithm::log_modulus;
use super::wide::Wide;
use super::{Complex, Function, INV, Number, Prepared, SQR};
use crate::ir::{Mask, Precision, Real};

/// Of the base and the exponent.
pub static POWER: Function = Function::new(|x| {
    Some(match (x[0], x[1]) {
        (Number::Real(base), Number::Real(exponent)) => base.pow(exponent).into(),
        (Number::Real(base), exponent) => {
            let power = power(base.into(), base.constant(0.0), exponent);
            power.map(|part| base.lt(0.0).select(f64::NAN, part)).into()
        }
        (Number::Complex(base), exponent) => power(base, base.phase(), exponent).into(),
    })
});

/// exp(`exponent` · Ln `base`), given the base's phase.
fn power(base: Complex, phase: Real, exponent: Number) -> Complex {
    let (octaves, rest) = log_modulus(base);
    let w = exponent.promoted();
    let (mut small, mut angle) = (w.re * rest, w.re * phase);
    if let Number::Complex(_) = exponent {
        small = phase.fma(-w.im, small);
        angle = w.im.eq(0.0).select(angle, octaves.fma(LN_2, rest).fma(w.im, angle));
    }

    // The octaves are multiplied exactly, so that the error does not grow with the base.
    let large = Wide::product(w.re, octaves);
    let log2 = Wide::sum(large.high, small * LOG2_E);
    let lost = log2.low + large.low;
    let correction = lost.abs().lt(0.001).select(lost.fma(LN_2, 1.0), 1.0);
    let power = BASE_2.polar(log2.high, angle) * correction;
    Complex::select(w.is_zero(), w.constant(1.0), power)
}

/// The exponent is an argument of one of a few functions, so that a new one rarely compiles.
pub fn int_power(exponent: i64, precision: Precision) -> Prepared {
    static IDENTITY: Function = Function::new(|x| Some(x[0]));
    static SMALL: Function = Function::new(by_squaring::<3, false>);
    static SMALL_NEGATIVE: Function = Function::new(by_squaring::<3, true>);
    static MEDIUM: Function = Function::new(by_squaring::<6, false>);
    static MEDIUM_NEGATIVE: Function = Function::new(by_squaring::<6, true>);
    static LARGE: Function = Function::new(by_logarithm);

    let count = [exponent.unsigned_abs() as f64];
    match exponent {
        1 => Prepared::new(&IDENTITY, &[]),
        2 => Prepared::new(&SQR, &[]),
        -1 => Prepared::new(&INV, &[]),
        0..8 => Prepared::new(&SMALL, &count),
        8..64 => Prepared::new(&MEDIUM, &count),
        -7..0 => Prepared::new(&SMALL_NEGATIVE, &count),
        -63..-7 => Prepared::new(&MEDIUM_NEGATIVE, &count),
        _ => {
            let bits = exponent.unsigned_abs().ilog2() + 1;
            let low = exponent % (1 << bits.saturating_sub(precision.pick(24, 53)));
            let quarters = exponent.rem_euclid(4);
            Prepared::new(&LARGE, &[(exponent - low) as f64, low as f64, quarters as f64])
        }
    }
}

/// x^n, for a whole n below 2^`bits`. `select` is that of the type.
fn square_and_multiply<T: Copy + std::ops::Mul<Output = T>>(
    [one, x]: [T; 2],
    mut n: Real,
    bits: u32,
    select: fn(Mask, T, T) -> T,
) -> T {
    let mut power = None;
    for weight in (0..bits).rev().map(|bit| f64::from(1 << bit)) {
        let set = n.ge(weight);
        n = set.select(n - weight, n);
        power = Some(match power {
            None => select(set, x, one),
            Some(power) => select(set, power * power * x, power * power),
        });
    }
    power.unwrap_or(one)
}

/// Of x and the magnitude of the exponent. Only the mantissa is multiplied, and stays in range.
fn by_squaring<const BITS: u32, const NEGATIVE: bool>(operands: &[Number]) -> Option<Number> {
    let n = operands[1].real()?;
    let signed = if NEGATIVE { -n } else { n };
    Some(match operands[0] {
        Number::Real(x) => {
            let factors = [x.constant(1.0), x.ldexp(-x.logb())].map(Wide::from);
            let power = square_and_multiply(factors, n, BITS, Wide::select);
            let power = if NEGATIVE { power.inv() } else { power };
            let rounded = power.low.abs().gt(0.0).select(power.rounded(), power.high);
            rounded.ldexp(x.logb() * signed).into()
        }
        Number::Complex(z) => {
            let (mantissa, exponent) = z.split();
            let power = square_and_multiply([z.constant(1.0), mantissa], n, BITS, Complex::select);
            let power = if NEGATIVE { power.inv() } else { power };
            power.ldexp(exponent * signed).into()
        }
    })
}

/// Of x, the exponent as a sum of two numbers of one sign, and its remainder modulo 4.
fn by_logarithm(operands: &[Number]) -> Option<Number> {
    let [high, low, quarters] = [operands[1].real()?, operands[2].real()?, operands[3].real()?];
    Some(match operands[0] {
        Number::Real(x) => {
            let odd = quarters.eq(1.0) | quarters.eq(3.0);
            // A driver's `pow` may be inexact even on powers of two.
            let (size, octaves) = (x.abs(), x.logb());
            let exact = (octaves * high).exp2();
            let power = size.ldexp(-octaves).eq(1.0).select(exact, size.pow(high) * size.pow(low));
            power.copysign(odd.select(x, 1.0)).into()
        }
        Number::Complex(z) => {
            // Whole quarter turns are counted exactly, so powers of numbers on an axis stay on one.
            let steep = z.im.abs().gt(z.re.abs());
            let flat = Complex::select(steep, z.div_i(), z);
            let left = flat.re.lt(0.0);
            let right = Complex::select(left, -flat, flat);
            let turns = (steep.select(1.0, 0.0) + left.select(2.0, 0.0)) * quarters;
            let turns = turns - (turns * 0.25).floor() * 4.0;

            let phase = right.im.atan2(right.re.abs());
            let power = power(right, phase, (high + low).into());
            let power = Complex::select(turns.eq(1.0) | turns.eq(3.0), power.mul_i(), power);
            Complex::select(turns.ge(2.0), -power, power).into()
        }
    })
}
