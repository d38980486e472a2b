//! Index maps: which element of its source each position of a view shows.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

/// A function from position `k` to an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Map {
    /// `offset + k·stride`: slices, reversals, every n-th element, and one element everywhere.
    Linear { offset: i64, stride: i64 },
    /// `(k + by) mod len`, where both `k` and `by` are in `0..len`.
    Wrap { by: i64, len: i64 },
    /// The index in `0..len` that is nearest to `k + by`.
    Clamp { by: i64, len: i64 },
    /// `row·row_stride + col·col_stride`, where `k` is `row·cols + col`.
    Matrix { cols: i64, row_stride: i64, col_stride: i64 },
}

/// A [`Map`] without its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MapKind {
    Linear,
    Wrap,
    Clamp,
    Matrix,
}

impl Map {
    pub const FIRST: Self = Self::Linear { offset: 0, stride: 0 };

    pub fn slice(start: u64) -> Self {
        Self::Linear { offset: start as i64, stride: 1 }
    }

    /// Each position of a `rows` by `cols` matrix shows the element with the number of its row.
    pub fn row_number(rows: u64, cols: u64) -> Self {
        Self::matrix(rows, cols, 1, 0)
    }

    /// The same with the number of its column.
    pub fn col_number(rows: u64, cols: u64) -> Self {
        Self::matrix(rows, cols, 0, 1)
    }

    /// A single row or column is linear, which needs no division.
    pub fn matrix(rows: u64, cols: u64, row_stride: i64, col_stride: i64) -> Self {
        match (rows, cols) {
            (_, 1) => Self::Linear { offset: 0, stride: row_stride },
            (1, _) => Self::Linear { offset: 0, stride: col_stride },
            _ => Self::Matrix { cols: cols as i64, row_stride, col_stride },
        }
    }

    pub fn kind(self) -> MapKind {
        match self {
            Self::Linear { .. } => MapKind::Linear,
            Self::Wrap { .. } => MapKind::Wrap,
            Self::Clamp { .. } => MapKind::Clamp,
            Self::Matrix { .. } => MapKind::Matrix,
        }
    }

    pub fn index(self, k: i64) -> i64 {
        match self {
            Self::Linear { offset, stride } => offset + k * stride,
            Self::Wrap { by, len } => (k + by) % len,
            Self::Clamp { by, len } => (k + by).clamp(0, len - 1),
            Self::Matrix { cols, row_stride, col_stride } => {
                k / cols * row_stride + k % cols * col_stride
            }
        }
    }

    /// A range that holds the indices of these positions. None if the map is not defined there.
    fn bounds(self, [first, last]: [i64; 2]) -> Option<[i64; 2]> {
        let scaled = |ends: [i64; 2], stride: i64| {
            let [a, b] = [ends[0].checked_mul(stride)?, ends[1].checked_mul(stride)?];
            Some([a.min(b), a.max(b)])
        };
        let sum =
            |a: [i64; 2], b: [i64; 2]| Some([a[0].checked_add(b[0])?, a[1].checked_add(b[1])?]);
        match self {
            Self::Linear { offset, stride } => sum(scaled([first, last], stride)?, [offset; 2]),
            Self::Wrap { by, len } => {
                (first >= 0 && last < len && (0..len).contains(&by)).then_some([0, len - 1])
            }
            Self::Clamp { by, len } => {
                (len > 0).then_some(sum([first, last], [by; 2])?)?;
                Some([self.index(first), self.index(last)])
            }
            Self::Matrix { cols, row_stride, col_stride } => {
                (first >= 0 && cols > 0).then_some(())?;
                let rows = scaled([first / cols, last / cols], row_stride)?;
                sum(rows, scaled([0, cols - 1], col_stride)?)
            }
        }
    }
}

/// Maps applied one after another, and then an offset. Views compose to a path.
///
/// It is kept simplified, so that paths which read alike are usually equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    pub maps: SmallVec<[Map; 1]>,
    pub offset: i64,
}

impl Path {
    /// Whether all positions show one element.
    pub fn is_constant(&self) -> bool {
        self.maps[..] == [Map::FIRST]
    }

    pub fn index(&self, k: i64) -> i64 {
        self.maps.iter().fold(k, |k, map| map.index(k)) + self.offset
    }

    /// This path, and then `map`.
    pub fn then(&self, map: Map) -> Self {
        if self.is_constant() || matches!(map, Map::Linear { stride: 0, .. }) {
            return Self { maps: smallvec![Map::FIRST], offset: map.index(self.index(0)) };
        }
        let Self { mut maps, offset } = self.clone();
        match (maps.last_mut(), map) {
            (_, Map::Wrap { by: 0, .. }) => return Self { maps, offset },
            (_, Map::Linear { stride: 1, .. }) => {}
            (Some(Map::Linear { stride, .. }), Map::Linear { stride: factor, .. }) => {
                *stride *= factor;
            }
            (Some(Map::Matrix { row_stride, col_stride, .. }), Map::Linear { stride, .. }) => {
                (*row_stride, *col_stride) = (*row_stride * stride, *col_stride * stride);
            }
            (_, Map::Linear { stride, .. }) => maps.push(Map::Linear { offset: 0, stride }),
            (Some(Map::Wrap { by, len }), Map::Wrap { by: more, len: same })
                if *len == same && offset == 0 =>
            {
                *by = (*by + more) % same;
            }
            (Some(Map::Linear { offset: own, .. }), _) => {
                *own = offset;
                maps.push(map);
            }
            _ => {
                maps.extend((offset != 0).then_some(Map::Linear { offset, stride: 1 }));
                maps.push(map);
            }
        }
        if matches!(maps.last(), Some(Map::Wrap { by: 0, .. })) {
            maps.pop();
        }
        let offset = if map.kind() == MapKind::Linear { map.index(offset) } else { 0 };
        Self { maps, offset }.with_last_offset_outside()
    }

    /// Undoing a rotation may uncover a linear map with an offset of its own.
    fn with_last_offset_outside(mut self) -> Self {
        if let Some(Map::Linear { offset, .. }) = self.maps.last_mut() {
            self.offset += std::mem::take(offset);
        }
        if self.maps.last() == Some(&Map::slice(0)) {
            self.maps.pop();
        }
        self
    }

    /// Whether positions `0..len` lead to no number of 2^30 or more, so that no sum of two overflows 32 bits.
    pub fn is_near(&self, len: u64) -> bool {
        let near =
            |ends: [i64; 2]| Some(ends).filter(|_| ends.iter().all(|n| n.unsigned_abs() < 1 << 30));
        let step = |ends, &map: &Map| {
            near(match map {
                Map::Linear { offset, stride } => [offset, stride],
                Map::Wrap { by, len } | Map::Clamp { by, len } => [by, len],
                Map::Matrix { cols, row_stride, col_stride } => {
                    [cols, row_stride.abs().max(col_stride.abs())]
                }
            })?;
            near(map.bounds(ends)?)
        };
        near([0, len.min(1 << 30) as i64])
            .and_then(|[first, end]| self.maps.iter().try_fold([first, end - 1], step))
            .is_some()
    }

    /// A range that holds the indices of positions `0..len`. None if a map is not defined there.
    pub fn bounds(&self, len: u64) -> Option<RangeInclusive<i64>> {
        let positions = [0, i64::try_from(len).ok()? - 1];
        let [first, last] = self.maps.iter().try_fold(positions, |ends, map| map.bounds(ends))?;
        Some(first.checked_add(self.offset)?..=last.checked_add(self.offset)?)
    }
}

impl From<Map> for Path {
    fn from(map: Map) -> Self {
        Self::default().then(map)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A view of `len` elements, and the length of a source that it fits.
    pub fn random_map(random: &mut fastrand::Rng, len: i64) -> (Map, i64) {
        let cols = (1..=len).filter(|cols| len % cols == 0).collect::<Vec<_>>();
        let cols = cols[random.usize(..cols.len())];
        let (rows, by, stride) = (len / cols, random.i64(0..len), random.i64(0..4));
        let matrix =
            |strides: [i64; 2]| Map::matrix(rows as u64, cols as u64, strides[0], strides[1]);
        match random.u8(..8) {
            0 => (Map::Linear { offset: by, stride }, by + len * stride + 1),
            1 => (Map::Linear { offset: len - 1, stride: -1 }, len),
            2 => (Map::Clamp { by: by - len / 2, len: cols }, cols),
            3 => (matrix([1, 0]), rows),
            4 => (matrix([0, 1]), cols),
            5 => (matrix([1, rows]), len),
            _ => (Map::Wrap { by, len }, len),
        }
    }

    #[test]
    fn a_path_reads_what_its_maps_do_one_after_another() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let len = random.i64(1..13);
            let (mut path, mut source) = (Path::default(), len);
            let mut expected: Vec<i64> = (0..len).collect();
            for _ in 0..5 {
                let map;
                (map, source) = random_map(&mut random, source);
                path = path.then(map);
                expected.iter_mut().for_each(|k| *k = map.index(*k));
                assert_eq!((0..len).map(|k| path.index(k)).collect::<Vec<_>>(), expected);
                let bounds = path.bounds(len as u64).unwrap();
                assert!(expected.iter().all(|k| bounds.contains(k)), "{path:?}");
                assert!(*bounds.start() >= 0 && *bounds.end() < source, "{path:?}");
            }
        }
    }

    #[test]
    fn views_that_undo_each_other_leave_nothing() {
        let (wrap, reverse) =
            (|by| Map::Wrap { by, len: 9 }, Map::Linear { offset: 8, stride: -1 });
        let maps = [reverse, wrap(2), wrap(7), reverse];
        assert_eq!(
            maps.into_iter().fold(Path::default(), |path, map| path.then(map)),
            Path::default()
        );
    }
}
