//! From recorded calls to kernels. [`schedule`] is a pure function: it sees no device, no buffer
//! and no scalar's value, so its result can be kept and used again.
//!
//! 1. `program` merges equal nodes.
//! 2. `group` gives each node to the kernels that compute it, and `cost` says which values to store.
//! 3. `lower` lists each kernel's work, `rows` and `roll` find its shortcuts and loops, and `emit`
//!    writes it down.
//! 4. Where a kernel is too large, `cut` says where to end it, and the work is grouped again.
//! 5. `order` puts the kernels in sequence.
//!
//! Every threshold is in `limits`.

mod backlog;
mod cost;
mod cut;
mod dag;
mod emit;
mod group;
pub mod limits;
mod lower;
mod order;
mod paths;
mod program;
mod roll;
mod rows;
mod stencil;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use smallvec::SmallVec;

pub use self::backlog::older_part;
pub use self::dag::{Dag, Node, NodeId, NodeKind};
pub use self::limits::Capabilities;
use self::program::Program;
use crate::ir::{Grid, Kernel, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Fused,
    /// Each call has a kernel of its own. Those are few, and so soon all compiled.
    CallByCall,
}

#[derive(Debug)]
pub struct Schedule {
    pub launches: Vec<Launch>,
    /// For each node, the first that is equal to it. Launches speak only of those.
    pub representatives: Vec<NodeId>,
    /// Whether running call by call instead would cost only a few times the time and memory.
    pub is_optional: bool,
}

#[derive(Debug)]
pub struct Launch {
    pub kernel: Arc<Kernel>,
    pub grid: Grid,
    /// For each leaf in turn, its node and path; for a leaf in a loop, those of each pass.
    pub leaves: Vec<(NodeId, Path)>,
    /// How often each loop runs.
    pub passes: SmallVec<[u64; 2]>,
    /// A step's second operand.
    pub second_operand: Option<NodeId>,
    /// For each store, its node, and why that is not left to the kernels that need it.
    pub outputs: SmallVec<[(NodeId, Reason); 2]>,
    /// The stored nodes whose element `k` is read only for position `k`, and before that is
    /// written. An output may take the place of one.
    pub in_place: SmallVec<[NodeId; 4]>,
    /// The calls, folds and steps that it computes.
    pub computes: Vec<NodeId>,
}

/// Why a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Demanded,
    /// Computing it wherever it is needed would cost more.
    Reused,
    /// It holds the states of a fold, or results that the next kernel needs all of.
    Reduced,
    /// It comes from a step, goes into one, or is read as a table.
    Step,
    KernelFull,
    CallByCall,
}

/// The launches that store the roots of `dag`, and the nodes `also`.
pub fn schedule(
    dag: &Dag,
    also: &[NodeId],
    capabilities: Capabilities,
    strategy: Strategy,
) -> Schedule {
    let mut program = Program::new(dag, also, capabilities, strategy);
    loop {
        let groups = group::group(&mut program);
        let work: Vec<_> = groups.iter().map(|group| lower::lower(&mut program, group)).collect();
        let loops: Vec<_> = work.iter().map(|work| roll::loops(&program, work)).collect();
        let cuts =
            work.iter().zip(&loops).flat_map(|(work, loops)| cut::cuts(&program, work, loops));
        let cuts: Vec<_> = cuts.collect();
        if program.apply(&cuts) {
            continue;
        }
        let launches =
            work.iter().zip(&loops).map(|(work, loops)| emit::emit(&program, work, loops));
        let launches = order::in_sequence(launches.collect());
        let has_loops = launches.iter().any(|launch| !launch.passes.is_empty());
        let is_optional =
            strategy == Strategy::Fused && !has_loops && !program.has_expanded_calls();
        return Schedule { launches, representatives: program.representatives, is_optional };
    }
}
