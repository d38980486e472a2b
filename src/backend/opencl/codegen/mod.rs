//! A kernel as OpenCL C: generated functions between a prelude and a skeleton, from `kernels/`.

mod code;
mod folds;
mod leaves;
mod signature;
mod stages;

pub use self::signature::{Numbers, Signature};
use self::stages::Writer;
use super::geometry::{DEPTH, Geometry, TILE_COLS, plane_pitch};
use crate::ir::{Axis, Flat, LeafKind, Precision, Skeleton};

/// The text of a file in `kernels/`.
macro_rules! kernel_file {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/", $name, ".cl"))
    };
}

pub(super) use kernel_file;

/// For a step it ends before the skeleton, which the step adds.
pub fn generate(
    flat: &Flat,
    signature: &Signature,
    shape: Geometry,
    rounds_correctly: bool,
) -> String {
    let writer = Writer { flat, signature, shape, rounds_correctly };
    let mut text = prelude(flat, shape, rounds_correctly);
    match flat.skeleton {
        Skeleton::Fold(_) => {
            text.extend([
                &folds::types(flat),
                &writer.declarations(),
                kernel_file!("skeletons/fold"),
            ]);
            text.extend([folds::merges(flat, rounds_correctly), writer.load_shared()]);
        }
        Skeleton::Tiles => {
            let [halo_rows, halo_cols] = shape.halo(flat);
            text += &defines(&[("TILE_ROWS", shape.tile_rows), ("TILE_COLS", TILE_COLS)]);
            text += &defines(&[("HALO_ROWS", halo_rows), ("HALO_COLS", halo_cols)]);
            text.extend([kernel_file!("skeletons/planes"), &writer.declarations()]);
        }
        Skeleton::Map | Skeleton::Step => text += &writer.declarations(),
    }

    let stages = writer.stages();
    for (stage, sections) in stages.iter().enumerate() {
        text += "#undef STAGE\n#undef FIELDS\n#undef IS_LAST\n";
        text += &format!("#define STAGE(name) name##_{stage}\n");
        let fields = folds::fields(flat, sections.start) as u64;
        text += &defines(&[("FIELDS", fields), ("IS_LAST", (stage + 1 == stages.len()).into())]);
        text.extend([&writer.stage(stage, sections), kernel_file!("skeletons/stage")]);
        if flat.skeleton == Skeleton::Fold(Axis::Rows) {
            text += kernel_file!("skeletons/row_stage");
        }
    }
    let each: String = (0..stages.len()).map(|stage| format!(" X({stage})")).collect();
    text += &format!("#define EACH_STAGE(X){each}\n");
    match flat.skeleton {
        Skeleton::Map => text + kernel_file!("skeletons/map"),
        Skeleton::Fold(Axis::Rows) => text + kernel_file!("skeletons/rows"),
        Skeleton::Fold(Axis::Cols) => text + kernel_file!("skeletons/cols"),
        Skeleton::Tiles => {
            let words = flat.exchanged_bytes() * plane_pitch(shape.tile_rows) / 8;
            text + &defines(&[("PLANE_WORDS", words.max(1))]) + kernel_file!("skeletons/tiles")
        }
        Skeleton::Step => text,
    }
}

fn prelude(flat: &Flat, shape: Geometry, rounds_correctly: bool) -> String {
    let mut text = defines(&[
        ("LANES", shape.lanes),
        ("RUN", shape.run),
        ("BATCH", shape.batch),
        ("GROUP", shape.group),
        ("PASSES", shape.passes),
        ("DEPTH", DEPTH),
        ("KEPT", shape.kept),
        ("SPACING", if flat.skeleton == Skeleton::Map { shape.group } else { 1 }),
        ("IN_ROW", (flat.skeleton == Skeleton::Fold(Axis::Rows)).into()),
        ("WRAPS", (flat.skeleton == Skeleton::Tiles).into()),
        ("CUTS_LOOPS", shape.cuts_loops.into()),
        ("NVIDIA", shape.takes_ptx.into()),
    ]);
    text += kernel_file!("prelude/common");
    for index in ["int", "long"] {
        text += &format!("#define INDEX {index}\n#define INDEXED(name) name##_{index}\n");
        text += kernel_file!("prelude/maps");
    }
    let has = |kind| flat.leaves.iter().any(|own| own.leaf.kind == kind);
    let mut of_all = kernel_file!("prelude/access").to_owned();
    of_all.extend(has(LeafKind::Table).then_some(kernel_file!("prelude/table")));
    let mut of_floats = of_all.clone() + kernel_file!("prelude/math");
    if has(LeafKind::Random) {
        text += kernel_file!("prelude/philox");
        of_floats += kernel_file!("prelude/random");
    }
    // These come first, since they index the tables of all types.
    if flat.uses(Precision::Int64) {
        text.extend([kernel_file!("prelude/int64"), &of_all, kernel_file!("prelude/integer")]);
    }
    if flat.uses(Precision::Int32) {
        text.extend([kernel_file!("prelude/int32"), &of_all, kernel_file!("prelude/integer")]);
    }
    if flat.uses(Precision::Single) {
        text.extend([
            kernel_file!("prelude/single"),
            &of_floats,
            kernel_file!("prelude/nvidia/single"),
        ]);
        text += kernel_file!("prelude/remainder");
        text.extend((!rounds_correctly).then_some(kernel_file!("prelude/rounding")));
    }
    if flat.uses(Precision::Double) {
        text.extend([
            kernel_file!("prelude/double"),
            &of_floats,
            kernel_file!("prelude/nvidia/double"),
        ]);
    }
    text
}

pub fn defines(values: &[(&str, u64)]) -> String {
    values.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}
