//! Reductions on ties, NaN, extreme magnitudes and great lengths.

use crate::harness::*;

#[test]
fn the_first_nan_is_the_maximum() {
    let _turn = alone();
    let short = (0..4).map(|at| (4, at));
    for (len, at) in short.chain([0, 1, 4095, 4096, 77_777, 100_002].map(|at| (100_003, at))) {
        let is_nan = |k| k == at || k == at + 5000;
        let x =
            Object::of(len, |k| if is_nan(k) { f64::NAN } else { [0.0, 0.75, 0.25, 0.5][k % 4] });
        let (max, index) = x.max_at();
        assert!(max.is_nan() && index == at as i64, "{max} at {index}, not NaN at {at}");
        assert!(f64::is_nan(get!(Max_All(&x))) && f64::is_nan(get!(Min_All(&x))));
    }
    let (max, index) = Object::of(100_003, |_| f64::NAN).max_at();
    assert!(max.is_nan() && index == 0);
}

#[test]
fn the_first_of_equal_maxima_wins() {
    let _turn = alone();
    either_way(|| {
        let x = Object::of(100_003, |k| if [7, 4096, 100_002].contains(&k) { 4.0 } else { 0.0 });
        run!(Mul_Real(&x, 2.0));
        assert_eq!(x.max_at(), (8.0, 7));
    });
    let lowest = f64::NEG_INFINITY;
    assert_eq!(Object::of(100_003, |_| lowest).max_at(), (lowest, 0));
}

#[test]
fn std_dev_survives_a_large_mean() {
    let _turn = alone();
    let x = Object::of(100_000, |k| 1000.0 + [0.01, -0.01][k % 2]);
    let half_gap = f64::from(1000.01f32 - 999.99f32) / 2.0;
    assert_near(get!(StdDev_All(&x)), half_gap * (1e5f64 / 99_999.0).sqrt(), 1e-6);

    // The mean lies between two neighbouring numbers.
    let x = Object::of(100_000, |k| ((1 << 23) + k % 2) as f64);
    assert_near(get!(StdDev_All(&x)), 0.5 * (1e5f64 / 99_999.0).sqrt(), 1e-6);
    assert_eq!(0.0, get!(StdDev_All(&Object::of(4096, |_| 0.1))));
}

#[test]
fn norms_keep_their_range() {
    let _turn = alone();
    for precision in precisions() {
        let reach = if precision == CLV_SINGLE { 120 } else { 1015 };
        for scale in (-reach..=reach).step_by(5).map(|exponent| 2f64.powi(exponent)) {
            // The small ones fall into another of the sum's scales at some exponents.
            let numbers = [12.0, -4.0, 3.0, 0.0].map(|x| x * scale);
            let (x, value) = (Object::real(precision, &numbers), Object::value());
            run!(NormL2_Vec(&value, &x));
            assert_near(value.at(0), 13.0 * scale, 3e-7);
            assert_near(get!(NormL2_All(&x)), 13.0 * scale, 3e-7);
            assert_near(
                get!(NormL2_All(&Object::complex(precision, &numbers))),
                13.0 * scale,
                3e-7,
            );
            assert_near(get!(RMS_All(&x)), 6.5 * scale, 3e-7);
            assert_near(get!(StdDev_All(&x)), 46.25f64.sqrt() * scale, 5e-7);
        }
    }
}

#[test]
fn a_product_does_not_overflow_on_the_way() {
    let _turn = alone();
    let factor = |k| if k < 500_000 { 2f64.powi(101) } else { 2f64.powi(-101) };
    let x = Object::of(1_000_001, |k| if k == 1_000_000 { -3.0 } else { factor(k) });
    assert_eq!(-3.0, get!(Product_All(&x)));
}

#[test]
fn an_infinity_stays_one_in_a_sum() {
    let _turn = alone();
    let x = Object::of(100_003, |k| if k == 50 { f64::INFINITY } else { 0.1 });
    assert_eq!([x.sum(), get!(NormL1_All(&x)), get!(NormL2_All(&x))], [f64::INFINITY; 3]);
}

/// A constant is the worst case, since all its rounding errors go one way.
fn sums_are_accurate(len: usize) {
    let (x, n, tenth) = (Object::zeros(CLV_SINGLE, len), len as f64, f64::from(0.1f32));
    let check = |sum: f64, squares: f64| {
        run!(Clv_Finish(&x));
        assert_near(x.sum(), sum, 1e-6);
        assert_near(get!(Mean_All(&x)), sum / n, 1e-6);
        assert_near(get!(NormL1_All(&x)), sum, 1e-6);
        assert_near(get!(NormL2_All(&x)), squares.sqrt(), 1e-6);
        assert_near(get!(DotProd_Vec(&x, &x)), squares, 1e-6);
    };
    run!(SetVal_Real(&x, 0.1));
    check(n * tenth, n * tenth * tenth);
    run!(Ramp_All(&x));
    check(n * (n - 1.0) / 2.0, (n - 1.0) * n * (2.0 * n - 1.0) / 6.0);
}

#[test]
fn single_precision_sums_are_accurate_at_2e7_elements() {
    let _turn = alone();
    sums_are_accurate(20_000_003);
}

#[test]
#[ignore = "takes 1.2 GB"]
fn single_precision_sums_are_accurate_at_3e8_elements() {
    let _turn = alone();
    sums_are_accurate(300_000_000);
}
