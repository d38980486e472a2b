//! Every back end is tested as the graph uses it, through [`Backend`].

mod folds;
mod leaves;
mod ops;
mod queue;
mod steps;
mod tiles;

use std::ops::Deref;
use std::sync::Arc;

use once_cell::sync::Lazy;

use super::device::{Description, DeviceInfo, Hardware};
use super::{Arguments, Backend, Binding, Compiled, Datum, Device, Need, Place, cpu, opencl};
use crate::error::{Result, Status};
use crate::ir::Precision::{self, Double, Int32, Int64, Single};
use crate::ir::{
    Access, Base, Element, Extent, Formula, Grid, Interned, Kernel, Leaf, LeafKind, Path,
};
use crate::ir::{Reach, Real, Rows, Skeleton, Statement, Store, Var, trace};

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
    pub device: &'static Device,
}

struct Opener<F>(F);

impl<F: Fn() -> Box<dyn Backend> + Send + Sync> Hardware for Opener<F> {
    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(self.0())
    }

    fn describe(&self, _: &DeviceInfo) -> Result<Description> {
        Ok(opencl::blank_description())
    }
}

impl Deref for Rig {
    type Target = dyn Backend;
    fn deref(&self) -> &Self::Target {
        self.device.backend().unwrap()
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

pub fn leaf(kind: LeafKind, element: Element) -> Leaf {
    let base = if kind == LeafKind::Scalar { Base::Zero } else { Base::Position };
    Leaf {
        kind,
        element,
        access: Access { base, maps: Default::default(), rows: Rows::Unknown, reach: Reach::Far },
    }
}

pub fn load(precision: Precision) -> Leaf {
    leaf(LeafKind::Load, Element::real(precision))
}

pub fn storing(statements: Vec<Statement>, stored: &[Var]) -> Kernel {
    let stores = stored.iter().map(|&value| Store { value, extent: Extent::Elements }).collect();
    Kernel { skeleton: Skeleton::Map, statements, stores }
}

/// A kernel that stores a formula of its leaves.
pub fn applying(leaves: &[Leaf], formula: Interned<Formula>) -> Kernel {
    let (count, leaves) = (leaves.len() as Var, leaves.iter().cloned().map(Statement::Leaf));
    storing(leaves.chain([Statement::Call(formula, (0..count).collect())]).collect(), &[count])
}

/// A kernel that stores its one leaf.
pub fn copying(leaf: Leaf) -> Kernel {
    storing(vec![Statement::Leaf(leaf)], &[0])
}

/// [`Arguments`] that own their paths.
#[derive(Clone)]
pub struct Given {
    pub grid: Grid,
    pub leaves: Vec<(Datum, Path)>,
    pub second_operand: Option<Place>,
    pub outputs: Vec<Place>,
}

/// For a map whose leaves are loads.
pub fn arguments(len: usize, inputs: &[&Place], outputs: &[&Place]) -> Given {
    Given {
        grid: Grid::Map { len: len as u64, cols: 1 },
        leaves: inputs
            .iter()
            .map(|&place| (Datum::Place(place.clone()), Path::default()))
            .collect(),
        second_operand: None,
        outputs: outputs.iter().copied().cloned().collect(),
    }
}

impl Given {
    /// With another leaf before the others.
    pub fn after(mut self, datum: Datum, offset: i64) -> Self {
        self.leaves.insert(0, (datum, Path { offset, ..Path::default() }));
        self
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

pub fn decode(precision: Precision, bytes: &[u8]) -> Vec<f64> {
    match precision {
        Single => bytes.as_chunks().0.iter().map(|&x| f32::from_ne_bytes(x).into()).collect(),
        Double => bytes.as_chunks().0.iter().map(|&x| f64::from_ne_bytes(x)).collect(),
        Int32 => bytes.as_chunks().0.iter().map(|&x| i32::from_ne_bytes(x).into()).collect(),
        Int64 => bytes.as_chunks().0.iter().map(|&x| i64::from_ne_bytes(x) as f64).collect(),
    }
}

impl Rig {
    /// A device of its own, with a new back end.
    pub fn new(
        name: String,
        sort: Sort,
        like: &Device,
        open: impl Fn() -> Box<dyn Backend> + Send + Sync + 'static,
    ) -> Self {
        Self { name, sort, device: Device::new(like.info.clone(), Opener(open)) }
    }

    pub fn upload(&self, precision: Precision, values: &[f64]) -> Place {
        let bytes: Vec<u8> = match precision {
            Single => values.iter().flat_map(|&x| (x as f32).to_ne_bytes()).collect(),
            Double => values.iter().flat_map(|x| x.to_ne_bytes()).collect(),
            Int32 => values.iter().flat_map(|&x| (x as i32).to_ne_bytes()).collect(),
            Int64 => values.iter().flat_map(|&x| (x as i64).to_ne_bytes()).collect(),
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
        decode(precision, &self.bytes(place, len * precision.bytes() as usize))
    }

    pub fn try_run(&self, kernel: &Kernel, given: Given) -> Result<()> {
        let kernel = Arc::new(kernel.clone());
        let executable = loop {
            match self.compile(self.device, &kernel, given.grid, Need::Certainly)? {
                Compiled::Ready(executable) => break executable,
                Compiled::Missing(build) => build()?,
                Compiled::Declined => panic!("a kernel that is needed was declined"),
            }
        };
        let leaves =
            given.leaves.iter().map(|(datum, path)| Binding { datum: datum.clone(), path });
        let (grid, outputs) = (given.grid, given.outputs.into());
        self.launch(
            self.device,
            &executable,
            &Arguments {
                grid,
                leaves: leaves.collect(),
                passes: &[],
                second_operand: given.second_operand,
                outputs,
            },
        )
    }

    pub fn run(&self, kernel: &Kernel, given: Given) {
        self.try_run(kernel, given).unwrap_or_else(|cause| panic!("{}: {cause}", self.name));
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
        let arguments = arguments(len, &Vec::from_iter(&inputs), &[&output]);
        self.run(&applying(&vec![load(precision); operands.len()], formula), arguments);
        self.download(result, &output, len)
    }
}
