//! Loops over single elements.

use crate::harness::*;

#[test]
fn a_loop_over_a_million_elements_takes_a_handful_of_transfers() {
    let _turn = alone();
    const LEN: usize = 1_000_000;
    let x = Object::zeros(CLV_SINGLE, LEN);
    let writing = cost(|| {
        (0..LEN).for_each(|k| run!(Clv_SetReal(&x, k as i64, k as f64)));
        run!(Add_Real(&x, 1.0); Clv_Finish(&x));
    });
    let reading = cost(|| (0..LEN).for_each(|k| assert_eq!(x.at(k), k as f64 + 1.0)));
    assert!(writing.transfers <= 6 && reading.transfers <= 3, "{writing:?} {reading:?}");
}

#[test]
fn single_elements_and_methods_see_each_other() {
    let _turn = alone();
    let (x, view, square) = (Object::of(5, |k| k as f64), Object::vector(), Object::vector());
    run!(SetSubRange_Vec_Idx(&view, &x, 2, 2); Sqr_Vec(&square, &x));
    run!(Clv_SetReal(&view, 0, 10.0));
    assert_eq!(x.at(2), 10.0);
    run!(Add_Real(&x, 1.0));
    assert_eq!((view.at(0), square.at(2)), (11.0, 4.0));
}
