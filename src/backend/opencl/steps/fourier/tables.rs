//! The constants of a transform, computed on the host in double precision and rounded once.

use std::f64::consts::PI;

use clvec_planners::Planner;
use num_complex::Complex64;
use rustfft::FftDirection;

use super::shape::PassShape;
use crate::backend::plans::{cosine_factor, root};
use crate::ir::{Element, Fourier, Precision};

/// One array of complex numbers, and where each table starts in it.
#[derive(Default)]
pub struct Tables {
    pub bytes: Vec<u8>,
    /// For each pass, those between its stages.
    pub twiddles: Vec<u64>,
    /// Those between passes are products of an entry of each of these two.
    pub coarse: u64,
    pub fine: u64,
    pub fine_bits: u64,
    /// For Bluestein's algorithm.
    pub chirp: u64,
    pub spectrum: u64,
    /// For the pass over pairs of real numbers.
    pub paired_twiddles: u64,
    pub untangling: u64,
}

impl Tables {
    /// Those of Bluestein's algorithm take up to this much of the host's memory to make.
    pub const MOST_BYTES_PER_POINT: u64 = 6 * size_of::<Complex64>() as u64;

    /// For `passes` over `size` points.
    pub fn new(
        fourier: Fourier,
        size: u64,
        passes: &[PassShape],
        paired: Option<PassShape>,
        precision: Precision,
    ) -> Self {
        let (mut tables, len) = (Self::default(), fourier.len);
        if fourier.is_cosine() {
            tables.append(precision, [Complex64::new(1.0, -1.0)]);
            tables.append(precision, (0..len).map(|k| cosine_factor(k, len)));
        } else {
            tables.append(precision, [Complex64::new(1.0, -1.0) / len as f64]);
        }
        for pass in passes {
            let start = tables.append(precision, stage_twiddles(*pass));
            tables.twiddles.push(start);
        }
        if let Some(pass) = paired {
            tables.paired_twiddles = tables.append(precision, stage_twiddles(pass));
            let factors = (0..len / 2).map(|k| root(k, len) * Complex64::new(0.0, -0.5));
            tables.untangling = tables.append(precision, factors);
        }
        if passes.len() > 1 {
            tables.fine_bits = size.ilog2().div_ceil(2).into();
            let step = 1 << tables.fine_bits;
            let coarse = (0..size.div_ceil(step)).map(|k| root(k * step, size));
            tables.coarse = tables.append(precision, coarse);
            tables.fine = tables.append(precision, (0..step).map(|k| root_less_one(k, size)));
        }
        if size != len {
            let chirp: Vec<_> = (0..len).map(|k| root(k * k, 2 * len)).collect();
            tables.spectrum = tables.append(precision, spectrum(&chirp, size as usize));
            tables.chirp = tables.append(precision, chirp);
        }
        tables
    }

    fn append(&mut self, precision: Precision, table: impl IntoIterator<Item = Complex64>) -> u64 {
        let start = self.bytes.len() as u64 / Element::complex(precision).bytes();
        for part in table.into_iter().flat_map(|z| [z.re, z.im]) {
            match precision {
                Precision::Single => self.bytes.extend((part as f32).to_ne_bytes()),
                _ => self.bytes.extend(part.to_ne_bytes()),
            }
        }
        start
    }
}

/// By stage after the first, then by point of a butterfly after the first, then by butterfly.
fn stage_twiddles(pass: PassShape) -> Vec<Complex64> {
    let (mut table, mut done) = (Vec::new(), 1);
    for radix in pass.radices().into_iter().map(u64::from) {
        for q in (1..radix).filter(|_| done > 1) {
            table.extend((0..done).map(|k| root(q * k, done * radix)));
        }
        done *= radix;
    }
    table
}

/// Near 1, the difference keeps digits that the root itself would lose.
fn root_less_one(turn: u64, of: u64) -> Complex64 {
    let sin = libm::sin(PI * (turn as f64 / of as f64));
    Complex64::new(-2.0 * sin * sin, root(turn, of).im)
}

/// The transform of the conjugate chirp, wrapped round `size` points and divided by `size`.
fn spectrum(chirp: &[Complex64], size: usize) -> Vec<Complex64> {
    let mut wrapped = vec![Complex64::ZERO; size];
    for (k, z) in chirp.iter().enumerate() {
        wrapped[k] = z.conj() / size as f64;
        wrapped[(size - k) % size] = wrapped[k];
    }
    f64::complex(size, FftDirection::Forward).process(&mut wrapped);
    wrapped
}
