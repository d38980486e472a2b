//! Sums and products, and the formulas that finish them on the device.

use super::wide::Wide;
use super::{Complex, Function, Number, Reducer};
use crate::ir::{Precision, Real};

/// The state of a sum of n terms is the n totals, and then what rounding took from each.
const fn sum_of(terms: fn(&[Number]) -> Option<Vec<Real>>) -> Reducer {
    Reducer::new(terms, add, |terms| vec![0.0; 2 * terms], true)
}

/// A term for each part.
pub static SUM: Reducer = sum_of(|x| Some(x[0].parts()));
pub static SUM_AND_SQUARES: Reducer = sum_of(|x| Some(vec![x[0].real()?, x[0].norm()]));
pub static SUM_OF_MODULI: Reducer = sum_of(|x| Some(vec![x[0].modulus()]));
pub static PLAIN_SQUARES: Reducer = sum_of(|x| Some(vec![x[0].norm()]));
/// The three terms of [`squares`].
pub static SQUARES: Reducer = sum_of(|x| Some(squares(x[0]).into()));
/// Of x and its mean: the [`squares`] of their difference, and then that difference.
pub static DEVIATIONS: Reducer = sum_of(|x| {
    let deviation = x[0].real()? - x[1].real()?;
    Some(squares(deviation.into()).into_iter().chain([deviation]).collect())
});

/// The parts of a mantissa, and then its binary exponent as a sum. No partial product overflows.
pub static PRODUCT: Reducer = Reducer::new(
    |x| {
        let (mantissa, exponent) = normalised(x[0]);
        Some(mantissa.parts().into_iter().chain([exponent]).collect())
    },
    |a, b| {
        let parts = a.len() - 2;
        let (mantissa, carry) = normalised(Number::of(&a[..parts]) * Number::of(&b[..parts]));
        let exponent = add(&a[parts..], &[b[parts], b[parts + 1] + carry]);
        [mantissa.parts(), exponent].concat()
    },
    |terms| [vec![1.0], vec![0.0; terms]].concat(),
    false,
);

/// Of the three totals of [`SQUARES`] and a weight: the root of their sum, times the weight.
pub static ROOT: Function = Function::new(|x| {
    let [huge, usual, tiny, weight] = [x[0].real()?, x[1].real()?, x[2].real()?, x[3].real()?];
    let scale = square_scale(weight.precision());
    let root = |squares: Real, scale: f64| squares.sqrt() * weight * scale;
    let lesser = Complex::new(root(usual, 1.0), root(tiny, 1.0 / scale)).modulus();
    Some(Complex::new(root(huge, scale), lesser).modulus().into())
});

/// Of the deviations' root mean square and their mean, which is the error of the mean that they
/// were taken from; and of √(n / (n - 1)).
pub static STANDARD_DEVIATION: Function = Function::new(|x| {
    let [rms, error, bessel] = [x[0].real()?, x[1].real()?, x[2].real()?];
    let ratio = rms.eq(0.0).select(0.0, error / rms);
    Some((rms * ((1.0 - ratio) * (1.0 + ratio)).max(0.0).sqrt() * bessel).into())
});

/// What [`SQUARES`] divides huge numbers by, and multiplies tiny ones by.
pub fn square_scale(precision: Precision) -> f64 {
    2f64.powi(precision.pick(88, 600))
}

/// The squared modulus, in the one of three terms (huge, usual, tiny) whose scale keeps a sum of
/// 2^40 of them in range. This is Blue's method, and needs one pass.
fn squares(x: Number) -> [Real; 3] {
    let extent = x.extent();
    let precision = extent.precision();
    let (limit, scale) = (2f64.powi(precision.pick(42, 480)), square_scale(precision));
    let (huge, tiny) = (extent.gt(limit), extent.lt(1.0 / limit));
    let factor = huge.select(1.0 / scale, tiny.select(scale, 1.0));
    let square = x.map(|part| part * factor).norm();
    [huge.select(square, 0.0), (huge | tiny).select(0.0, square), tiny.select(square, 0.0)]
}

fn add(a: &[Real], b: &[Real]) -> Vec<Real> {
    let terms = a.len() / 2;
    let total = |k: usize| {
        let Wide { high, low } = Wide::sum(a[k], b[k]);
        let low = low + (a[terms + k] + b[terms + k]);
        // An infinity has NaN for a low part, and must stay an infinity.
        let low = low.eq(low).select(low, 0.0);
        // Carrying keeps the low part small, so the error does not grow with the length.
        let carried = high + low;
        (carried, low - (carried - high))
    };
    let (highs, lows): (Vec<Real>, Vec<Real>) = (0..terms).map(total).unzip();
    [highs, lows].concat()
}

fn normalised(x: Number) -> (Number, Real) {
    let exponent = x.extent().logb();
    (x.map(|part| part.ldexp(-exponent)), exponent)
}
