//! Whole jobs, written with operators: their launches once warm, and their results against plain loops.

use crate::harness::*;
use crate::operators::*;

const LEN: usize = 1 << 16;

fn noise(len: usize, seed: u64) -> Vec<f64> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| (0.5 + rng.f32()).into()).collect()
}

/// So many vectors, and their numbers.
fn vectors<const N: usize>(len: usize) -> ([Array; N], [Vec<f64>; N]) {
    let data: [_; N] = std::array::from_fn(|n| noise(len, n as u64));
    (data.each_ref().map(|numbers| Array::vector(CLV_SINGLE, numbers)), data)
}

/// Checks that a job settles on at most so many launches, with temporaries that linger or not, and
/// is then neither planned nor compiled again. Gives its results.
#[track_caller]
fn warm<const N: usize>(most: i64, job: impl Fn() -> [Array; N]) -> [Vec<f64>; N] {
    let finished = || job().iter().for_each(|result| run!(Clv_Finish(result)));
    let ways: [&dyn Fn(); 2] = [&finished, &|| lingering(finished)];
    for run in ways {
        (0..2).for_each(|_| run());
        let cost = cost(|| (0..5).for_each(|_| run()));
        assert!(
            cost.launches <= 5 * most && cost.schedules + cost.compiles == 0,
            "five runs: {cost:?}"
        );
    }
    job().map(|result| result.read())
}

#[track_caller]
fn assert_close(found: &[f64], expected: impl Fn(usize) -> f64, tolerance: f64) {
    for (k, found) in found.iter().enumerate().step_by(1 + found.len() / 200) {
        assert!(
            (found - expected(k)).abs() <= tolerance,
            "element {k} is {found}, not {}",
            expected(k)
        );
    }
}

#[test]
fn several_results_that_feed_one_another_are_one_launch() {
    let _turn = alone();
    let ([p, g, m, v], [dp, dg, dm, dv]) = vectors(LEN);
    let [new, m, v] = warm(1, || {
        let (m, v) = (0.9 * &m + 0.1 * &g, 0.999 * &v + 0.001 * &g * &g);
        [&p - 0.001 * &m / (v.map(Sqrt_Vec) + 1e-8), m, v]
    });
    assert_close(&m, |k| 0.9 * dm[k] + 0.1 * dg[k], 3e-7);
    assert_close(&v, |k| 0.999 * dv[k] + 0.001 * dg[k] * dg[k], 3e-7);
    assert_close(&new, |k| dp[k] - 0.001 * m[k] / v[k].sqrt(), 3e-7);
}

#[test]
fn a_softmax_is_one_launch() {
    let _turn = alone();
    for (rows, cols) in [(4096, 256), (1200, 2001)] {
        let data = noise(rows * cols, 0);
        let x = Array::matrix(CLV_SINGLE, rows, &data);
        let [found] = warm(1, || {
            let e = (&x - x.lines(MaxRows_Vec).as_cols(cols)).map(Exp_Vec);
            [&e / e.lines(SumRows_Vec).as_cols(cols)]
        });
        let total = |row: usize| data[row * cols..][..cols].iter().map(|x| x.exp()).sum::<f64>();
        assert_close(&found, |k| data[k].exp() / total(k / cols), 1e-6 / cols as f64);
    }
}

#[test]
fn standardising_columns_reads_them_twice() {
    let _turn = alone();
    for (rows, cols) in [(LEN / 4, 64), (4 * LEN, 3)] {
        let data = noise(rows * cols, 0);
        let x = Array::matrix(CLV_SINGLE, rows, &data);
        let [found] = warm(4, || {
            [(&x - x.lines(MeanCols_Vec).as_rows(rows)) / x.lines(StdDevCols_Vec).as_rows(rows)]
        });
        let column = |col: usize| data[col..].iter().step_by(cols);
        let means: Vec<f64> = (0..cols).map(|col| column(col).sum::<f64>() / rows as f64).collect();
        let spread = |col: usize| {
            (column(col).map(|x| (x - means[col]).powi(2)).sum::<f64>() / (rows - 1) as f64).sqrt()
        };
        assert_close(&found, |k| (data[k] - means[k % cols]) / spread(k % cols), 2e-6);
    }
}

fn forces(coordinates: &[Array; 3], n: usize) -> [Array; 3] {
    let [dx, dy, dz] = coordinates.each_ref().map(|c| c.as_rows(n) - c.as_cols(n));
    let r = (&dx * &dx + &dy * &dy + &dz * &dz + 0.01).map(InvSqrt_Vec);
    let weight = &r * &r * &r;
    [dx, dy, dz].map(|d| (d * &weight).lines(SumRows_Vec))
}

fn assert_forces(found: &[Vec<f64>; 3], data: &[Vec<f64>; 3]) {
    let force = |axis: usize, body: usize| -> f64 {
        let squared =
            |other: usize| data.iter().map(|c| (c[other] - c[body]).powi(2)).sum::<f64>() + 0.01;
        (0..data[0].len())
            .map(|other| (data[axis][other] - data[axis][body]) * squared(other).powf(-1.5))
            .sum()
    };
    (0..3).for_each(|axis| {
        assert_close(&found[axis], |body| force(axis, body), 2e-6 * data[0].len() as f64)
    });
}

#[test]
fn all_pairs_are_one_launch_and_never_in_memory() {
    let _turn = alone();
    let (coordinates, data) = vectors(2048);
    run!(Clv_SetMemoryLimit(1 << 20));
    assert_forces(&warm(1, || forces(&coordinates, 2048)), &data);
}

#[test]
#[ignore = "takes minutes without a GPU"]
fn all_pairs_of_200_000_bodies_fit_200_mb() {
    let _turn = alone();
    let (coordinates, data) = vectors(200_000);
    run!(Clv_SetMemoryLimit(200_000_000));
    assert_forces(&forces(&coordinates, 200_000).map(|force| force.read()), &data);
}

#[test]
fn time_steps_are_one_launch() {
    let _turn = alone();
    let (start, data) = vectors(4096);
    let found = warm(1, || {
        let step = |[x, y, z]: [Array; 3], _| {
            [
                &x + 0.01 * (&y - &x),
                &y + 0.001 * (&x * (28.0 - &z) - &y),
                &z + 0.001 * (&x * &y - 2.667 * &z),
            ]
        };
        (0..50).fold(start.clone(), step)
    });
    let step = |[x, y, z]: [f32; 3], _| {
        [x + 0.01 * (y - x), y + 0.001 * (x * (28.0 - z) - y), z + 0.001 * (x * y - 2.667 * z)]
    };
    let end = |k: usize| (0..50).fold(data.each_ref().map(|c| c[k] as f32), step);
    (0..3).for_each(|axis| assert_close(&found[axis], |k| end(k)[axis].into(), 0.0));
}

#[test]
fn another_number_of_random_steps_compiles_nothing() {
    let _turn = alone();
    let paths = |steps: usize| {
        let (price, total, z) = (
            Object::of(LEN / 4, |_| 1.0),
            Object::of(LEN / 4, |_| 0.0),
            Object::zeros(CLV_SINGLE, LEN / 4),
        );
        cost(|| {
            (0..steps).for_each(|_| run!(RandGauss_Real_Real(&z, 0.0, 0.01); Exp_All(&z); Mul_Vec(&price, &z); Add_Vec(&total, &price)));
            let expected: f64 = (1..=steps).map(|step| (step as f64 * 0.00005).exp()).sum();
            assert_near(get!(Mean_All(&total)), expected, 5e-3);
        })
    };
    run!(Clv_SetFusion(CLV_FUSION_ON); Clv_SetRandomSeed(1));
    let first = paths(12);
    assert!(first.compiles <= 2, "{first:?}");
    for cost in [13, 55, 252].map(paths) {
        assert_eq!((cost.compiles, cost.launches), (0, first.launches));
    }
}

fn rolled(x: &[f64], by: i64) -> impl Fn(usize) -> f64 {
    move |k| x[(k as i64 - by).rem_euclid(x.len() as i64) as usize]
}

#[test]
fn ten_steps_of_a_stencil_are_two_launches() {
    let _turn = alone();
    let ([start], [data]) = vectors(LEN);
    let step =
        |t: Array, _| &t + 0.2 * (t.roll(1) + t.roll(-1) + t.roll(256) + t.roll(-256) - 4.0 * &t);
    let [found] = warm(2, || [(0..10).fold(start.clone(), step)]);
    let around = |t: &[f64], k| [1, -1, 256, -256].map(|by| rolled(t, by)(k)).iter().sum::<f64>();
    let expected = (0..10)
        .fold(data, |t, _| (0..LEN).map(|k| t[k] + 0.2 * (around(&t, k) - 4.0 * t[k])).collect());
    assert_close(&found, |k| expected[k], 2e-6);
}

#[test]
fn conjugate_gradients_stay_on_the_device() {
    let _turn = alone();
    let ([b], [data]) = vectors(16 * LEN);
    let [found] = warm(45, || {
        let (mut x, mut r, mut p, mut rr) = (&b * 0.0, b.clone(), b.clone(), b.dot(&b));
        for _ in 0..10 {
            let q = 2.5 * &p - p.roll(1) - p.roll(-1);
            let a = &rr / p.dot(&q);
            (x, r) = (x + &p * &a, r - q * a);
            let new = r.dot(&r);
            (p, rr) = (&r + p * (&new / rr), new);
        }
        [x]
    });
    // Each pass halves the error.
    let image: Vec<f64> = (0..found.len())
        .map(|k| 2.5 * found[k] - rolled(&found, 1)(k) - rolled(&found, -1)(k))
        .collect();
    assert_close(&image, |k| data[k], 1e-2);
}

#[test]
fn a_filter_between_two_transforms_needs_no_launch_of_its_own() {
    let _turn = alone();
    let (data, gains) =
        (noise(LEN, 0), (0..256).map(|bin| f64::from(bin % 2 == 0)).collect::<Vec<_>>());
    let (x, gains) = (Array::matrix(CLV_SINGLE, 256, &data), Array::vector(CLV_SINGLE, &gains));
    // On a CPU each step is a launch of its own.
    let most = if device_number(c"is_gpu") == 1 { 1 } else { 4 };
    let [found] =
        warm(most, || [(x.map(FFT_Vec) * gains.as_rows(256)).map(IFFT_Vec).map(RealPart_Vec)]);
    assert_close(&found, |k| (data[k] + data[k ^ 128]) / 2.0, 1e-6);
}
