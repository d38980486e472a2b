//! Getting values in and out: maps, positions, scalars, tails and outputs in place.

use super::*;
use crate::backend::cpu::random::philox;
use crate::ir::{Map, random_map};

const LENGTHS: [usize; 8] = [1, 2, 15, 17, 511, 512, 513, 9500];

fn elements() -> impl Iterator<Item = Element> + Clone {
    PRECISIONS.into_iter().flat_map(|p| [Element::real(p), Element::complex(p)])
}

#[test]
fn maps_read_what_they_name_and_need_no_more_memory() {
    for device in devices() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let scale = [4, 40, 1200][random.usize(..3)];
            let len = random.i64(1..scale);
            let map = random_map(&mut random, len).0;
            // Each pair is a kernel to compile, so each kind of map gets two of the four elements.
            let element =
                elements().cycle().nth(map.kind() as usize + 2 * random.usize(..2)).unwrap();
            let (precision, parts, start) = (element.precision, element.parts(), random.i64(0..3));
            let indices: Vec<usize> = (0..len).map(|k| (start + index(map, k)) as usize).collect();
            let data = ramp((indices.iter().max().unwrap() + 1) * parts);
            let expected: Vec<f64> =
                indices.iter().flat_map(|at| &data[at * parts..][..parts]).copied().collect();

            let output = device.blank(precision, expected.len());
            let launch = |input: &Place| {
                let (mut leaf, mut given) =
                    (leaf(LeafKind::Load, element), arguments(len as usize, &[input], &[&output]));
                leaf.access.maps.push(map.kind());
                leaf.access.reach = precision.pick(Reach::Near, Reach::Far);
                given.leaves[0].1 = Path { maps: [map].into(), offset: start };
                status(device.try_run(&copying(leaf), given))
            };
            let case = format!("{len} {element} through {map:?} on {}", device.name);
            let input = device.upload(precision, &data);
            assert_eq!(launch(&input), None, "{case}");
            assert_eq!(
                bits(&device.download(precision, &output, expected.len())),
                bits(&expected),
                "{case}"
            );
            assert_eq!(
                launch(&advance(&input, precision.bytes())),
                Some(Status::Internal),
                "{case}"
            );
        }
    }
}

fn index(map: Map, k: i64) -> i64 {
    match map {
        Map::Linear { offset, stride } => offset + k * stride,
        Map::Wrap { by, len } => (0..len).cycle().nth((k + by) as usize).unwrap(),
        Map::Clamp { by, len } => (0..len).min_by_key(|at| (k + by - at).abs()).unwrap(),
        Map::Matrix { cols, row_stride, col_stride } => {
            k / cols * row_stride + k % cols * col_stride
        }
    }
}

#[test]
fn positions_are_exact() {
    for device in devices() {
        for (precision, start) in [(Precision::Int32, 1 << 24), (Precision::Int64, (5 << 32) - 700)]
        {
            let output = device.blank(precision, 1500);
            let arguments = arguments(1500, &[], &[&output]).after(Datum::Numbers([0; 2]), start);
            device.run(&copying(leaf(LeafKind::Position, Element::real(precision))), arguments);
            let expected: Vec<f64> = (start..start + 1500).map(|k| k as f64).collect();
            assert_eq!(device.download(precision, &output, 1500), expected);
        }
    }
}

#[test]
fn random_numbers_are_the_bits_of_philox() {
    // The test vectors that its authors publish.
    let pi = ([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]);
    assert_eq!(philox(pi.0, pi.1), [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);

    let (seed, stream) = (0x299f31d0_a4093822, 0x03707344_13198a2e);
    for (device, precision) in devices().flat_map(|d| PRECISIONS.map(|p| (d, p))) {
        let (words, digits) = precision.pick((1, 24), (2, 53));
        let number = |k: i64| {
            let (n, word) = (k * words / 4, (k * words % 4) as usize);
            let block = philox([n as u32, (n >> 32) as u32, pi.0[2], pi.0[3]], pi.1);
            let words = &block[word..][..words as usize];
            let odd = 2 * words.iter().fold(0, |bits, &word| bits << 32 | u128::from(word)) + 1;
            let width = 32 * words.len() as i32 + 1;
            let rest = odd % (1 << (width - digits));
            [odd - rest, rest].map(|part| part as f64 / 2f64.powi(width))
        };
        for start in [0, 3, (1 << 34) - 700] {
            let output = device.blank(precision, 6000);
            let arguments =
                arguments(3000, &[], &[&output]).after(Datum::Numbers([seed, stream]), start);
            device.run(&copying(leaf(LeafKind::Random, Element::complex(precision))), arguments);
            let expected: Vec<f64> = (start..start + 3000).flat_map(number).collect();
            let actual = device.download(precision, &output, 6000);
            assert!(actual == expected, "{precision} from {start} on {}", device.name);
        }
    }
}

#[test]
fn a_launch_at_any_offset_writes_its_elements_only() {
    for device in devices() {
        for element in elements() {
            let precision = element.precision;
            let negate =
                formula(&vec![precision; element.parts()], |x| x.iter().map(|&x| -x).collect());
            let negate = applying(&[leaf(LeafKind::Load, element)], negate);
            for (len, start) in
                LENGTHS.into_iter().flat_map(|n| [0, 1, 2, 4].map(|at| (n, at * element.parts())))
            {
                let reals = start..start + len * element.parts();
                let mut expected = ramp(reals.end + 1);
                let data = device.upload(precision, &expected);
                let inner = advance(&data, start as u64 * precision.bytes());
                device.run(&negate, arguments(len, &[&inner], &[&inner]));
                expected[reals].iter_mut().for_each(|x| *x = -*x);
                let actual = device.download(precision, &data, expected.len());
                assert!(actual == expected, "{len} {element} from {start} on {}", device.name);
            }
        }
    }
}

#[test]
fn stores_in_place_see_the_old_values() {
    for device in devices() {
        let len = 300_001;
        let (a, b) = (device.upload(Double, &ramp(len)), device.blank(Double, len));
        let (c, d) = (device.blank(Double, len), device.blank(Double, len));
        let kernel = applying(
            &[load(Double), load(Double)],
            formula(&[Double; 2], |x| vec![x[0] * x[1] + x[0]]),
        );
        device.run(
            &storing(kernel.statements, &[2, 0, 1, 2]),
            arguments(len, &[&a, &b], &[&a, &b, &c, &d]),
        );
        let computed: Vec<f64> = ramp(len).iter().map(|x| x * -776.0).collect();
        assert!(device.download(Double, &a, len) == computed);
        assert!(device.download(Double, &b, len) == ramp(len));
        assert!(device.download(Double, &c, len) == vec![-777.0; len]);
        assert!(device.download(Double, &d, len) == computed);
    }
}

#[test]
fn scalars_and_what_follows_from_them_reach_every_element() {
    for (device, precision) in devices().flat_map(|d| PRECISIONS.map(|p| (d, p))) {
        let formula = formula(&[precision; 3], |x| {
            let norm = (x[0] * x[0] + x[1] * x[1]).sqrt();
            vec![x[2] * norm + x[0] + 0.5, norm]
        });
        let kernel = applying(
            &[leaf(LeafKind::Scalar, Element::complex(precision)), load(precision)],
            formula,
        );
        for (len, [re, im, norm]) in
            LENGTHS.into_iter().zip([[3.0, 4.0, 5.0], [5.0, 12.0, 13.0]].repeat(4))
        {
            let (input, output) =
                (device.upload(precision, &ramp(len)), device.blank(precision, 2 * len));
            let scalar = Datum::Scalar(num_complex::c64(re, im));
            device.run(&kernel, arguments(len, &[&input], &[&output]).after(scalar, 0));
            let expected: Vec<f64> =
                ramp(len).iter().flat_map(|x| [x * norm + re + 0.5, norm]).collect();
            assert_eq!(device.download(precision, &output, 2 * len), expected);
        }
    }
}
