//! Convolutions by transforms, correlation, and convolutions of images.

use super::scale::Exponents;
use super::{Plan, Plane, record};
use crate::api::formula::promote;
use crate::api::object::Shape;
use crate::api::signal::ensure_one_row;
use crate::api::view::View;
use crate::api::{Call, Part, member};
use crate::backend::Device;
use crate::error::{Result, ensure};
use crate::graph::Range;
use crate::ir::{Filter, ImageFilter, Map, Signal, StepKind};
use crate::math;

/// A correlation with up to so many terms to an output is summed directly.
const DIRECT_TERMS: u64 = 256;
/// A block is at least this many times as long as the taps, which bounds the share of its overlap.
const BLOCK_PER_TAP: u64 = 4;
const SHORTEST_BLOCK: u64 = 1024;

/// Which part of the full convolution is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Full,
    /// The middle, as long as the first operand.
    Same,
    /// Where one operand lies wholly inside the other.
    Valid,
}

impl Mode {
    fn of(code: i64) -> Result<Self> {
        member("Mode", &[Self::Full, Self::Same, Self::Valid], code)
    }

    /// The start and length of the part along one axis, given the operands' lengths there.
    fn part(self, n: u64, m: u64) -> [u64; 2] {
        match self {
            _ if n == 0 || m == 0 => [0, 0],
            Self::Full => [0, n + m - 1],
            Self::Same => [(m - 1) / 2, n],
            Self::Valid => [n.min(m) - 1, n.abs_diff(m) + 1],
        }
    }
}

/// Of the taps along one axis, the first and the number of those that bring any of `n` samples into a part.
fn taps_in_reach(n: u64, m: u64, [start, len]: [u64; 2]) -> [u64; 2] {
    let first = (start + 1).saturating_sub(n);
    [first, m.min(start + len) - first]
}

pub fn by_fft(call: Call, x: Part, taps: Part, mode: i64) -> Result<()> {
    along_rows(call, [x, taps], mode, Ok, overlap_save)
}

pub fn correlate(call: Call, x: Part, taps: Part, mode: i64) -> Result<()> {
    let mirrored = |taps: Plane| {
        let count = taps.shape.cols;
        let reversed = taps.value.view(count, Map::Linear { offset: count as i64 - 1, stride: -1 });
        Plane::new(reversed, taps.shape).map(&math::CONJ, [])
    };
    along_rows(call, [x, taps], mode, mirrored, |device, x, taps, part @ [first, outputs]| {
        if x.shape.cols.min(taps.shape.cols) > DIRECT_TERMS {
            return overlap_save(device, x, taps, part);
        }
        let [x, taps] = longer_first(x, taps);
        let (count, complex_taps) = (taps.shape.cols, taps.is_complex());
        let filter = Filter { taps: count, complex_taps, first, factor: 1, outputs };
        Ok(x.step(StepKind::Filter(filter), Some(&taps.value)))
    })
}

/// `arrange` gives the taps to convolve with, and `convolve` a [part](Mode::part) of each row's convolution.
fn along_rows(
    call: Call,
    operands: [Part; 2],
    mode: i64,
    arrange: fn(Plane) -> Result<Plane>,
    convolve: fn(&'static Device, Plane, Plane, [u64; 2]) -> Result<Plane>,
) -> Result<()> {
    let mode = Mode::of(mode)?;
    record(call, operands, |[x, taps]| {
        ensure_one_row(taps)?;
        let [start, cols] = mode.part(x.shape().cols, taps.len());
        let (shape, device) = (Shape { cols, ..x.shape() }, x.device());
        Ok(Plan::new(shape, is_complex([x, taps]), move |[x, taps], _| {
            let [first, count] = taps_in_reach(x.shape.cols, taps.shape.cols, [start, cols]);
            let taps = arrange(taps)?.block([0, first], Shape::row(count));
            convolve(device, x, taps, [start - first, cols])
        }))
    })
}

fn is_complex(operands: [View; 2]) -> bool {
    operands.iter().any(|operand| operand.element().complex)
}

/// Two single rows give the same either way round.
fn longer_first(x: Plane, taps: Plane) -> [Plane; 2] {
    if x.shape.rows == 1 && x.shape.cols < taps.shape.cols { [taps, x] } else { [x, taps] }
}

/// Both complex if either is, so that their spectra are laid out alike.
fn of_one_kind(operands: [Plane; 2]) -> Result<[Plane; 2]> {
    let complex = operands.iter().any(Plane::is_complex);
    let [x, y] = operands.map(|Plane { value, shape }| {
        promote(shape.len(), value, complex).map(|value| Plane::new(value, shape))
    });
    Ok([x?, y?])
}

/// The inverse of [`Plane::spectrum`] for rows like those of `like`.
fn from_spectrum(spectrum: &Plane, like: &Plane) -> Result<Plane> {
    if like.is_complex() { spectrum.ifft() } else { spectrum.ifft_to_real(like.shape.cols) }
}

/// Each block is convolved circularly, and its start, which has wrapped round, is dropped. The rows
/// lie in one stream, with enough zeros between them that no block holds samples of two.
fn overlap_save(
    device: &'static Device,
    x: Plane,
    taps: Plane,
    [first, cols]: [u64; 2],
) -> Result<Plane> {
    let [x, taps] = of_one_kind(longer_first(x, taps))?;
    let (rows, count) = (x.shape.rows, taps.shape.cols);
    let outputs = x.shape.cols + count - 1;
    let (len, overlap) = match (BLOCK_PER_TAP * count).next_power_of_two().max(SHORTEST_BLOCK) {
        len if len < outputs => (len, count - 1),
        _ => (quick_length(outputs), 0),
    };
    // Two real blocks that follow one another go as the parts of a complex one. Real taps keep them apart.
    let is_packed = !x.is_complex() && overlap > 0;
    let hop = len - overlap;
    let stride = if is_packed { 2 * hop } else { hop };
    let pitch = outputs.next_multiple_of(stride);
    let stream = x.among_zeros(overlap + rows * pitch, overlap, pitch)?;
    let frames = |start, cols| {
        let rest = stream.slice(Range { start, len: overlap + rows * pitch - start });
        Plane::frames(&rest, Shape { rows: rows * pitch / stride, cols }, stride)
    };
    let blocks = if is_packed {
        frames(0, len).map(&math::REAL_TO_CPLX, [frames(hop, len).value])?
    } else {
        frames(0, len)
    };

    let (own, of_taps) = (
        Exponents::of_rows(device, &frames(0, overlap + stride))?,
        Exponents::of_whole(device, &taps)?,
    );
    let spectra = own.remove(&blocks)?.spectrum()?;
    let taps = of_taps.remove(&taps)?.padded(Shape::row(len))?;
    let gains = if is_packed { taps.fft()? } else { taps.spectrum()? };
    let filtered = spectra.map(&math::MUL, [spectra.in_each_row(&gains.value)])?;
    let kept = match is_packed {
        true => filtered.ifft_to_parts(overlap)?,
        false => from_spectrum(&filtered, &blocks)?
            .block([0, overlap], Shape { cols: hop, ..blocks.shape }),
    };
    let full = Plane::new(own.plus(&of_taps)?.restore(&kept)?.value, Shape { rows, cols: pitch });
    Ok(full.block([0, first], Shape { rows, cols }))
}

/// The least length from `len` on that is 1, 3 or 5 times a power of two. Those transform quickly,
/// and are few, as each needs a kernel of its own.
fn quick_length(len: u64) -> u64 {
    [1, 3, 5]
        .map(|odd| odd * len.div_ceil(odd).next_power_of_two())
        .into_iter()
        .fold(u64::MAX, Ord::min)
}

pub fn of_image(call: Call, x: Part, kernel: Part, mode: i64) -> Result<()> {
    let mode = Mode::of(mode)?;
    record(call, [x, kernel], |[x, kernel]| {
        let (own, other) = (x.shape(), kernel.shape());
        let covers = |a: Shape, b: Shape| a.rows >= b.rows && a.cols >= b.cols;
        ensure!(
            mode != Mode::Valid || covers(own, other) || covers(other, own),
            InvalidArgument,
            "{} is {own} and {} is {other}, but for cmValid one must fit inside the other",
            x.part.label,
            kernel.part.label
        );
        let ([top, rows], [left, cols]) =
            (mode.part(own.rows, other.rows), mode.part(own.cols, other.cols));
        let (shape, device) = (Shape { rows, cols }, x.device());
        Ok(Plan::new(shape, is_complex([x, kernel]), move |[x, kernel], _| {
            let [down, height] = taps_in_reach(own.rows, other.rows, [top, rows]);
            let [right, width] = taps_in_reach(own.cols, other.cols, [left, cols]);
            let kernel = kernel.block([down, right], Shape { rows: height, cols: width });
            let first = [top - down, left - right];
            let [x, kernel] =
                if own.len() < kernel.shape.len() { [kernel, x] } else { [x, kernel] };
            if kernel.shape.len() <= ImageFilter::MOST_TAPS {
                summed(&x, &kernel, first, shape)
            } else {
                let (own, other) =
                    (Exponents::of_whole(device, &x)?, Exponents::of_whole(device, &kernel)?);
                let full = transformed(own.remove(&x)?, other.remove(&kernel)?)?;
                own.plus(&other)?.restore(&full.block(first, shape))
            }
        }))
    })
}

/// A block of the full convolution. The step takes real taps, so complex ones go in two parts.
fn summed(x: &Plane, kernel: &Plane, first: [u64; 2], shape: Shape) -> Result<Plane> {
    if kernel.is_complex() {
        let part = |part| summed(x, &kernel.map(part, [])?, first, shape);
        let imaginary = part(&math::IMAG_PART)?.map(&math::MUL_I, [])?;
        return part(&math::REAL_PART)?.map(&math::ADD, [imaginary.value]);
    }
    let taps = [kernel.shape.rows, kernel.shape.cols];
    let filter = ImageFilter { taps, first, outputs: [shape.rows, shape.cols] };
    Ok(x.step(StepKind::Signal(Signal::Image(filter)), Some(&kernel.value)))
}

/// The full convolution, with zeros to the right and below. The spectra stay transposed.
fn transformed(x: Plane, kernel: Plane) -> Result<Plane> {
    let [x, kernel] = of_one_kind([x, kernel])?;
    let rows = quick_length(x.shape.rows + kernel.shape.rows - 1);
    let cols = quick_length(x.shape.cols + kernel.shape.cols - 1);
    let (x, kernel) = (x.padded(Shape { rows, cols })?, kernel.padded(Shape { rows, cols })?);
    let spectrum = |image: &Plane| image.spectrum()?.transposed().fft();
    let product = spectrum(&x)?.map(&math::MUL, [spectrum(&kernel)?.value])?;
    from_spectrum(&product.ifft()?.transposed(), &x)
}
