//! Order, refusals and failure.

use std::thread;

use super::*;
use crate::backend::Folding;
use crate::error::{Result, Status};
use crate::ir::{Axis, Fold, Reduction, Walk};

fn status<T>(result: Result<T>) -> Option<Status> {
    result.err().map(|error| error.status)
}

fn increment() -> Program {
    program(&[load(Double)], formula(&[Double], |x| vec![x[0] + 1.0]))
}

#[test]
fn work_runs_in_the_order_queued() {
    let cpu = Cpu::new();
    let (a, b) = (cpu.upload(Double, &[1.0, 2.0]), cpu.blank(Double, 2));
    cpu.run(&increment(), arguments(2, &[&a], &[&a]));
    cpu.copy(&a, &b, 16).unwrap();
    cpu.write(&9f64.to_ne_bytes(), &a).unwrap();
    assert_eq!(cpu.download(Double, &a, 2), [9.0, 3.0]);
    assert_eq!(cpu.download(Double, &b, 2), [2.0, 3.0]);
}

#[test]
fn threads_with_small_stacks_share_a_device() {
    let (cpu, increment, len) = (Cpu::new(), increment(), 300_000);
    let data = cpu.upload(Double, &vec![0.0; len]);
    let work = || {
        for _ in 0..10 {
            cpu.run(&increment, arguments(len, &[&data], &[&data]));
            cpu.settle().unwrap();
        }
    };
    thread::scope(|scope| {
        for _ in 0..4 {
            thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, work).unwrap();
        }
    });
    assert!(cpu.download(Double, &data, len) == vec![40.0; len]);
}

#[test]
fn impossible_sizes_are_out_of_memory() {
    for bytes in [1 << 62, u64::MAX] {
        assert_eq!(status(Cpu::new().allocate(bytes)), Some(Status::OutOfMemory));
    }
}

#[test]
fn unsound_arguments_are_refused_and_change_nothing() {
    let (cpu, increment) = (Cpu::new(), increment());
    let (a, b) = (cpu.blank(Double, 4), cpu.blank(Double, 4));
    let foreign = Cpu::new().blank(Double, 4);
    let launch = |len, input: &Place, output: &Place| {
        status(cpu.launch(&increment, arguments(len, &[input], &[output])))
    };
    let gather = |walk, integers: [i64; 3]| {
        let arguments = Arguments { integers: integers[..].into(), ..arguments(4, &[&a], &[&b]) };
        status(cpu.launch(&copying(Leaf::Gather(Element::real(Double), walk)), arguments))
    };
    let (lift, merge) =
        (trace(&[Double], <[_]>::to_vec), trace(&[Double; 2], |s| vec![s[0] + s[1]]));
    let fold = intern(Fold { precision: Double, lift, merge, neutral: vec![0.0], additive: true });
    let reduction = Some(Reduction { fold, operands: smallvec![0], axis: Axis::Rows });
    let summing = Program { stores: smallvec![], reduction, ..copying(load(Double)) };
    let reduce = |rows, cols, parts, states: &Place| {
        let folding = Some(Folding { rows, cols, parts, states: states.clone() });
        status(cpu.launch(&summing, Arguments { folding, ..arguments(4, &[&a], &[]) }))
    };
    let twice = Program { stores: smallvec![0, 0], ..copying(load(Double)) };

    let refusals = [
        launch(0, &a, &b),
        launch(usize::MAX, &a, &b),
        launch(4, &advance(&a, 8), &b),
        launch(4, &a, &advance(&b, 8)),
        launch(1, &advance(&a, 4), &b),
        launch(2, &a, &advance(&a, 8)),
        launch(4, &foreign, &b),
        status(cpu.launch(&increment, arguments(4, &[], &[&b]))),
        status(cpu.launch(&twice, arguments(4, &[&a], &[&b, &b]))),
        gather(Walk::Stride, [0, -1, 2]),
        gather(Walk::Stride, [0, i64::MAX, 0]),
        gather(Walk::Cycle, [0, 0, 0]),
        reduce(1, 5, 1, &b),
        reduce(1, 4, 0, &b),
        reduce(2, 2, 3, &b),
        reduce(1, 4, 1, &a),
        status(cpu.copy(&a, &advance(&a, 8), 16)),
        status(cpu.copy(&a, &b, 33)),
        status(cpu.send(vec![0; 33], &b)),
        status(cpu.write(&[0], &advance(&b, u64::MAX))),
        status(cpu.read(&b, &mut [0; 33])),
    ];
    for (case, status) in refusals.into_iter().enumerate() {
        assert_eq!(status, Some(Status::Internal), "case {case}");
    }
    assert_eq!(cpu.download(Double, &a, 4), [-777.0; 4]);
    assert_eq!(cpu.download(Double, &b, 4), [-777.0; 4]);
}

#[test]
fn a_job_that_panics_loses_the_device_for_good() {
    let cpu = Cpu::new();
    let data = cpu.blank(Double, 1);
    let too_long = super::super::Job::Send(vec![0; 9], cpu.heap.bytes(&data, 8).unwrap());
    cpu.push(too_long).unwrap();
    assert_eq!(status(cpu.finish()), Some(Status::DeviceLost));
    assert_eq!(status(cpu.read(&data, &mut [0; 8])), Some(Status::DeviceLost));
    assert_eq!(status(cpu.send(vec![0; 8], &data)), Some(Status::DeviceLost));
}
