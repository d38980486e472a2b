//! Complex functions where num-complex's lose digits, or the side of a branch cut.
//!
//! The inverse functions follow W. Kahan, "Branch Cuts for Complex Elementary Functions" (1987).

use num_complex::Complex64 as C;

pub fn times_i(z: C) -> C {
    C::new(-z.im, z.re)
}

fn over_i(z: C) -> C {
    C::new(z.im, -z.re)
}

pub fn inv(z: C) -> C {
    z.conj() / z.norm() / z.norm()
}

pub fn divide(a: C, b: C) -> C {
    a * inv(b)
}

pub fn tan(z: C) -> C {
    divide(z.sin(), z.cos())
}

pub fn tanh(z: C) -> C {
    divide(z.sinh(), z.cosh())
}

pub fn cbrt(z: C) -> C {
    C::from_polar(z.norm().cbrt(), z.arg() / 3.0)
}

/// The roots of 1 - z and 1 + z.
fn roots(z: C) -> (C, C) {
    (C::new(1.0 - z.re, -z.im).sqrt(), C::new(1.0 + z.re, z.im).sqrt())
}

pub fn asin(z: C) -> C {
    let (below, above) = roots(z);
    C::new(z.re.atan2((below * above).re.abs()), libm::asinh((below.conj() * above).im))
}

pub fn acos(z: C) -> C {
    let (below, above) = roots(z);
    C::new(2.0 * below.re.atan2(above.re), libm::asinh((above.conj() * below).im))
}

pub fn atan(z: C) -> C {
    over_i(atanh(times_i(z)))
}

pub fn asinh(z: C) -> C {
    over_i(asin(times_i(z)))
}

pub fn acosh(z: C) -> C {
    let angle = acos(z);
    C::new(angle.im.abs(), angle.re.copysign(z.im))
}

pub fn atanh(z: C) -> C {
    let (x, y) = (z.re.abs(), z.im);
    let re = (4.0 * x / ((1.0 - x).powi(2) + y * y)).ln_1p() / 4.0;
    C::new(re.copysign(z.re), (2.0 * y).atan2((1.0 - x) * (1.0 + x) - y * y) / 2.0)
}
