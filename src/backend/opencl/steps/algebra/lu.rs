//! The LU factorisation: see `lu.cl` and `permute.cl`.

use super::{Groups, Keep, MOST_DEFERRED, Matrix, Routine, Sink, Writer, definitions};
use crate::ir::{Diagonal, Triangle};

/// The registers that an item's part of a strip may take, in bytes.
const STRIP_BYTES: u64 = 512;
/// The rows that an item may keep of it. Each is a kernel to compile.
const RUNS: [u64; 4] = [4, 8, 16, 32];
/// Wider strips save launches, but then the one group that factors them takes longer than those.
const MOST_WIDTH: u64 = 16;
/// The columns whose rows a work-group moves.
const MOVED_COLS: u64 = 8;

/// As `lu.cl` is given it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strip {
    run: u64,
    width: u64,
}

impl Strip {
    pub fn definitions(self) -> String {
        definitions(&[("RUN", &self.run), ("WIDTH", &self.width)])
    }
}

/// What `permute.cl` is given.
pub fn moves(items: u64) -> String {
    let cols = MOVED_COLS.min(items);
    definitions(&[("COLS", &cols), ("MOVES", &(2 * MOST_DEFERRED * cols / items))])
}

impl Writer<'_> {
    /// In `a`. The integers of the step's result go where `tally` starts.
    pub fn lu(&mut self, a: Matrix, [rows, cols]: [u64; 2], tally: Matrix) {
        let order = rows.min(cols);
        let tops = (0..order).step_by(MOST_DEFERRED as usize);
        let room =
            tops.clone().map(|top| self.strip(rows - top).run * self.items).fold(rows, Ord::max);
        let widest = order.min(MOST_DEFERRED).next_multiple_of(self.strip(rows).width);
        let panel = self.scratch([widest, room]).transposed();
        let integers = [8 * room, 4 * MOST_DEFERRED].map(|bytes| self.script.scratch(bytes));
        for top in tops {
            let size @ [height, width] = [rows - top, MOST_DEFERRED.min(order - top)];
            let (corner, strip) = (a.at(top, top), self.strip(height));
            self.copy(corner, panel, size, Keep::All);
            for done in (0..width).step_by(strip.width as usize) {
                let groups = Groups {
                    count: if done == 0 { 1 } else { (width - done).div_ceil(strip.width) },
                    work: self.work_of_accesses(8 * height * strip.width),
                };
                let numbers = [top, rows, width, done];
                self.call(Routine::Eliminate(strip), groups, &[panel, tally], &numbers).buffers =
                    integers.into();
            }
            self.copy(panel, corner, size, Keep::All);

            let together = MOVED_COLS.min(self.items);
            let work = self.work_of_accesses(4 * width * together);
            let groups = Groups { count: cols.div_ceil(together) + 1, work };
            let last_ranks = (width - 1) / strip.width % 2 * room;
            let numbers = [top, width, rows, cols, last_ranks];
            self.call(Routine::Permute, groups, &[a, tally], &numbers).buffers = integers.into();

            let (right, rest) = (corner.at(0, width), cols - top - width);
            if rest > 0 {
                self.substitute(corner, right, [width, rest], Triangle::Lower, Diagonal::Ones);
            }
            if rest > 0 && height > width {
                let matrices = [corner.at(width, 0), right, corner.at(width, width)];
                self.multiply(matrices, [height - width, width, rest], Sink::Subtract);
            }
        }
    }

    fn strip(&self, height: u64) -> Strip {
        let numbers = STRIP_BYTES / self.element.bytes();
        let run = RUNS.into_iter().find(|&run| run * self.items >= height && run <= numbers);
        let in_registers = |run| Strip { run, width: MOST_WIDTH.min(numbers / run) };
        run.map_or(Strip { run: 0, width: 1 }, in_registers)
    }
}
