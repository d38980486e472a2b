//! How the state of a recursive filter decays over many samples without input.
//!
//! With poles near the unit circle these matrices are large and their terms cancel, so they are
//! worked out, and handed on, in twice the precision.

use std::ops::{Add, Mul};

use crate::ir::{Precision, Recursive};

/// b0, b1, b2, a1 and a2, for an a0 of 1.
pub type Section = [f64; 5];

/// The sum of a number and of what rounding it lost.
#[derive(Clone, Copy, Default)]
struct Wide(f64, f64);

impl Wide {
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self(high, (a - (high - from_b)) + (b - from_b))
    }
}

impl Add for Wide {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let Self(high, low) = Self::sum(self.0, other.0);
        Self::sum(high, low + (self.1 + other.1))
    }
}

impl Mul for Wide {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let high = self.0 * other.0;
        Self::sum(high, libm::fma(self.0, other.0, -high) + (self.0 * other.1 + self.1 * other.0))
    }
}

/// Row `j` is what becomes of a state whose number `j` is 1, and the others 0.
struct Transition(Vec<Vec<Wide>>);

impl Transition {
    fn of_one_sample(sections: &[Section]) -> Self {
        let row = |j: usize| {
            let (mut next, mut x) = (Vec::new(), Wide::default());
            for (n, section) in sections.iter().enumerate() {
                let [b0, b1, b2, a1, a2] = *section;
                let [z0, z1] = [0, 1].map(|k| Wide(f64::from(2 * n + k == j), 0.0));
                let y = Wide(b0, 0.0) * x + z0;
                next.push(Wide(b1, 0.0) * x + Wide(-a1, 0.0) * y + z1);
                next.push(Wide(b2, 0.0) * x + Wide(-a2, 0.0) * y);
                x = y;
            }
            next
        };
        Self((0..2 * sections.len()).map(row).collect())
    }

    /// `exponent` is a power of two.
    fn power(self, exponent: u64) -> Self {
        (0..exponent.ilog2()).fold(self, |Self(rows), _| {
            let entry = |row: &[Wide], col: usize| {
                row.iter().zip(&rows).fold(Wide::default(), |sum, (&x, other)| sum + x * other[col])
            };
            Self(
                rows.iter()
                    .map(|row| (0..row.len()).map(|col| entry(row, col)).collect())
                    .collect(),
            )
        })
    }
}

/// The sections with their transitions: all together, or else one by one. A state reaches a later section
/// by way of the gains between them, and the product of those can leave the range though no sample does.
pub fn tables(
    sections: &[Section],
    levels: u64,
    precision: Precision,
) -> Vec<(&[Section], Vec<f64>)> {
    // What rounding loses of such a number is still in range.
    let least = libm::exp2(precision.pick(-80.0, -900.0));
    let mut products = sections[1..].iter().scan(1.0, |product: &mut f64, [b0, b1, b2, ..]| {
        *product = product.min(1.0) * (b0.abs() + b1.abs() + b2.abs());
        Some(*product)
    });
    let whole = table(sections, levels, precision);
    if levels == 0 || (whole.iter().all(|x| x.is_finite()) && products.all(|gain| gain >= least)) {
        return vec![(sections, whole)];
    }
    sections.chunks(1).map(|one| (one, table(one, levels, precision))).collect()
}

/// The transitions of [`Recursive`], for so many levels.
fn table(sections: &[Section], levels: u64, precision: Precision) -> Vec<f64> {
    let (mut transition, mut numbers) = (Transition::of_one_sample(sections), Vec::new());
    for level in 0..levels {
        transition = transition.power(if level == 0 { Recursive::CHUNK } else { Recursive::FAN });
        for &Wide(high, low) in transition.0.iter().flatten() {
            let rounded = precision.round(high);
            numbers.extend([rounded, (high - rounded) + low]);
        }
    }
    numbers
}
