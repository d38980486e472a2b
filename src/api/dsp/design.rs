//! The coefficients of filters. A digital frequency is a fraction of half the sample rate.

use std::f64::consts::{FRAC_PI_2, PI};

use num_complex::Complex64;

use super::recursive::MOST_SECTIONS;
use super::windows::{Symmetry, Window};
use super::{Coefficients, Plan, record};
use crate::api::object::Shape;
use crate::api::{Call, member};
use crate::error::{Result, ensure};

const MOST_TAPS: i64 = 1 << 22;

/// Without a `beta` for Kaiser's window, it takes Hamming's.
pub fn fir_low_pass(call: Call, count: i64, cutoff: f64, beta: Option<f64>) -> Result<()> {
    let fits = (1..=MOST_TAPS).contains(&count);
    ensure!(fits, InvalidArgument, "Count = {count} is outside 1..{MOST_TAPS}");
    ensure_digital("CutoffFreq", cutoff)?;
    let window = beta.map_or(Ok(Window::HAMMING), Window::kaiser)?;
    give(call, count as u64, low_pass(count as u64, cutoff, window))
}

/// Each tap of a windowed sinc with a gain of 1 at frequency 0.
pub(super) fn low_pass(count: u64, cutoff: f64, window: Window) -> impl Fn(u64) -> f64 + Copy {
    let tap = move |k: u64| {
        let x = PI * cutoff * (k as f64 - 0.5 * (count - 1) as f64);
        window.at(k, count, Symmetry::Symmetric) * if x == 0.0 { 1.0 } else { libm::sin(x) / x }
    };
    let gain = pairwise_sum(0, count, &tap);
    move |k| tap(k) / gain
}

fn pairwise_sum(start: u64, len: u64, term: &impl Fn(u64) -> f64) -> f64 {
    match len / 2 {
        0 => term(start),
        half => pairwise_sum(start, half, term) + pairwise_sum(start + half, len - half, term),
    }
}

fn ensure_digital(name: &str, frequency: f64) -> Result<()> {
    ensure!(
        frequency > 0.0 && frequency < 1.0,
        InvalidArgument,
        "{name} = {frequency:?} is not between 0 and 1, which stands for half the sample rate"
    );
    Ok(())
}

fn give(call: Call, len: u64, number: impl Fn(u64) -> f64 + Clone + 'static) -> Result<()> {
    record(call, [], |[]| {
        let plan = Plan::new(Shape::row(len), false, |[], numbers| Ok(numbers));
        Ok(plan.with(Coefficients(len, Box::new(number.clone()))))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passes {
    Low,
    High,
    Band,
    AllButBand,
}

/// A numerator and a denominator, each from the highest power of s or z.
type Section = [[f64; 3]; 2];

/// `edges` has one frequency or two, each with its name.
pub fn butterworth(
    call: Call,
    order: i64,
    edges: &[(&str, f64)],
    kind: i64,
    is_analog: bool,
) -> Result<()> {
    use Passes::*;
    let passes = member("FilterType", &[Low, High, Band, AllButBand], kind)?;
    let fits = (1..=MOST_SECTIONS as i64).contains(&order);
    ensure!(fits, InvalidArgument, "Order = {order} is outside 1..{MOST_SECTIONS}");
    let (needed, given) = (if matches!(passes, Low | High) { 1 } else { 2 }, edges.len());
    ensure!(
        given == needed,
        InvalidArgument,
        "the number of frequencies is {given}, but this FilterType takes {needed}"
    );
    for &(name, frequency) in edges {
        if is_analog {
            let fits = (1e-15..=1e15).contains(&frequency);
            ensure!(fits, InvalidArgument, "{name} = {frequency:?} is outside 1e-15..1e15");
        } else {
            ensure_digital(name, frequency)?;
        }
    }
    let [low, high] = [edges[0].1, edges[given - 1].1];
    let rises = given == 1 || low < high;
    ensure!(rises, InvalidArgument, "LowFreq = {low:?} is not below HighFreq = {high:?}");

    let sections: Vec<Section> = if is_analog {
        analog(order, passes, [low, high])
    } else {
        let warped = [low, high].map(|frequency| libm::tan(FRAC_PI_2 * frequency));
        analog(order, passes, warped).into_iter().map(bilinear).collect()
    };
    let numbers = sections.as_flattened().as_flattened().to_vec();
    give(call, numbers.len() as u64, move |k| numbers[k as usize])
}

/// The sharpest sections come last. Each has its own share of the gain: all of it in one could
/// underflow in single precision.
fn analog(order: i64, passes: Passes, [low, high]: [f64; 2]) -> Vec<Section> {
    let (square, width) = (low * high, high - low);
    let zeros = match passes {
        Passes::Low => [0.0, 0.0, square],
        Passes::High => [1.0, 0.0, 0.0],
        Passes::Band => [0.0, width, 0.0],
        Passes::AllButBand => [1.0, 0.0, square],
    };
    let with_pole = |pole: Complex64| [zeros, [1.0, -2.0 * pole.re, pole.norm_sqr()]];

    let mut sections = Vec::new();
    if order % 2 == 1 {
        sections.push(match passes {
            Passes::Low => [[0.0, 0.0, low], [0.0, 1.0, low]],
            Passes::High => [[0.0, 1.0, 0.0], [0.0, 1.0, low]],
            Passes::Band | Passes::AllButBand => [zeros, [1.0, width, square]],
        });
    }
    for k in (0..order / 2).rev() {
        let (sin, cos) = libm::sincos(FRAC_PI_2 * (2 * k + 1) as f64 / order as f64);
        let pole = Complex64::new(-sin, cos);
        if matches!(passes, Passes::Low | Passes::High) {
            sections.push(with_pole(pole * low));
            continue;
        }
        // The roots of s² - pole·width·s + square. The lesser comes from their product, as a
        // difference would cancel.
        let mean = pole * (0.5 * width);
        let root = (mean * mean - square).sqrt();
        let greater = if (mean * root.conj()).re > 0.0 { mean + root } else { mean - root };
        sections.extend([greater, square / greater].map(with_pole));
    }
    sections
}

/// Puts (z - 1) / (z + 1) for s.
fn bilinear(section: Section) -> Section {
    let is_first_order = section[1][0] == 0.0;
    let [b, a] = section.map(|[c2, c1, c0]| match is_first_order {
        true => [c1 + c0, c0 - c1, 0.0],
        false => [c2 + c1 + c0, 2.0 * (c0 - c2), c2 - c1 + c0],
    });
    [b, a].map(|terms| terms.map(|term| term / a[0]))
}
