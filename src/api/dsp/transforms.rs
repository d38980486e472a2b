//! Transforms that come from the Fourier transform of rows.

use super::scale::Exponents;
use super::{Plan, Plane, record};
use crate::api::formula::apply;
use crate::api::object::Shape;
use crate::api::signal::real_length;
use crate::api::{Call, Part};
use crate::error::Result;
use crate::ir::Layout;
use crate::math;

pub fn fft_2d(call: Call, x: Part) -> Result<()> {
    record(call, [x], |[x]| {
        Ok(Plan::new(x.shape(), true, |[x], _| down_columns(&x.fft()?, Plane::fft)))
    })
}

pub fn ifft_2d(call: Call, x: Part) -> Result<()> {
    record(call, [x], |[x]| {
        Ok(Plan::new(x.shape(), true, |[x], _| down_columns(&x.ifft()?, Plane::ifft)))
    })
}

pub fn fft_2d_from_real(call: Call, x: Part) -> Result<()> {
    record(call, [x], |[x]| {
        x.ensure_kind(false)?;
        let shape = Shape { cols: Layout::Half.cols(x.shape().cols), ..x.shape() };
        Ok(Plan::new(shape, true, |[x], _| down_columns(&x.spectrum()?, Plane::fft)))
    })
}

pub fn ifft_2d_to_real(call: Call, x: Part, length: Option<i64>) -> Result<()> {
    record(call, [x], |[x]| {
        let cols = real_length(x, length)?;
        Ok(Plan::new(Shape { cols, ..x.shape() }, false, move |[x], _| {
            down_columns(&x, Plane::ifft)?.ifft_to_real(cols)
        }))
    })
}

fn down_columns(x: &Plane, transform: fn(&Plane) -> Result<Plane>) -> Result<Plane> {
    Ok(transform(&x.transposed())?.transposed())
}

/// The positive frequencies are doubled, and the negative ones dropped.
pub fn hilbert(call: Call, x: Part) -> Result<()> {
    record(call, [x], |[x]| {
        x.ensure_kind(false)?;
        let device = x.device();
        Ok(Plan::new(x.shape(), true, move |[x], _| {
            let exponents = Exponents::of_rows(device, &x)?;
            let (n, spectrum) = (x.shape.cols, exponents.remove(&x)?.fft()?);
            let ones = [0..n / 2 + 1, 1..n.div_ceil(2)].map(|cols| spectrum.in_cols(cols));
            let gains = apply(x.shape.len(), &math::ADD, ones)?;
            exponents.restore(&spectrum.map(&math::MUL, [gains])?.ifft()?)
        }))
    })
}

pub fn dct(call: Call, x: Part) -> Result<()> {
    of_real_rows(call, x, Plane::dct)
}

pub fn idct(call: Call, x: Part) -> Result<()> {
    of_real_rows(call, x, Plane::idct)
}

fn of_real_rows(call: Call, x: Part, transform: fn(&Plane) -> Result<Plane>) -> Result<()> {
    record(call, [x], |[x]| {
        x.ensure_kind(false)?;
        Ok(Plan::new(x.shape(), false, move |[x], _| transform(&x)))
    })
}
