//! What is particular to OpenCL. `backend::tests` has the rest.

mod caches;
mod custom;
mod failures;

use std::any::Any;

use super::{OpenCl, Traits};
use crate::backend::device::Hardware;
use crate::backend::tests::{Rig, Sort};
use crate::backend::{Device, platforms};

/// Each OpenCL device that has both precisions.
fn devices() -> impl Iterator<Item = (&'static Device, &'static OpenCl)> {
    platforms::devices().unwrap().filter(|device| device.info.fp64).filter_map(|device| {
        let backend: &dyn Any = device.backend().unwrap();
        Some((device, backend.downcast_ref()?))
    })
}

/// The device once more, with a queue and caches of its own.
fn reopened(traits: Traits) -> &'static OpenCl {
    Box::leak(Box::new(OpenCl::open(traits).unwrap()))
}

/// Where there is no GPU, a CPU stands in for one that also lacks correct rounding and long loops.
pub fn rigs() -> impl Iterator<Item = Rig> {
    let has_gpu = devices().any(|(_, backend)| !backend.context.traits.is_cpu);
    let wanted = devices().filter(move |(_, backend)| backend.context.traits.is_cpu != has_gpu);
    wanted.flat_map(|(device, backend)| {
        let (name, traits) = (&device.info.name, backend.context.traits.clone());
        let plain = Traits {
            is_cpu: false,
            shares_memory: false,
            rounds_correctly: false,
            cuts_loops: true,
            takes_ptx: false,
            has_matrix_units: false,
            ..traits.clone()
        };
        let rig = |name, sort, traits: Traits| {
            Rig::new(name, sort, device, move || traits.open().unwrap())
        };
        [
            rig(name.clone(), Sort::OpenCl, traits),
            rig(format!("{name} as a plain GPU"), Sort::Imitation, plain),
        ]
    })
}
