//! Triangular systems: see `substitute.cl`.

use std::ops::Range;

use super::{Block, Groups, Matrix, Routine, Sink, Stretch, Writer, len, stretches};
use crate::backend::opencl::geometry::PIECE_BYTES;
use crate::ir::{Diagonal, Triangle};

/// Of B, in an item's registers: the first that fits.
const OWN_ROWS: [u64; 3] = [16, 8, 4];

impl Writer<'_> {
    /// Overwrites `b` with the X of `t`·X = `b`.
    pub fn substitute(
        &mut self,
        t: Matrix,
        b: Matrix,
        [rows, cols]: [u64; 2],
        triangle: Triangle,
        diagonal: Diagonal,
    ) {
        let (side, bytes) = (self.side(), self.element.bytes());
        // A panel, and room for two more squares.
        let fits =
            |own: &u64| (own + 2) * side * (side * bytes + PIECE_BYTES) <= self.limits.local_bytes;
        let block = Block { side, own: OWN_ROWS.into_iter().find(fits).unwrap_or(1) };
        // An upper triangle is a lower one from its far end.
        let first = |range: &Range<u64>| match triangle {
            Triangle::Lower => range.start,
            Triangle::Upper => rows - range.end,
        };
        for stretch in stretches(0..rows, block.order()) {
            match stretch {
                Stretch::Factor(own) => {
                    let (top, order) = (first(&own), len(&own));
                    let mut both = [t.at(top, top), b.at(top, 0)];
                    if triangle == Triangle::Upper {
                        both = both.map(|matrix| matrix.upside_down(order));
                        both[0] = both[0].transposed().upside_down(order).transposed();
                    }
                    let work = self.work_of_accesses(block.order().pow(2) * 4);
                    let numbers = [order, cols];
                    let groups = Groups { count: cols.div_ceil(block.side), work };
                    self.call(Routine::Substitute(block, diagonal), groups, &both, &numbers);
                }
                Stretch::Update { done, next } => {
                    let (from, to) = (first(&done), first(&next));
                    let matrices = [t.at(to, from), b.at(from, 0), b.at(to, 0)];
                    self.multiply(matrices, [len(&next), len(&done), cols], Sink::Subtract);
                }
            }
        }
    }
}
