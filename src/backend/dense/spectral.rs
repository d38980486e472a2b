//! Eigenvalues and singular values of a square matrix, in double precision.
//!
//! A matrix is its rows in sequence, with a complex element as two numbers. Its greatest element is
//! near 1, or all are 0.

use bytemuck::{cast_slice, cast_slice_mut};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors, tridiag};
use faer::linalg::svd::{self, ComputeSvdVectors, SvdParams};
use faer::linalg::{householder, qr, temp_mat_zeroed};
use faer::mat::AsMatMut;
use faer::perm::swap_cols_idx;
use faer::prelude::default;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ext::ComplexFieldExt;
use faer::{Auto, Col, ColRef, Conj, Mat, MatMut, MatRef, Par, c64};

use crate::product::strips;
use crate::{Crew, Scalar, prepare_thread};

/// The eigenvectors that a thread takes at a time.
const VECTORS: usize = 192;
/// The columns that are transposed together, so that a cache line is fetched only once.
const TILE: usize = 8;

/// A subdiagonal element below this is taken for 0. faer judges it by its neighbours on the diagonal,
/// and beside zeros would iterate on it for ever.
const NEGLIGIBLE: f64 = f64::EPSILON * f64::EPSILON;
/// So many random vectors test a decomposition.
const PROBES: usize = 4;

pub enum Failure {
    OutOfMemory,
    NoConvergence,
}

/// Of the Hermitian matrix whose lower triangle `a` has. The values rise, and the vectors are the
/// columns, each with its greatest element real and positive.
pub fn eigen(
    crew: Crew,
    a: &[f64],
    values: &mut [f64],
    vectors: Option<&mut [f64]>,
) -> Result<(), Failure> {
    let solve = if a.len() > values.len().pow(2) { eigen_of::<c64> } else { eigen_of::<f64> };
    solve(crew, a, values, vectors)
}

/// A = U·diag(values)·Vᴴ, with falling values. Gives U and Vᴴ. The greatest element of each column
/// of V is real and positive.
pub fn singular(
    a: &[f64],
    values: &mut [f64],
    vectors: Option<[&mut [f64]; 2]>,
) -> Result<(), Failure> {
    let solve = if a.len() > values.len().pow(2) { singular_of::<c64> } else { singular_of::<f64> };
    solve(a, values, vectors)
}

trait Double: Scalar<Real = f64> {}

impl<T: Scalar<Real = f64>> Double for T {}

fn eigen_of<T: Double>(
    crew: Crew,
    a: &[f64],
    values: &mut [f64],
    vectors: Option<&mut [f64]>,
) -> Result<(), Failure> {
    let n = values.len();
    let wanted = if vectors.is_some() { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
    let mut space = room(evd::self_adjoint_evd_scratch::<T>(n, wanted, Par::Seq, default()))?;
    let panel = qr::no_pivoting::factor::recommended_block_size::<T>(n, n);
    let (mut reduced, stack) = temp_mat_zeroed::<T, _, _>(n, n, MemStack::new(&mut space));
    let (mut factors, stack) = temp_mat_zeroed::<T, _, _>(panel, n - 1, stack);
    let (mut reduced, mut factors) = (reduced.as_mat_mut(), factors.as_mat_mut());
    reduced.copy_from_triangular_lower(MatRef::<T>::from_row_major_slice(cast_slice(a), n, n));
    (0..n).for_each(|k| reduced[(k, k)] = reduced[(k, k)].as_real());
    tridiag::tridiag_in_place(reduced.rb_mut(), factors.rb_mut(), Par::Seq, stack, default());
    for k in 1..n {
        if reduced[(k, k - 1)].abs() < NEGLIGIBLE {
            reduced[(k, k - 1)] = T::zero();
        }
    }

    // The subdiagonal is the diagonal of `below`, and under it lie the reflections' vectors.
    let (diagonal, below) = (reduced.rb().diagonal(), reduced.rb().get(1.., ..n - 1));
    let (mut found, mut v) = (Col::<T>::zeros(n), vectors.map(|v| in_columns(v, n)));
    let (s, u) = (found.as_diagonal_mut(), v.rb_mut());
    evd::tridiagonal_self_adjoint_evd(diagonal, below.diagonal(), s, u, Par::Seq, stack, default())
        .map_err(|_| Failure::NoConvergence)?;
    if let Some(v) = v.rb_mut() {
        let pieces = strips(v.get_mut(1.., ..), VECTORS);
        crew.each(pieces, (n as u64).pow(3), |strip| reflect(below, factors.rb(), strip));
    }
    values.iter_mut().zip(found.iter()).for_each(|(value, found)| *value = found.real());
    sort(values, |x, y| x < y, &mut [v.rb_mut()]);
    if let Some(mut v) = v {
        (0..n).for_each(|col| _ = turn_upright(v.rb_mut(), col));
        transpose(v);
    }
    Ok(())
}

/// By the reflections that have these vectors, and the triangular factors of their panels.
fn reflect<T: Double>(vectors: MatRef<T>, factors: MatRef<T>, columns: MatMut<T>) {
    let needed = householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>;
    let apply = householder::apply_block_householder_sequence_on_the_left_in_place_with_conj;
    let mut space = MemBuffer::new(needed(vectors.nrows(), factors.nrows(), columns.ncols()));
    apply(vectors, factors, Conj::No, columns, Par::Seq, MemStack::new(&mut space));
}

fn singular_of<T: Double>(
    a: &[f64],
    values: &mut [f64],
    vectors: Option<[&mut [f64]; 2]>,
) -> Result<(), Failure> {
    let n = values.len();
    let a = MatRef::<T>::from_row_major_slice(cast_slice(a), n, n);
    let (mut u, mut v) = vectors.map(|[u, v]| (in_columns(u, n), in_columns(v, n))).unzip();
    // faer 0.24's divide and conquer is several times as quick as its QR iteration, but can go far wrong
    // where values repeat or vanish. So its result counts only if the vectors prove it.
    let divided = u.rb_mut().zip(v.rb_mut()).and_then(|(mut u, mut v)| {
        let found = decompose(a, [Some(u.rb_mut()), Some(v.rb_mut())], Auto::<T>::auto()).ok()?;
        is_decomposition(a, u.rb(), found.as_ref(), v.rb()).then_some(found)
    });
    let undivided = SvdParams { recursion_threshold: usize::MAX, ..Auto::<T>::auto() };
    let found = divided.map_or_else(|| decompose(a, [u.rb_mut(), v.rb_mut()], undivided), Ok)?;
    values.iter_mut().zip(found.iter()).for_each(|(value, found)| *value = found.real());
    sort(values, |x, y| x > y, &mut [u.rb_mut(), v.rb_mut()]);
    if let Some((mut u, mut v)) = u.zip(v) {
        for col in 0..n {
            let turn = turn_upright(v.rb_mut(), col);
            u.rb_mut().col_mut(col).iter_mut().for_each(|x| *x *= turn);
            v.rb_mut().col_mut(col).iter_mut().for_each(|x| *x = x.conj());
        }
        transpose(u);
    }
    Ok(())
}

/// The singular values, with both U and V or neither.
fn decompose<T: Double>(
    a: MatRef<T>,
    [u, v]: [Option<MatMut<T>>; 2],
    method: SvdParams,
) -> Result<Col<T>, Failure> {
    let n = a.nrows();
    let wanted = if u.is_some() { ComputeSvdVectors::Full } else { ComputeSvdVectors::No };
    let mut space = room(svd::svd_scratch::<T>(n, n, wanted, wanted, Par::Seq, method.into()))?;
    let (mut found, stack) = (Col::<T>::zeros(n), MemStack::new(&mut space));
    svd::svd(a, found.as_diagonal_mut(), u, v, Par::Seq, stack, method.into())
        .map_err(|_| Failure::NoConvergence)?;
    Ok(found)
}

/// Whether U and V are unitary and A = U·S·Vᴴ, to within rounding, on a few random vectors.
fn is_decomposition<T: Double>(a: MatRef<T>, u: MatRef<T>, s: ColRef<T>, v: MatRef<T>) -> bool {
    let n = a.nrows();
    let x = Mat::from_fn(n, PROBES, |i, j| T::from_f64(((i + j * n + 1) as f64).powi(2).sin()));
    let tolerance = 4.0 * (n as f64).sqrt() * f64::EPSILON;
    let is_near = |found: Mat<T>, to: &Mat<T>| (found - to).norm_l2() <= tolerance * to.norm_l2();
    let turned = v.adjoint() * &x;
    is_near(u * (s.as_diagonal() * &turned), &(a * &x))
        && is_near(v * &turned, &x)
        && is_near(u.adjoint() * (u * &x), &x)
}

/// With their columns. faer can leave values out of order among those that are 0 but for rounding.
fn sort<T: Double>(
    values: &mut [f64],
    precedes: fn(f64, f64) -> bool,
    sides: &mut [Option<MatMut<T>>],
) {
    for at in 0..values.len() {
        let better =
            |best: usize, k: usize| if precedes(values[k], values[best]) { k } else { best };
        let best = (at..values.len()).fold(at, better);
        if best != at {
            values.swap(at, best);
            sides.iter_mut().flatten().for_each(|side| swap_cols_idx(side.rb_mut(), at, best));
        }
    }
}

fn room(needed: faer::dyn_stack::StackReq) -> Result<MemBuffer, Failure> {
    MemBuffer::try_new(needed).ok().filter(|_| prepare_thread()).ok_or(Failure::OutOfMemory)
}

fn in_columns<T: Double>(numbers: &mut [f64], n: usize) -> MatMut<'_, T> {
    MatMut::from_column_major_slice_mut(cast_slice_mut(numbers), n, n)
}

/// Makes the greatest element of a column real and positive, by the factor that it gives.
fn turn_upright<T: Double>(v: MatMut<T>, col: usize) -> T {
    let mut col = v.col_mut(col);
    let at = (0..col.nrows()).fold(0, |at, k| if col[k].abs2() > col[at].abs2() { k } else { at });
    let modulus = col[at].abs();
    let turn = if T::IS_REAL {
        T::from_f64(col[at].real().signum())
    } else {
        col[at].conj().mul_real(1.0 / modulus)
    };
    col.rb_mut().iter_mut().for_each(|x| *x *= turn);
    col[at] = T::from_f64(modulus);
    turn
}

fn transpose<T: Double>(mut a: MatMut<T>) {
    let n = a.nrows();
    for left in (0..n).step_by(TILE) {
        for row in left..n {
            for col in left..row.min(left + TILE) {
                (a[(row, col)], a[(col, row)]) = (a[(col, row)], a[(row, col)]);
            }
        }
    }
}
