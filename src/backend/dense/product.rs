//! The matrix product, in pieces for the threads.

use faer::linalg::matmul::matmul_with_conj;
use faer::reborrow::ReborrowMut;
use faer::traits::ext::ComplexFieldExt;
use faer::{Accum, Conj, Mat, MatMut, MatRef, Par};

use crate::{Crew, Scalar, thin};

/// Pieces start at a multiple of the sides of faer's tiles.
const TILE: usize = 48;
/// The fewest multiplications that are worth a piece of their own.
const LEAST_PIECE: u64 = 1 << 19;
/// A result of no more elements than this is shared out by its terms…
const FEW_RESULTS: usize = 1 << 14;
/// …in parts of at least so many, and in at most so many parts.
const LEAST_TERMS: usize = 1 << 12;
const MOST_PARTS: usize = 16;

#[derive(Clone, Copy)]
pub struct Factor<'a, T> {
    pub matrix: MatRef<'a, T>,
    pub conj: Conj,
}

/// What a product does to its destination.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Replace,
    Subtract,
}

impl<'a, T> Factor<'a, T> {
    pub fn plain(matrix: MatRef<'a, T>) -> Self {
        Self { matrix, conj: Conj::No }
    }

    pub fn adjoint(matrix: MatRef<'a, T>) -> Self {
        Self { matrix: matrix.transpose(), conj: Conj::Yes }
    }

    pub fn transposed(self) -> Self {
        Self { matrix: self.matrix.transpose(), ..self }
    }

    pub fn rows(self, first: usize, count: usize) -> Self {
        Self { matrix: self.matrix.subrows(first, count), ..self }
    }

    pub fn cols(self, first: usize, count: usize) -> Self {
        Self { matrix: self.matrix.subcols(first, count), ..self }
    }
}

/// Pieces of so many columns, but for the last.
pub fn strips<T>(mut rest: MatMut<'_, T>, width: usize) -> Vec<MatMut<'_, T>> {
    let mut strips = Vec::new();
    while rest.ncols() > width {
        let first;
        (first, rest) = rest.split_at_col_mut(width);
        strips.push(first);
    }
    strips.push(rest);
    strips
}

struct Piece<'a, T> {
    to: MatMut<'a, T>,
    a: Factor<'a, T>,
    b: Factor<'a, T>,
}

pub fn multiply<T: Scalar>(crew: Crew, to: MatMut<T>, update: Update, a: Factor<T>, b: Factor<T>) {
    let (results, terms) = (to.nrows() * to.ncols(), a.matrix.ncols());
    let (whole, parts) = (Piece { to, a, b }, (terms / LEAST_TERMS).min(MOST_PARTS));
    match whole.work() {
        0 => {}
        _ if results <= FEW_RESULTS && parts > 1 => whole.run_in_parts(crew, update, parts),
        work if work < 2 * LEAST_PIECE => whole.run(update),
        work => {
            let mut pieces = Vec::new();
            whole.halve((work / (2 * crew.threads as u64)).max(LEAST_PIECE), &mut pieces);
            crew.each(pieces, work, |piece| piece.run(update));
        }
    }
}

impl<'a, T: Scalar> Piece<'a, T> {
    fn work(&self) -> u64 {
        (self.to.nrows() * self.to.ncols()) as u64 * self.a.matrix.ncols() as u64
    }

    /// Into pieces of about the `wanted` work.
    fn halve(self, wanted: u64, pieces: &mut Vec<Self>) {
        let (rows, cols) = self.to.shape();
        if 2 * self.work() <= 3 * wanted || rows.max(cols) < 2 * TILE {
            return pieces.push(self);
        }
        let (Self { to, a, b }, at) = (self, (rows.max(cols) + TILE) / (2 * TILE) * TILE);
        let halves = if rows >= cols {
            let (top, bottom) = to.split_at_row_mut(at);
            [
                Self { to: top, a: a.rows(0, at), b },
                Self { to: bottom, a: a.rows(at, rows - at), b },
            ]
        } else {
            let (left, right) = to.split_at_col_mut(at);
            [
                Self { to: left, a, b: b.cols(0, at) },
                Self { to: right, a, b: b.cols(at, cols - at) },
            ]
        };
        halves.into_iter().for_each(|half| half.halve(wanted, pieces));
    }

    /// Each part sums a range of the terms, and the parts are added in order.
    fn run_in_parts(self, crew: Crew, update: Update, parts: usize) {
        let (work, terms, Self { mut to, a, b }) = (self.work(), self.a.matrix.ncols(), self);
        let (rows, cols) = to.shape();
        let mut sums = vec![Mat::<T>::zeros(rows, cols); parts];
        let pieces = sums.iter_mut().enumerate().map(|(part, sum)| {
            let first = part * (terms / parts);
            let count = if part + 1 == parts { terms - first } else { terms / parts };
            Piece { to: sum.as_mut(), a: a.cols(first, count), b: b.rows(first, count) }
        });
        crew.each(pieces.collect(), work, |piece| piece.run(Update::Replace));
        for at in (0..cols).flat_map(|col| (0..rows).map(move |row| (row, col))) {
            update.apply(&mut to[at], sums.iter().fold(T::zero(), |total, sum| total + sum[at]));
        }
    }

    fn run(self, update: Update) {
        let Self { mut to, a, b } = self;
        match to.shape() {
            (_, 1) => thin::multiply(to.col_mut(0), update, a, b),
            (1, _) => thin::multiply(
                to.transpose_mut().col_mut(0),
                update,
                b.transposed(),
                a.transposed(),
            ),
            _ => {
                let (accum, sign) = match update {
                    Update::Replace => (Accum::Replace, T::one()),
                    Update::Subtract => (Accum::Add, -T::one()),
                };
                let to = to.rb_mut();
                matmul_with_conj(to, accum, a.matrix, a.conj, b.matrix, b.conj, sign, Par::Seq);
            }
        }
    }
}

impl Update {
    pub fn apply<T: Scalar>(self, to: &mut T, product: T) {
        *to = if self == Self::Replace { product } else { *to - product };
    }
}
