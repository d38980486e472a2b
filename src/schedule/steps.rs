//! What can share a kernel with a step.

use super::limits::{
    Capabilities, FUSED_FILTER_COLS, FUSED_TAPS, TRANSPOSED_BYTES, holds_transforms,
};
use crate::ir::{Element, Fourier, Keeps, Layout, Step, StepKind};

/// Whether a step reads each element of its operand about once, and so may compute it then.
pub fn reads_once(Step { kind, rows, cols, .. }: Step) -> bool {
    match kind {
        StepKind::Filter(filter) => {
            filter.taps <= FUSED_TAPS && (rows == 1 || cols >= FUSED_FILTER_COLS)
        }
        StepKind::Signal(_) => false,
        StepKind::CumSum | StepKind::CumProduct | StepKind::Transpose | StepKind::Fourier(_) => {
            true
        }
        StepKind::Find { .. } | StepKind::Bin { keeps: Keeps::Count | Keeps::Last, .. } => true,
        _ => false,
    }
}

/// Whether a step writes each element of its result once and for all, and so may go on from it.
pub fn writes_once(step: Step) -> bool {
    use StepKind::{CumProduct, CumSum, Filter, Fourier, MatMul, Transpose};
    matches!(step.kind, CumSum | CumProduct | Transpose | Fourier(_) | Filter(_) | MatMul(_))
}

/// Whether a work-group can go on from a step to the `next`, with the rows that it holds.
pub fn can_follow(capabilities: Capabilities, step: Step, next: Step) -> bool {
    let (StepKind::Fourier(Fourier { len, to, .. }), precision) =
        (step.kind, step.element.precision)
    else {
        return false;
    };
    let bytes = match (to, next.kind) {
        (Layout::Parts { .. } | Layout::Power { .. }, _)
        | (_, StepKind::Fourier(Fourier { to: Layout::Power { .. }, .. })) => return false,
        (Layout::Complex, StepKind::Fourier(Fourier { from: Layout::Complex, .. })) => {
            Element::complex(precision).bytes()
        }
        (_, StepKind::Transpose) => TRANSPOSED_BYTES,
        _ => return false,
    };
    ([next.rows, next.cols], next.element.precision) == (step.output_shape(), precision)
        && holds_transforms(capabilities.transform_bytes, len, bytes)
}
