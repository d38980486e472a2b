//! How a product is cut into tiles, and a tile among work items: see `slabs.cl` and `matmul.cl`.

use super::{MOST_DEFERRED, Matrix, Writer, definitions, flags, kernel_file};
use crate::backend::opencl::geometry::PIECE_BYTES;

/// Every slab divides it.
pub const LONGEST_SLAB: u64 = 32;
/// The registers that an item may fill with the next slab of one factor, in bytes.
const FETCHED_BYTES: u64 = 32;
/// With fewer work items, a unit waits for memory between its slabs.
const BUSY_ITEMS: u64 = 192;
/// Matrix units are through this much of k so soon that several smaller tiles do better: one is multiplied
/// while another is fetched or delivered.
const SHORT_INNER: u64 = 256;

/// What multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Core {
    Lanes,
    MatrixUnits,
}

impl Core {
    /// The seats whose sums an item has.
    fn sharers(self) -> u64 {
        if self == Self::MatrixUnits { 2 } else { 1 }
    }

    /// The values of k that it takes at a time.
    fn depth(self) -> u64 {
        if self == Self::MatrixUnits { 4 } else { 1 }
    }

    /// The registers that an item's sums may take, in bytes.
    fn sums_bytes(self) -> u64 {
        if self == Self::MatrixUnits { 512 } else { 256 }
    }
}

/// Each pair is for the rows and the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    pub core: Core,
    seats: [u64; 2],
    own: [u64; 2],
    slab: u64,
    piece_len: u64,
    along_k: [bool; 2],
}

impl Tiling {
    pub fn items(self) -> u64 {
        self.seats[0] * self.seats[1] / self.core.sharers()
    }

    pub fn tile(self) -> [u64; 2] {
        [0, 1].map(|side| self.seats[side] * self.own[side])
    }

    pub fn tiles(self, [rows, cols]: [u64; 2]) -> u64 {
        rows.div_ceil(self.tile()[0]) * cols.div_ceil(self.tile()[1])
    }

    /// The numbers of two slabs of each factor.
    fn slabs_len(self) -> u64 {
        let gaps = (self.slab + self.slab / 4) * 2 * self.piece_len;
        2 * self.tile().map(|lines| self.slab * lines + gaps).iter().sum::<u64>()
    }

    pub fn source(self) -> String {
        let row_len = self.seats[0] * (self.tile()[1] + self.piece_len);
        let turn_rows = 1 << (self.slabs_len() / row_len).clamp(1, self.own[0]).ilog2();
        let core = match self.core {
            Core::Lanes => kernel_file!("steps/algebra/lanes"),
            Core::MatrixUnits => kernel_file!("steps/algebra/matrix_units"),
        };
        definitions(&[
            ("DOWN", &self.seats[0]),
            ("ACROSS", &self.seats[1]),
            ("OWN_ROWS", &self.own[0]),
            ("OWN_COLS", &self.own[1]),
            ("SLAB", &self.slab),
            ("TURN_ROWS", &turn_rows),
            ("LOCAL_NUMBERS", &self.slabs_len().max(turn_rows * row_len)),
        ]) + &flags(&[("A_ALONG_K", self.along_k[0]), ("B_ALONG_K", self.along_k[1])])
            + kernel_file!("steps/algebra/slabs")
            + core
            + kernel_file!("steps/algebra/matmul")
    }
}

impl Writer<'_> {
    /// The largest tiles that keep the device busy, and that are not mostly empty.
    pub fn tiling(&self, factors: [Matrix; 2], [rows, inner, cols]: [u64; 3]) -> Tiling {
        let (side, bytes) = (self.side(), self.element.bytes());
        let (piece_len, along_k) = (PIECE_BYTES / bytes, factors.map(|own| own.strides[1] == 1));
        let (core, sum_bytes) = match self.traits.has_matrix_units && side == 16 {
            true => (Core::MatrixUnits, 8 * self.element.parts() as u64),
            false => (Core::Lanes, bytes),
        };
        let with = |(seats, own)| {
            let mut tiling = Tiling { core, seats, own, slab: LONGEST_SLAB, piece_len, along_k };
            let is_too_long = |tiling: Tiling| {
                tiling.slabs_len() * bytes > self.limits.local_bytes
                    || tiling.slab * tiling.tile()[1] * bytes > FETCHED_BYTES * tiling.items()
            };
            while is_too_long(tiling) && tiling.slab > piece_len.max(2 * core.depth()) {
                tiling.slab /= 2;
            }
            tiling
        };
        let suits = |tiling: &Tiling| {
            let ([height, width], own) = (tiling.tile(), tiling.own[0] * tiling.own[1]);
            let groups = tiling.tiles([rows, cols]) * inner.div_ceil(4 * MOST_DEFERRED);
            own * core.sharers() * sum_bytes <= core.sums_bytes()
                && (2 * rows > height && 2 * cols > width)
                && groups * tiling.items() >= BUSY_ITEMS * self.traits.compute_units
                && (core == Core::Lanes || tiling.own[0] < 8 || inner > SHORT_INNER)
        };
        // Half as many items have the square, and doubles at that rate would outrun the cache.
        let wide = (core == Core::MatrixUnits && bytes == 8).then_some(([side, 2 * side], [8, 4]));
        // A row of a tile is at least a piece.
        let least = piece_len.div_ceil(side).max(2);
        let shares = [[8, 8], [8, 4], [4, 4], [4, 2]].into_iter().filter(|own| own[1] >= least);
        let all = wide.into_iter().chain(shares.map(|own| ([side; 2], own)));
        all.map(with).find(suits).unwrap_or_else(|| with(([side; 2], [least; 2])))
    }
}
