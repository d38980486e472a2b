//! Inverse circular and hyperbolic functions.
//!
//! Those of 1/x do not simply take the reciprocal first: it may overflow, and beside a branch
//! point its rounding would cost half the digits.

use std::f64::consts::LN_2;

use super::complex::OUT_OF_RANGE;
use super::root::finite_sqrt;
use super::{Complex, Function};
use crate::ir::Real;

pub static ARC_SIN: Function = Function::analytic(Real::asin, |z| Elliptic::of(z).asin());
pub static ARC_COS: Function = Function::analytic(Real::acos, |z| Elliptic::of(z).acos());
pub static ARC_TAN: Function = Function::analytic(Real::atan, |z| atanh(z.mul_i()).div_i());
pub static ARC_COT: Function =
    Function::analytic(|x| (1.0 / x).atan(), |z| acoth(z.mul_i()).mul_i());
pub static ARC_SEC: Function = Function::analytic(real_asec, |z| Elliptic::of_inv(z).acos());
pub static ARC_CSC: Function = Function::analytic(real_acsc, |z| Elliptic::of_inv(z).asin());
/// Of y and x.
pub static ARC_TAN2: Function = Function::new(|x| Some(x[0].real()?.atan2(x[1].real()?).into()));

pub static ARC_SINH: Function =
    Function::analytic(Real::asinh, |z| Elliptic::of(z.mul_i()).asin().div_i());
pub static ARC_COSH: Function = Function::analytic(Real::acosh, |z| Elliptic::of(z).acosh());
pub static ARC_TANH: Function = Function::analytic(Real::atanh, atanh);
pub static ARC_COTH: Function = Function::analytic(real_acoth, acoth);
pub static ARC_SECH: Function = Function::analytic(real_asech, |z| Elliptic::of_inv(z).acosh());
pub static ARC_CSCH: Function =
    Function::analytic(real_acsch, |z| z.pole_or(Elliptic::of_inv(z.mul_i()).asin().mul_i()));

/// From 2^`FAR` on, 1 is lost beside a square in either precision.
const FAR: f64 = 30.0;

/// √(x² - 1).
fn leg(x: Real) -> Real {
    x.abs().gt(FAR.exp2()).select(x.abs(), x.fma(x, -1.0).sqrt())
}

fn real_asec(x: Real) -> Real {
    leg(x).atan2(x.constant(1.0).copysign(x))
}

fn real_acsc(x: Real) -> Real {
    (1.0 / leg(x)).atan().copysign(x)
}

fn real_acoth(x: Real) -> Real {
    ((2.0 / (x.abs() - 1.0)).log1p() * 0.5).copysign(x)
}

fn real_asech(x: Real) -> Real {
    // 1/-0 is outside the domain.
    let negative = x.constant(1.0).copysign(x).lt(0.0);
    negative.select(f64::NAN, x.fma(-x, 1.0).sqrt().log1p() - x.log())
}

fn real_acsch(x: Real) -> Real {
    // Far out, asinh is a logarithm, so a factor that keeps 1/x finite comes back as a term.
    let tiny = x.abs().lt(2f64.powi(-100));
    let scaled = (tiny.select(2f64.powi(-64), 1.0) / x.abs()).asinh();
    (scaled + tiny.select(64.0 * LN_2, 0.0)).copysign(x)
}

/// The elliptic coordinates of z, which its arcsine, arccosine and area cosine share. They come
/// from √(1 - z) and √(1 + z), as in Kahan's "Branch Cuts for Complex Elementary Functions".
struct Elliptic {
    /// In proportion to the sine and cosine of the arcsine's real part.
    sin: Real,
    cos: Real,
    /// The arcsine's imaginary part.
    height: Real,
}

impl Elliptic {
    fn of(z: Complex) -> Self {
        let (mantissa, exponent) = z.split();
        let near = Complex::select(exponent.gt(FAR), mantissa * FAR.exp2(), z);
        Self::new(z, near, 1.0 - near.re.abs(), exponent)
    }

    /// Those of 1/z.
    fn of_inv(z: Complex) -> Self {
        let (mantissa, exponent) = z.split_inv();
        let axis = Complex::new(z.re.constant(1.0).copysign(z.re), -z.im);
        let mantissa = Complex::select(z.is_zero(), axis, mantissa);
        let exponent = z.is_zero().select(OUT_OF_RANGE, exponent);
        let near = mantissa.ldexp(exponent.gt(FAR).select(FAR, exponent));

        let (x, y) = (z.re.abs(), z.im);
        let beside_one = (x - 1.0).abs().lt(0.5) & y.abs().lt(0.5);
        let gap = x.fma(x - 1.0, y * y) / x.fma(x, y * y);
        Self::new(z.boxed(), near, beside_one.select(gap, 1.0 - near.re.abs()), exponent)
    }

    /// `near` is the point, brought in along its ray if its binary `exponent` is past [`FAR`], and
    /// `gap` is 1 - |Re near|. `argument` only tells NaN from infinity.
    fn new(argument: Complex, near: Complex, gap: Real, exponent: Real) -> Self {
        let p = finite_sqrt(Complex::new(gap, near.im.abs()));
        let q = finite_sqrt(Complex::new(1.0 + near.re.abs(), near.im.abs()));
        let beyond = exponent.ge(OUT_OF_RANGE).select(f64::INFINITY, (exponent - FAR).max(0.0));
        let height = beyond.fma(LN_2, p.re.fma(q.im, p.im * q.re).asinh());
        let cos = p.re.fma(q.re, p.im * q.im);
        // On the imaginary axis the real part is known even beside NaN.
        let cos = argument.has_nan().select(argument.re.eq(0.0).select(1.0, f64::NAN), cos);
        let sin =
            argument.re.eq(0.0).select(near.re.is_nan().select(argument.re, near.re), near.re);
        Self { sin, cos, height: height.copysign(near.im) }
    }

    fn asin(self) -> Complex {
        Complex::new(self.sin.atan2(self.cos), self.height)
    }

    fn acos(self) -> Complex {
        Complex::new(self.cos.atan2(self.sin), -self.height)
    }

    fn acosh(self) -> Complex {
        Complex::new(self.height.abs(), self.cos.atan2(self.sin).copysign(self.height))
    }
}

fn atanh(z: Complex) -> Complex {
    let w = bipolar(z, |unit, x, y| (y * unit * 2.0).atan2(y.fma(-y, (unit - x) * (unit + x))));
    // Beside an infinite real part, NaN leaves the side of the cut unknown.
    Complex::new(w.re, z.im.is_nan().select(z.im, w.im))
}

fn acoth(z: Complex) -> Complex {
    bipolar(z, |unit, x, y| (y * unit * -2.0).atan2(y.fma(y, (x - unit) * (x + unit))))
}

/// ½ ln |(1 + z) / (1 - z)| + ½ i·`angle`. That takes 1, |Re z| and Im z, all scaled alike so that
/// their squares are finite.
fn bipolar(z: Complex, angle: fn(Real, Real, Real) -> Real) -> Complex {
    let (limit, scale) = z.precision().pick((60, -68), (500, -520));
    let scale = z.extent().gt(2f64.powi(limit)).select(2f64.powi(scale), 1.0);
    let unit = z.is_infinite().select(0.0, scale);
    let scaled = Complex::select(z.is_infinite(), z.boxed(), z * scale);
    let (x, y) = (scaled.re.abs(), scaled.im);

    let gap = unit - x;
    let re = (x * unit * 4.0 / gap.fma(gap, y * y)).log1p() * 0.25;
    // Right above the pole, y² underflows.
    let at_pole = gap.eq(0.0) & y.abs().lt((-FAR).exp2());
    let re = at_pole.select((LN_2 - y.abs().log()) * 0.5, re);
    let re = z.re.eq(0.0).select(0.0, re).copysign(z.re);
    Complex::new(re, angle(unit, x, y) * 0.5)
}
