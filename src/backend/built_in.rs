//! How the built-in device appears among OpenCL's.

use opencl3::device as cl;
use sysinfo::System;

use super::cpu::Cpu;
use super::device::{Description, Device, DeviceInfo, DeviceKind, Hardware, Texts};
use super::{Backend, opencl, threads};
use crate::error::Result;
use crate::process::c_string;

const VENDOR: &str = "clvec";
const VERSION: &str = env!("CARGO_PKG_VERSION");

struct HostProcessor;

pub fn platform_texts() -> Texts {
    [
        ("name", VENDOR),
        ("vendor", VENDOR),
        ("version", VERSION),
        ("profile", ""),
        ("extensions", ""),
    ]
    .map(|(key, text)| (key, c_string(text)))
    .into()
}

pub fn device() -> &'static Device {
    let mut system = System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |group| group.total_memory);
    // The system promises memory that it lacks, and then kills the program: leave it a quarter.
    let memory = Some(total / 4 * 3).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    let memory = memory.min(isize::MAX as u64);
    let info = DeviceInfo {
        name: "clvec built-in CPU".to_owned(),
        vendor: VENDOR.to_owned(),
        board: String::new(),
        kind: DeviceKind::BuiltIn,
        fp64: true,
        shares_memory: true,
        compute_units: threads::count() as u64,
        clock_mhz: 0,
        memory,
        max_allocation: memory,
    };
    Device::new(info, HostProcessor)
}

impl Hardware for HostProcessor {
    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(Cpu::new()))
    }

    /// It runs no kernels of the caller's, so all that concerns those stays blank.
    fn describe(&self, info: &DeviceInfo) -> Result<Description> {
        let ieee_754 = cl::CL_FP_DENORM | cl::CL_FP_INF_NAN | cl::CL_FP_ROUND_TO_NEAREST;
        let texts = [
            ("name", &*info.name),
            ("vendor", VENDOR),
            ("version", VERSION),
            ("driver_version", VERSION),
        ];
        let numbers = [
            ("type", cl::CL_DEVICE_TYPE_CPU),
            ("available", 1),
            ("max_compute_units", info.compute_units),
            ("address_bits", usize::BITS.into()),
            ("endian_little", cfg!(target_endian = "little").into()),
            ("host_unified_memory", 1),
            ("global_mem_size", info.memory),
            ("max_mem_alloc_size", info.max_allocation),
            ("local_mem_type", cl::CL_GLOBAL.into()),
            ("single_fp_config", ieee_754 | cl::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
            ("double_fp_config", ieee_754),
            ("reference_count", 1),
        ];
        let mut description = opencl::blank_description();
        texts.into_iter().for_each(|(key, text)| description.set_text(key, text));
        numbers.into_iter().for_each(|(key, number)| description.set_number(key, number));
        Ok(description)
    }
}
