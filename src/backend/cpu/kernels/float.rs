//! `f32` and `f64` under one name.

/// Evaluates an expression with `$T` standing for the Rust type of a precision.
macro_rules! with_float {
    ($precision:expr, $T:ident => $body:expr) => {
        match $precision {
            $crate::ir::Precision::Single => {
                type $T = f32;
                $body
            }
            $crate::ir::Precision::Double => {
                type $T = f64;
                $body
            }
        }
    };
}

pub(crate) use with_float;

pub trait Float: num_traits::Float + bytemuck::Pod {
    /// The other precision.
    type Other: Float;

    /// The nearest number.
    fn of(value: f64) -> Self;
    fn widen(self) -> f64;
    fn rint(self) -> Self;
    /// `mul_add` for processors without the instruction, where some C libraries get it wrong.
    fn soft_fma(self, factor: Self, addend: Self) -> Self;
}

macro_rules! float {
    ($T:ty, $Other:ty) => {
        impl Float for $T {
            type Other = $Other;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn rint(self) -> Self {
                self.round_ties_even()
            }

            fn soft_fma(self, factor: Self, addend: Self) -> Self {
                libm::Libm::<Self>::fma(self, factor, addend)
            }
        }
    };
}

float!(f32, f64);
float!(f64, f32);
