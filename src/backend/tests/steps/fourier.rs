//! Transforms that go on to a second step in one kernel, or to a sum. `tests/signal` has the others.

use std::f64::consts::TAU;

use num_complex::Complex64 as C;

use super::super::{Given, Rig, Sort, bits, decode, devices, leaf, storing};
use super::few_rigs;
use crate::backend::Datum;
use crate::ir::Precision::{self, Double, Single};
use crate::ir::{
    Base, Element, Fourier, Grid, Kernel, Layout, LeafKind, Path, Rows, Skeleton, Statement, Step,
    StepKind,
};
use crate::math;
use crate::schedule::limits::{TRANSPOSED_BYTES, holds_transforms};

const ROWS: usize = 5;

struct Case {
    rig: &'static Rig,
    element: Element,
    len: usize,
}

impl Case {
    fn transform(&self, inverse: bool) -> Step {
        let (len, from, to) = (self.len as u64, Layout::Complex, Layout::Complex);
        self.step(StepKind::Fourier(Fourier { len, inverse, from, to }))
    }

    fn step(&self, kind: StepKind) -> Step {
        Step { kind, element: self.element, rows: ROWS as u64, cols: self.len as u64 }
    }

    /// The step, a product with `gains` along each row, and the sequel if there is one.
    fn run(
        &self,
        parts: &[f64],
        step: Step,
        gains: Option<&[f64]>,
        sequel: Option<Step>,
    ) -> Vec<f64> {
        let (Self { rig, element, len }, precision) = (self, self.element.precision);
        let datum = |parts| (Datum::Place(rig.upload(precision, parts)), Path::default());
        let mut statements =
            vec![Statement::Leaf(leaf(LeafKind::Load, *element)), Statement::Step(*element, 0)];
        if gains.is_some() {
            let mut along_row = leaf(LeafKind::Load, Element::real(precision));
            (along_row.access.base, along_row.access.rows) = (Base::Col, Rows::Known);
            let times = math::MUL.formula(&[*element, along_row.element]).unwrap();
            statements.extend([
                Statement::Leaf(along_row),
                Statement::Call(times, [1, 2].into_iter().collect()),
            ]);
        }
        statements.extend(sequel.map(|_| Statement::Step(*element, statements.len() as u32 - 1)));
        let (last, output) = (statements.len() as u32 - 1, rig.blank(precision, parts.len()));
        let given = Given {
            grid: Grid::Step { step, sequel, cols: *len as u64 },
            leaves: [parts].into_iter().chain(gains).map(datum).collect(),
            second_operand: None,
            outputs: vec![output.clone()],
        };
        rig.run(&Kernel { skeleton: Skeleton::Step, ..storing(statements, &[last]) }, given);
        decode(precision, &rig.bytes(&output, parts.len() * precision.bytes() as usize))
    }

    fn check(&self, sequel: Step) {
        let (mut random, precision, len) =
            (fastrand::Rng::with_seed(1), self.element.precision, self.len);
        // One row is so large that it must be shrunk.
        let size = |at: usize| {
            if at / (2 * len) == 2 { 2f64.powi(precision.pick(100, 1000)) } else { 1.0 }
        };
        let x = Vec::from_iter((0..2 * ROWS * len).map(|at| f64::from(random.i8(..)) * size(at)));
        let gains = Vec::from_iter((0..len).map(|k| (k % 7 + 1) as f64));
        let (first, case) = (self.transform(false), format!("{}: {sequel:?}", self.rig.name));

        let spectra = self.run(&x, first, Some(&gains), None);
        for (row, k) in (0..ROWS).map(|row| (row, (row * 37 + 1) % len)) {
            let at = |parts: &[f64], n: usize| {
                C::new(parts[2 * (row * len + n)], parts[2 * (row * len + n) + 1])
            };
            let term = |n| at(&x, n) * C::cis(-TAU * (n * k % len) as f64 / len as f64);
            let error =
                (at(&spectra, k) / gains[k] - (0..len).map(term).sum::<C>()) / size(2 * row * len);
            assert!(error.norm() < precision.pick(1e-4, 1e-12) * (len as f64).sqrt(), "{case}");
        }
        let together = self.run(&x, first, Some(&gains), Some(sequel));
        assert!(bits(&together) == bits(&self.run(&spectra, sequel, None, None)), "{case}");
    }
}

/// Those that the scheduler may ask for. Where a group has one item, there are none.
fn check_sequels(precision: Precision, len: usize) {
    for rig in devices().filter(|rig| rig.sort == Sort::OpenCl) {
        let case = Case { rig, element: Element::complex(precision), len };
        let room = rig.capabilities().transform_bytes;
        if holds_transforms(room, len as u64, case.element.bytes()) {
            case.check(case.transform(true));
        }
        if holds_transforms(room, len as u64, TRANSPOSED_BYTES) {
            case.check(case.step(StepKind::Transpose));
        }
    }
}

#[test]
fn a_sequel_has_the_bits_of_a_kernel_of_its_own() {
    // Its first and last stages give an item different points.
    check_sequels(Single, 90);
}

#[test]
#[ignore = "it compiles forty large kernels"]
fn so_it_has_with_every_way_through_local_memory() {
    let lengths = [(Single, 5), (Single, 2048), (Single, 4096), (Single, 6000), (Single, 16384)];
    for (precision, len) in
        lengths.into_iter().chain([(Double, 1155), (Double, 4096), (Double, 8192)])
    {
        check_sequels(precision, len);
    }
}

/// Seven rows in threes leave one over. Each is a tone, and one is so loud that it must be shrunk.
fn check_sums_of_powers(precision: Precision, len: usize) {
    let (rows, to) = (7, Layout::Power { summed: 3 });
    let kind =
        StepKind::Fourier(Fourier { len: len as u64, inverse: false, from: Layout::Complex, to });
    let step = Step { kind, element: Element::complex(precision), rows, cols: len as u64 };
    let loud = 2f64.powi(precision.pick(100, 1000));
    let tones = [(1, 1.0), (4, 2.0), (1, 3.0), (0, 1.0), (2, loud), (3, 1.0), (len - 1, 5.0)];
    let tone = |(bin, size): (usize, f64)| {
        (0..len).map(move |n| C::from_polar(size, TAU * (n * bin % len) as f64 / len as f64))
    };
    let x = Vec::from_iter(tones.into_iter().flat_map(tone).flat_map(|z| [z.re, z.im]));
    let mut expected = vec![0.0; 3 * len];
    for (row, (bin, size)) in tones.into_iter().enumerate() {
        expected[row / 3 * len + bin] += size * size;
    }
    for rig in few_rigs() {
        let operand = vec![Statement::Leaf(leaf(LeafKind::Load, step.element))];
        let found = decode(precision, &rig.step_on(vec![rig.upload(precision, &x)], operand, step));
        assert_eq!(found[len + 2], f64::INFINITY, "{}: {step:?}", rig.name);
        for at in (0..len).chain(2 * len..3 * len) {
            let error = found[at] / (len * len) as f64 - expected[at];
            assert!(error.abs() < precision.pick(1e-4, 1e-12), "{}: {step:?} at {at}", rig.name);
        }
    }
}

#[test]
fn powers_are_summed_over_rows() {
    check_sums_of_powers(Single, 90);
}

#[test]
#[ignore = "it compiles a dozen large kernels"]
fn so_they_are_with_chirps_and_several_passes() {
    for len in [5, 17, 1024, 16384, 40_000, 10_007] {
        check_sums_of_powers(Single, len);
    }
    check_sums_of_powers(Double, 4096);
}
