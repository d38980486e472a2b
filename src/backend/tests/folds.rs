//! Reductions along both axes, and the merging of their shares.

use super::*;
use crate::backend::Folding;
use crate::backend::cpu::merge_states;
use crate::ir::{Axis, Fold, Reduction};

/// A compensated sum.
fn sum(precision: Precision) -> Interned<Fold> {
    let merge = trace(&[precision; 4], |s| {
        let high = s[0] + s[2];
        let share = high - s[0];
        vec![high, s[1] + s[3] + ((s[0] - (high - share)) + (s[2] - share))]
    });
    let lift = trace(&[precision; 3], |x| vec![x[0]]);
    intern(Fold { precision, lift, merge, append: None, neutral: vec![0.0; 2], additive: true })
}

/// The greatest value, and the first position that has it.
fn arg_max(precision: Precision) -> Interned<Fold> {
    let merge = trace(&[precision; 4], |s| {
        let first = s[0].gt(s[2]) | (s[0].eq(s[2]) & s[1].lt(s[3]));
        vec![first.select(s[0], s[2]), first.select(s[1], s[3])]
    });
    let lift = trace(&[precision; 3], |x| vec![x[0], x[2]]);
    let neutral = vec![f64::NEG_INFINITY, f64::INFINITY];
    intern(Fold { precision, lift, merge, append: None, neutral, additive: false })
}

/// Folds values and their positions, and gives the final state of each line.
fn reduce(
    device: &Rig,
    fold: Interned<Fold>,
    axis: Axis,
    data: &[f64],
    cols: usize,
    parts: usize,
) -> Vec<Vec<f64>> {
    let (precision, rows) = (fold.precision, data.len() / cols);
    let lines = if axis == Axis::Rows { rows } else { cols };
    let program = Program {
        steps: vec![Step::Leaf(load(precision)), Step::Leaf(Leaf::Position(precision))],
        stores: smallvec![0],
        reduction: Some(Reduction { fold, operands: smallvec![0, 1], axis }),
    };
    let reals = fold.fields() * parts * lines;
    let (states, stored) = (device.blank(precision, reals), device.blank(precision, data.len()));
    let (rows, cols) = (rows as u64, cols as u64);
    let folding = Some(Folding { rows, cols, parts: parts as u64, states: states.clone() });
    let arguments = arguments(data.len(), &[&device.upload(precision, data)], &[&stored]);
    device.run(&program, Arguments { integers: smallvec![0], folding, ..arguments });
    assert!(device.download(precision, &stored, data.len()) == data);

    let size = precision.bytes() as usize;
    let states = device.bytes(&states, reals * size);
    let merge = |line| {
        let shares = states.chunks(size).skip(line).step_by(lines).flatten().copied();
        let misaligned: Vec<u8> = [0].into_iter().chain(shares).collect();
        merge_states(fold, &misaligned[1..], parts)
    };
    (0..lines).map(merge).collect()
}

#[test]
fn each_element_is_folded_once_into_its_own_line() {
    let shapes = [
        (1, 1),
        (1, 7),
        (1, 256),
        (1, 512),
        (1, 513),
        (1, 17 * 512 + 3),
        (1, 100_003),
        (700, 1),
        (1001, 3),
        (1999, 4),
        (5, 256),
        (9, 257),
        (37, 100),
        (35, 1100),
        (3, 20_000),
        (260, 384),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (device, precision) in
        PRECISIONS.into_iter().flat_map(|p| devices().map(move |device| (device, p)))
    {
        let (sum, arg_max) = (sum(precision), arg_max(precision));
        for ((rows, cols), axis) in
            shapes.into_iter().flat_map(|s| [(s, Axis::Rows), (s, Axis::Cols)])
        {
            let data: Vec<f64> = (0..rows * cols).map(|_| random.i32(-150..0).into()).collect();
            let lines: Vec<Vec<usize>> = match axis {
                Axis::Rows => {
                    (0..rows).map(|r| (0..cols).map(|c| r * cols + c).collect()).collect()
                }
                Axis::Cols => {
                    (0..cols).map(|c| (0..rows).map(|r| r * cols + c).collect()).collect()
                }
            };
            if lines.len() > 2000 {
                continue;
            }
            let total = |line: &Vec<usize>| vec![line.iter().map(|&k| data[k]).sum(), 0.0];
            let best = |line: &Vec<usize>| {
                let k = *line.iter().min_by_key(|&&k| -data[k] as i32).unwrap();
                vec![data[k], k as f64]
            };
            let natural = device.parts(&sum, axis, rows as u64, cols as u64) as usize;
            for parts in [natural, 3, if lines.len() == 1 { 2001 } else { 8 }] {
                let case =
                    format!("{axis:?} of {rows} by {cols} in {parts} parts on {}", device.name);
                let expected: Vec<_> = lines.iter().map(total).collect();
                assert!(reduce(device, sum, axis, &data, cols, parts) == expected, "{case}");
                let expected: Vec<_> = lines.iter().map(best).collect();
                assert!(reduce(device, arg_max, axis, &data, cols, parts) == expected, "{case}");
            }
        }
    }
}

#[test]
fn a_long_single_sum_is_accurate_and_the_same_every_time() {
    let mut random = fastrand::Rng::with_seed(4);
    let data: Vec<f64> = (0..1_000_003).map(|_| random.f32().into()).collect();
    let (fold, len) = (sum(Single), data.len());
    let run = |device: &Rig| {
        let parts = device.parts(&fold, Axis::Rows, 1, len as u64) as usize;
        reduce(device, fold, Axis::Rows, &data, len, parts).remove(0)
    };
    let first = run(devices().next().unwrap());
    for device in devices() {
        let state = run(device);
        let error = (state[0] + state[1]) / data.iter().sum::<f64>() - 1.0;
        assert!(error.abs() < f64::from(f32::EPSILON) / 2.0, "{error} on {}", device.name);
        assert_eq!(state, if device.sort == Sort::BuiltIn { first.clone() } else { run(device) });
    }
}

#[test]
fn the_order_of_merging_depends_on_neither_the_program_nor_alignment() {
    let mut random = fastrand::Rng::with_seed(9);
    let (lift, merge) =
        (trace(&[Single], <[_]>::to_vec), trace(&[Single; 2], |s| vec![s[0] + s[1]]));
    let fold = intern(Fold {
        precision: Single,
        lift,
        merge,
        append: None,
        neutral: vec![0.0],
        additive: true,
    });
    // So long that it is given a kernel of another shape, and yet it changes nothing.
    let detour = formula(&[Single], |x| vec![(0..100).fold(x[0], |x, _| -x)]);
    for (device, axis) in devices().flat_map(|d| [(d, Axis::Rows), (d, Axis::Cols)]) {
        let reduction = |id| Some(Reduction { fold, operands: smallvec![id], axis });
        let direct =
            Program { reduction: reduction(0), stores: smallvec![], ..copying(load(Single)) };
        let fused = Program { reduction: reduction(1), ..program(&[load(Single)], detour) };
        for (rows, cols) in [(1, 70_001), (300, 260), (2000, 12)] {
            let (len, parts) = ((rows * cols) as usize, device.parts(&fold, axis, rows, cols));
            let reals = (parts * if axis == Axis::Rows { rows } else { cols }) as usize;
            let data: Vec<f64> = (0..=len).map(|_| random.f64() - 0.5).collect();
            let states = |program, input: Place, outputs: &[&Place]| {
                let states = device.blank(Single, reals);
                let folding = Some(Folding { rows, cols, parts, states: states.clone() });
                device.run(program, Arguments { folding, ..arguments(len, &[&input], outputs) });
                device.download(Single, &states, reals)
            };
            let expected = states(&direct, device.upload(Single, &data[1..]), &[]);
            let odd = advance(&device.upload(Single, &data), 4);
            assert!(states(&direct, odd.clone(), &[]) == expected, "{axis:?} on {}", device.name);
            assert!(
                states(&fused, odd.clone(), &[&odd]) == expected,
                "{axis:?} on {}",
                device.name
            );
        }
    }
}

#[test]
fn every_share_counts_when_states_are_merged() {
    let fold = sum(Double);
    for parts in [0, 1, 2, 3, 255, 256, 257, 2000] {
        let states: Vec<f64> = (1..=2 * parts).map(|n| n as f64).collect();
        let expected: [f64; 2] = [states[..parts].iter().sum(), states[parts..].iter().sum()];
        assert_eq!(merge_states(fold, bytemuck::cast_slice(&states), parts), expected);
    }
}
