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

/// A transform adds up the powers of so many rows at most. Such a plain sum loses next to nothing.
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
        let densities = Densities::new(estimate, x, len, hop)?;
        let scale = scale * densities.gain();
        let point = move |k| scale * Window::HANNING.at(k, len, Symmetry::Periodic);
        Ok(densities.plan(|_, points| Ok(points)).with(Coefficients(len, Box::new(point))))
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
        let densities = Densities::new(estimate, x, len, hop)?;
        let scale = scale * densities.gain();
        Ok(densities.plan(move |[_, window]: &[Plane; 2], _| {
            let table =
                Table { device, lines: Lines::new(Axis::Rows, 1, len), value: &window.value };
            let norm = table.statistic(Statistic::Norm(Norm::L2))?.view(len, Map::FIRST);
            window.map(&math::DIVIDE, [norm])?.map(&math::MUL, [window.constant(scale)])
        }))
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

/// An estimate from the frames of one signal.
#[derive(Clone, Copy)]
struct Densities {
    estimate: Estimate,
    device: &'static Device,
    frames: Shape,
    hop: u64,
    complex: bool,
}

impl Densities {
    fn new(estimate: Estimate, x: View, len: u64, hop: u64) -> Result<Self> {
        let (frames, label, own) = (framed(x, len, hop)?, x.part.label, x.len());
        let has_mean = estimate != Estimate::Welch || frames.rows > 0;
        ensure!(has_mean, InvalidArgument, "{label}.Length = {own} is below a frame of {len}");
        Ok(Self { estimate, device: x.device(), frames, hop, complex: x.element().complex })
    }

    /// The complex rows that Welch's method transforms. Two real frames go as the parts of one.
    fn packed(self) -> Shape {
        Shape { rows: self.frames.rows.div_ceil(if self.complex { 1 } else { 2 }), ..self.frames }
    }

    /// How many of their powers a transform adds up.
    fn summed(self) -> u64 {
        let Shape { rows, cols } = self.packed();
        (rows.saturating_mul(cols) / SUMMED_POINTS).min(SUMMED_POINTS / cols).clamp(1, MOST_SUMMED)
    }

    /// A power of two for the window, with which a sum of powers is in range whenever each frame's are.
    fn gain(self) -> f64 {
        // A pair's power is up to 4 times that of a frame.
        let growth = match self.estimate {
            Estimate::Spectrogram => 1,
            Estimate::Welch => self.summed() * if self.complex { 1 } else { 4 },
        };
        1.0 / f64::from(1 << growth.next_power_of_two().ilog2().div_ceil(2))
    }

    /// `window` gives one whose squares add up to 1 / the sample rate, times the [gain](Self::gain).
    fn plan<const N: usize>(
        self,
        window: impl Fn(&[Plane; N], Plane) -> Result<Plane> + 'static,
    ) -> Plan<N> {
        let len = self.frames.cols;
        let bins = if self.complex { len } else { Layout::Half.cols(len) };
        let make = move |operands: [Plane; N], coefficients| {
            let (stream, window) = (&operands[0].value, window(&operands, coefficients)?);
            match self.estimate {
                Estimate::Spectrogram => self.of_each_frame(stream, &window),
                Estimate::Welch => self.mean(stream, &window),
            }
        };
        match self.estimate {
            Estimate::Spectrogram => {
                Plan::new(Shape { cols: bins, ..self.frames }, false, make).for_matrix()
            }
            Estimate::Welch => Plan::new(Shape::row(bins), false, make),
        }
    }

    fn of_each_frame(self, stream: &Value, window: &Plane) -> Result<Plane> {
        let tapered = tapered(&Plane::frames(stream, self.frames, self.hop), window)?;
        let power = tapered.spectrum()?.map(&math::POWER_SPECTRUM, [])?;
        if self.complex {
            return Ok(power);
        }
        let mirrored = Plane::new(power.in_cols(mirrored_bins(self.frames.cols)), power.shape);
        power.map(&math::MUL, [mirrored.map(&math::ADD, [power.constant(1.0)])?.value])
    }

    fn mean(self, stream: &Value, window: &Plane) -> Result<Plane> {
        let rows = match self.complex {
            true => Plane::frames(stream, self.frames, self.hop),
            false => self.pairs(stream)?,
        };
        let sums = tapered(&rows, window)?.fft_to_power(self.summed())?;
        let Shape { rows: count, cols } = sums.shape;
        let lines = Lines::new(Axis::Cols, count, cols);
        let table = Table { device: self.device, lines, value: &sums.value };
        let mean = Plane::new(table.statistic(Statistic::Mean)?, Shape::row(cols));
        let mean = if self.complex { mean } else { one_sided(&mean)? };
        let factor = count as f64 / (self.frames.rows as f64 * self.gain() * self.gain());
        mean.map(&math::MUL, [mean.constant(factor)])
    }

    /// The earlier half of the real frames, with the later half as their imaginary parts.
    fn pairs(self, stream: &Value) -> Result<Plane> {
        let (Self { frames: Shape { rows, cols: len }, hop, .. }, pairs) = (self, self.packed());
        let start = (rows - pairs.rows) * hop;
        let later = stream.slice(Range { start, len: (pairs.rows - 1) * hop + len });
        let mut later = Plane::frames(&later, pairs, hop);
        if rows % 2 == 1 {
            // The middle frame is among the earlier ones too.
            let rest = Range { start: len, len: pairs.len() - len };
            later = later.map(&math::MUL, [Value::within(pairs.len(), rest, later.precision())])?;
        }
        Plane::frames(stream, pairs, hop).map(&math::REAL_TO_CPLX, [later.value])
    }
}

/// The bins of a real frame's spectrum that also stand for their negative frequencies.
fn mirrored_bins(len: u64) -> std::ops::Range<u64> {
    1..len.div_ceil(2)
}

fn tapered(frames: &Plane, window: &Plane) -> Result<Plane> {
    frames.map(&math::MUL, [frames.in_each_row(&window.value)])
}

/// A pair's powers at a frequency and at the negative of that add up to those of both its frames.
fn one_sided(powers: &Plane) -> Result<Plane> {
    let len = powers.shape.cols;
    let (bins, count) = (Shape::row(Layout::Half.cols(len)), mirrored_bins(len).count() as u64);
    let positive = powers.block([0, 0], bins);
    if count == 0 {
        return Ok(positive);
    }
    let negative = powers.value.view(count, Map::Linear { offset: len as i64 - 1, stride: -1 });
    let negative = Plane::new(negative, Shape::row(count)).among_zeros(bins.cols, 1, count)?;
    positive.map(&math::ADD, [negative])
}
