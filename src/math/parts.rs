//! Building complex numbers and taking them apart.

use std::f64::consts::PI;

use super::{Complex, Function, Number};

pub static REAL_PART: Function = Function::new(|x| Some(x[0].complex()?.re.into()));
pub static IMAG_PART: Function = Function::new(|x| Some(x[0].complex()?.im.into()));
pub static MODULUS: Function = Function::new(|x| Some(x[0].complex()?.modulus().into()));
pub static PHASE: Function = Function::new(|x| Some(x[0].complex()?.phase().into()));
pub static POWER_SPECTRUM: Function = Function::new(|x| Some(x[0].norm().into()));
pub static PHASE_SPECTRUM: Function = Function::new(|x| {
    let phase = match x[0] {
        Number::Real(x) => {
            let negative = x.constant(1.0).copysign(x).lt(0.0);
            x.is_nan().select(x, negative.select(PI, 0.0))
        }
        Number::Complex(z) => z.phase(),
    };
    Some(phase.into())
});

pub static CONJ: Function = Function::new(|x| Some(x[0].conj()));
pub static FLIP: Function = Function::new(|x| Some(x[0].complex()?.conj().mul_i().into()));
pub static FLIP_CONJ: Function = Function::new(|x| Some(x[0].complex()?.div_i().into()));
pub static MUL_I: Function = Function::new(|x| {
    let product = match x[0] {
        Number::Real(x) => Complex::new(x.constant(0.0), x),
        Number::Complex(z) => z.mul_i(),
    };
    Some(product.into())
});

pub static PROMOTE: Function = Function::new(|x| Some(x[0].promoted().into()));
pub static REAL_TO_CPLX: Function =
    Function::new(|x| Some(Complex::new(x[0].real()?, x[1].real()?).into()));
pub static EXPJ: Function = Function::new(|x| Some(Complex::cis(x[0].real()?).into()));
/// Of the amplitude and the phase.
pub static POLAR_TO_CART: Function =
    Function::new(|x| Some((Complex::cis(x[1].real()?) * x[0].real()?).into()));
/// Of x and a flag: x + xi if that is 0, else x + 0i.
pub static EXTEND_TO_COMPLEX: Function = Function::new(|x| {
    let repeat = x[1].real()?.eq(0.0);
    Some(x[0].real().map_or(x[0], |x| Complex::new(x, repeat.select(x, 0.0)).into()))
});
