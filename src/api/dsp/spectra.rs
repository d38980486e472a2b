//! The frames of a signal, and their power spectral densities.

use super::windows::{Symmetry, Window};
use super::{Coefficients, Plan, Plane, positive, record};
use crate::api::object::Shape;
use crate::api::signal::ensure_one_row;
use crate::api::statistics::{Norm, Statistic, Table};
use crate::api::view::View;
use crate::api::{Axis, Call, Part};
use crate::backend::Device;
use crate::error::{Result, ensure};
use crate::graph::{Range, Value};
use crate::ir::{Layout, Lines, Map};
use crate::math;

/// A transform adds up the powers of so many frames at most. Such a plain sum loses next to nothing.
const MOST_SUMMED: u64 = 16;
/// It leaves at least this many sums, which keep a large device busy, and each row of them comes from at
/// most this many points, which have room between its passes.
const SUMMED_POINTS: u64 = 1 << 22;

/// What becomes of the frames' densities.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Estimate {
    /// Each is a row.
    Spectrogram,
    /// Their mean.
    Welch,
}

pub fn frames(call: Call, x: Part, len: i64, hop: i64) -> Result<()> {
    let (len, hop) = (positive("Len", len)?, positive("Hop", hop)?);
    record(call, [x], |[x]| {
        let shape = framed(x, len, hop)?;
        let make = move |[x]: [Plane; 1], _| Ok(Plane::frames(&x.value, shape, hop));
        Ok(Plan::new(shape, x.element().complex, make).for_matrix())
    })
}

/// With a periodic Hann window.
pub fn with_hann(
    call: Call,
    estimate: Estimate,
    x: Part,
    len: i64,
    hop: i64,
    rate: f64,
) -> Result<()> {
    let (len, hop) = (positive("Len", len)?, positive("Hop", hop)?);
    // The sum of the window's squares.
    let energy: f64 = if len < 3 { 1.0 } else { 0.375 * len as f64 };
    let scale = rate_scale(rate)? / energy.sqrt();
    record(call, [x], |[x]| {
        let point = move |k| scale * Window::HANNING.at(k, len, Symmetry::Periodic);
        let plan = densities(estimate, x, len, hop, |_, points| Ok(points))?;
        Ok(plan.with(Coefficients(len, Box::new(point))))
    })
}

pub fn with_window(
    call: Call,
    estimate: Estimate,
    x: Part,
    window: Part,
    hop: i64,
    rate: f64,
) -> Result<()> {
    let (hop, scale) = (positive("Hop", hop)?, rate_scale(rate)?);
    record(call, [x, window], |[x, window]| {
        ensure_one_row(window).and(window.ensure_kind(false))?;
        let (device, len) = (x.device(), window.len());
        ensure!(len > 0, InvalidArgument, "{} is empty", window.part.label);
        densities(estimate, x, len, hop, move |[_, window]: &[Plane; 2], _| {
            let table =
                Table { device, lines: Lines::new(Axis::Rows, 1, len), value: &window.value };
            let norm = table.statistic(Statistic::Norm(Norm::L2))?.view(len, Map::FIRST);
            window.map(&math::DIVIDE, [norm])?.map(&math::MUL, [window.constant(scale)])
        })
    })
}

fn rate_scale(rate: f64) -> Result<f64> {
    let is_sound = (1e-30..=1e30).contains(&rate);
    ensure!(is_sound, InvalidArgument, "SampleRate = {rate:?} is outside 1e-30..1e30");
    Ok(1.0 / rate.sqrt())
}

fn framed(x: View, len: u64, hop: u64) -> Result<Shape> {
    ensure_one_row(x)?;
    Ok(Shape { rows: x.len().checked_sub(len).map_or(0, |rest| rest / hop + 1), cols: len })
}

/// `window` gives one whose squares add up to 1 / the sample rate, so that no other scale is needed.
fn densities<const N: usize>(
    estimate: Estimate,
    x: View,
    len: u64,
    hop: u64,
    window: impl Fn(&[Plane; N], Plane) -> Result<Plane> + 'static,
) -> Result<Plan<N>> {
    let (frames, device, complex) = (framed(x, len, hop)?, x.device(), x.element().complex);
    let bins = if complex { len } else { Layout::Half.cols(len) };
    if estimate == Estimate::Spectrogram {
        let make = move |operands: [Plane; N], coefficients| {
            let window = window(&operands, coefficients)?;
            let tapered = tapered(&Plane::frames(&operands[0].value, frames, hop), &window)?;
            let power = tapered.spectrum()?.map(&math::POWER_SPECTRUM, [])?;
            if complex {
                return Ok(power);
            }
            let mirrored = Plane::new(power.in_cols(mirrored_bins(len)), power.shape);
            power.map(&math::MUL, [mirrored.map(&math::ADD, [power.constant(1.0)])?.value])
        };
        return Ok(Plan::new(Shape { cols: bins, ..frames }, false, make).for_matrix());
    }
    let (label, own) = (x.part.label, x.len());
    ensure!(frames.rows > 0, InvalidArgument, "{label}.Length = {own} is below a frame of {len}");
    Ok(Plan::new(Shape::row(bins), false, move |operands: [Plane; N], coefficients| {
        let (stream, window) = (&operands[0].value, window(&operands, coefficients)?);
        match complex {
            true => mean_power(device, &Plane::frames(stream, frames, hop), &window, 1.0),
            false => one_sided_mean(device, stream, frames, hop, &window),
        }
    }))
}

/// The bins of a real frame's spectrum that also stand for their negative frequencies.
fn mirrored_bins(len: u64) -> std::ops::Range<u64> {
    1..len.div_ceil(2)
}

fn tapered(frames: &Plane, window: &Plane) -> Result<Plane> {
    frames.map(&math::MUL, [frames.in_each_row(&window.value)])
}

/// Of complex frames under `gain` times the window.
fn mean_power(device: &'static Device, frames: &Plane, window: &Plane, gain: f64) -> Result<Plane> {
    let Shape { rows, cols } = frames.shape;
    let summed = (rows * cols / SUMMED_POINTS).min(SUMMED_POINTS / cols).clamp(1, MOST_SUMMED);
    // Shrunk by a power of two, a sum is in range whenever its terms are.
    let shrink = 0.5_f64.powi(summed.next_power_of_two().ilog2().div_ceil(2) as i32);
    let window = window.map(&math::MUL, [window.constant(gain * shrink)])?;
    let sums = tapered(frames, &window)?.fft_to_power(summed)?;

    let lines = Lines::new(Axis::Cols, sums.shape.rows, cols);
    let mean = Table { device, lines, value: &sums.value }.statistic(Statistic::Mean)?;
    let factor = sums.shape.rows as f64 / (rows as f64 * shrink * shrink);
    Plane::new(mean, Shape::row(cols)).map(&math::MUL, [sums.constant(factor)])
}

/// Two real frames go as the parts of a complex one. Its powers at a frequency and at the negative of
/// that add up to those of both frames.
fn one_sided_mean(
    device: &'static Device,
    stream: &Value,
    Shape { rows, cols: len }: Shape,
    hop: u64,
    window: &Plane,
) -> Result<Plane> {
    let pairs = Shape { rows: rows.div_ceil(2), cols: len };
    let start = (rows - pairs.rows) * hop;
    let later = stream.slice(Range { start, len: (pairs.rows - 1) * hop + len });
    let mut later = Plane::frames(&later, pairs, hop);
    if rows % 2 == 1 {
        // The middle frame is among the earlier ones too.
        let rest = Range { start: len, len: pairs.len() - len };
        later = later.map(&math::MUL, [Value::within(pairs.len(), rest, later.precision())])?;
    }
    let packed = Plane::frames(stream, pairs, hop).map(&math::REAL_TO_CPLX, [later.value])?;
    // Halved, a pair's power is in range whenever those of its frames are.
    let mean = mean_power(device, &packed, window, 0.5)?;

    let (bins, count) = (Shape::row(Layout::Half.cols(len)), mirrored_bins(len).count() as u64);
    let mut sum = mean.block([0, 0], bins);
    if count > 0 {
        let negative = mean.value.view(count, Map::Linear { offset: len as i64 - 1, stride: -1 });
        let negative = Plane::new(negative, Shape::row(count)).among_zeros(bins.cols, 1, count)?;
        sum = sum.map(&math::ADD, [negative])?;
    }
    sum.map(&math::MUL, [sum.constant(4.0 * pairs.rows as f64 / rows as f64)])
}
