//! State that the whole process shares.

pub mod counters;
pub mod exit;
pub mod log;
pub mod settings;

use std::ffi::CString;

/// Text for a C caller, who would stop at a zero byte anyway.
pub fn c_string(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.retain(|&byte| byte != 0);
    CString::new(bytes).unwrap_or_default()
}
