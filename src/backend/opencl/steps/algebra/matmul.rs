//! Products: see `matmul.cl` and `matvec.cl`.

use super::tiling::{Core, LONGEST_SLAB};
use super::{Groups, MOST_DEFERRED, Matrix, Routine, Writer};
use crate::backend::opencl::geometry::PIECE_BYTES;

/// The pieces of each factor that an item of `matvec.cl` has under way.
pub const FLIGHT: u64 = 4;
/// The work-groups that keep a unit busy.
const GROUPS_PER_UNIT: u64 = 4;
const VECTOR_GROUPS_PER_UNIT: u64 = 6;
/// The watchdog reckons with the narrowest lanes. Matrix units are at least so many times as quick.
const MATRIX_UNITS_GAIN: u64 = 16;
/// Where a matrix lies column by column, so many strips of its rows are read side by side.
const STRIPS_TOGETHER: u64 = 32;
/// llvmpipe silently ends a work item's loops after 65535 passes in all, and a k may take 100.
const K_ON_LLVMPIPE: u64 = 512;

/// What becomes of a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    /// It is the step's result.
    ToHook,
    Assign,
    Subtract,
    /// On and under the diagonal only.
    SubtractLower,
}

/// What a row of a matrix is summed with.
#[derive(Clone, Copy)]
enum Weights {
    Column(Matrix),
    Ones,
}

impl Writer<'_> {
    /// `a` times `b`, for `c`.
    pub fn multiply(&mut self, [a, b, c]: [Matrix; 3], [rows, inner, cols]: [u64; 3], sink: Sink) {
        if cols == 1 {
            return self.sum_rows(a, Weights::Column(b), c, [rows, inner, 1], sink);
        } else if rows == 1 {
            let weights = Weights::Column(a.transposed());
            return self.sum_rows(b.transposed(), weights, c, [cols, inner, cols], sink);
        }
        let factors = [a, b.transposed()];
        let tiling = self.tiling(factors, [rows, inner, cols]);
        let ([height, width], tiles) = (tiling.tile(), tiling.tiles([rows, cols]));
        let gain = if tiling.core == Core::MatrixUnits { MATRIX_UNITS_GAIN } else { 1 };
        let per_k = self.work_of_products(height * width) / gain;
        let units = self.traits.compute_units;
        let wanted = if 2 * tiles > units { 1 } else { GROUPS_PER_UNIT * units / tiles };
        let part_len = self.part_len(inner, wanted, per_k, 1);
        let work = part_len.min(inner) * per_k + self.work_of_accesses(2 * height * width);
        self.in_parts(inner.div_ceil(part_len), c, [rows, cols], sink, |this, parts, c, sink| {
            let numbers = [rows, cols, inner, part_len];
            let groups = Groups { count: parts * tiles, work };
            this.call(
                Routine::MatMul(tiling, sink),
                groups,
                &[factors[0], factors[1], c],
                &numbers,
            )
            .uses_hooks = sink == Sink::ToHook;
        });
    }

    /// The sums go to `c`, row after row of `cols`.
    fn sum_rows(
        &mut self,
        a: Matrix,
        weights: Weights,
        c: Matrix,
        [rows, inner, cols]: [u64; 3],
        sink: Sink,
    ) {
        let (along_k, piece_len) = (a.strides[1] == 1, PIECE_BYTES / self.element.bytes());
        let [strip, depth] = if along_k { [1, piece_len] } else { [piece_len, 1] };
        let together = match along_k {
            true => self.items / inner.div_ceil(FLIGHT * depth).next_power_of_two().min(self.items),
            false => rows.div_ceil(strip).next_power_of_two().min(STRIPS_TOGETHER).min(self.items),
        };
        let height = together * strip;
        let (count, per_k) = (rows.div_ceil(height), self.work_of_accesses(height + 1));
        let wanted = VECTOR_GROUPS_PER_UNIT * self.traits.compute_units / count;
        let part_len = self.part_len(inner, wanted, per_k, self.items / together * depth);
        let (x, sums_only) = match weights {
            Weights::Column(x) => (x, 0),
            Weights::Ones => (a, 1),
        };
        self.in_parts(
            inner.div_ceil(part_len),
            c,
            [rows / cols, cols],
            sink,
            |this, parts, c, sink| {
                let numbers = [rows, cols, inner, part_len, sink as u64, together, sums_only];
                let groups = Groups { count: parts * count, work: part_len.min(inner) * per_k };
                this.call(Routine::MatVec { along_k }, groups, &[a, x, c], &numbers).uses_hooks =
                    sink == Sink::ToHook;
            },
        );
    }

    /// How much of k a work-group takes, where `slices` items share each sum. The products of a
    /// factorisation are never cut, and so need no working space.
    fn part_len(&self, inner: u64, wanted: u64, work_per_k: u64, slices: u64) -> u64 {
        let in_loops = if self.traits.cuts_loops { K_ON_LLVMPIPE * slices } else { 1 << 30 };
        let most = (self.most_work() / work_per_k).min(in_loops);
        let least = MOST_DEFERRED.max(2 * FLIGHT * slices);
        inner.div_ceil(wanted.max(1)).min(most).max(least).next_multiple_of(LONGEST_SLAB)
    }

    /// Has `launch` compute a product, or else its parts one below the other, which are then summed.
    fn in_parts(
        &mut self,
        parts: u64,
        c: Matrix,
        [rows, cols]: [u64; 2],
        sink: Sink,
        launch: impl FnOnce(&mut Self, u64, Matrix, Sink),
    ) {
        if parts == 1 {
            return launch(self, parts, c, sink);
        }
        let products = self.scratch([parts * rows, cols]);
        launch(self, parts, products, Sink::Assign);
        let terms = Matrix::dense(products.space, rows * cols).transposed();
        self.sum_rows(terms, Weights::Ones, c, [rows * cols, parts, cols], sink);
    }
}
