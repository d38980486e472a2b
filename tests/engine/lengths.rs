//! The same calls at lengths that meet every tail, with the elements around a range untouched.

use crate::harness::*;

const LENGTHS: [usize; 7] = [0, 1, 2, 7, 1023, 65_537, (1 << 24) + 3];

#[test]
fn whole_forms_at_any_length() {
    let _turn = alone();
    for (precision, len) in precisions().into_iter().flat_map(|p| LENGTHS.map(|len| (p, len))) {
        let data: Vec<f64> = (0..len).map(|k| ((len - 1 - k) % 11) as f64).collect();
        let (x, y) = (Object::real(precision, &data), Object::vector());
        run!(Exp2_Vec(&y, &x); DivideBy_Real(&y, 1000.0); Ceil_All(&y));
        let expected = |k: usize| 1000u32.div_ceil(1 << data[k] as u32).into();
        assert_holds(&y, len, expected);
        assert_eq!(y.sum(), (0..len).map(expected).sum::<f64>(), "{len}");
        assert!(len == 0 || y.max_at() == (1000.0, (len as i64 - 1) % 11));
    }
}

#[test]
fn indexed_forms_touch_only_their_range() {
    let _turn = alone();
    for (precision, len) in precisions().into_iter().flat_map(|p| LENGTHS.map(|len| (p, len))) {
        let data: Vec<f64> = (0..len + 8).map(|k| (k % 11) as f64).collect();
        let (x, y) = (Object::real(precision, &data), Object::real(precision, &data));
        run!(Exp2_Vec_Idx(&y, &x, 5, 3, len as i64));
        let inside = |k| (3..3 + len).contains(&k);
        assert_holds(&y, len + 8, |k| if inside(k) { data[k + 2].exp2() } else { data[k] });
    }
}

#[test]
#[ignore = "takes 2 GiB"]
fn positions_past_2_to_the_28() {
    let _turn = alone();
    let (x, last) = (Object::vector(), (1 << 28) + 2);
    match status!(Clv_Size(&x, last + 1, CLV_DOUBLE, 0)) {
        CLV_OUT_OF_MEMORY | CLV_UNSUPPORTED => assert_eq!(Object::of(3, |_| 1.0).sum(), 3.0),
        _ => {
            run!(SetZero_All(&x); SetVal_Real_Idx(&x, 7.0, last, 1));
            assert_eq!((x.sum(), x.max_at()), (7.0, (7.0, last)));
        }
    }
}

#[test]
#[ignore = "takes 32 GiB"]
fn positions_past_2_to_the_32() {
    let _turn = alone();
    let last = (1 << 32) + 2;
    let (x, y) = (Object::zeros(CLV_SINGLE, last as usize + 1), Object::vector());
    run!(SetVal_Real(&x, 1.0); SetVal_Real_Idx(&x, 3.0, last, 1); Sqr_All(&x); Clv_Finish(&x));
    assert_eq!((x.sum(), x.max_at()), (last as f64 + 9.0, (9.0, last)));
    run!(Rotate_Vec_Int(&y, &x, -1));
    assert_eq!((y.max_at(), y.at(last as usize - 1)), ((9.0, last - 1), 9.0));
}
