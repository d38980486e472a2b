//! Element-wise results that drivers and naive formulas get wrong.

use crate::harness::*;

#[test]
fn complex_division_and_modulus_do_not_overflow_on_the_way() {
    let _turn = alone();
    let quotient = |precision, num: [f64; 2], den: [f64; 2]| {
        let z = Object::complex(precision, &num);
        run!(Divide_Vec(&z, &Object::complex(precision, &den)));
        z.read()
    };
    let found = quotient(CLV_SINGLE, [-501.0, -1e20], [1e20, 0.0]);
    assert_near(found[0], -5.01e-18, 3e-7);
    assert_near(found[1], -1.0, 3e-7);
    let z = Object::complex(CLV_SINGLE, &[3e30, 4e30]);
    run!(Mag_All(&z));
    assert_near(z.at(0), 5e30, 3e-7);
    if precisions().contains(&CLV_DOUBLE) {
        let found = quotient(CLV_DOUBLE, [1e201; 2], [1e200; 2]);
        assert_near(found[0], 10.0, 6e-16);
        assert!(found[1].abs() < 6e-15, "{found:?}");
    }
}

#[test]
fn a_single_precision_ramp_is_right_past_2_to_the_24() {
    let _turn = alone();
    let x = Object::zeros(CLV_SINGLE, (1 << 24) + 8);
    run!(Ramp_OffStep(&x, 0.0, 1.0));
    assert_eq!(x.at((1 << 24) + 7), 16_777_224.0);
    run!(Ramp_OffStep(&x, -16_777_216.0, 1.0));
    assert_eq!(x.at(16_777_217), 1.0);
}

#[test]
fn a_result_does_not_depend_on_its_neighbours() {
    let _turn = alone();
    let arguments = [1e-6, 1e-4, 1e-3, 1e7, f64::INFINITY];
    let mut order: Vec<usize> = (0..2 * 1003).map(|k| k % 5).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order[1003..]);
    type Method = extern "C" fn(ClvHandle) -> ClvStatus;
    type Oracle = fn(f64) -> f64;
    let methods: [(Method, Oracle); 4] =
        [(Sin_All, f64::sin), (Cos_All, f64::cos), (Tan_All, f64::tan), (Expj_All, f64::cos)];
    for (precision, (method, oracle)) in
        precisions().into_iter().flat_map(|p| methods.map(|m| (p, m)))
    {
        let x = Object::real(precision, &order.iter().map(|&k| arguments[k]).collect::<Vec<_>>());
        run!(method(&x));
        let found = x.read();
        let found: Vec<&[f64]> = found.chunks(found.len() / order.len()).collect();
        for (result, &k) in found.iter().zip(&order) {
            assert_eq!(format!("{result:?}"), format!("{:?}", found[k]));
        }
        (0..4).for_each(|k| assert_near(found[k][0], oracle(arguments[k]), 1e-6));
        assert!(found[4][0].is_nan());
    }
}

#[test]
fn division_is_exact_where_ceil_would_show_it() {
    let _turn = alone();
    let (x, y) = (|k: usize| (1 + k / 1024) as f64, |k: usize| (1 + k % 1024) as f64);
    either_way(|| {
        let product = Object::of(1 << 20, |k| x(k) * y(k));
        run!(Divide_Vec(&product, &Object::of(1 << 20, y)); Ceil_All(&product));
        assert_holds(&product, 1 << 20, x);
    });
}
