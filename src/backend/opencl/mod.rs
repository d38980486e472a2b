//! Devices behind an OpenCL driver.

use super::platforms::Platform;

pub fn platforms() -> Vec<Platform> {
    Vec::new()
}
