//! How a reduction is cut into tiles. The cut follows from the shape alone, never from the number
//! of threads, so results repeat exactly.

use super::MAX_BLOCK;
use crate::ir::Axis;

/// Enough elements to hide the cost of collapsing a tile's lanes.
const MIN_TILE: u64 = 1 << 15;

/// The number of shares per line that suits this shape.
pub fn parts(axis: Axis, rows: u64, cols: u64) -> u64 {
    let strips = match axis {
        Axis::Rows => rows,
        Axis::Cols => cols.div_ceil(MAX_BLOCK as u64),
    };
    // With more data, tiles get both more numerous, to keep all cores busy, and longer.
    let most = rows.saturating_mul(cols) / MIN_TILE;
    let tiles = most.min(4 * most.isqrt());
    (tiles / strips.max(1)).max(1)
}

/// One share of a few neighbouring lines. Its elements come in blocks of `width`, of which only
/// the last may be shorter.
pub struct Tile {
    pub part: usize,
    pub first_line: usize,
    pub lines: usize,
    /// A multiple of `lines`. Lane `i` of each block belongs to line `i % lines`…
    pub width: usize,
    /// …unless the block holds whole lines one after another, and has to be transposed first.
    pub transposed: bool,
    start: usize,
    step: usize,
    len: usize,
}

impl Tile {
    /// The position and length of each block.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, usize)> {
        let block = |n| (self.start + n * self.step, self.width.min(self.len - n * self.width));
        (0..self.len.div_ceil(self.width)).map(block)
    }
}

#[derive(Clone, Copy)]
pub struct Tiling {
    pub axis: Axis,
    pub rows: usize,
    pub cols: usize,
    pub parts: usize,
    /// The most elements in a block.
    pub block: usize,
}

impl Tiling {
    pub fn lines(self) -> usize {
        match self.axis {
            Axis::Rows => self.rows,
            Axis::Cols => self.cols,
        }
    }

    pub fn tiles(self) -> usize {
        self.lines().div_ceil(self.lines_per_tile()) * self.parts
    }

    fn rows_per_block(self) -> usize {
        (self.block / self.cols).max(1)
    }

    fn lines_per_tile(self) -> usize {
        match self.axis {
            Axis::Rows => self.rows_per_block(),
            Axis::Cols => self.block,
        }
    }

    pub fn tile(self, number: usize) -> Tile {
        let (first_line, part) = (number / self.parts * self.lines_per_tile(), number % self.parts);
        let lines = self.lines_per_tile().min(self.lines() - first_line);
        // This part's share of a line, in whole blocks: short lines go to the first part alone.
        let share = |extent: usize, per_block: usize| {
            let size = extent.div_ceil(self.parts).next_multiple_of(per_block);
            let start = size.saturating_mul(part).min(extent);
            (start, size.min(extent - start))
        };
        let (start, count, per_block, step) = match self.axis {
            Axis::Rows => {
                let (col, count) = share(self.cols, self.block);
                (first_line * self.cols + col, count, self.block, self.block)
            }
            Axis::Cols => {
                let per_block = self.rows_per_block();
                let (row, count) = share(self.rows, per_block);
                (row * self.cols + first_line, count, per_block, per_block * self.cols)
            }
        };
        let width = count.clamp(1, per_block) * lines;
        let transposed = self.axis == Axis::Rows && lines > 1;
        Tile { part, first_line, lines, width, transposed, start, step, len: count * lines }
    }
}
