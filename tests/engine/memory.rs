//! How much memory work takes, and what happens when it is short.

use crate::harness::*;

const LEN: usize = 1 << 18;
const BYTES: i64 = 4 * LEN as i64;

#[test]
fn work_in_place_needs_no_second_copy() {
    let _turn = alone();
    let x = Object::of(LEN, |_| 2.0);
    run!(Clv_SetMemoryLimit(BYTES + BYTES / 4));
    run!(Sqr_All(&x); Add_Real(&x, 1.0); Clv_Finish(&x));
    run!(Sqr_Idx(&x, 1, CLV_TO_END); Clv_Finish(&x));
    assert_eq!(x.sum(), 25.0 * LEN as f64 - 20.0);
}

#[test]
fn pending_work_runs_when_that_frees_memory() {
    let _turn = alone();
    run!(Clv_SetMemoryLimit(5 * BYTES));
    let total = Object::zeros(CLV_SINGLE, LEN);
    for _ in 0..20 {
        run!(Add_Vec(&total, &Object::of(LEN, |_| 1.0)));
        assert!(counter(c"device_bytes") <= 5 * BYTES);
    }
    assert_holds(&total, LEN, |_| 20.0);
}

#[test]
fn work_that_finds_no_memory_stays_pending() {
    let _turn = alone();
    let (x, y) = (Object::of(LEN, |k| k as f64), Object::vector());
    run!(Clv_SetMemoryLimit(BYTES + BYTES / 4); Add_Vec_Real(&y, &x, 1.0));
    assert_eq!(status!(Clv_Finish(&y)), CLV_OUT_OF_MEMORY);
    assert!(last_error().contains(&BYTES.to_string()), "{}", last_error());
    run!(Clv_SetMemoryLimit(0));
    assert_holds(&y, LEN, |k| k as f64 + 1.0);
}

#[test]
fn sizing_and_copying_move_no_data() {
    let _turn = alone();
    let (x, y) = (Object::of(LEN, |_| 1.0), Object::vector());
    let cost = cost(|| run!(Clv_Size(&y, 1 << 24, CLV_SINGLE, 0); Copy_Vec(&y, &x)));
    assert_eq!((cost.bytes, cost.launches), (0, 0));
    run!(Clv_SetReal(&y, 0, 5.0));
    assert_eq!((x.sum(), y.sum()), (LEN as f64, LEN as f64 + 4.0));
}

#[test]
fn freeing_everything_gives_all_memory_back() {
    let _turn = alone();
    let (x, y) = (Object::of(LEN, |_| 1.0), Object::vector());
    run!(Reverse_Vec(&y, &x); Add_Vec_Idx(&x, &y, 0, 1, 5); Sqr_All(&y));
    assert_eq!(x.at(1), 2.0);
    drop((x, y));
    run!(Clv_TrimDevice(device()));
    assert_eq!([counter(c"live_objects"), counter(c"device_bytes")], [0, 0]);
}
