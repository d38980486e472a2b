//! Steps, against plain references. Those that order, find and bin hold numbers as their bits.

mod algebra;
mod bin;
mod find;
mod fourier;
mod order;
mod scan;

use std::cmp::Ordering;
use std::fmt::Debug;

use fastrand::Rng;

use super::{Given, Rig, Sort, advance, devices, load, storing};
use crate::backend::{Datum, Place};
use crate::ir::Precision::{self, Double, Int32, Int64, Single};
use crate::ir::{Element, Grid, Kernel, Path, Skeleton, Statement, Step, StepKind, Var};

/// On either side of each buffer's data. Nothing may write there.
const MARGIN: [u8; 128] = [0xa5; 128];

/// A step has the same kernels in an imitation as on its device, and each takes long to build.
fn few_rigs() -> Vec<&'static Rig> {
    let built_in = devices().filter(|rig| rig.sort == Sort::BuiltIn).last();
    built_in.into_iter().chain(devices().filter(|rig| rig.sort == Sort::OpenCl)).collect()
}

fn all_rigs() -> Vec<&'static Rig> {
    devices().collect()
}

fn built_in_rigs() -> Vec<&'static Rig> {
    devices().filter(|rig| rig.sort == Sort::BuiltIn).collect()
}

fn step(kind: StepKind, precision: Precision, [rows, cols]: [usize; 2]) -> Step {
    Step { kind, element: Element::real(precision), rows: rows as u64, cols: cols as u64 }
}

fn from_integer(precision: Precision, n: i64) -> u64 {
    n as u64 & precision.pick(u32::MAX.into(), u64::MAX)
}

fn from_float(precision: Precision, x: f64) -> u64 {
    match precision {
        Single => (x as f32).to_bits().into(),
        Double => x.to_bits(),
        Int32 | Int64 => from_integer(precision, x as i64),
    }
}

fn to_integer(precision: Precision, bits: u64) -> i64 {
    precision.pick((bits as i32).into(), bits as i64)
}

fn to_float(precision: Precision, bits: u64) -> f64 {
    match precision {
        Single => f32::from_bits(bits as u32).into(),
        Double => f64::from_bits(bits),
        Int32 | Int64 => to_integer(precision, bits) as f64,
    }
}

/// NaN is the greatest.
fn compare(precision: Precision, a: u64, b: u64) -> Ordering {
    if precision.is_integer() {
        return to_integer(precision, a).cmp(&to_integer(precision, b));
    }
    let (a, b) = (to_float(precision, a), to_float(precision, b));
    a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

fn unpack(precision: Precision, bytes: &[u8]) -> Vec<u64> {
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
    bytes.chunks_exact(precision.bytes() as usize).map(number).collect()
}

#[derive(Clone, Copy, Debug)]
enum Data {
    /// Any bits, and a quarter of extremes: both zeros, infinities, NaNs, the limits of integers.
    Wild,
    /// Bell-shaped round 0.
    Smooth,
    /// A few tight clusters, far apart, with many ties.
    Clustered,
    Equal,
    Falling,
}

impl Data {
    const ALL: [Self; 5] = [Self::Wild, Self::Smooth, Self::Clustered, Self::Equal, Self::Falling];

    fn generate(self, precision: Precision, len: usize) -> Vec<u64> {
        let mut random = Rng::with_seed(len as u64);
        let sign = 1 << (8 * precision.bytes() - 1);
        let infinity = from_float(precision.pick(Single, Double), f64::INFINITY);
        let extremes = [0, 1, infinity - 1, infinity, infinity + 1, sign - 1];
        let number = |at: usize| match self {
            Self::Wild if random.u8(..4) > 0 => from_integer(precision, random.i64(..)),
            Self::Wild => extremes[random.usize(..extremes.len())] | (sign * random.u64(..2)),
            Self::Smooth => from_float(precision, 1e6 * (random.f64() - random.f64())),
            Self::Clustered => sign / 3 * random.u64(..5) + random.u64(..300),
            Self::Equal => from_float(precision, -7.0),
            Self::Falling => from_float(precision, 1000.0 - at as f64),
        };
        (0..len).map(number).collect()
    }
}

impl Rig {
    fn between_margins(&self, bytes: impl Iterator<Item = u8>) -> Place {
        let bytes: Vec<u8> = MARGIN.into_iter().chain(bytes).chain(MARGIN).collect();
        let place = Place { memory: self.allocate(bytes.len() as u64).unwrap(), offset: 0 };
        self.send(bytes, &place).unwrap();
        place
    }

    /// The bytes of a step's result.
    fn step(&self, step: Step, inputs: &[&[u64]]) -> Vec<u8> {
        self.fused_step(vec![Statement::Leaf(load(step.element.precision))], step, inputs)
    }

    /// The same where the operand is the last of these statements, which have one load.
    fn fused_step(&self, statements: Vec<Statement>, step: Step, inputs: &[&[u64]]) -> Vec<u8> {
        let Statement::Leaf(leaf) = &statements[0] else { panic!("the load comes first") };
        let elements = [leaf.element].into_iter().chain(step.inputs().skip(1).map(|own| own.0));
        // Each input starts at an odd element.
        let places = elements.zip(inputs).map(|(element, numbers)| {
            let size = element.bytes() as usize;
            let bytes =
                [0].iter().chain(*numbers).flat_map(|x| x.to_le_bytes().into_iter().take(size));
            advance(&self.between_margins(bytes), (MARGIN.len() + size) as u64)
        });
        self.step_on(places.collect(), statements, step)
    }

    /// The same for inputs that are on the device.
    fn step_on(&self, places: Vec<Place>, mut statements: Vec<Statement>, step: Step) -> Vec<u8> {
        let mut places = places.into_iter();
        let (element, len) = step.output();
        let len = (len * element.bytes()) as usize;
        let output = self.between_margins(std::iter::repeat_n(0x5a, len));
        let given = Given {
            grid: Grid::Step { step, sequel: None, cols: 1 },
            leaves: vec![(Datum::Place(places.next().unwrap()), Path::default())],
            second_operand: places.next(),
            outputs: vec![advance(&output, MARGIN.len() as u64)],
        };
        let operand = statements.len() as Var - 1;
        statements.push(Statement::Step(element, operand));
        let kernel = Kernel { skeleton: Skeleton::Step, ..storing(statements, &[operand + 1]) };
        self.try_run(&kernel, given)
            .unwrap_or_else(|cause| panic!("{}: {step:?}: {cause}", self.name));

        let bytes = self.bytes(&output, len + 2 * MARGIN.len());
        let is_intact = bytes.starts_with(&MARGIN) && bytes.ends_with(&MARGIN);
        assert!(is_intact, "{}: {step:?} writes outside its result", self.name);
        bytes[MARGIN.len()..][..len].to_vec()
    }

    /// Says where, and how widely, two long lists differ.
    #[track_caller]
    fn assert_same(&self, case: impl Debug, found: &[u64], expected: &[u64]) {
        assert_eq!(found.len(), expected.len(), "{}: {case:?}", self.name);
        let wrong: Vec<usize> = (0..found.len()).filter(|&at| found[at] != expected[at]).collect();
        let [Some(&first), Some(last)] = [wrong.first(), wrong.last()] else { return };
        let shown = first..found.len().min(first + 8);
        panic!(
            "{}: {case:?}: {} of {} are wrong, from {first} to {last}\n   found {:x?}\nexpected {:x?}",
            self.name,
            wrong.len(),
            found.len(),
            &found[shown.clone()],
            &expected[shown],
        );
    }
}

/// Each of these lengths, and its neighbours.
fn around(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.into_iter().flat_map(|len| len - 1..=len + 1)
}
