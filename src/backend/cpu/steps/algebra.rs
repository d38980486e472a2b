//! The steps of linear algebra, which `clvec-dense` computes on our threads.

use bytemuck::{cast_slice, cast_slice_mut};
use clvec_dense::{self as dense, Operand, ROUTINES};

use super::{StepFn, transpose};
use crate::backend::cpu::primitives::with_float;
use crate::backend::crew;
use crate::error::{Result, ensure};
use crate::ir::{Diagonal, MatMul, Reading, Step, StepKind, Substitution, Triangle};

/// The routine, and the bytes of its working space.
pub(super) fn routine(step: Step) -> Result<(StepFn, u64)> {
    ensure!(dense::prepare_thread(), OutOfMemory, "no room on the host to pack matrices in");
    let Step { kind, element, rows, cols } = step;
    let routines = ROUTINES[element.precision.pick(0, 1)][usize::from(element.complex)];
    let crew = crew();
    let bytes = move |elements: u64| (elements * element.bytes()) as usize;
    let scratch = match kind {
        StepKind::Lu => dense::lu_scratch([rows, cols]),
        StepKind::Qr { q_cols } => rows * cols + dense::qr_scratch([rows, cols], q_cols),
        _ => 0,
    };
    let routine: StepFn = Box::new(move |inputs, output, scratch| match kind {
        StepKind::MatMul(MatMul { cols: last, pitches, readings }) => {
            let shapes = [[rows, cols], [cols, last]];
            let factors = [0, 1].map(|n| operand(inputs[n], shapes[n], pitches[n], readings[n]));
            routines.multiply(crew, factors, output);
        }
        StepKind::Substitution(how) => {
            output.copy_from_slice(inputs[0]);
            let t = operand(inputs[1], [rows; 2], how.pitch, how.reading);
            routines.substitute(crew, t, form(how), output);
        }
        StepKind::Lu => {
            let (factors, rest) = output.split_at_mut(step.positions_start() as usize);
            let factors = &mut factors[..inputs[0].len()];
            factors.copy_from_slice(inputs[0]);
            routines.lu(crew, factors, &mut cast_slice_mut(rest)[..=rows as usize], scratch);
        }
        StepKind::Cholesky => {
            output.copy_from_slice(inputs[0]);
            routines.cholesky(crew, rows as usize, output);
        }
        StepKind::Qr { .. } => {
            let (columns, scratch) = scratch.split_at_mut(inputs[0].len());
            with_float!(element.precision, T => {
                transpose::run::<T>(step, cast_slice(inputs[0]), cast_slice_mut(columns));
            });
            let factors = output.split_at_mut(bytes(step.order() * cols)).into();
            routines.qr(crew, rows as usize, columns, factors, scratch);
        }
        _ => unreachable!("{kind:?} is no step of linear algebra"),
    });
    Ok((routine, scratch * element.bytes()))
}

fn operand(bytes: &[u8], shape: [u64; 2], pitch: u64, reading: Reading) -> Operand<'_> {
    Operand {
        bytes,
        shape: shape.map(|side| side as usize),
        pitch: pitch as usize,
        is_transposed: reading.transposes(),
        is_conjugated: reading.conjugates(),
    }
}

fn form(
    Substitution { triangle, diagonal, .. }: Substitution,
) -> (dense::Triangle, dense::Diagonal) {
    let triangle = match triangle {
        Triangle::Lower => dense::Triangle::Lower,
        Triangle::Upper => dense::Triangle::Upper,
    };
    let diagonal = match diagonal {
        Diagonal::Stored => dense::Diagonal::Stored,
        Diagonal::Ones => dense::Diagonal::Ones,
    };
    (triangle, diagonal)
}
