//! The devices of this machine, and the choice among them.

use std::thread;

use once_cell::sync::Lazy;
use sysinfo::System;

use super::device::{Device, DeviceInfo, DeviceKind, Texts};
use super::{cpu, opencl};
use crate::error::{Result, error};
use crate::process::c_string;

pub struct Platform {
    pub texts: Texts,
    pub devices: Vec<&'static Device>,
}

/// Apart from the others, so that choosing it loads no driver.
pub static BUILT_IN: Lazy<&'static Device> = Lazy::new(|| {
    let mut system = System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |group| group.total_memory);
    // The system promises memory that it lacks, and then kills the program: leave it a quarter.
    let memory = Some(total / 4 * 3).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    let memory = memory.min(isize::MAX as u64);
    let name = "clvec built-in CPU";
    let mut texts = built_in_texts(name);
    texts.push(("driver_version", c_string(env!("CARGO_PKG_VERSION"))));
    let absent =
        ["max_work_group_size", "global_cache", "local_memory", "platform_id", "device_id"];
    let info = DeviceInfo {
        name: name.to_owned(),
        kind: DeviceKind::BuiltIn,
        fp64: true,
        shares_memory: true,
        compute_units: thread::available_parallelism().map_or(1, |n| n.get() as u64),
        clock_mhz: 0,
        memory,
        max_allocation: memory,
        texts,
        numbers: absent.map(|key| (key, 0)).into(),
    };
    Device::new(info, Box::new(|_| Ok(Box::new(cpu::Cpu::new()))))
});

/// OpenCL's platforms, then one for the built-in device.
pub static PLATFORMS: Lazy<Vec<Platform>> = Lazy::new(|| {
    let mut platforms = opencl::platforms();
    platforms.push(Platform { texts: built_in_texts("clvec"), devices: vec![*BUILT_IN] });
    platforms
});

fn built_in_texts(name: &str) -> Texts {
    let version = env!("CARGO_PKG_VERSION");
    [("name", name), ("vendor", "clvec"), ("version", version), ("profile", ""), ("extensions", "")]
        .map(|(key, text)| (key, c_string(text)))
        .into()
}

pub fn devices() -> impl Iterator<Item = &'static Device> {
    PLATFORMS.iter().flat_map(|platform| platform.devices.iter().copied())
}

/// GPUs first, those with their own memory first, and then by a guess at speed.
fn best(wanted: impl Fn(&DeviceInfo) -> bool) -> Option<&'static Device> {
    devices().filter(|device| wanted(&device.info)).min_by_key(|Device { info, .. }| {
        let speed = info.compute_units * info.clock_mhz;
        (info.kind != DeviceKind::Gpu, info.shares_memory, std::cmp::Reverse(speed))
    })
}

pub fn default_device() -> &'static Device {
    best(|info| info.kind == DeviceKind::Gpu).unwrap_or(*BUILT_IN)
}

/// The device that a value of `CLVEC_DEVICE` names.
pub fn select(selector: &str) -> Result<&'static Device> {
    let found = match &*selector.to_lowercase() {
        "cpu" => Some(*BUILT_IN),
        "gpu" => best(|info| info.kind == DeviceKind::Gpu),
        "opencl" => best(|info| info.kind != DeviceKind::BuiltIn),
        part => best(|info| info.name.to_lowercase().contains(part)),
    };
    found.ok_or_else(|| {
        let names: Vec<&str> = devices().map(|device| &*device.info.name).collect();
        error!(InvalidArgument, "no device matches {selector:?}; there are: {}", names.join("; "))
    })
}
