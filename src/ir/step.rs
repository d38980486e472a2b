//! Steps: work that is not element by element, but takes whole rows.

use super::{Element, MatMul, Precision, Substitution};

/// A step on `rows` rows of `cols` elements. One that runs has no count of zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub kind: StepKind,
    pub element: Element,
    pub rows: u64,
    pub cols: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepKind {
    CumSum,
    CumProduct,
    Transpose,
    Fourier(Fourier),
    Filter(Filter),
    Signal(super::Signal),
    Sort(Sort),
    /// For each row, the elements that a rising [`Sort`] would put at so many ranks. Those are the
    /// second input: 64-bit integers in rising order, each within a row. A zero may have either sign.
    Select {
        ranks: u64,
    },
    /// Of one row: how many elements are not 0, and then the positions of the first `most` such, in
    /// [`Precision::of_positions`]. What follows the last one is unspecified.
    Find {
        most: u64,
    },
    /// Of one row of integers, each the number of a bin. One outside `0..bins` goes to none.
    Bin {
        bins: u64,
        keeps: Keeps,
    },
    MatMul(MatMul),
    Substitution(Substitution),
    /// With partial pivoting: U, and under its diagonal L, whose own diagonal is ones. A column with
    /// no pivot leaves a 0 on U's diagonal, and zeros under it. From [`Step::positions_start`] follow
    /// 32-bit integers: for each row, the input's row that it came from; then how many swaps it took.
    Lu,
    /// Of the Hermitian matrix whose lower triangle the square input holds: L, with zeros above it.
    /// If that matrix is not positive definite, some element of L's diagonal is not above 0.
    Cholesky,
    /// By Householder reflections: [`Step::order`] rows of R, whose diagonal may have any signs. Then
    /// the first `q_cols` columns of Q, as a matrix: none, as many as R has rows, or all. The greatest
    /// element of each column of the input must be near 1, or 0, so that no square leaves the range.
    Qr {
        q_cols: u64,
    },
    /// Of doubles whose greatest is near 1, and only on OpenCL: each pair of rows in turn is rotated until
    /// it is orthogonal. A number for each row follows. All are 0 if no pair was more than rounding from that.
    Sweep,
}

/// Each row in order. It is stable, -0 equals +0, and NaN is the greatest. Elements keep their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sort {
    pub direction: Direction,
    /// If set, the result goes on with the column that each element came from, as such integers:
    /// see [`Step::positions_start`].
    pub positions: Option<Precision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Rising,
    Falling,
}

/// What a bin keeps of the positions that name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keeps {
    /// Their number, as a 64-bit integer.
    Count,
    /// The greatest, or -1, in [`Precision::of_positions`].
    Last,
    /// The sum of the second input's elements there, which are real and of this precision. It is the
    /// same on every run, and at least as accurate as adding one by one; integers wrap round.
    Sum(Precision),
}

/// The discrete Fourier transform of each row. The inverse is scaled by `1 / len`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fourier {
    /// At most [`Fourier::LONGEST`].
    pub len: u64,
    pub inverse: bool,
    pub from: Layout,
    pub to: Layout,
}

impl Fourier {
    /// Positions in a row fit 32 bits, even when it is padded to twice its length.
    pub const LONGEST: u64 = 1 << 30;
    /// The most points of one butterfly on an OpenCL device.
    pub const MOST_RADIX: u32 = 16;

    pub fn is_cosine(self) -> bool {
        [self.from, self.to].contains(&Layout::Cosine)
    }

    /// Whether butterflies alone can transform this many points.
    pub fn is_smooth(len: u64) -> bool {
        u32::try_from(len).is_ok_and(|len| Self::small_primes(len).iter().product::<u32>() == len)
    }

    /// The prime factors that have butterflies, the smallest first.
    pub fn small_primes(mut number: u32) -> Vec<u32> {
        let mut primes = Vec::new();
        for prime in 2..=Self::MOST_RADIX {
            while number.is_multiple_of(prime) {
                primes.push(prime);
                number /= prime;
            }
        }
        primes
    }
}

/// How a row holds the `len` complex numbers of a transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Complex,
    Real,
    /// The first `len / 2 + 1` of a real signal's spectrum. The other side is [`Layout::Real`].
    Half,
    /// Real numbers, which are taken in another order: those at even places, then the others backwards.
    Folded,
    /// The orthonormal cosine transform of type II of a [`Layout::Folded`] row, which is the other side.
    /// Number `k` is the real part of bin `k` times `cosine_factor` (Makhoul, 1980).
    Cosine,
    /// Only for a result: the real parts of all but the first `dropped`, and then their imaginary parts.
    Parts {
        dropped: u32,
    },
    /// Only for the result of a forward transform of complex rows: the squared moduli. Those of every
    /// `summed` rows in turn are added up in one.
    Power {
        summed: u32,
    },
}

impl Layout {
    /// How many transforms make one row.
    pub fn summed(self) -> u64 {
        if let Self::Power { summed } = self { summed.into() } else { 1 }
    }

    pub fn cols(self, len: u64) -> u64 {
        match self {
            Self::Half if len > 0 => len / 2 + 1,
            Self::Parts { dropped } => 2 * (len - u64::from(dropped)),
            _ => len,
        }
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::Complex | Self::Half)
    }

    pub fn reals(self, len: u64) -> u64 {
        self.cols(len) * if self.is_complex() { 2 } else { 1 }
    }
}

/// Output `j` of a row `x` is the sum of `taps[k] · x[first + j·factor - k]`, over the `k` for which
/// both exist. The taps are the second input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    pub taps: u64,
    pub complex_taps: bool,
    pub first: u64,
    pub factor: u64,
    pub outputs: u64,
}

impl Step {
    /// The longest row that can be sorted, or put in bins. Its positions fit 32 bits.
    pub const LONGEST_ORDERED: u64 = i32::MAX as u64;

    /// Where the positions of a sort or of pivots start in the result, in bytes: at a line of the cache.
    pub fn positions_start(&self) -> u64 {
        (self.rows * self.cols * self.element.bytes()).next_multiple_of(128)
    }

    /// The type and number of the elements of each input.
    pub fn inputs(&self) -> impl Iterator<Item = (Element, u64)> + use<> {
        let second = match self.kind {
            StepKind::Filter(f) => {
                Some((Element { complex: f.complex_taps, ..self.element }, f.taps))
            }
            StepKind::Signal(own) => {
                Some((Element::real(self.element.precision), own.coefficients(self)))
            }
            StepKind::Select { ranks } => Some((Element::real(Precision::Int64), ranks)),
            StepKind::Bin { keeps: Keeps::Sum(terms), .. } => {
                Some((Element::real(terms), self.cols))
            }
            StepKind::MatMul(MatMul { cols, pitches, readings }) => {
                Some((self.element, readings[1].extent(pitches[1], [self.cols, cols])))
            }
            StepKind::Substitution(Substitution { pitch, reading, .. }) => {
                Some((self.element, reading.extent(pitch, [self.rows; 2])))
            }
            _ => None,
        };
        [(self.element, self.operand_len())].into_iter().chain(second)
    }

    /// The number of elements of the first input.
    pub fn operand_len(&self) -> u64 {
        match self.kind {
            StepKind::MatMul(MatMul { pitches, readings, .. }) => {
                readings[0].extent(pitches[0], [self.rows, self.cols])
            }
            _ => self.rows * self.cols,
        }
    }

    /// The rows and columns of the result.
    pub fn output_shape(&self) -> [u64; 2] {
        match self.kind {
            StepKind::Sort(Sort { positions: Some(precision), .. }) => {
                let bytes = self.positions_start() + self.rows * self.cols * precision.bytes();
                [1, bytes.div_ceil(self.element.bytes())]
            }
            StepKind::Lu => {
                [1, (self.positions_start() + 4 * (self.rows + 1)).div_ceil(self.element.bytes())]
            }
            StepKind::CumSum
            | StepKind::CumProduct
            | StepKind::Sort(_)
            | StepKind::Substitution(_)
            | StepKind::Cholesky => [self.rows, self.cols],
            StepKind::MatMul(product) => [self.rows, product.cols],
            StepKind::Qr { q_cols } => [1, self.order() * self.cols + self.rows * q_cols],
            StepKind::Sweep => [1, self.rows * (self.cols + 1)],
            StepKind::Select { ranks } => [self.rows, ranks],
            StepKind::Find { most } => [1, 1 + most],
            StepKind::Bin { bins, .. } => [1, bins],
            StepKind::Transpose => [self.cols, self.rows],
            StepKind::Fourier(Fourier { len, to, .. }) => {
                [self.rows.div_ceil(to.summed()), to.cols(len)]
            }
            StepKind::Filter(filter) => [self.rows, filter.outputs],
            StepKind::Signal(own) => own.output_shape(self),
        }
    }

    /// The type and number of the elements of the result.
    pub fn output(&self) -> (Element, u64) {
        let own = self.element;
        let element = match self.kind {
            StepKind::CumSum
            | StepKind::CumProduct
            | StepKind::Signal(_)
            | StepKind::Transpose
            | StepKind::Sort(_)
            | StepKind::Select { .. }
            | StepKind::MatMul(_)
            | StepKind::Substitution(_)
            | StepKind::Lu
            | StepKind::Cholesky
            | StepKind::Sweep
            | StepKind::Qr { .. } => own,
            StepKind::Fourier(Fourier { to, .. }) => Element { complex: to.is_complex(), ..own },
            StepKind::Filter(filter) => {
                Element { complex: own.complex || filter.complex_taps, ..own }
            }
            StepKind::Find { .. } | StepKind::Bin { keeps: Keeps::Last, .. } => {
                Element::real(Precision::of_positions(self.cols))
            }
            StepKind::Bin { keeps: Keeps::Count, .. } => Element::real(Precision::Int64),
            StepKind::Bin { keeps: Keeps::Sum(terms), .. } => Element::real(terms),
        };
        let [rows, cols] = self.output_shape();
        (element, rows.saturating_mul(cols))
    }
}
