//! Reductions that stay on the device: of rows, of columns, and into values.

use crate::harness::*;

type Method = extern "C" fn(ClvHandle, ClvHandle) -> ClvStatus;
type Oracle = fn(&[f64]) -> f64;

fn mean(line: &[f64]) -> f64 {
    line.iter().sum::<f64>() / line.len() as f64
}

fn std_dev(line: &[f64]) -> f64 {
    let mean = mean(line);
    (line.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (line.len() - 1) as f64).sqrt()
}

fn noise(len: usize) -> Vec<f64> {
    let mut rng = fastrand::Rng::with_seed(2);
    (0..len).map(|_| (100.0 + rng.f32()).into()).collect()
}

#[test]
fn rows_and_columns_of_any_shape() {
    let _turn = alone();
    let statistics: [(Method, Method, Oracle); 5] = [
        (SumRows_Vec, SumCols_Vec, |line| line.iter().sum()),
        (MeanRows_Vec, MeanCols_Vec, mean),
        (MaxRows_Vec, MaxCols_Vec, |line| line.iter().copied().fold(0.0, f64::max)),
        (MinRows_Vec, MinCols_Vec, |line| line.iter().copied().fold(1e9, f64::min)),
        (StdDevRows_Vec, StdDevCols_Vec, std_dev),
    ];
    for (rows, cols) in [(2, 2), (3, 100_003), (100_003, 3), (37, 1000), (1024, 512)] {
        let data = noise(rows * cols);
        let (m, v) = (Object::grid(CLV_SINGLE, rows, &data), Object::vector());
        let column = |c: usize| data[c..].iter().step_by(cols).copied().collect::<Vec<_>>();
        for (of_rows, of_cols, oracle) in statistics {
            run!(of_rows(&v, &m));
            let by_row = (v.read(), data.chunks(cols).map(oracle).collect::<Vec<_>>());
            run!(of_cols(&v, &m));
            let by_col = (v.read(), (0..cols).map(|c| oracle(&column(c))).collect());
            for (found, expected) in [by_row, by_col] {
                assert_eq!(found.len(), expected.len());
                found.iter().zip(expected).for_each(|(&x, y)| assert_near(x, y, 1e-6));
            }
        }
    }
}

#[test]
fn a_broadcast_and_the_expression_under_a_statistic_store_nothing() {
    let _turn = alone();
    let (rows, cols) = (4096, 256);
    let data: Vec<f64> = (0..rows * cols).map(|k| (k % cols + k / cols % 2) as f64).collect();
    let (m, t, v) = (Object::grid(CLV_SINGLE, rows, &data), Object::matrix(), Object::vector());
    let cost = cost(|| {
        run!(MeanCols_Vec(&v, &m); BroadcastRow_Vec_Int(&t, &v, rows as i64));
        run!(Sub_Vec_Vec(&t, &m, &t); Sqr_All(&t); SumRows_Vec(&v, &t));
        assert_holds(&v, rows, |_| 0.25 * cols as f64);
    });
    assert!(cost.bytes < (rows * cols) as i64, "{cost:?}");
}

#[test]
fn standardising_needs_no_transfer() {
    let _turn = alone();
    let data = noise(100_003);
    let (x, y) = (Object::real(CLV_SINGLE, &data), Object::vector());
    let (centre, spread) = (Object::value(), Object::value());
    let cost = cost(|| {
        run!(Mean_Vec(&centre, &x); StdDev_Vec(&spread, &x));
        run!(Sub_Vec_Vec(&y, &x, &centre); Divide_Vec(&y, &spread); Clv_Finish(&y));
    });
    assert_eq!(cost.transfers, 0);
    let expected = (data[9] - mean(&data)) / std_dev(&data);
    // The mean has the error of a number near 100.
    assert!((y.at(9) - expected).abs() < 1e-4);
}

#[test]
fn several_values_come_back_in_one_transfer() {
    let _turn = alone();
    let z = Object::complex(CLV_SINGLE, &[3.0, 4.0, 0.0, -12.0]);
    let values = [(); 3].map(|()| Object::value());
    let handles = values.each_ref().map(Argument::<ClvHandle>::pass);
    let mut found = [ClvCplx::default(); 3];
    let cost = cost(|| {
        run!(Sum_Vec(&values[0], &z); NormL2_Vec(&values[1], &z));
        run!(DotProd_Vec_Vec_Bool(&values[2], &z, &z, 1));
        run!(Clv_ReadValues(handles.as_ptr(), found.as_mut_ptr(), 3));
    });
    assert_eq!(cost.transfers, 1);
    assert_eq!(found.map(|z| (z.re, z.im)), [(3.0, -8.0), (13.0, 0.0), (169.0, 0.0)]);
}
