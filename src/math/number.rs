//! A real or complex operand. In mixed arithmetic a real one has no imaginary part, rather than a
//! zero one, which keeps signed zeros and infinities intact.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Complex;
use crate::ir::{Mask, Real};

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Real(Real),
    Complex(Complex),
}

impl From<Real> for Number {
    fn from(x: Real) -> Self {
        Self::Real(x)
    }
}

impl From<Complex> for Number {
    fn from(z: Complex) -> Self {
        Self::Complex(z)
    }
}

impl Number {
    /// Complex if either is.
    pub fn select(mask: Mask, then: Self, otherwise: Self) -> Self {
        match (then, otherwise) {
            (Self::Real(x), Self::Real(y)) => mask.select(x, y).into(),
            _ => Complex::select(mask, then.promoted(), otherwise.promoted()).into(),
        }
    }

    /// The inverse of [`Number::parts`].
    pub fn of(parts: &[Real]) -> Self {
        match *parts {
            [re, im] => Complex { re, im }.into(),
            _ => parts[0].into(),
        }
    }

    pub fn parts(self) -> Vec<Real> {
        match self {
            Self::Real(x) => vec![x],
            Self::Complex(z) => vec![z.re, z.im],
        }
    }

    pub fn real(self) -> Option<Real> {
        match self {
            Self::Real(x) => Some(x),
            Self::Complex(_) => None,
        }
    }

    pub fn complex(self) -> Option<Complex> {
        match self {
            Self::Real(_) => None,
            Self::Complex(z) => Some(z),
        }
    }

    pub fn promoted(self) -> Complex {
        match self {
            Self::Real(x) => x.into(),
            Self::Complex(z) => z,
        }
    }

    /// Applies `f` to each part.
    pub fn map(self, f: impl Fn(Real) -> Real) -> Self {
        match self {
            Self::Real(x) => f(x).into(),
            Self::Complex(z) => z.map(f).into(),
        }
    }

    pub fn conj(self) -> Self {
        self.complex().map_or(self, |z| z.conj().into())
    }

    pub fn modulus(self) -> Real {
        match self {
            Self::Real(x) => x.abs(),
            Self::Complex(z) => z.modulus(),
        }
    }

    /// The greatest magnitude of a part.
    pub fn extent(self) -> Real {
        self.complex().map_or_else(|| self.modulus(), Complex::extent)
    }

    /// The squared modulus, with no care for range.
    pub fn norm(self) -> Real {
        match self {
            Self::Real(x) => x * x,
            Self::Complex(z) => z.norm(),
        }
    }
}

impl Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Real::neg)
    }
}

impl Add for Number {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Real(x), Self::Real(y)) => (x + y).into(),
            (Self::Complex(z), Self::Complex(w)) => (z + w).into(),
            (Self::Real(x), Self::Complex(z)) | (Self::Complex(z), Self::Real(x)) => {
                Complex::new(z.re + x, z.im).into()
            }
        }
    }
}

impl Sub for Number {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        match (self, other) {
            (Self::Real(x), Self::Real(y)) => (x - y).into(),
            (Self::Complex(z), Self::Complex(w)) => (z - w).into(),
            (Self::Real(x), Self::Complex(z)) => Complex::new(x - z.re, -z.im).into(),
            (Self::Complex(z), Self::Real(x)) => Complex::new(z.re - x, z.im).into(),
        }
    }
}

impl Mul for Number {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match (self, other) {
            (Self::Complex(z), Self::Complex(w)) => (z * w).into(),
            (number, Self::Real(x)) | (Self::Real(x), number) => number.map(|part| part * x),
        }
    }
}

impl Div for Number {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        match other {
            Self::Real(x) => self.map(|part| part / x),
            Self::Complex(z) => (self.promoted() / z).into(),
        }
    }
}
