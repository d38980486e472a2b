//! The greatest and least elements, and their positions.

use num_complex::Complex64 as C;

use crate::call::{Out, Refusal};
use crate::estimate::Estimate;
use crate::number::{Number, Precision};
use crate::reduce::own;
use crate::step::{Outcome, Step};

pub fn call(step: &mut Step) -> Outcome {
    let signs: &[f64] = match step.call.method {
        "Max" | "Maxc" => &[1.0],
        "Min" | "Minc" => &[-1.0],
        "MaxMin" => &[1.0, -1.0],
        _ => return Err(Refusal::Unknown),
    };
    let outs = step.call.outs();
    let complex = outs.contains(&Out::Cplx);
    let terms = own(step, complex, 1)?;
    let precision = step.layout(step.this()).element.precision;

    let mut results = Vec::new();
    for sign in signs {
        let key =
            |z: C| if complex { (sign * z.norm(), sign * z.arg()) } else { (sign * z.re, 0.0) };
        let better =
            |best: usize, k: usize| if key(terms[k]) > key(terms[best]) { k } else { best };
        let nan = terms.iter().position(|z| z.is_nan());
        let best = nan.unwrap_or_else(|| (0..terms.len()).fold(0, better));

        let is_doubtful = complex
            && nan.is_none()
            && terms.iter().any(|&z| is_near_tie(z, terms[best], precision));
        let estimate = if is_doubtful { Estimate::open } else { Estimate::exact };
        results.extend(estimate(Number::of_kind(complex, terms[best])).parts(complex));
        if outs.contains(&Out::Int) {
            results.extend(estimate(Number::Whole(step.this().index + best as i64)).parts(false));
        }
    }
    Ok(results)
}

/// Whether rounding may decide the order. Mirror images have the very same modulus.
fn is_near_tie(a: C, b: C, precision: Precision) -> bool {
    let near = |x: f64, y: f64| {
        let slack = 4.0 * precision.epsilon() * x.abs().min(y.abs()) + precision.least_normal();
        precision.round(x) == precision.round(y) || (x - y).abs() <= slack
    };
    let mirrored = (a.re.abs(), a.im.abs()) == (b.re.abs(), b.im.abs());
    a != b && near(a.norm(), b.norm()) && (!mirrored || near(a.arg(), b.arg()))
}
