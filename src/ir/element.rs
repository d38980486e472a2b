//! The types of element.

use std::fmt;

/// The type of one number. Within floats, and within integers, the wider is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    Single,
    Double,
    Int32,
    Int64,
}

impl Precision {
    pub const ALL: [Self; 4] = [Self::Single, Self::Double, Self::Int32, Self::Int64];
    pub const FLOATS: [Self; 2] = [Self::Single, Self::Double];

    pub const fn bytes(self) -> u64 {
        match self {
            Self::Single | Self::Int32 => 4,
            Self::Double | Self::Int64 => 8,
        }
    }

    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Int32 | Self::Int64)
    }

    /// The narrowest integers that hold every position of so many elements, and their number.
    pub const fn of_positions(len: u64) -> Self {
        if len <= i32::MAX as u64 { Self::Int32 } else { Self::Int64 }
    }

    /// The least and the greatest of its integers.
    pub const fn limits(self) -> [i64; 2] {
        self.pick([i32::MIN as i64, i32::MAX as i64], [i64::MIN, i64::MAX])
    }

    /// The one of two values that belongs to its width: 32 bits, or 64.
    pub const fn pick<T: Copy>(self, narrow: T, wide: T) -> T {
        if self.bytes() == 4 { narrow } else { wide }
    }

    /// The other width.
    pub const fn other(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// As [`Op::Convert`](super::Op) would give it.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::Single => (value as f32).into(),
            Self::Double => value,
            Self::Int32 => (value as i32).into(),
            Self::Int64 => value as i64 as f64,
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["single", "double", "32-bit", "64-bit"][*self as usize])
    }
}

/// One number, or two floats as the real and then the imaginary part of a complex one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub precision: Precision,
    pub complex: bool,
}

impl Element {
    pub const fn real(precision: Precision) -> Self {
        Self { precision, complex: false }
    }

    pub const fn complex(precision: Precision) -> Self {
        Self { precision, complex: true }
    }

    /// How many real numbers make one element.
    pub const fn parts(self) -> usize {
        1 + self.complex as usize
    }

    pub const fn bytes(self) -> u64 {
        self.precision.bytes() * self.parts() as u64
    }

    pub const fn kind(self) -> &'static str {
        match (self.complex, self.precision.is_integer()) {
            (true, _) => "complex",
            (_, true) => "integer",
            _ => "real",
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, precision) = (self.kind(), self.precision);
        if precision.is_integer() {
            return write!(f, "{precision} {kind}");
        }
        write!(f, "{kind} {precision}")
    }
}
