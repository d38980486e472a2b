//! GPU vector and matrix math behind a C ABI. Calls look eager, but are recorded and fused into
//! single kernels. `docs/architecture.md` describes the layers; each uses only those below it.
//!
//! The C ABI and the bindings are the public interface. The Rust one is internal.

pub mod ffi;

pub mod api;

pub mod graph;
pub mod math;

pub mod backend;
pub mod ir;

pub mod error;
pub mod process;
