//! RustFFT is generic, so it is compiled by whichever crate makes a planner, and that is half of
//! the library's code. In a crate of its own it is compiled once, and not on each change.
//!
//! A planner never forgets a plan, so each plan has its own.

use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftDirection, FftNum, FftPlanner, FftPlannerScalar};

pub trait Planner: FftNum {
    fn complex(len: usize, direction: FftDirection) -> Arc<dyn Fft<Self>>;
    /// Without SIMD.
    fn scalar(len: usize, direction: FftDirection) -> Arc<dyn Fft<Self>>;
    fn from_real(len: usize) -> Arc<dyn RealToComplex<Self>>;
    fn to_real(len: usize) -> Arc<dyn ComplexToReal<Self>>;
}

macro_rules! planners {
    ($($type:ty),*) => {$(
        impl Planner for $type {
            fn complex(len: usize, direction: FftDirection) -> Arc<dyn Fft<Self>> {
                FftPlanner::new().plan_fft(len, direction)
            }

            fn scalar(len: usize, direction: FftDirection) -> Arc<dyn Fft<Self>> {
                FftPlannerScalar::new().plan_fft(len, direction)
            }

            fn from_real(len: usize) -> Arc<dyn RealToComplex<Self>> {
                RealFftPlanner::new().plan_fft_forward(len)
            }

            fn to_real(len: usize) -> Arc<dyn ComplexToReal<Self>> {
                RealFftPlanner::new().plan_fft_inverse(len)
            }
        }
    )*};
}

planners!(f32, f64);
