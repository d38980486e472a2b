//! How a transform is cut into passes, and a pass into butterflies, within a device's limits.

use super::super::Limits;
use crate::ir::{Element, Fourier, Precision};
use crate::schedule::limits::TRANSPOSED_BYTES;

/// The most points of one butterfly, and about as many as a work item holds.
const RADIX: u32 = Fourier::MOST_RADIX;
/// The same in bytes, where that saves a pass. Twice as many items would have too few registers.
const WIDE_RUN_BYTES: u64 = 256;
/// Up to this many work items on a line, each takes one butterfly: together they read a segment.
const FEW_LANES: u32 = 16;
/// A pass that strides through memory still takes this many adjacent bytes at a time.
const SEGMENT: u64 = 64;
/// What the banks of local memory move at once.
const BANKS_BYTES: u64 = 128;

/// The work of a work-group: `lines` transforms of `points` points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PassShape {
    pub points: u32,
    /// The most points of a butterfly. With `points`, it decides the rounding.
    pub radix: u32,
    pub lines: u32,
    /// Work items per line.
    pub lanes: u32,
    pub exchange: Exchange,
    /// Words of local memory per line; none for a single butterfly.
    pub pitch: u32,
}

/// How the points pass through local memory between two stages. Registers hold far more than it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exchange {
    AtOnce,
    /// The real parts, and then the imaginary ones.
    ByParts,
    /// The same for each half of the points in turn.
    ByHalves,
}

/// Whether adjacent work items ever take adjacent lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Walk {
    AlongLines,
    AcrossLines,
}

impl PassShape {
    /// With as many lines as an ordinary work-group takes, or else with the `least` in a wide one.
    fn new(
        points: u32,
        least: u64,
        walk: Walk,
        precision: Precision,
        limits: Limits,
    ) -> Option<Self> {
        let ordinary = Self::ordinary(points, least, walk, precision, limits);
        ordinary
            .or_else(|| Self::wide([points, wide_run(precision)], least, walk, precision, limits))
    }

    fn ordinary(
        points: u32,
        least: u64,
        walk: Walk,
        precision: Precision,
        limits: Limits,
    ) -> Option<Self> {
        let first = radices(points, RADIX)[0];
        let each = if points / first > FEW_LANES { RADIX / first } else { 1 };
        let lanes = (points / first).div_ceil(each).max(lanes_for([points, RADIX], RADIX));
        let with = |bits: u32| Self {
            points,
            radix: RADIX,
            lines: 1 << bits,
            lanes,
            exchange: Exchange::AtOnce,
            pitch: 0,
        };
        let most = (limits.items / u64::from(lanes)).checked_ilog2()?;
        (least.ilog2()..=most).rev().find_map(|bits| with(bits).pitched(walk, precision, limits))
    }

    fn wide(
        [points, radix]: [u32; 2],
        lines: u64,
        walk: Walk,
        precision: Precision,
        limits: Limits,
    ) -> Option<Self> {
        let lanes = lanes_for([points, radix], wide_run(precision));
        (lines * u64::from(lanes) <= limits.wide_items).then_some(())?;
        let with =
            |exchange| Self { points, radix, lines: lines as u32, lanes, exchange, pitch: 0 };
        let ways = [Exchange::ByParts]
            .into_iter()
            .chain(points.is_multiple_of(2).then_some(Exchange::ByHalves));
        ways.map(with).find_map(|own| own.pitched(walk, precision, limits))
    }

    /// With its pitch, if it fits local memory.
    fn pitched(mut self, walk: Walk, precision: Precision, limits: Limits) -> Option<Self> {
        let (word, mut done, mut words) = (self.word_bytes(precision), 1, 0);
        for radix in self.radices() {
            let (span, gap) = (done * radix, self.gap([done, radix], precision));
            words = words.max(self.window() + self.window().div_ceil(span) * gap);
            done = span;
        }
        if self.radices().len() > 1 {
            // The lines start on different banks.
            let across = if walk == Walk::AcrossLines { BANKS_BYTES / word } else { 1 };
            let apart = (across as u32 / self.lines).max(1);
            self.pitch = (words.div_ceil(apart) | 1) * apart;
        }
        // A line's two votes are `int`s.
        (u64::from(self.lines) * (u64::from(self.pitch) * word + 8) <= limits.local_bytes)
            .then_some(self)
    }

    /// What passes through local memory in turn, as suffixes of a point's name.
    pub fn parts(self) -> &'static [&'static str] {
        if self.exchange == Exchange::AtOnce { &[""] } else { &[".x", ".y"] }
    }

    /// Whether local memory holds a whole line, so that any point can be had.
    pub fn can_mirror(self) -> bool {
        self.pitch >= self.points
    }

    fn word_bytes(self, precision: Precision) -> u64 {
        precision.bytes() * if self.exchange == Exchange::AtOnce { 2 } else { 1 }
    }

    /// The words to leave after each transform of `done · radix` points that a stage makes, so that
    /// neighbouring items write to different banks.
    pub fn gap(self, [done, radix]: [u32; 2], precision: Precision) -> u32 {
        let (banks, span) = ((BANKS_BYTES / self.word_bytes(precision)) as u32, done * radix);
        match (banks - (span - done) % banks) % banks {
            _ if span == self.points => 0,
            _ if done == 1 => radix.is_multiple_of(4).into(),
            gap if gap <= span / 8 => gap,
            _ => 0,
        }
    }

    /// With the same butterflies, for whole rows that are written as columns.
    pub fn transposing(self, precision: Precision, limits: Limits) -> Option<Self> {
        let (lines, walk) =
            (TRANSPOSED_BYTES / Element::complex(precision).bytes(), Walk::AcrossLines);
        let ordinary = Self::ordinary(self.points, lines, walk, precision, limits);
        let ordinary = ordinary.filter(|own| own.radix == self.radix);
        ordinary.or_else(|| Self::wide([self.points, self.radix], lines, walk, precision, limits))
    }

    /// The sizes of its butterflies, the largest first.
    pub fn radices(self) -> Vec<u32> {
        radices(self.points, self.radix)
    }

    /// The most points that a work item holds.
    pub fn run(self) -> u64 {
        let held = |radix: u32| (self.points / radix).div_ceil(self.lanes) * radix;
        self.radices().into_iter().map(held).fold(0, Ord::max).into()
    }

    pub fn items(self) -> u64 {
        (self.lines * self.lanes).into()
    }

    /// The points of a line that are in local memory at a time.
    pub fn window(self) -> u32 {
        if self.exchange == Exchange::ByHalves { self.points / 2 } else { self.points }
    }
}

/// The fewest, if none may hold more than a `run` of the points.
fn lanes_for([points, radix]: [u32; 2], run: u32) -> u32 {
    radices(points, radix)
        .into_iter()
        .map(|own| (points / own).div_ceil(run / own))
        .fold(1, Ord::max)
}

fn wide_run(precision: Precision) -> u32 {
    (WIDE_RUN_BYTES / Element::complex(precision).bytes()) as u32
}

/// See [`Capabilities::transform_bytes`](crate::schedule::Capabilities).
pub fn most_bytes(limits: Limits) -> u64 {
    // So few items could not take several rows.
    if limits.items < FEW_LANES.into() {
        return 0;
    }
    // A quarter of them is in local memory, with gaps.
    1 << (limits.wide_items * WIDE_RUN_BYTES).min(3 * limits.local_bytes).ilog2()
}

/// The length of the transforms that make one of `len` points by Bluestein's algorithm.
pub fn chirp_size(len: u64) -> u64 {
    let sizes = [1, 3, 5, 9].map(|odd| odd * (2 * len).div_ceil(odd).next_power_of_two());
    sizes.into_iter().fold(u64::MAX, Ord::min)
}

/// The single pass over the pairs of a real row of `len`, if there is one.
pub fn paired(len: u32, precision: Precision, limits: Limits) -> Option<PassShape> {
    let passes = len.is_multiple_of(2).then(|| passes(len / 2, precision, limits))?;
    passes.first().copied().filter(|pass| passes.len() == 1 && pass.can_mirror())
}

/// The fewest passes that transform `size` points, which is [smooth](Fourier::is_smooth).
pub fn passes(size: u32, precision: Precision, limits: Limits) -> Vec<PassShape> {
    let adjacent = (SEGMENT / Element::complex(precision).bytes()).min(1 << limits.items.ilog2());
    let shapes = |factors: &[u32]| -> Option<Vec<_>> {
        let (least, walk) =
            if factors.len() > 1 { (adjacent, Walk::AcrossLines) } else { (1, Walk::AlongLines) };
        factors
            .iter()
            .map(|&points| PassShape::new(points, least, walk, precision, limits))
            .collect()
    };
    shapes(&split(size, |factors| shapes(factors).is_some())).expect("one butterfly always fits")
}

fn radices(points: u32, most: u32) -> Vec<u32> {
    // One work item to a whole line would read memory out of step with its neighbours.
    split(points, |factors| factors[0] <= most && (factors.len() > 1 || points < 8))
}

/// The fewest factors of about equal size that `fit`, the largest first; at worst, the primes.
fn split(number: u32, fit: impl Fn(&[u32]) -> bool) -> Vec<u32> {
    let primes = Fourier::small_primes(number);
    let mut factors = Vec::new();
    for count in 1..=primes.len().max(1) {
        factors = vec![1; count];
        for prime in primes.iter().rev() {
            factors[count - 1] *= prime;
            factors.sort_unstable_by(|a, b| b.cmp(a));
        }
        if fit(&factors) {
            break;
        }
    }
    factors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::limits::holds_transforms;

    fn all_limits() -> impl Iterator<Item = Limits> {
        let all =
            [(1, 1, 1), (4, 4, 1), (64, 64, 16), (256, 256, 31), (256, 256, 47), (256, 512, 47)];
        all.into_iter().map(|(items, wide_items, kib)| Limits {
            items,
            wide_items,
            local_bytes: kib << 10,
        })
    }

    #[test]
    fn passes_cover_the_size_within_any_limits() {
        let sizes = (1..20_000).chain([1 << 20, 3_u32.pow(19), 13_u32.pow(8), 1 << 31]);
        for size in sizes.filter(|&size| Fourier::is_smooth(size.into())) {
            for limits in all_limits() {
                let shapes = passes(size, Precision::Double, limits);
                assert_eq!(shapes.iter().map(|shape| shape.points).product::<u32>(), size);
                for shape in shapes {
                    let word = if shape.exchange == Exchange::AtOnce { 16 } else { 8 };
                    assert!((1..=limits.wide_items).contains(&shape.items()), "{size}: {shape:?}");
                    assert!(u64::from(shape.lines * shape.pitch) * word <= limits.local_bytes);
                }
            }
        }
    }

    #[test]
    fn what_the_scheduler_is_promised_fits_one_pass() {
        for (limits, precision) in all_limits().flat_map(|own| Precision::FLOATS.map(|p| (own, p)))
        {
            let (most, bytes) = (most_bytes(limits), Element::complex(precision).bytes());
            for len in 1..20_000 {
                let (is_one, case) = (|| passes(len, precision, limits).len() == 1, (len, most));
                assert!(!holds_transforms(most, len.into(), bytes) || is_one(), "{case:?}");
                let turned = |pass: PassShape| pass.transposing(precision, limits);
                let transposes = || {
                    turned(passes(len, precision, limits)[0]).is_some()
                        && paired(len, precision, limits)
                            .is_none_or(|pass| turned(pass).is_some_and(PassShape::can_mirror))
                };
                assert!(
                    !holds_transforms(most, len.into(), TRANSPOSED_BYTES) || transposes(),
                    "{case:?}"
                );
            }
        }
    }

    #[test]
    fn common_lengths_take_few_passes() {
        let limits = Limits { items: 256, wide_items: 512, local_bytes: 47 << 10 };
        let count = |size| passes(size, Precision::Single, limits).len();
        assert_eq!([1000, 1 << 14, 1 << 22, 1 << 30].map(count), [1, 1, 2, 3]);
    }
}
