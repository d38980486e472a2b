//! Every back end is tested as the graph uses it, through [`Backend`].

mod folds;
mod leaves;
mod ops;
mod queue;

use std::ops::Deref;

use once_cell::sync::Lazy;
use smallvec::smallvec;

use super::{Arguments, Backend, Launch, Place, cpu, opencl};
use crate::error::{Result, Status};
use crate::ir::Precision::{self, Double, Single};
use crate::ir::{Element, Formula, Interned, Leaf, Program, Real, Step, trace};

const PRECISIONS: [Precision; 2] = [Single, Double];

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    BuiltIn,
    OpenCl,
    /// A CPU that is given the kernels and transfers of a GPU.
    Imitation,
}

/// A back end under test.
pub struct Rig {
    pub name: String,
    pub sort: Sort,
    pub backend: &'static dyn Backend,
}

impl Deref for Rig {
    type Target = dyn Backend;
    fn deref(&self) -> &Self::Target {
        self.backend
    }
}

pub fn devices() -> impl Iterator<Item = &'static Rig> {
    static RIGS: Lazy<Vec<Rig>> =
        Lazy::new(|| cpu::tests::rigs().chain(opencl::tests::rigs()).collect());
    RIGS.iter()
}

pub fn status<T>(result: Result<T>) -> Option<Status> {
    result.err().map(|error| error.status)
}

pub fn intern<T>(value: T) -> Interned<T> {
    Interned(Box::leak(Box::new(value)))
}

pub fn formula(
    params: &[Precision],
    define: impl FnOnce(&[Real]) -> Vec<Real>,
) -> Interned<Formula> {
    intern(Formula::new(trace(params, define)))
}

/// A program that stores a formula of its leaves.
pub fn program(leaves: &[Leaf], formula: Interned<Formula>) -> Program {
    let count = leaves.len() as u16;
    let mut steps: Vec<Step> = leaves.iter().copied().map(Step::Leaf).collect();
    steps.push(Step::Call(formula, (0..count).collect()));
    Program { steps, stores: smallvec![count], reduction: None }
}

/// A program that stores its one leaf.
pub fn copying(leaf: Leaf) -> Program {
    Program { steps: vec![Step::Leaf(leaf)], stores: smallvec![0], reduction: None }
}

pub fn load(precision: Precision) -> Leaf {
    Leaf::Load(Element::real(precision))
}

pub fn arguments(len: usize, inputs: &[&Place], outputs: &[&Place]) -> Arguments {
    Arguments {
        len: len as u64,
        inputs: inputs.iter().copied().cloned().collect(),
        outputs: outputs.iter().copied().cloned().collect(),
        ..Arguments::default()
    }
}

pub fn advance(place: &Place, bytes: u64) -> Place {
    Place { memory: place.memory.clone(), offset: place.offset + bytes }
}

pub fn ramp(len: usize) -> Vec<f64> {
    (1..=len).map(|n| n as f64).collect()
}

/// The bits of numbers, with all NaNs alike.
pub fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|&x| if x.is_nan() { f64::NAN } else { x }.to_bits()).collect()
}

impl Rig {
    pub fn upload(&self, precision: Precision, values: &[f64]) -> Place {
        let bytes: Vec<u8> = match precision {
            Single => values.iter().flat_map(|&x| (x as f32).to_ne_bytes()).collect(),
            Double => values.iter().flat_map(|x| x.to_ne_bytes()).collect(),
        };
        let place = Place { memory: self.allocate(bytes.len() as u64).unwrap(), offset: 0 };
        self.send(bytes, &place).unwrap();
        place
    }

    /// Room for `len` reals, filled with a number that no test expects.
    pub fn blank(&self, precision: Precision, len: usize) -> Place {
        self.upload(precision, &vec![-777.0; len])
    }

    pub fn bytes(&self, place: &Place, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.read(place, &mut bytes).unwrap();
        bytes
    }

    pub fn download(&self, precision: Precision, place: &Place, len: usize) -> Vec<f64> {
        let bytes = self.bytes(place, len * precision.bytes() as usize);
        match precision {
            Single => bytes.as_chunks().0.iter().map(|&x| f32::from_ne_bytes(x).into()).collect(),
            Double => bytes.as_chunks().0.iter().map(|&x| f64::from_ne_bytes(x)).collect(),
        }
    }

    /// Launches as the graph does, but until the program is no longer declined.
    pub fn try_run(&self, program: &Program, arguments: Arguments) -> Result<()> {
        loop {
            match self.launch(program, arguments.clone())? {
                Launch::Queued => return Ok(()),
                Launch::Unbuilt(build) => build()?,
                Launch::Declined => {}
            }
        }
    }

    pub fn run(&self, program: &Program, arguments: Arguments) {
        self.try_run(program, arguments).unwrap_or_else(|cause| panic!("{}: {cause}", self.name));
    }

    /// A real formula of whole vectors of one precision.
    pub fn map(
        &self,
        precision: Precision,
        formula: Interned<Formula>,
        operands: &[&[f64]],
    ) -> Vec<f64> {
        let (len, result) = (operands[0].len(), formula.result.precision);
        let inputs: Vec<Place> = operands.iter().map(|x| self.upload(precision, x)).collect();
        let output = self.blank(result, len);
        let arguments = Arguments { inputs: inputs.into(), ..arguments(len, &[], &[&output]) };
        self.run(&program(&vec![load(precision); operands.len()], formula), arguments);
        self.download(result, &output, len)
    }
}
