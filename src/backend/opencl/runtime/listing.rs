//! Finding the drivers' platforms and devices.

use opencl3::device::{self as cl, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use opencl3::{Result, platform};

use super::queries::text;
use super::shelter::sheltered;
use crate::backend::device::{Device, DeviceInfo, DeviceKind};
use crate::backend::platforms::Platform;
use crate::error;
use crate::process::trace::Track;
use crate::process::{c_string, settings};

/// Its compute capability. Earlier cards lack the instruction, and later ones are slow in double.
const HOPPER: u32 = 9;

/// What the back end needs to know about a device.
#[derive(Clone)]
pub struct Traits {
    pub platform: platform::Platform,
    pub device: cl::Device,
    pub name: String,
    /// Tells its binaries from those of any other device or driver.
    pub identity: String,
    pub is_cpu: bool,
    /// Whether vector types become SIMD. Mesa only repeats the code for each lane.
    pub has_vectors: bool,
    /// Whether the driver may run its compiler at every launch, and not only at the first.
    pub always_compiles: bool,
    /// Whether its compiler is known to bear several builds at once. Oclgrind's does not.
    pub builds_side_by_side: bool,
    /// Whether it silently ends a work item's loops after 65535 passes in all.
    pub cuts_loops: bool,
    /// Whether its compiler can lose a member when it copies a struct that has padding, as Mesa 22.3's does.
    pub spoils_padding: bool,
    /// Whether kernels may contain NVIDIA's PTX.
    pub takes_ptx: bool,
    /// Whether that reaches double-precision matrix units, as quick as its single-precision lanes.
    pub has_matrix_units: bool,
    pub shares_memory: bool,
    pub compute_units: u64,
    pub clock_mhz: u64,
    /// For the library's own kernels.
    pub max_group: usize,
    /// In each dimension.
    pub max_items: Vec<usize>,
    pub local_bytes: u64,
    pub argument_bytes: usize,
    pub address_bits: u32,
    /// Whether it can divide and take roots with correct rounding in single precision.
    pub rounds_correctly: bool,
}

impl Traits {
    /// A new one, for a queue that lasts as long as the process.
    pub fn track(&self) -> Track {
        Track::for_device(self.name.clone().leak())
    }
}

/// None without a loader or a driver. Devices that cannot run our kernels are left out.
pub fn platforms() -> error::Result<Vec<Platform>> {
    let list = || {
        #[cfg(all(windows, target_arch = "x86"))]
        if !super::win32::load_opencl() {
            return Ok(Vec::new());
        }
        let platforms = platform::get_platforms().unwrap_or_default();
        Ok(platforms.into_iter().filter_map(|platform| survey(platform).ok()).collect())
    };
    sheltered(list)
}

fn survey(platform: platform::Platform) -> Result<Platform> {
    let texts = [
        ("name", platform.name()?),
        ("vendor", platform.vendor()?),
        ("version", platform.version()?),
        ("profile", platform.profile()?),
        ("extensions", platform.extensions()?),
    ];
    let devices = platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
    let devices = devices.into_iter().map(cl::Device::new);
    let devices = devices.filter(|&device| is_usable(device).unwrap_or(false));
    let devices = devices.filter_map(|device| examine(platform, device).ok());
    Ok(Platform {
        texts: texts.map(|(key, answer)| (key, c_string(text(answer)))).into(),
        devices: devices.map(|(info, traits)| Device::new(info, traits)).collect(),
    })
}

fn is_usable(device: cl::Device) -> Result<bool> {
    let version = device.version()?;
    let has_long = device.profile()?.contains("FULL_PROFILE")
        || device.extensions()?.contains("cles_khr_int64");
    Ok(has_long
        && !["OpenCL 1.0", "OpenCL 1.1"].iter().any(|old| version.starts_with(old))
        && device.available()?
        && device.compiler_available()?
        && device.endian_little()? == cfg!(target_endian = "little"))
}

pub(super) fn examine(
    platform: platform::Platform,
    device: cl::Device,
) -> Result<(DeviceInfo, Traits)> {
    let types = device.dev_type()?;
    let kind = match types {
        bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
        bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
        _ => DeviceKind::Accelerator,
    };
    let name = text(device.name()?);
    let (vendor, extensions) = (text(device.vendor()?), text(device.extensions()?));
    let versions = [platform.version()?, device.version()?, device.driver_version()?].map(text);
    let takes_ptx = extensions.contains("cl_nv_pragma_unroll") && !settings::get().is_portable;
    let platform_name = platform.name()?;
    let is_mesa = platform_name == "rusticl";
    // These two miscompile kernels with barriers: see `docs/kernels.md`. A group of one item needs none.
    let is_new_pocl = versions[0].contains("PoCL ") && !versions[0].contains("PoCL 3.");
    let is_intel = platform_name.starts_with("Intel(R)");
    let spoils_groups = kind == DeviceKind::Cpu && (is_new_pocl || is_intel);
    let traits = Traits {
        platform,
        device,
        name: name.clone(),
        identity: format!("{name:?} {vendor:?} {versions:?} {extensions:?}"),
        is_cpu: kind == DeviceKind::Cpu,
        has_vectors: device.native_vector_width_float()? > 1,
        always_compiles: is_mesa,
        builds_side_by_side: ["NVIDIA CUDA", "Portable Computing Language"]
            .contains(&&*platform_name),
        cuts_loops: name.starts_with("llvmpipe"),
        spoils_padding: is_mesa,
        takes_ptx,
        has_matrix_units: takes_ptx && device.compute_capability_major_nv().ok() == Some(HOPPER),
        // Oclgrind is of every type, and crashes if a transfer is shared among threads.
        shares_memory: types & CL_DEVICE_TYPE_CPU != 0 || device.host_unified_memory()?,
        compute_units: device.max_compute_units()?.max(1).into(),
        clock_mhz: device.max_clock_frequency()?.into(),
        max_group: if spoils_groups { 1 } else { device.max_work_group_size()? },
        max_items: device.max_work_item_sizes()?,
        local_bytes: device.local_mem_size()?,
        argument_bytes: device.max_parameter_size()?,
        address_bits: device.address_bits()?,
        rounds_correctly: device.single_fp_config()? & cl::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
    };
    let info = DeviceInfo {
        name,
        vendor,
        board: text(device.board_name_amd().unwrap_or_default()),
        kind,
        // Only single precision has a remainder without a loop.
        fp64: !traits.cuts_loops && extensions.split(' ').any(|name| name == "cl_khr_fp64"),
        shares_memory: traits.shares_memory,
        compute_units: traits.compute_units,
        clock_mhz: traits.clock_mhz,
        memory: device.global_mem_size()?,
        max_allocation: device.max_mem_alloc_size()?.min(isize::MAX as u64),
    };
    Ok((info, traits))
}
