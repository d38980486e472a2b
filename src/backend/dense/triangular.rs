//! Substitution, and the factorisations into triangles. faer's own have one thread, and its LU goes
//! on from a column with no pivot by dividing by 0.

use faer::linalg::triangular_solve as solve;
use faer::perm::swap_rows_idx;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ext::{ComplexFieldExt, RealFieldExt};
use faer::{Conj, MatMut, MatRef, Par};

use crate::product::{Factor, Update, multiply, strips};
use crate::{Crew, Scalar};

/// LU copies so many columns out, to work on them without gaps.
pub const PANEL: usize = 64;
/// The orders at which the recursions end.
const LU_LEAF: usize = 8;
const CHOLESKY_LEAF: usize = 16;
const SUBSTITUTION_LEAF: usize = 64;
const GRAM_LEAF: usize = 96;
/// The right sides that a thread takes at a time.
const SIDES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Triangle {
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Diagonal {
    Stored,
    Ones,
}

type Form = (Triangle, Diagonal);

pub(crate) fn substitute<T: Scalar>(crew: Crew, t: Factor<T>, form: Form, b: MatMut<T>) {
    let (order, sides) = b.shape();
    if order <= SUBSTITUTION_LEAF {
        let pieces = strips(b, SIDES);
        return crew.each(pieces, (order * order) as u64 * sides as u64, |b| leaf(t, form, b));
    }
    let (top, bottom) = b.split_at_row_mut(order / 2);
    let mut halves = [(0, top), (order / 2, bottom)];
    if form.0 == Triangle::Upper {
        halves.reverse();
    }
    let [(i, mut first), (j, mut second)] = halves;
    let (m, n) = (first.nrows(), second.nrows());
    substitute(crew, t.rows(i, m).cols(i, m), form, first.rb_mut());
    let solved = Factor::plain(first.rb());
    multiply(crew, second.rb_mut(), Update::Subtract, t.rows(j, n).cols(i, m), solved);
    substitute(crew, t.rows(j, n).cols(j, n), form, second);
}

fn leaf<T: Scalar>(
    Factor { matrix: t, conj }: Factor<T>,
    (triangle, diagonal): Form,
    b: MatMut<T>,
) {
    let (t, b) = match triangle {
        Triangle::Lower => (t, b),
        Triangle::Upper => (t.reverse_rows_and_cols(), b.reverse_rows_mut()),
    };
    match diagonal {
        Diagonal::Stored => solve::solve_lower_triangular_in_place_with_conj(t, conj, b, Par::Seq),
        Diagonal::Ones => {
            solve::solve_unit_lower_triangular_in_place_with_conj(t, conj, b, Par::Seq);
        }
    }
}

pub(crate) fn lu<T: Scalar>(crew: Crew, a: MatMut<T>, sources: &mut [i32], scratch: &mut [T]) {
    let (rows, mut pivots) = (a.nrows(), vec![0; a.nrows().min(a.ncols())]);
    eliminate(crew, a, &mut pivots, Some(scratch));
    sources.iter_mut().zip(0..).for_each(|(source, row)| *source = row);
    pivots.iter().enumerate().for_each(|(row, below)| sources.swap(row, row + below));
    sources[rows] = pivots.iter().filter(|&&below| below > 0).count() as i32;
}

/// `pivots` gets how far below the diagonal each was found. A panel has no scratch.
fn eliminate<T: Scalar>(
    crew: Crew,
    a: MatMut<T>,
    pivots: &mut [usize],
    mut scratch: Option<&mut [T]>,
) {
    let (rows, cols) = a.shape();
    match &mut scratch {
        _ if rows == 0 => return,
        None if cols <= LU_LEAF => return eliminate_by_columns(a, pivots),
        Some(scratch) if cols <= PANEL => {
            let mut panel =
                MatMut::from_column_major_slice_mut(&mut scratch[..rows * cols], rows, cols);
            copy_across(panel.rb_mut(), a.rb());
            eliminate(crew, panel.rb_mut(), pivots, None);
            return copy_across(a, panel.rb());
        }
        _ => {}
    }
    let unit = if scratch.is_some() { PANEL } else { LU_LEAF };
    let half = (cols / 2).next_multiple_of(unit).min(rows);
    let ((mut left, mut right), (early, late)) =
        (a.split_at_col_mut(half), pivots.split_at_mut(half));
    eliminate(crew, left.rb_mut(), early, scratch.as_deref_mut());
    swap_rows(right.rb_mut(), early);
    let ((l, below), (mut u, mut rest)) =
        (left.split_at_row_mut(half), right.split_at_row_mut(half));
    substitute(crew, Factor::plain(l.rb()), (Triangle::Lower, Diagonal::Ones), u.rb_mut());
    multiply(
        crew,
        rest.rb_mut(),
        Update::Subtract,
        Factor::plain(below.rb()),
        Factor::plain(u.rb()),
    );
    eliminate(crew, rest, late, scratch);
    swap_rows(below, late);
}

fn eliminate_by_columns<T: Scalar>(mut a: MatMut<T>, pivots: &mut [usize]) {
    for (k, below) in pivots.iter_mut().enumerate() {
        let mut greatest = T::Real::zero();
        for (row, candidate) in column(a.rb_mut(), k)[k..].iter().enumerate() {
            if candidate.abs1() > greatest {
                (greatest, *below) = (candidate.abs1(), row);
            }
        }
        if greatest == T::Real::zero() {
            continue;
        }
        swap_rows_idx(a.rb_mut(), k, k + *below);
        let (done, mut rest) = a.rb_mut().split_at_col_mut(k + 1);
        let (pivot, factors) = column(done, k)[k..].split_first_mut().expect("it is in the matrix");
        // The inverse of a subnormal pivot would overflow.
        let is_tiny = greatest < T::Real::sqrt_min_positive();
        let boost = if is_tiny { T::Real::sqrt_max_positive() } else { T::Real::one() };
        let inverse = pivot.mul_real(boost).recip();
        factors.iter_mut().for_each(|factor| *factor = factor.mul_real(boost) * inverse);
        for col in 0..rest.ncols() {
            let (top, others) = column(rest.rb_mut(), col)[k..].split_at_mut(1);
            others.iter_mut().zip(&*factors).for_each(|(x, &factor)| *x -= factor * top[0]);
        }
    }
}

fn column<T>(a: MatMut<'_, T>, col: usize) -> &mut [T] {
    a.col_mut(col).try_as_col_major_mut().expect("it has no gaps").as_slice_mut()
}

fn swap_rows<T: Scalar>(mut a: MatMut<T>, pivots: &[usize]) {
    pivots.iter().enumerate().for_each(|(row, below)| swap_rows_idx(a.rb_mut(), row, row + below));
}

/// Between rows and columns, in bands that stay in the cache.
fn copy_across<T: Scalar>(mut to: MatMut<T>, from: MatRef<T>) {
    const BAND: usize = 8;
    for top in (0..from.nrows()).step_by(BAND) {
        let rows = BAND.min(from.nrows() - top);
        to.rb_mut().subrows_mut(top, rows).copy_from(from.subrows(top, rows));
    }
}

pub(crate) fn cholesky<T: Scalar>(crew: Crew, mut a: MatMut<T>) {
    let order = a.nrows();
    if order <= CHOLESKY_LEAF {
        for (row, col) in (0..order).flat_map(|row| (0..order).map(move |col| (row, col))) {
            let less_term = |rest: T, k| rest - a[(row, k)] * a[(col, k)].conj();
            let rest = || (0..col).fold(a[(row, col)], less_term);
            a[(row, col)] = match col.cmp(&row) {
                std::cmp::Ordering::Less => rest().mul_real(a[(col, col)].real().recip()),
                std::cmp::Ordering::Equal => rest().real().sqrt().to_cplx(),
                std::cmp::Ordering::Greater => T::zero(),
            };
        }
        return;
    }
    let half = (order / 2).next_multiple_of(CHOLESKY_LEAF);
    let (mut first, mut above, mut below, mut rest) = a.split_at_mut(half, half);
    cholesky(crew, first.rb_mut());
    let (l, form) =
        (Factor { matrix: first.rb(), conj: Conj::Yes }, (Triangle::Lower, Diagonal::Stored));
    substitute(crew, l, form, below.rb_mut().transpose_mut());
    subtract_gram(crew, rest.rb_mut(), below.rb());
    cholesky(crew, rest);
    above.fill(T::zero());
}

/// Takes A·Aᴴ from the lower triangle, and spoils the upper one.
fn subtract_gram<T: Scalar>(crew: Crew, to: MatMut<T>, a: MatRef<T>) {
    if a.nrows() <= GRAM_LEAF {
        return multiply(crew, to, Update::Subtract, Factor::plain(a), Factor::adjoint(a));
    }
    let half = a.nrows() / 2;
    let ((first, _, below, second), (top, bottom)) =
        (to.split_at_mut(half, half), a.split_at_row(half));
    subtract_gram(crew, first, top);
    multiply(crew, below, Update::Subtract, Factor::plain(bottom), Factor::adjoint(top));
    subtract_gram(crew, second, bottom);
}
