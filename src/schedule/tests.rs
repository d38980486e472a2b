//! The scheduler alone: no device runs here.

use smallvec::SmallVec;

use super::limits::{KERNEL_COST, LOADS, STORES};
use super::*;
use crate::ir::{
    Axis, Base, Element, Extent, Fourier, Layout, LeafKind, Lines, Map, Operation, Reach, Rows,
};
use crate::ir::{Precision, Skeleton, Statement, Step, StepKind};
use crate::math::{self, Function, extreme, reduce};

const GPU: Capabilities = Capabilities {
    operations_per_byte: 8,
    state_bytes: 96,
    fuses_steps: true,
    transform_bytes: 1 << 15,
};
const REAL: Element = Element::real(Precision::Single);
const LEN: u64 = 1 << 20;

impl Dag {
    fn push(&mut self, kind: NodeKind, element: Element, len: u64, args: &[NodeId]) -> NodeId {
        self.nodes.push(Node { kind, element, len, args: args.into() });
        self.nodes.len() as NodeId - 1
    }

    fn data(&mut self, len: u64) -> NodeId {
        let id = self.nodes.len() as u32;
        self.push(NodeKind::Stored { buffer: id, span: id }, REAL, len, &[])
    }

    fn call(&mut self, function: &'static Function, args: &[NodeId]) -> NodeId {
        let nodes = args.iter().map(|&arg| &self.nodes[arg as usize]);
        let formula =
            function.formula(&Vec::from_iter(nodes.clone().map(|node| node.element))).unwrap();
        self.push(
            NodeKind::Pending(Operation::Call(formula)),
            formula.result,
            nodes.map(|node| node.len).max().unwrap(),
            args,
        )
    }

    fn scaled(&mut self, x: NodeId) -> NodeId {
        let factor = self.push(NodeKind::Scalar, REAL, 0, &[]);
        self.call(&math::MUL, &[x, factor])
    }

    fn view(&mut self, x: NodeId, len: u64, map: Map) -> NodeId {
        self.push(NodeKind::Pending(Operation::View(map)), REAL, len, &[x])
    }

    fn rolled(&mut self, x: NodeId, by: i64) -> NodeId {
        self.view(x, LEN, Map::Wrap { by: by.rem_euclid(LEN as i64), len: LEN as i64 })
    }

    /// The first field of each line's state.
    fn fold(&mut self, reducer: &'static math::Reducer, lines: Lines, x: NodeId) -> NodeId {
        let fold = reducer.fold(&[REAL]).unwrap();
        let states = self.push(
            NodeKind::Pending(Operation::Fold(fold, lines)),
            REAL,
            fold.fields() as u64 * lines.states(),
            &[x],
        );
        self.push(NodeKind::Pending(Operation::Field(0)), REAL, lines.states(), &[states])
    }

    fn transform(&mut self, x: NodeId) -> NodeId {
        let element = self.nodes[x as usize].element;
        let from = if element.complex { Layout::Complex } else { Layout::Real };
        let kind =
            StepKind::Fourier(Fourier { len: 1024, inverse: false, from, to: Layout::Complex });
        let step = Step { kind, element, rows: LEN / 1024, cols: 1024 };
        self.push(NodeKind::Pending(Operation::Step(step)), step.output().0, LEN, &[x])
    }

    fn launches_on(&self, capabilities: Capabilities, roots: &[NodeId]) -> Vec<Launch> {
        let dag = Dag { roots: SmallVec::from_slice(roots), ..self.clone() };
        schedule(&dag, &[], capabilities, Strategy::Fused).launches
    }

    fn launches(&self, roots: &[NodeId]) -> Vec<Launch> {
        self.launches_on(GPU, roots)
    }

    fn only_launch(&self, roots: &[NodeId]) -> Launch {
        let [launch] = self.launches(roots).try_into().expect("there is one launch");
        launch
    }
}

fn count(launch: &Launch, is_wanted: fn(&Statement) -> bool) -> usize {
    launch.kernel.statements.iter().filter(|statement| is_wanted(statement)).count()
}

fn calls(launch: &Launch) -> usize {
    count(launch, |statement| matches!(statement, Statement::Call(..)))
}

fn loads(launch: &Launch) -> usize {
    count(
        launch,
        |statement| matches!(statement, Statement::Leaf(leaf) if leaf.kind == LeafKind::Load),
    )
}

fn stored(launch: &Launch) -> Vec<NodeId> {
    launch.outputs.iter().map(|&(node, _)| node).collect()
}

#[test]
fn results_of_one_buffer_share_a_kernel_and_equal_nodes_are_computed_once() {
    let mut dag = Dag::default();
    let (x, other) = (dag.data(LEN), dag.data(LEN));
    let [first, second] = [(); 2].map(|()| dag.call(&math::EXP, &[x]));
    let (sum, sine, apart) = (
        dag.call(&math::ADD, &[first, second]),
        dag.call(&math::SIN, &[x]),
        dag.call(&math::SIN, &[other]),
    );
    let launch = dag.only_launch(&[sum, sine]);
    assert_eq!((calls(&launch), loads(&launch), stored(&launch)), (3, 1, vec![sum, sine]));
    assert_eq!(dag.launches(&[sum, apart]).len(), 2);
}

#[test]
fn a_value_that_two_kernels_need_is_stored_only_if_it_is_dear() {
    for (sines, stores) in [(0, false), (8, true)] {
        let mut dag = Dag::default();
        let x = dag.data(LEN);
        let shared = (0..sines).fold(dag.scaled(x), |x, _| dag.call(&math::SIN, &[x]));
        let lines = Lines::new(Axis::Cols, LEN / 64, 64);
        let totals = dag.fold(&reduce::SUM, lines, shared);
        let totals = dag.view(totals, LEN, lines.line_number());
        let result = dag.call(&math::DIVIDE, &[shared, totals]);
        let launches = dag.launches(&[result]);
        assert_eq!(launches.len(), 2);
        assert_eq!(stored(&launches[0]).contains(&shared), stores);
    }
}

#[test]
fn all_pairs_are_folded_without_being_stored() {
    let (mut dag, lines) = (Dag::default(), Lines::new(Axis::Rows, 4096, 4096));
    let x = dag.data(4096);
    let [down, across] = [Map::row_number, Map::col_number]
        .map(|map| dag.view(x, lines.elements(), map(4096, 4096)));
    let distance = dag.call(&math::SUB, &[down, across]);
    let weight = (0..8).fold(distance, |x, _| dag.call(&math::SIN, &[x]));
    let totals = [distance, weight].map(|x| {
        let term = dag.call(&math::MUL, &[x, weight]);
        dag.fold(&reduce::SUM, lines, term)
    });
    let launch = dag.only_launch(&totals);
    assert!(launch.kernel.stores.iter().all(|store| store.extent == Extent::Lines));
    let bases = launch.kernel.statements.iter().filter_map(|statement| match statement {
        Statement::Leaf(leaf) if leaf.access.maps.is_empty() => Some(leaf.access.base),
        _ => None,
    });
    assert_eq!(bases.collect::<Vec<_>>(), [Base::Row, Base::Col]);
}

#[test]
fn a_fold_along_rows_goes_on_in_the_same_kernel_and_one_down_columns_ends_it() {
    for (axis, expected) in [(Axis::Rows, 1), (Axis::Cols, 3)] {
        let (mut dag, lines) = (Dag::default(), Lines::new(axis, LEN / 256, 256));
        let x = dag.data(LEN);
        let result = [(&extreme::MAX, &math::SUB), (&reduce::SUM, &math::DIVIDE)].into_iter().fold(
            x,
            |x, (reducer, function)| {
                let line = dag.fold(reducer, lines, x);
                let line = dag.view(line, LEN, lines.line_number());
                dag.call(function, &[x, line])
            },
        );
        assert_eq!(dag.launches(&[result]).len(), expected);
    }
}

#[test]
fn any_number_of_time_steps_gives_the_same_kernel() {
    let kernel = |steps: u64| {
        let mut dag = Dag::default();
        let (mut x, mut v) = (dag.data(LEN), dag.data(LEN));
        for _ in 0..steps {
            let (force, shift) = (dag.call(&math::SIN, &[x]), dag.scaled(v));
            (x, v) = (dag.call(&math::ADD, &[x, shift]), dag.call(&math::SUB, &[v, force]));
        }
        let launch = dag.only_launch(&[x, v]);
        assert_eq!((calls(&launch), &launch.passes[..]), (4, &[steps][..]));
        launch.kernel
    };
    assert_eq!(kernel(12), kernel(2000));
}

#[test]
fn steps_of_a_stencil_share_tiles() {
    for (offsets, steps, most) in [(&[1, -1][..], 10, 1), (&[1, -1, 1024, -1024], 10, 2)] {
        let mut dag = Dag::default();
        let mut x = dag.data(LEN);
        for _ in 0..steps {
            let neighbours: Vec<_> = offsets.iter().map(|&by| dag.rolled(x, by)).collect();
            let sum =
                neighbours.into_iter().fold(x, |sum, other| dag.call(&math::ADD, &[sum, other]));
            x = dag.scaled(sum);
        }
        let launches = dag.launches(&[x]);
        assert_eq!(launches.iter().map(|launch| launch.outputs.len()).sum::<usize>(), most);
        assert!(
            launches
                .iter()
                .all(|launch| launch.kernel.skeleton == Skeleton::Tiles && loads(launch) == 1)
        );
    }
}

#[test]
fn a_step_takes_in_the_calls_around_it_where_the_device_allows() {
    let mut dag = Dag::default();
    let x = dag.data(LEN);
    let windowed = dag.scaled(x);
    let spectrum = dag.transform(windowed);
    let power = dag.call(&math::ABS, &[spectrum]);
    assert_eq!(stored(&dag.only_launch(&[power])), [power]);
    assert_eq!(dag.launches_on(Capabilities { fuses_steps: false, ..GPU }, &[power]).len(), 3);
}

#[test]
fn a_transform_goes_on_to_another_if_it_fits_a_group_and_nothing_else_needs_it() {
    let mut dag = Dag::default();
    let (x, gains) = (dag.data(LEN), dag.data(1024));
    let (spectrum, gains) =
        (dag.transform(x), dag.view(gains, LEN, Map::col_number(LEN / 1024, 1024)));
    let filtered = dag.call(&math::MUL, &[spectrum, gains]);
    let back = dag.transform(filtered);
    let launch = dag.only_launch(&[back]);
    let is_known =
        |own: &Statement| matches!(own, Statement::Leaf(leaf) if leaf.access.rows == Rows::Known);
    assert_eq!(count(&launch, is_known), 1);
    assert_eq!(dag.launches(&[back, spectrum]).len(), 2);
    assert_eq!(dag.launches_on(Capabilities { transform_bytes: 4096, ..GPU }, &[back]).len(), 2);
}

#[test]
fn an_index_has_32_bits_only_if_all_numbers_on_the_way_are_small() {
    let spread = Map::Matrix { cols: 2, row_stride: 1 << 29, col_stride: 1 };
    for (len, map, reach) in [
        (4, spread, Reach::Near),
        (6, spread, Reach::Far),
        (1 << 29, Map::col_number(1 << 28, 2), Reach::Near),
        (1 << 31, Map::col_number(1 << 30, 2), Reach::Far),
    ] {
        let mut dag = Dag::default();
        let x = dag.data(1 << 31);
        let view = dag.view(x, len, map);
        let launch = dag.only_launch(&[view]);
        assert!(
            matches!(&launch.kernel.statements[0], Statement::Leaf(leaf) if leaf.access.reach == reach)
        );
    }
}

#[test]
fn a_long_job_is_cut_into_bounded_kernels_where_few_values_are_live() {
    let (mut dag, mut random) = (Dag::default(), fastrand::Rng::with_seed(1));
    let mut x = dag.data(LEN);
    for _ in 0..300 {
        let [a, b] = [(); 2].map(|()| {
            dag.call(random.choice([&math::SIN, &math::EXP, &math::SQR, &math::ABS]).unwrap(), &[x])
        });
        let (product, more) = (dag.call(&math::MUL, &[a, b]), dag.data(LEN));
        x = dag.call(&math::ADD, &[product, more]);
    }
    let launches = dag.launches(&[x]);
    assert!((19..40).contains(&launches.len()), "{}", launches.len());
    for launch in launches {
        let costs = launch.kernel.statements.iter().map(|statement| match statement {
            Statement::Call(formula, _) => u64::from(formula.cost),
            _ => 0,
        });
        assert!(costs.sum::<u64>() <= KERNEL_COST && loads(&launch) <= LOADS);
        assert_eq!(launch.outputs.len(), 1);
    }
}

#[test]
fn in_any_graph_each_launch_finds_its_operands_stored_and_all_roots_end_up_stored() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let mut dag = Dag::default();
        let mut values = vec![dag.data(LEN), dag.data(LEN)];
        for _ in 0..random.usize(1..60) {
            let [a, b] = [(); 2]
                .map(|()| values[random.usize(values.len().saturating_sub(6)..values.len())]);
            let lines = Lines::new([Axis::Rows, Axis::Cols][random.usize(..2)], LEN / 1024, 1024);
            values.push(match random.u8(..8) {
                0 => dag.rolled(a, [1, -1, 1024, 77][random.usize(..4)]),
                1 => {
                    let line = dag.fold(&extreme::MAX, lines, a);
                    dag.view(line, LEN, lines.line_number())
                }
                2 => {
                    let spectrum = dag.transform(a);
                    dag.call(&math::ABS, &[spectrum])
                }
                3 => dag.call(&math::SIN, &[a]),
                _ => dag.call(&math::ADD, &[a, b]),
            });
        }
        dag.roots = values[2..].iter().rev().step_by(random.usize(1..20)).copied().collect();
        for strategy in [Strategy::Fused, Strategy::CallByCall] {
            let Schedule { launches, representatives, .. } = schedule(&dag, &[], GPU, strategy);
            let mut is_stored: Vec<bool> =
                dag.nodes.iter().map(|node| node.operation().is_none()).collect();
            for launch in &launches {
                assert!(launch.leaves.iter().all(|&(node, _)| is_stored[node as usize]), "{dag:?}");
                assert!((1..=STORES).contains(&launch.outputs.len()), "{dag:?}");
                for node in stored(launch) {
                    assert!(!std::mem::replace(&mut is_stored[node as usize], true), "{dag:?}");
                }
            }
            assert!(
                dag.roots.iter().all(|&root| is_stored[representatives[root as usize] as usize])
            );
        }
    }
}
