//! Stencils on tiles, whose cells a GPU and a CPU lay out differently.

use super::*;
use crate::ir::Offset;
use crate::math;

/// Each of two steps adds these neighbours to every cell.
fn check(offsets: &[[i8; 2]], pitch: usize) {
    let (len, element) = (pitch * 141, Element::real(Single));
    let add = math::ADD.formula(&[element; 2]).unwrap();
    let mut statements = vec![Statement::Leaf(load(Single))];
    let start = Vec::from_iter((0..len).map(|k| (k * k % 251) as f64));
    let mut expected = start.clone();
    for _ in 0..2 {
        let (source, before) = (statements.len() as Var - 1, expected.clone());
        for &[down, right] in offsets {
            let (sum, by) = (
                statements.len() as Var - 1,
                isize::from(down) * pitch as isize + isize::from(right),
            );
            statements.push(Statement::Neighbour(source, Offset { down, right }));
            statements.push(Statement::Call(add, [sum, sum + 1].into_iter().collect()));
            for (k, cell) in expected.iter_mut().enumerate() {
                *cell += before[(k as isize + by).rem_euclid(len as isize) as usize];
            }
        }
    }
    let last = statements.len() as Var - 1;
    let kernel = Kernel { skeleton: Skeleton::Tiles, ..storing(statements, &[last]) };
    for device in devices() {
        let (input, output) = (device.upload(Single, &start), device.blank(Single, len));
        let grid = Grid::Tiles { len: len as u64, cols: 1, pitch: pitch as u64 };
        device.run(&kernel, Given { grid, ..arguments(len, &[&input], &[&output]) });
        assert!(
            device.download(Single, &output, len) == expected,
            "{offsets:?} on {}",
            device.name
        );
    }
}

#[test]
fn neighbours_are_found_in_aligned_rows_and_in_others() {
    for pitch in [200, 131] {
        check(&[[0, 1], [-1, 0], [1, -2], [2, 1]], pitch);
        check(&[[0, -1], [0, 4]], pitch);
    }
}
