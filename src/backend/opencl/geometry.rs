//! How work is cut up among work items. `kernels/prelude/common.cl` explains the words.

use std::ops::RangeInclusive;

use super::runtime::Traits;
use crate::ir::{Axis, Base, Extent, Flat, Input, LeafKind, Lines, Role, Skeleton};
use crate::schedule::Capabilities;
use crate::schedule::limits::{RADIUS, RANDOM_COST};

/// What one access should move on a GPU.
pub const PIECE_BYTES: u64 = 16;
const LINE_BYTES: u64 = 128;
/// The runs of a row that an item of a fold loads together, and whose terms it adds plainly.
pub const DEPTH: u64 = 4;
/// The most code, in units of `Op::cost`, that repeating a kernel's body may come to.
const UNROLLED_COST: u64 = 640;
/// The same where that keeps a row in registers, and so saves reading it again.
const KEPT_COST: u64 = 4096;
/// With more runs in each item's registers, too few groups fit a unit. Reading a row again from the
/// cache is then quicker.
const KEPT_RUNS: u64 = 4;
/// Beside larger states of its folds, an item has registers for only half as many runs at once.
const LIGHT_STATES_BYTES: u64 = 64;
/// The bytes of registers that a kept row may take in each item.
const KEPT_BYTES: u64 = 256;
const GPU_GROUP: u64 = 256;
/// A GPU's unit has room for 2, 3, 4 or 6 groups at a time, by their registers. With 12 groups for
/// each unit, none of these cases ends in a round that is half empty.
const ROW_GROUPS_PER_UNIT: u64 = 12;
const GROUPS_PER_UNIT: u64 = 4;
/// On a CPU a work-group is one item, which takes this many runs.
const CPU_PASSES: u64 = 1024;
/// The most runs that one item of a fold takes. Mesa's llvmpipe silently ends a work item's loops
/// after 65535 passes in all.
const MOST_RUNS: u64 = 2048;
/// The items of a fold down columns that read side by side, where the rows are long.
const STRIP_ITEMS: u64 = 32;
/// With so many runs for each item, merging a team's states takes a small part of its time.
const LONG_SHARE_RUNS: u64 = 32;
/// The width of a stencil's tile, and its height unless local memory is short.
pub const TILE_COLS: u64 = 64;
/// The cells of a run in a tile on a GPU. Those in its middle never pass through local memory.
const TILE_RUN: u64 = 4;

/// What a device's kernels have in common, unless one needs smaller groups.
#[derive(Clone, Copy)]
pub struct Style {
    is_cpu: bool,
    cuts_loops: bool,
    takes_ptx: bool,
    pub lanes: u64,
    pub group: u64,
    units: u64,
    local_bytes: u64,
}

/// The shape of one kernel.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub lanes: u64,
    pub group: u64,
    pub run: u64,
    pub batch: u64,
    pub passes: u64,
    /// The runs of a row that an item keeps from stage to stage, or 0.
    pub kept: u64,
    pub tile_rows: u64,
    pub cuts_loops: bool,
    pub takes_ptx: bool,
}

/// How a fold is shared out. It follows from the device and the data's shape alone, and with it the
/// order of merging.
pub struct Teams {
    /// The elements of a row in each part; or the rows of `width` in each band.
    pub share: u64,
    /// The items that work on one share. Along rows it is a power of two.
    pub size: u64,
    pub groups: u64,
    /// Along rows: the shares that an item takes, one after another.
    pub tasks: u64,
    /// Down columns: the length of the rows as the kernel sees them, and the runs of a strip.
    pub width: u64,
    pub across: u64,
}

fn power_of_two_within(n: u64) -> u64 {
    1 << n.max(1).ilog2()
}

/// The cells of a tile in local memory, with room for the neighbours of those at its edge.
pub fn plane_pitch(tile_rows: u64) -> u64 {
    tile_rows * TILE_COLS + 2 * RADIUS as u64 * (TILE_COLS + 1)
}

impl Style {
    pub fn of(traits: &Traits) -> Self {
        let Traits { compute_units: units, cuts_loops, takes_ptx, is_cpu, .. } = *traits;
        // Drivers keep some local memory for themselves.
        let local_bytes = traits.local_bytes.min(48 << 10) / 32 * 31;
        // A CPU's compiler vectorises built-in functions only when given vector types.
        let lanes = if is_cpu && traits.has_vectors && !cuts_loops { 8 } else { 1 };
        let most = traits.max_items.first().map_or(1, |&items| items.min(traits.max_group));
        Self {
            is_cpu,
            cuts_loops,
            takes_ptx,
            lanes,
            group: if is_cpu { 1 } else { GPU_GROUP },
            units,
            local_bytes,
        }
        .within(most)
    }

    /// With groups of at most so many items.
    pub fn within(self, items: usize) -> Self {
        Self { group: self.group.min(power_of_two_within(items as u64)), ..self }
    }

    pub fn capabilities(self, transform_bytes: u64) -> Capabilities {
        Capabilities {
            operations_per_byte: if self.is_cpu { 4 } else { 8 },
            // See `merge_team`.
            state_bytes: self.local_bytes / (GPU_GROUP * 3 / 2),
            // A step's kernels are scalar, and a CPU's vector functions may round differently.
            fuses_steps: self.lanes == 1,
            transform_bytes,
        }
    }

    /// The work-groups that keep it busy.
    fn busy_groups(self) -> u64 {
        GROUPS_PER_UNIT * self.units
    }

    /// Fixed, since the order of merging depends on it. Down columns, each pack of a run has states
    /// of its own, which take registers.
    fn fold_run(self, axis: Axis) -> u64 {
        match axis {
            _ if self.is_cpu => 1,
            Axis::Rows => 4,
            Axis::Cols => 2,
        }
    }

    fn fold_width(self, axis: Axis) -> u64 {
        self.fold_run(axis) * self.lanes
    }

    pub fn shape(self, flat: &Flat, kept: u64) -> Geometry {
        let plain = Geometry {
            lanes: self.lanes,
            group: self.group,
            run: 1,
            batch: 1,
            passes: 1,
            kept,
            tile_rows: 0,
            cuts_loops: self.cuts_loops,
            takes_ptx: self.takes_ptx,
        };
        let has_loops = flat.sections.iter().any(|section| matches!(section.role, Role::Loop(_)));
        let loads =
            flat.leaves.iter().map(|own| &own.leaf).filter(|leaf| leaf.kind == LeafKind::Load);
        let streamed =
            loads.filter(|leaf| leaf.access.base == Base::Position).map(|leaf| leaf.element);
        let stored = flat.stores.iter().filter(|(_, extent)| *extent == Extent::Elements);
        let sizes = streamed
            .clone()
            .chain(stored.map(|&(element, _)| element))
            .map(|element| element.bytes());
        let copies = power_of_two_within(UNROLLED_COST / element_cost(flat).max(1));
        match flat.skeleton {
            // A step's own kernel moves one element at a time.
            Skeleton::Step => Geometry { lanes: 1, group: 1, ..plain },
            Skeleton::Tiles => {
                // One item has a whole tile where there are no vectors to count its loops by.
                let most = if self.cuts_loops && self.is_cpu { 16 } else { TILE_COLS };
                // On a GPU, a taller tile's registers pay only where it has a border above and below.
                let is_plane = flat.halo(flat.sections.len())[0] > 0;
                let most_rows = if self.is_cpu || is_plane { 64 } else { 32 };
                let fits = |&rows: &u64| {
                    rows <= most && flat.exchanged_bytes() * plane_pitch(rows) <= self.local_bytes
                };
                Geometry {
                    run: if self.is_cpu { 1 } else { TILE_RUN },
                    tile_rows: [most_rows, 32].into_iter().find(fits).unwrap_or(16),
                    ..plain
                }
            }
            // Several packs at a time hide the latency of a chain that goes round a loop.
            Skeleton::Map if self.is_cpu && has_loops => Geometry {
                run: if self.lanes > 1 { copies.div_ceil(4).min(4) } else { 1 },
                ..plain
            },
            _ if self.is_cpu => Geometry { passes: CPU_PASSES, ..plain },
            Skeleton::Fold(axis) => {
                // More than this in flight would cost more registers than it hides waiting.
                let loaded = streamed.map(|element| element.bytes()).sum::<u64>();
                let in_flight = if axis == Axis::Rows { loaded } else { sizes.sum() };
                let room = power_of_two_within(DEPTH * PIECE_BYTES / in_flight.max(1));
                let states = flat.folds.iter().map(|own| own.fold.state_bytes()).sum::<u64>();
                let most = if states > LIGHT_STATES_BYTES { 2 * DEPTH } else { 4 * DEPTH };
                let run = self.fold_run(axis);
                Geometry { run, batch: (copies.min(room).min(most) / run).max(1), ..plain }
            }
            // A loop's counting and its table are paid for once for a run, and a block of random
            // numbers fills a piece.
            _ if has_loops => Geometry { run: (2 * copies).clamp(4, 8).min(copies * 4), ..plain },
            _ => {
                let per_piece = |size: Option<u64>| size.map_or(1, |size| PIECE_BYTES / size);
                let slots = copies.min(per_piece(sizes.clone().min()));
                let run = per_piece(sizes.max()).min(slots);
                // With no load to wait for, an item's start-up is what takes the time.
                let passes = if streamed.count() > 0 { 1 } else { DEPTH };
                Geometry { run, batch: (slots / run).max(1), passes, ..plain }
            }
        }
    }

    /// The runs that an item would have to keep of these rows, as one of a few classes.
    pub fn runs_to_keep(self, lines: Lines) -> Option<u64> {
        let runs = lines.cols.div_ceil(self.teams(lines).size * self.fold_width(Axis::Rows));
        (!self.is_cpu && lines.parts == 1 && runs <= KEPT_RUNS)
            .then(|| runs.next_multiple_of(DEPTH))
    }

    /// Whether a kernel, flattened to keep its values, has the room to keep so many runs.
    pub fn can_keep(self, flat: &Flat, runs: u64) -> bool {
        let elements = runs * self.fold_width(Axis::Rows);
        let live = |stage: usize| {
            let later = flat.sections[stage..].iter().flat_map(|section| &section.inputs);
            let mut inputs: Vec<_> = later
                .filter_map(|&input| match input {
                    Input::Leaf { leaf, part } => {
                        let own = &flat.leaves[leaf];
                        let is_kept = own.sections[0] < stage
                            && !own.leaf.access.is_constant_along(Axis::Rows);
                        is_kept.then_some((
                            flat.variables.len() + 2 * leaf + part,
                            own.leaf.element.precision,
                        ))
                    }
                    Input::Variable(variable) => {
                        let is_written = |section: &crate::ir::Section| {
                            section.outputs.contains(&crate::ir::Output::Variable(variable))
                        };
                        let (precision, role) = flat.variables[variable];
                        (role == Role::Elements && flat.sections[..stage].iter().any(is_written))
                            .then_some((variable, precision))
                    }
                    _ => None,
                })
                .collect();
            inputs.sort_unstable();
            inputs.dedup();
            inputs.iter().map(|(_, precision)| precision.bytes()).sum::<u64>()
        };
        let bytes = (0..flat.sections.len()).step_by(2).map(live).fold(0, Ord::max);
        elements * element_cost(flat) <= KEPT_COST && elements * bytes <= KEPT_BYTES
    }

    /// The runs that each item of a fold along rows should get at least. Little data is done
    /// sooner if it is spread thinly.
    fn depth(self, len: u64) -> u64 {
        let thin = len / (self.busy_groups() / DEPTH * self.group * self.fold_width(Axis::Rows));
        if self.is_cpu { CPU_PASSES } else { power_of_two_within(thin).min(DEPTH) }
    }

    /// How many rows of a matrix fill whole runs.
    fn rows_per_width(self, cols: u64) -> u64 {
        self.fold_width(Axis::Cols)
            >> cols.trailing_zeros().min(self.fold_width(Axis::Cols).ilog2())
    }

    pub fn parts(self, lines: Lines) -> RangeInclusive<u64> {
        let Lines { axis, rows, cols, .. } = lines;
        if axis == Axis::Rows {
            let Teams { size, groups, .. } = self.teams(Lines { parts: 1, ..lines });
            let wanted =
                if self.is_cpu { self.busy_groups() } else { self.units * ROW_GROUPS_PER_UNIT };
            // A team that has a whole row can go on to a later stage, which saves a pass and a launch.
            let wanted = if groups >= 2 * self.units { 1 } else { wanted / groups };
            let most = cols / (size * self.depth(rows * cols) * self.fold_width(Axis::Rows));
            let fewest = cols.div_ceil(size * MOST_RUNS * self.fold_width(Axis::Rows));
            return fewest..=wanted.min(most).max(fewest);
        }
        let copies = self.rows_per_width(cols);
        let Teams { size, groups, .. } = self.teams(Lines { parts: copies, ..lines });
        // Each band more costs a state for every column, so these should be long.
        let most = rows / (copies * size * DEPTH * if self.is_cpu { CPU_PASSES } else { DEPTH });
        let fewest = rows.div_ceil(self.teams(Lines { parts: 1, ..lines }).size * MOST_RUNS);
        let parts = |bands: u64| if bands > 1 { bands * copies } else { 1 };
        parts(fewest)..=parts((self.busy_groups() / groups).min(most).max(fewest))
    }

    pub fn teams(self, Lines { axis, rows, cols, parts }: Lines) -> Teams {
        let run = self.fold_width(axis);
        if axis == Axis::Rows {
            let (share, step) = (cols.div_ceil(parts), self.depth(rows * cols).min(DEPTH) * run);
            let mut size = power_of_two_within(share / step).min(self.group);
            if share > self.group * 2 * DEPTH * run {
                // Too long to keep in registers. With many rows, a smaller team merges less.
                let enough =
                    (self.busy_groups() * self.group).div_ceil(rows * parts).next_power_of_two();
                size = size.min(enough.max(power_of_two_within(share / (LONG_SHARE_RUNS * run))));
            }
            let tasks = if self.group == 1 { (CPU_PASSES / share.div_ceil(run)).max(1) } else { 1 };
            let groups = (rows * parts).div_ceil(self.group / size * tasks);
            return Teams {
                share: share.next_multiple_of(size * step),
                size,
                groups,
                tasks,
                width: cols,
                across: 1,
            };
        }
        let copies =
            Some(self.rows_per_width(cols)).filter(|&copies| parts % copies == 0).unwrap_or(1);
        let (width, bands) = (cols * copies, parts / copies);
        let (runs, share) = (width.div_ceil(run), rows.div_ceil(copies).div_ceil(bands));
        let narrowest = if runs <= 2 * STRIP_ITEMS { runs } else { STRIP_ITEMS };
        let size = (self.group / narrowest).clamp(1, share.div_ceil(DEPTH));
        let across = runs.min(self.group / size);
        Teams {
            share: share.next_multiple_of(size),
            size,
            groups: runs.div_ceil(across) * bands,
            tasks: 1,
            width,
            across,
        }
    }
}

/// The code that a kernel has for each element.
fn element_cost(flat: &Flat) -> u64 {
    let sections = flat.sections.iter().filter(|section| section.role != Role::Lines);
    let merges = flat
        .folds
        .iter()
        .map(|own| own.fold.combine.map_or(own.fold.merge.cost(), |_| own.fold.terms() as u32));
    let draws = flat.leaves.iter().filter(|own| own.leaf.kind == LeafKind::Random).count() as u64;
    sections.map(|section| section.code.cost()).chain(merges).map(u64::from).sum::<u64>()
        + draws * RANDOM_COST
}

impl Geometry {
    pub fn width(self) -> u64 {
        self.run * self.lanes
    }

    pub fn tile(self) -> u64 {
        self.group * self.batch * self.width()
    }

    /// The work-groups of a map.
    pub fn groups(self, len: u64) -> u64 {
        len.div_ceil(self.passes * self.tile())
    }

    /// The border of a stencil's tiles, whose inner cells start with a run.
    pub fn halo(self, flat: &Flat) -> [u64; 2] {
        let [rows, cols] = flat.halo(flat.sections.len());
        [rows, cols.next_multiple_of(self.width())]
    }

    /// How many elements of this size lie between a byte and the start of its cache line.
    pub fn skew(self, bytes: u64, offset: u64) -> u64 {
        offset % LINE_BYTES / bytes % self.group
    }

    /// Whether whole runs of elements of this size can be moved at once, if the first is at this byte.
    pub fn is_aligned(self, bytes: u64, offset: u64) -> bool {
        self.lanes > 1 || offset.is_multiple_of((self.run * bytes).min(PIECE_BYTES))
    }
}
