//! Windows that taper a row. The host works them out, so that they cost no launch.

use std::f64::consts::TAU;

use super::{Coefficients, Plan, record};
use crate::api::{Call, member};
use crate::error::{Result, ensure};
use crate::math;

/// Past this, the Bessel function nears the end of the range.
const GREATEST_BETA: f64 = 700.0;

#[derive(Clone, Copy)]
pub enum Window {
    /// a₀ - a₁ cos x + a₂ cos 2x - …
    Cosines([f64; 5]),
    Kaiser {
        beta: f64,
        peak: f64,
    },
    Bartlett,
}

#[derive(Clone, Copy)]
pub enum Symmetry {
    Symmetric,
    /// The symmetric window that is one longer, without its last point.
    Periodic,
}

impl Window {
    pub const HANNING: Self = Self::Cosines([0.5, 0.5, 0.0, 0.0, 0.0]);
    pub const HAMMING: Self = Self::Cosines([0.54, 0.46, 0.0, 0.0, 0.0]);
    pub const FLAT_TOP: Self =
        Self::Cosines([0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368]);

    pub(super) fn kaiser(beta: f64) -> Result<Self> {
        let fits = (0.0..=GREATEST_BETA).contains(&beta);
        ensure!(fits, InvalidArgument, "Beta = {beta:?} is outside 0..{GREATEST_BETA}");
        Ok(Self::Kaiser { beta, peak: bessel_i0(beta) })
    }

    /// Point `k` of `len`. A window of one point is 1.
    pub(super) fn at(self, k: u64, len: u64, symmetry: Symmetry) -> f64 {
        if len == 1 {
            return 1.0;
        }
        let period = match symmetry {
            Symmetry::Symmetric => len - 1,
            Symmetry::Periodic => len,
        };
        // From the nearer end, so that both halves have the same bits.
        let share = k.min(period - k) as f64 / period as f64;
        match self {
            Self::Cosines([a0, a1, a2, a3, a4]) => {
                let cos = libm::cos(TAU * share);
                let cos2 = 2.0 * cos * cos - 1.0;
                let [cos3, cos4] = [2.0 * cos * cos2 - cos, 2.0 * cos2 * cos2 - 1.0];
                (a0 + a2 * cos2 + a4 * cos4) - (a1 * cos + a3 * cos3)
            }
            Self::Kaiser { beta, peak } => {
                bessel_i0(2.0 * beta * (share * (1.0 - share)).sqrt()) / peak
            }
            Self::Bartlett => 2.0 * share,
        }
    }
}

/// By its power series, whose terms are all positive.
fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut term, mut k) = (0.0, 1.0, 0.0);
    while sum + term != sum {
        (sum, k) = (sum + term, k + 1.0);
        term *= (0.5 * x / k) * (0.5 * x / k);
    }
    sum
}

pub fn apply(call: Call, window: Window, mode: i64) -> Result<()> {
    taper(call, window, member("Mode", &[Symmetry::Symmetric, Symmetry::Periodic], mode)?)
}

/// The usual window is written with 0.16 by some and with -0.16 by others.
pub fn blackman(call: Call, alfa: f64, mode: i64) -> Result<()> {
    ensure!((-1.0..=1.0).contains(&alfa), InvalidArgument, "alfa = {alfa:?} is outside -1..1");
    let half = 0.5 * alfa.abs();
    apply(call, Window::Cosines([0.5 - half, 0.5, half, 0.0, 0.0]), mode)
}

pub fn kaiser(call: Call, beta: f64) -> Result<()> {
    taper(call, Window::kaiser(beta)?, Symmetry::Symmetric)
}

pub fn bartlett(call: Call) -> Result<()> {
    taper(call, Window::Bartlett, Symmetry::Symmetric)
}

fn taper(call: Call, window: Window, symmetry: Symmetry) -> Result<()> {
    record(call, [call.this], |[x]| {
        let len = x.shape().cols;
        let plan = Plan::new(x.shape(), x.element().complex, |[x], points| {
            x.map(&math::MUL, [x.in_each_row(&points.value)])
        });
        Ok(plan.with(Coefficients(len, Box::new(move |k| window.at(k, len, symmetry)))))
    })
}
