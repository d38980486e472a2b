//! Products against their definition, and factorisations by LAPACK's scaled residuals.

use fastrand::Rng;
use num_complex::Complex64 as C;

use super::super::{Rig, Sort, advance, decode, devices, leaf};
use super::few_rigs;
use crate::backend::device::DeviceKind;
use crate::ir::Precision::{Double, Int32, Single};
use crate::ir::Reading::{Adjoint, Conjugated, Plain, Transposed};
use crate::ir::{
    Diagonal, Element, LeafKind, MatMul, Reading, Statement, Step, StepKind, Substitution, Triangle,
};

/// In units of the precision times the root of the order. LAPACK's tests allow as many of the order.
const MOST_RESIDUAL: f64 = 30.0;

#[derive(Clone, PartialEq)]
struct Matrix {
    cols: usize,
    elements: Vec<C>,
}

impl Matrix {
    fn of([rows, cols]: [usize; 2], mut element: impl FnMut(usize, usize) -> C) -> Self {
        Self { cols, elements: (0..rows * cols).map(|at| element(at / cols, at % cols)).collect() }
    }

    /// Multiples of 1/16 from -1 to 1, so that their products add up exactly.
    fn random(shape: [usize; 2], element: Element) -> Self {
        let mut random = Rng::with_seed((shape[0] * 7919 + shape[1]) as u64);
        let mut part = |exists| if exists { f64::from(random.i8(-16..=16)) / 16.0 } else { 0.0 };
        Self::of(shape, |_, _| C::new(part(true), part(element.complex)))
    }

    fn shape(&self) -> [usize; 2] {
        [self.elements.len() / self.cols, self.cols]
    }

    fn at(&self, row: usize, col: usize) -> C {
        self.elements[row * self.cols + col]
    }

    fn map(&self, change: impl Fn(usize, usize, C) -> C) -> Self {
        Self::of(self.shape(), |row, col| change(row, col, self.at(row, col)))
    }

    fn read(&self, reading: Reading) -> Self {
        let [rows, cols] = self.shape();
        let plain = match reading.transposes() {
            true => Self::of([cols, rows], |row, col| self.at(col, row)),
            false => self.clone(),
        };
        plain.map(|_, _, z| if reading.conjugates() { z.conj() } else { z })
    }

    /// Summed with Kahan's correction, so that it is more accurate than what it checks.
    fn times(&self, other: &Self) -> Self {
        let add = |(sum, lost): (C, C), term: C| {
            let next = sum + (term + lost);
            (next, (term + lost) - (next - sum))
        };
        Self::of([self.shape()[0], other.cols], |row, col| {
            (0..self.cols)
                .map(|k| self.at(row, k) * other.at(k, col))
                .fold((C::ZERO, C::ZERO), add)
                .0
        })
    }

    fn norm(&self) -> f64 {
        self.elements.iter().map(C::norm_sqr).sum::<f64>().sqrt()
    }

    /// In rows of `pitch`, with NaN between them.
    fn spaced(&self, pitch: usize) -> Vec<C> {
        let rows = self.elements.chunks(self.cols).collect::<Vec<_>>();
        rows.join(&vec![C::from(f64::NAN); pitch - self.cols][..])
    }
}

#[derive(Clone, Copy)]
struct Case {
    rig: &'static Rig,
    element: Element,
}

impl Case {
    /// The result's bytes. The inputs start `skew` elements into their buffers.
    fn run(
        self,
        kind: StepKind,
        [rows, cols]: [usize; 2],
        inputs: &[&[C]],
        skew: usize,
    ) -> Vec<u8> {
        let element = self.element;
        let upload = |input: &&[C]| {
            let numbers = [&vec![C::ZERO; skew], *input].concat();
            let parts = numbers.iter().flat_map(|z| [z.re, z.im].into_iter().take(element.parts()));
            advance(
                &self.rig.upload(element.precision, &Vec::from_iter(parts)),
                skew as u64 * element.bytes(),
            )
        };
        let step = Step { kind, element, rows: rows as u64, cols: cols as u64 };
        self.rig.step_on(
            inputs.iter().map(upload).collect(),
            vec![Statement::Leaf(leaf(LeafKind::Load, element))],
            step,
        )
    }

    /// The matrix that starts at element `start` of a result.
    fn matrix(self, bytes: &[u8], start: usize, shape: [usize; 2]) -> Matrix {
        let parts = decode(self.element.precision, &bytes[start * self.element.bytes() as usize..]);
        let mut numbers = parts.chunks(self.element.parts());
        Matrix::of(shape, |_, _| {
            numbers.next().map(|z| C::new(z[0], *z.get(1).unwrap_or(&0.0))).unwrap()
        })
    }

    fn readings(self) -> [Reading; 2] {
        if self.element.complex { [Conjugated, Adjoint] } else { [Plain, Transposed] }
    }

    #[track_caller]
    fn assert_near(self, what: &str, found: &Matrix, expected: &Matrix, scale: f64) {
        let error = found.map(|row, col, z| z - expected.at(row, col)).norm();
        let epsilon = self.element.precision.pick(f32::EPSILON.into(), f64::EPSILON);
        let (shape, name) = (expected.shape(), &self.rig.name);
        let residual = error / (scale * epsilon * (shape[0].min(shape[1]) as f64).sqrt());
        assert!(
            error == 0.0 || residual < MOST_RESIDUAL,
            "{name}: {what} of {shape:?}, {}: {residual}",
            self.element
        );
    }

    fn product(self, [rows, inner, cols]: [usize; 3], readings: [Reading; 2], gap: usize) {
        let factors =
            [[rows, inner], [inner, cols]].map(|shape| Matrix::random(shape, self.element));
        // Each reading undoes itself.
        let stored = [0, 1].map(|n| factors[n].read(readings[n]));
        let [a, b] = stored.each_ref().map(|matrix| matrix.spaced(matrix.cols + gap));
        let pitches = stored.map(|matrix| (matrix.cols + gap) as u64);
        let kind = StepKind::MatMul(MatMul { cols: cols as u64, pitches, readings });
        let found = self.matrix(&self.run(kind, [rows, inner], &[&a, &b], gap), 0, [rows, cols]);
        let (name, shape) = (&self.rig.name, [rows, inner, cols]);
        assert!(
            found == factors[0].times(&factors[1]),
            "{name}: {shape:?} {readings:?} {}",
            self.element
        );
    }

    fn substitution(
        self,
        [rows, cols]: [usize; 2],
        reading: Reading,
        triangle: Triangle,
        diagonal: Diagonal,
    ) {
        let is_inside = |row, col| row != col && (row > col) == (triangle == Triangle::Lower);
        let t = Matrix::random([rows; 2], self.element).map(|row, col, z| match diagonal {
            _ if row != col => z / 16.0 * f64::from(is_inside(row, col)),
            Diagonal::Stored => z + 3.0,
            Diagonal::Ones => C::ONE,
        });
        let counts = |row, col| is_inside(row, col) || (row, diagonal) == (col, Diagonal::Stored);
        let stored =
            t.map(|row, col, z| if counts(row, col) { z } else { f64::NAN.into() }).read(reading);
        let b = Matrix::random([rows, cols], self.element);
        let kind = StepKind::Substitution(Substitution {
            pitch: rows as u64 + 3,
            reading,
            triangle,
            diagonal,
        });
        let x = self.matrix(
            &self.run(kind, [rows, cols], &[&b.elements, &stored.spaced(rows + 3)], 1),
            0,
            [rows, cols],
        );
        self.assert_near("T·X", &t.times(&x), &b, 4.0 * x.norm());
    }

    fn cholesky(self, order: usize) {
        let root = Matrix::random([order; 2], self.element);
        let a = root.times(&root.read(Adjoint)).map(|row, col, z| z + f64::from(row == col));
        let factor = |a: &Matrix| {
            let lower = a.map(|row, col, z| if row >= col { z } else { f64::NAN.into() });
            self.matrix(
                &self.run(StepKind::Cholesky, [order; 2], &[&lower.elements], 0),
                0,
                [order; 2],
            )
        };
        let l = factor(&a);
        assert!(l == l.map(|row, col, z| if row >= col { z } else { C::ZERO }));
        self.assert_near("L·Lᴴ", &l.times(&l.read(Adjoint)), &a, a.norm());

        let spoilt =
            factor(&a.map(|row, col, z| if [row, col] == [order / 2; 2] { -z } else { z }));
        assert!(!(0..order).all(|k| spoilt.at(k, k).re > 0.0));
    }

    fn lu(self, a: &Matrix) {
        let ([rows, cols], order) = (a.shape(), a.shape()[0].min(a.cols));
        let bytes = self.run(StepKind::Lu, [rows, cols], &[&a.elements], 1);
        let both = self.matrix(&bytes, 0, [rows, cols]);
        let l = Matrix::of([rows, order], |row, col| {
            if row > col { both.at(row, col) } else { f64::from(row == col).into() }
        });
        let u = Matrix::of(
            [order, cols],
            |row, col| if row <= col { both.at(row, col) } else { C::ZERO },
        );
        assert!(l.elements.iter().all(|z| z.norm() < 1.42), "a pivot was not the greatest");

        let tally = decode(
            Int32,
            &bytes[(rows * cols * self.element.bytes() as usize).next_multiple_of(128)..],
        );
        let mut origins: Vec<usize> = tally[..rows].iter().map(|&row| row as usize).collect();
        self.assert_near(
            "L·U",
            &l.times(&u),
            &a.map(|row, col, _| a.at(origins[row], col)),
            a.norm(),
        );
        let mut swaps = tally[rows] as usize;
        for row in 0..rows {
            while let origin = origins[row]
                && origin != row
            {
                assert_ne!(origins[origin], origin, "a row came twice");
                origins.swap(row, origin);
                swaps += 1;
            }
        }
        assert!(swaps.is_multiple_of(2), "the number of swaps has the wrong parity");
    }

    fn qr(self, a: &Matrix, q_cols: usize) {
        let ([rows, cols], order) = (a.shape(), a.shape()[0].min(a.cols));
        let run = |q_cols| self.run(StepKind::Qr { q_cols }, [rows, cols], &[&a.elements], 1);
        let bytes = run(q_cols as u64);
        let (r, q) = (
            self.matrix(&bytes, 0, [order, cols]),
            self.matrix(&bytes, order * cols, [rows, q_cols]),
        );
        assert!(r == r.map(|row, col, z| if row <= col { z } else { C::ZERO }));
        let thin = Matrix::of([rows, order], |row, col| q.at(row, col));
        self.assert_near("Q·R", &thin.times(&r), a, a.norm());
        let identity = Matrix::of([q_cols; 2], |row, col| f64::from(row == col).into());
        self.assert_near("Qᴴ·Q", &q.read(Adjoint).times(&q), &identity, identity.norm());
        // Rᴴ·R is Aᴴ·A, whatever its signs.
        let [found, expected] =
            [&self.matrix(&run(0), 0, [order, cols]), a].map(|m| m.read(Adjoint).times(m));
        self.assert_near("Rᴴ·R", &found, &expected, a.norm().powi(2));
    }

    /// Rotations keep Aᴴ·A, and end with rows that are orthogonal.
    fn sweeps(self, shape @ [rows, cols]: [usize; 2]) {
        let a = Matrix::random(shape, self.element);
        let mut rotated = a.clone();
        let sweep = |_: &u32| {
            let bytes = self.run(StepKind::Sweep, shape, &[&rotated.elements], 1);
            rotated = self.matrix(&bytes, 0, shape);
            self.matrix(&bytes, rows * cols, [1, rows]).norm() == 0.0
        };
        assert!((0..15).find(sweep).is_some_and(|count| count > 2), "{shape:?}");
        let [found, expected] = [&rotated, &a].map(|m| m.read(Adjoint).times(m));
        self.assert_near("Aᴴ·A", &found, &expected, expected.norm());
        let products = rotated.times(&rotated.read(Adjoint));
        self.assert_near(
            "A·Aᴴ",
            &products,
            &products.map(|row, col, z| z * f64::from(row == col)),
            products.norm(),
        );
    }

    fn check(self, sizes: &[usize], shapes: &[[usize; 2]]) {
        let [plain, transposed] = self.readings();
        for (n, &size) in sizes.iter().enumerate() {
            self.cholesky(size);
            let (reading, cols) = ([plain, transposed][n % 2], [1, 33, 2][n % 3]);
            self.substitution(
                [size, cols],
                reading,
                Triangle::Lower,
                [Diagonal::Ones, Diagonal::Stored][n % 2],
            );
            self.substitution([size, cols], reading, Triangle::Upper, Diagonal::Stored);
        }
        for shape @ [rows, cols] in
            sizes.iter().map(|&size| [size; 2]).chain(shapes.iter().copied())
        {
            let a = Matrix::random(shape, self.element);
            // A column of zeros, one that repeats another, and rows that fade away.
            let awkward = a.map(|row, col, z| match col {
                2 => C::ZERO,
                4 => a.at(row, 1),
                _ => z * 0.5f64.powi(row.min(100) as i32),
            });
            for a in [&a, &awkward] {
                self.lu(a);
                self.qr(a, if rows < 200 { rows } else { rows.min(cols) });
            }
        }
    }
}

fn cases(elements: &[Element]) -> impl Iterator<Item = Case> {
    // On a GPU, the imitation has the portable twins of its kernels.
    let twins = devices()
        .filter(|rig| (rig.sort, rig.device.info.kind) == (Sort::Imitation, DeviceKind::Gpu));
    few_rigs()
        .into_iter()
        .chain(twins)
        .flat_map(|rig| elements.iter().map(move |&element| Case { rig, element }))
}

const ELEMENTS: [Element; 4] = [
    Element::real(Single),
    Element::real(Double),
    Element::complex(Single),
    Element::complex(Double),
];
const THIN_PRODUCTS: [[usize; 3]; 7] = [
    [1, 1, 1],
    [1, 40_001, 1],
    [70, 3, 1],
    [1, 3, 70],
    [3, 20_001, 1],
    [1, 9001, 67],
    [5, 4999, 3],
];

#[test]
fn products_of_whole_numbers_are_exact() {
    for case in cases(&ELEMENTS[..1]) {
        for (gap, shape) in [0, 1]
            .into_iter()
            .cycle()
            .zip([[260, 36, 132], [257, 19, 129]].into_iter().chain(THIN_PRODUCTS))
        {
            case.product(shape, [Plain, Transposed], gap);
        }
    }
}

#[test]
fn factors_multiply_back() {
    cases(&ELEMENTS[2..3]).for_each(|case| case.check(&[1, 33, 50], &[[300, 34], [17, 40]]));
}

#[test]
fn sweeps_make_rows_orthogonal() {
    for case in cases(&ELEMENTS[3..]).filter(|case| case.rig.sort != Sort::BuiltIn) {
        case.sweeps([37, 50]);
    }
}

#[test]
#[ignore = "it compiles a hundred kernels"]
fn every_tile_reading_and_boundary() {
    let tiled = [
        [2, 1, 2],
        [33, 31, 31],
        [64, 64, 128],
        [200, 17, 64],
        [388, 300, 260],
        [1700, 9, 1700],
        [64, 9000, 64],
    ];
    let sizes = [1, 2, 15, 16, 17, 31, 32, 33, 64, 65, 129, 255, 256, 257, 530];
    let shapes =
        [[1, 9], [9, 1], [40, 300], [300, 40], [1025, 33], [2049, 33], [4097, 9], [17_000, 5]];
    std::thread::scope(|scope| {
        for case in cases(&ELEMENTS) {
            scope.spawn(move || case.check(&sizes, &[]));
            scope.spawn(move || case.check(&[], &shapes));
            scope.spawn(move || {
                for (n, shape) in tiled.into_iter().chain(THIN_PRODUCTS).enumerate() {
                    for left in case.readings() {
                        for right in case.readings() {
                            case.product(shape, [left, right], n % 2);
                        }
                    }
                }
            });
        }
    });
}
