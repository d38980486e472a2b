//! Which elements a gather reads.

use std::ops::Range;

use crate::error::{Result, ensure};
use crate::ir::Walk;

/// A walk with its integers.
#[derive(Clone, Copy)]
pub struct Path {
    walk: Walk,
    start: i64,
    a: i64,
    b: i64,
}

/// Consecutive positions that read evenly spaced elements.
pub struct Leg {
    /// The first element read, or none where the values are zero.
    pub index: Option<i64>,
    pub stride: i64,
    /// At least 1.
    pub len: i64,
}

impl Path {
    /// The walk, and a range that just holds the indices that its first `len` positions read.
    pub fn new(walk: Walk, [start, a, b]: [i64; 3], len: u64) -> Result<(Self, Range<i128>)> {
        // Far beyond any memory, and small enough that the sums below cannot overflow.
        const LIMIT: u64 = 1 << 60;
        let small = |n: i64| n.unsigned_abs() < LIMIT;
        let last = start.saturating_add_unsigned(len - 1);
        let sound = match walk {
            Walk::Stride => small(start.saturating_mul(a)) && small(last.saturating_mul(a)),
            Walk::Wrap | Walk::Shift => true,
            Walk::Spread | Walk::Repeat | Walk::Cycle => a > 0,
        };
        ensure!(
            sound && [start, last, a, b].into_iter().all(small),
            Internal,
            "{walk:?} cannot walk from {start} with {a} and {b}"
        );

        // Indices are monotonic between turns, so the extremes are at the ends or beside a turn.
        let turns = match walk {
            Walk::Stride | Walk::Repeat => [start; 2],
            Walk::Wrap => [b - a; 2],
            Walk::Shift => [a, a + b],
            Walk::Spread => {
                [b.max(start + (b - start).rem_euclid(a)), last - (last - b).rem_euclid(a)]
            }
            Walk::Cycle => [start - start.rem_euclid(a) + a; 2],
        };
        let path = Self { walk, start, a, b };
        let positions = turns.into_iter().flat_map(|turn| [turn - 1, turn]).chain([start, last]);
        let indices = positions.filter_map(|k| path.leg(k.clamp(start, last) - start).index);
        let extent = indices.clone().min().zip(indices.max());
        Ok((path, extent.map_or(0..0, |(min, max)| min.into()..(max + 1).into())))
    }

    /// The leg that starts at this position of the launch.
    #[inline(always)]
    pub fn leg(self, position: i64) -> Leg {
        let Self { walk, start, a, b } = self;
        let k = start + position;
        let read = |index, stride, len| Leg { index: Some(index), stride, len };
        let zeros = |len| Leg { index: None, stride: 0, len };
        match walk {
            Walk::Stride => read(b + k * a, a, i64::MAX),
            Walk::Wrap if k + a < b => read(k + a, 1, b - a - k),
            Walk::Wrap => read(k + a - b, 1, i64::MAX),
            Walk::Shift if k < a => read(k, 1, a - k),
            Walk::Shift if k < a + b => read(k - a, 1, a + b - k),
            Walk::Shift => read(k, 1, i64::MAX),
            Walk::Spread if k < b => zeros(b - k),
            Walk::Spread if (k - b) % a == 0 => read((k - b) / a, 0, 1),
            Walk::Spread => zeros(a - (k - b) % a),
            Walk::Repeat => read(k.div_euclid(a), 0, a - k.rem_euclid(a)),
            Walk::Cycle => read(k.rem_euclid(a), 1, a - k.rem_euclid(a)),
        }
    }
}
