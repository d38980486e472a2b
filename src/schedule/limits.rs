//! Every threshold of the scheduler, with its reason. Costs are in units of `Op::cost`: an addition
//! is 1. None of these numbers can change a result.

use crate::ir::Fourier;

/// What the scheduler knows of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// The additions in single precision that take as long as moving a byte of its memory.
    pub operations_per_byte: u64,
    /// The most that the states of one kernel's folds may come to, for one work item.
    pub state_bytes: u64,
    /// Whether its steps can compute their operand and go on from their result.
    pub fuses_steps: bool,
    /// The points of transforms that one work-group can hold.
    pub transform_bytes: u64,
}

/// Whether that is room enough for `len` points of so many bytes. Other butterflies than those of a
/// power of two leave up to half of the registers unused.
pub fn holds_transforms(room: u64, len: u64, bytes: u64) -> bool {
    len * bytes * if len.is_power_of_two() { 1 } else { 2 } <= room && Fourier::is_smooth(len)
}

// The size of a kernel.

/// Compiling takes time that grows faster than the code. This much takes about a second.
pub const KERNEL_COST: u64 = 1024;
/// Philox's ten rounds, which a leaf of random numbers brings.
pub const RANDOM_COST: u64 = 48;
/// Each call leaves a few lines of source, however cheap it is.
pub const LEAST_CALL_COST: u64 = 2;
/// With [`STORES`], the pointers fit half of OpenCL's least room for arguments, 1 KiB.
pub const LOADS: usize = 40;
pub const STORES: usize = 12;
/// Loads as long as the kernel's grid. All of them are in memory at once, so a sum of many vectors
/// that were computed one after another goes in pieces of this many.
pub const LONG_LOADS: usize = 16;
/// A transform has a copy of its prologue and epilogue for each of 16 points.
pub const STEP_COST: u64 = 96;
/// A transform that writes its rows as columns takes so many rows that it writes this much side by side.
pub const TRANSPOSED_BYTES: u64 = 32;
/// With more taps, or in shorter rows, a filter reads each sample several times.
pub const FUSED_TAPS: u64 = 64;
pub const FUSED_FILTER_COLS: u64 = 1024;
/// Each map of a path costs arithmetic for every element. A longer chain of views is stored.
pub const PATH_MAPS: usize = 3;

// Storing or recomputing.

/// Finding an element that is in the cache.
pub const LOAD_COST: u64 = 1;
/// A table of so many entries stays in the cache.
pub const CACHED_TABLE: u64 = 1 << 16;
/// What memory moves for one entry of a longer one.
pub const SCATTERED_BYTES: u64 = 32;
/// The most nodes that are computed again in place of one load.
pub const RECOMPUTED_NODES: usize = 128;
/// The most code that is repeated in one kernel, to get a value at several positions.
pub const REPEATED_COST: u64 = 256;
/// A formula of single numbers that is this cheap needs no launch of its own: a few divisions.
pub const UNIFORM_COST: u64 = 24;
/// How many of the latest kernels are looked at, for one that a store or fold can join.
pub const JOIN_CANDIDATES: usize = 32;

// Loops.

/// Fewer passes do not show which operands are carried from one to the next.
pub const LEAST_PASSES: usize = 4;
/// A cheaper loop compiles quickly as it stands, and then needs no table of scalars.
pub const LEAST_LOOP_COST: u64 = 64;
/// A loop under a fold needs a kernel of its own. Beside this much work, that pass over memory is cheap.
pub const OWN_KERNEL_LOOP_COST: u64 = 512;
/// Mesa's llvmpipe silently ends a work item's loops after 65535 passes in all.
pub const MOST_PASSES: usize = 16384;
/// How many passes back an operand may come from, as in a multistep integrator.
pub const MOST_LAG: usize = 4;

// Stencils.

/// The farthest neighbour, along each axis.
pub const RADIUS: i64 = 4;
/// Shorter rows would leave most of a tile empty.
pub const LEAST_PITCH: i64 = 32;
/// The border of a tile that is computed in vain. With 5, a square of 64 keeps 71%.
pub const PLANE_HALO: u64 = 5;
/// The same in one dimension, where a tile is thousands long.
pub const LINE_HALO: u64 = 20;
/// A work item has a copy of the code for each of its 16 cells.
pub const TILES_COST: u64 = 256;
/// What neighbours share in one stage, for each cell. It has to fit local memory.
pub const TILE_CELL_BYTES: u64 = 16;
/// A work item keeps each load of each of its cells in a register.
pub const TILES_LOADS: usize = 6;

// What is recorded before it runs.

/// The longest chain of pending calls. It bounds the host's memory, and lets 2,000 time steps of a
/// few calls each share a launch.
pub const BACKLOG: u32 = 8192;
/// A fold or step counts as this many calls. Each needs a launch anyway, and the device should not
/// wait for hundreds of them to be recorded.
pub const LAUNCH_BACKLOG: u32 = 64;
/// The same for a view, since a chain of stencils needs a launch every few steps.
pub const VIEW_BACKLOG: u32 = 16;
/// How many of the latest unused results may be stored along with a demanded one.
pub const COMPANIONS: usize = 16;
/// The nodes that such a result may bring, beyond as many as the demanded one has.
pub const COMPANION_NODES: usize = 128;
/// An expanded value that is needed again is stored after all, if its chain of calls is longer.
pub const RECOMPUTED_BACKLOG: u32 = 256;
/// For how many runs of a job a value is stored, after it was last seen to be needed later.
pub const HINT_RUNS: u8 = 3;
/// The kernels of a job that are compiled side by side. Each compiler takes some 100 MB.
pub const BUILDS_AT_ONCE: usize = 12;
/// The schedules that are kept, and their nodes in all.
pub const KEPT_JOBS: usize = 1024;
pub const KEPT_NODES: usize = 1 << 17;
