//! Each eight bytes are one call, checked against the model and then repeated with fusion.
#![no_main]

// The seeded test uses the rest.
#[allow(dead_code, unused_imports)]
#[path = "../tests/programs/program/mod.rs"]
mod program;

libfuzzer_sys::fuzz_target!(|genes: &[u8]| {
    if let Err(failure) = program::check(genes, &mut program::Tally::default()) {
        panic!("{failure}");
    }
});
