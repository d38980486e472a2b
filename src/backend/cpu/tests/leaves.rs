//! Getting values in and out: walks, positions, scalars, tails and outputs in place.

use super::*;
use crate::error::Status;
use crate::ir::Walk;

const LENGTHS: [usize; 8] = [1, 2, 15, 17, 511, 512, 513, 1500];

fn ramp(len: usize) -> Vec<f64> {
    (1..=len).map(|n| n as f64).collect()
}

fn elements() -> impl Iterator<Item = Element> + Clone {
    PRECISIONS.into_iter().flat_map(|p| [Element::real(p), Element::complex(p)])
}

fn index(walk: Walk, k: i64, a: i64, b: i64) -> Option<i64> {
    match walk {
        Walk::Stride => Some(b + k * a),
        Walk::Wrap => Some(if k + a >= b { k + a - b } else { k + a }),
        Walk::Shift => Some(if (0..b).contains(&(k - a)) { k - a } else { k }),
        Walk::Spread => (k >= b && (k - b) % a == 0).then(|| (k - b) / a),
        Walk::Repeat => Some(k / a),
        Walk::Cycle => Some(k % a),
    }
}

#[test]
fn walks_read_what_they_name_and_need_no_more_memory() {
    let mut random = fastrand::Rng::with_seed(1);
    let walks = [Walk::Stride, Walk::Wrap, Walk::Shift, Walk::Spread, Walk::Repeat, Walk::Cycle];
    for cpu in devices() {
        for (element, walk) in
            elements().flat_map(|e| walks.map(|walk| (e, walk))).cycle().take(1200)
        {
            let scale = [4, 40, 1200][random.usize(..3)];
            let (len, start) = (random.i64(1..scale), random.i64(0..scale));
            let (a, b) = match walk {
                Walk::Stride => (random.i64(-3..4), 3 * (start + len)),
                Walk::Wrap => (random.i64(0..start + len), start + len),
                Walk::Shift => (random.i64(-scale..scale), random.i64(0..2 * scale)),
                _ => (random.i64(1..scale.min(len + 2)), random.i64(0..scale)),
            };
            let indices: Vec<_> = (start..start + len).map(|k| index(walk, k, a, b)).collect();
            let needed = indices.iter().flatten().max().map_or(0, |&last| last as usize + 1);
            let (precision, parts) = (element.precision, element.parts());
            let data = ramp(needed * parts);
            let value =
                |at: Option<i64>, part| at.map_or(0.0, |at| data[at as usize * parts + part]);
            let expected: Vec<f64> = indices
                .iter()
                .flat_map(|&at| (0..parts).map(move |part| value(at, part)))
                .collect();

            let output = cpu.blank(precision, expected.len());
            let launch = |input: &Place| {
                let integers = smallvec![start, a, b];
                let arguments =
                    Arguments { integers, ..arguments(len as usize, &[input], &[&output]) };
                cpu.launch(&copying(Leaf::Gather(element, walk)), arguments).err().map(|e| e.status)
            };
            let case = format!("{walk:?} of {len} {element} from {start} with {a}, {b}");
            let input = cpu.upload(precision, &data);
            assert_eq!(launch(&input), None, "{case}");
            let actual = cpu.download(precision, &output, expected.len());
            assert_eq!(bits(&actual), bits(&expected), "{case}");
            if needed > 0 {
                let short = advance(&input, precision.bytes());
                assert_eq!(launch(&short), Some(Status::Internal), "{case}");
            }
        }
    }
}

#[test]
fn positions_are_exact() {
    for cpu in devices() {
        for (precision, start) in
            PRECISIONS.into_iter().flat_map(|p| [(p, 0), (p, (5 << 32) - 700)])
        {
            let output = cpu.blank(precision, 3000);
            let arguments =
                Arguments { integers: smallvec![start], ..arguments(1500, &[], &[&output]) };
            cpu.run(&copying(Leaf::Position(precision)), arguments);
            let split = |k: i64| [k - k % (1 << 24), k % (1 << 24)].map(|part| part as f64);
            let expected: Vec<f64> = (start..start + 1500).flat_map(split).collect();
            assert_eq!(cpu.download(precision, &output, 3000), expected);
        }
    }
}

#[test]
fn a_launch_at_an_odd_offset_writes_its_elements_only() {
    for cpu in devices() {
        for (element, len) in elements().flat_map(|e| LENGTHS.map(|len| (e, len))) {
            let (precision, reals) = (element.precision, len * element.parts());
            let negate =
                formula(&vec![precision; element.parts()], |x| x.iter().map(|&x| -x).collect());
            let data = cpu.upload(precision, &ramp(reals + 2));
            let inner = advance(&data, precision.bytes());
            cpu.run(&program(&[Leaf::Load(element)], negate), arguments(len, &[&inner], &[&inner]));
            let mut expected = ramp(reals + 2);
            expected[1..=reals].iter_mut().for_each(|x| *x = -*x);
            assert_eq!(cpu.download(precision, &data, reals + 2), expected);
        }
    }
}

#[test]
fn stores_in_place_see_the_old_values() {
    let (cpu, len) = (Cpu::new(), 300_001);
    let (a, b) = (cpu.upload(Double, &ramp(len)), cpu.blank(Double, len));
    let (c, d) = (cpu.blank(Double, len), cpu.blank(Double, len));
    let mut program =
        program(&[load(Double); 2], formula(&[Double; 2], |x| vec![x[0] * x[1] + x[0]]));
    program.stores = smallvec![2, 0, 1, 2];
    cpu.run(&program, arguments(len, &[&a, &b], &[&a, &b, &c, &d]));
    let computed: Vec<f64> = ramp(len).iter().map(|x| x * -776.0).collect();
    assert!(cpu.download(Double, &a, len) == computed);
    assert!(cpu.download(Double, &b, len) == ramp(len));
    assert!(cpu.download(Double, &c, len) == vec![-777.0; len]);
    assert!(cpu.download(Double, &d, len) == computed);
}

#[test]
fn scalars_and_what_follows_from_them_reach_every_element() {
    let cpu = Cpu::new();
    for (precision, len) in PRECISIONS.into_iter().flat_map(|p| LENGTHS.map(|len| (p, len))) {
        let formula = formula(&[precision; 3], |x| {
            let norm = (x[0] * x[0] + x[1] * x[1]).sqrt();
            vec![x[2] * norm + x[0] + 0.5, norm]
        });
        let program =
            program(&[Leaf::Scalar(Element::complex(precision)), load(precision)], formula);
        let (input, output) = (cpu.upload(precision, &ramp(len)), cpu.blank(precision, 2 * len));
        for [re, im, norm] in [[3.0, 4.0, 5.0], [5.0, 12.0, 13.0]] {
            let scalars = smallvec![re, im];
            cpu.run(&program, Arguments { scalars, ..arguments(len, &[&input], &[&output]) });
            let expected: Vec<f64> =
                ramp(len).iter().flat_map(|x| [x * norm + re + 0.5, norm]).collect();
            assert_eq!(cpu.download(precision, &output, 2 * len), expected);
        }
    }
}

#[test]
fn values_survive_the_reuse_of_working_space() {
    let (cpu, mut random) = (Cpu::new(), fastrand::Rng::with_seed(2));
    for _ in 0..200 {
        let steps: Vec<_> =
            (2..40).map(|n| (random.bool(), random.usize(..n), random.usize(..n))).collect();
        fn evaluate<T>(mut values: Vec<T>, steps: &[(bool, usize, usize)]) -> T
        where
            T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T>,
        {
            for &(add, a, b) in steps {
                values.push(if add { values[a] + values[b] } else { values[a] - values[b] });
            }
            values[30..].iter().copied().reduce(|sum, x| sum + x).unwrap()
        }
        let formula =
            formula(&[Double], |x| vec![evaluate(vec![x[0], x[0].constant(0.25)], &steps)]);
        let expected: Vec<f64> =
            ramp(600).iter().map(|&x| evaluate(vec![x, 0.25], &steps)).collect();
        assert_eq!(cpu.map(Double, formula, &[&ramp(600)]), expected);
    }
}
