//! The Cholesky factorisation: see `cholesky.cl`.

use super::{Block, Groups, Matrix, Routine, Sink, Stretch, Writer, len, stretches};
use crate::ir::{Diagonal, Triangle};

/// An item has a square of so many rows in its registers.
const OWN_ROWS: u64 = 4;

impl Writer<'_> {
    /// In the lower triangle of `a`.
    pub fn cholesky(&mut self, a: Matrix, order: u64) {
        let block = Block { side: self.side(), own: OWN_ROWS };
        for stretch in stretches(0..order, block.order()) {
            match stretch {
                Stretch::Factor(own) => {
                    let corner = a.at(own.start, own.start);
                    let groups =
                        Groups { count: 1, work: self.work_of_accesses(block.order().pow(3)) };
                    self.call(Routine::Cholesky(block), groups, &[corner], &[len(&own)]);
                    if own.end < order {
                        // X·Lᴴ = B, transposed.
                        let (below, shape) =
                            (a.at(own.end, own.start).transposed(), [len(&own), order - own.end]);
                        self.substitute(
                            corner.conjugated(),
                            below,
                            shape,
                            Triangle::Lower,
                            Diagonal::Stored,
                        );
                    }
                }
                Stretch::Update { done, next } => {
                    let left = a.at(next.start, done.start);
                    let matrices =
                        [left, left.transposed().conjugated(), a.at(next.start, next.start)];
                    self.multiply(
                        matrices,
                        [order - next.start, len(&done), len(&next)],
                        Sink::SubtractLower,
                    );
                }
            }
        }
    }
}
