//! A sweep of Jacobi rotations: see `jacobi.cl`.

use super::{Groups, Matrix, Routine, Writer, definitions};

/// The registers that an item's part of a team may take, in bytes.
const TEAM_BYTES: u64 = 256;
/// Larger teams take fewer launches, but leave most of the device idle.
const MOST_TEAM: u64 = 8;

/// As `jacobi.cl` is given it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Team {
    rows: u64,
    run: u64,
}

impl Team {
    pub fn definitions(self) -> String {
        definitions(&[("TEAM", &self.rows), ("RUN", &self.run)])
    }
}

impl Writer<'_> {
    /// In `a`, which `skew` follows.
    pub fn sweep(&mut self, a: Matrix, [rows, cols]: [u64; 2], skew: Matrix) {
        let (run, bytes) = (cols.div_ceil(self.items).next_power_of_two(), self.element.bytes());
        let most = (TEAM_BYTES / run).min(self.limits.local_bytes / (2 * self.items)) / bytes;
        let team = Team { rows: 1 << most.clamp(1, MOST_TEAM).ilog2(), run };
        let count = rows.div_ceil(2 * team.rows);
        let work = self.work_of_accesses(4 * team.rows * cols)
            + self.work_of_products(8 * team.rows.pow(2) * cols);
        for turn in 0..u64::from(team.rows.ilog2()) + 2 * count - 1 {
            let numbers = [rows, cols, 2 * count, turn];
            self.call(Routine::Rotate(team), Groups { count, work }, &[a, skew], &numbers);
        }
    }
}
