//! The device is tested as the graph uses it, through [`Backend`].

mod folds;
mod leaves;
mod ops;
mod queue;

use smallvec::smallvec;

use super::Cpu;
use super::simd::Simd;
use crate::backend::{Arguments, Backend, Launch, Place};
use crate::ir::Precision::{self, Double, Single};
use crate::ir::{Element, Formula, Interned, Leaf, Program, Real, Step, trace};

const PRECISIONS: [Precision; 2] = [Single, Double];

/// A device for each instruction set that this processor has.
fn devices() -> impl Iterator<Item = Cpu> {
    Simd::available().map(|simd| Cpu { simd, ..Cpu::new() })
}

fn intern<T>(value: T) -> Interned<T> {
    Interned(Box::leak(Box::new(value)))
}

fn formula(params: &[Precision], define: impl FnOnce(&[Real]) -> Vec<Real>) -> Interned<Formula> {
    intern(Formula::new(trace(params, define)))
}

/// A program that stores a formula of its leaves.
fn program(leaves: &[Leaf], formula: Interned<Formula>) -> Program {
    let count = leaves.len() as u16;
    let mut steps: Vec<Step> = leaves.iter().copied().map(Step::Leaf).collect();
    steps.push(Step::Call(formula, (0..count).collect()));
    Program { steps, stores: smallvec![count], reduction: None }
}

/// A program that stores its one leaf.
fn copying(leaf: Leaf) -> Program {
    Program { steps: vec![Step::Leaf(leaf)], stores: smallvec![0], reduction: None }
}

fn load(precision: Precision) -> Leaf {
    Leaf::Load(Element::real(precision))
}

fn arguments(len: usize, inputs: &[&Place], outputs: &[&Place]) -> Arguments {
    Arguments {
        len: len as u64,
        inputs: inputs.iter().copied().cloned().collect(),
        outputs: outputs.iter().copied().cloned().collect(),
        ..Arguments::default()
    }
}

fn advance(place: &Place, bytes: u64) -> Place {
    Place { memory: place.memory.clone(), offset: place.offset + bytes }
}

/// The bits of numbers, with all NaNs alike.
fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|&x| if x.is_nan() { f64::NAN } else { x }.to_bits()).collect()
}

impl Cpu {
    fn upload(&self, precision: Precision, values: &[f64]) -> Place {
        let bytes: Vec<u8> = match precision {
            Single => values.iter().flat_map(|&x| (x as f32).to_ne_bytes()).collect(),
            Double => values.iter().flat_map(|x| x.to_ne_bytes()).collect(),
        };
        let place = Place { memory: self.allocate(bytes.len() as u64).unwrap(), offset: 0 };
        self.send(bytes, &place).unwrap();
        place
    }

    /// Room for `len` reals, filled with a number that no test expects.
    fn blank(&self, precision: Precision, len: usize) -> Place {
        self.upload(precision, &vec![-777.0; len])
    }

    fn bytes(&self, place: &Place, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.read(place, &mut bytes).unwrap();
        bytes
    }

    fn download(&self, precision: Precision, place: &Place, len: usize) -> Vec<f64> {
        let bytes = self.bytes(place, len * precision.bytes() as usize);
        match precision {
            Single => bytes.as_chunks().0.iter().map(|&x| f32::from_ne_bytes(x).into()).collect(),
            Double => bytes.as_chunks().0.iter().map(|&x| f64::from_ne_bytes(x)).collect(),
        }
    }

    fn run(&self, program: &Program, arguments: Arguments) {
        assert!(matches!(self.launch(program, arguments), Ok(Launch::Queued)));
    }

    /// A real formula of whole vectors of one precision.
    fn map(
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
