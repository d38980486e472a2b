//! Straight-line code for the discrete Fourier transform of a few values.

use std::fmt::{Arguments, Write};

use crate::backend::plans::root;
use crate::ir::{Fourier, Precision};

/// The name of a number in the code.
pub type Name = String;

/// The body of a macro.
pub struct Butterflies {
    pub text: String,
    names: u32,
    precision: Precision,
}

impl Butterflies {
    pub fn new(precision: Precision) -> Self {
        Self { text: String::new(), names: 0, precision }
    }

    pub fn line(&mut self, line: Arguments) {
        write!(self.text, "\\\n    {line} ").expect("a string grows");
    }

    pub fn declare(&mut self, kind: &str, value: Arguments) -> Name {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.line(format_args!("{kind} {name} = {value};"));
        name
    }

    pub fn name(&mut self, value: Arguments) -> Name {
        self.declare("real2", value)
    }

    fn literal(&self, value: f64) -> String {
        format!("{:e}{}", self.precision.round(value), self.precision.pick("f", ""))
    }

    pub fn transform(&mut self, values: &[Name]) -> Vec<Name> {
        let len = values.len();
        let ways = match (values, Fourier::small_primes(len as u32).as_slice()) {
            ([_], _) => return values.to_vec(),
            ([a, b], _) => return self.sum_and_difference(a, b).into(),
            (_, [_]) => return self.odd_prime(values),
            (_, [2, 2, _, ..]) => 4,
            (_, primes) => primes[0] as usize,
        };
        let every = |way: usize| values[way..].iter().step_by(ways).cloned().collect::<Vec<_>>();
        let parts: Vec<_> = (0..ways).map(|way| self.transform(&every(way))).collect();
        let mut outputs = vec![Name::new(); len];
        for k in 0..len / ways {
            let turn = |(way, part): (usize, &Vec<Name>)| self.rotate(&part[k], way * k, len);
            let turned: Vec<_> = parts.iter().enumerate().map(turn).collect();
            for (q, output) in self.transform(&turned).into_iter().enumerate() {
                outputs[k + q * len / ways] = output;
            }
        }
        outputs
    }

    /// Outputs `k` and `len - k` share their cosine terms, and their sine terms but for the sign.
    fn odd_prime(&mut self, values: &[Name]) -> Vec<Name> {
        let (len, first) = (values.len(), &values[0]);
        let pair = |j: usize| self.sum_and_difference(&values[j], &values[len - j]);
        let pairs: Vec<_> = (1..=len / 2).map(pair).collect();
        let sums: Vec<&str> = pairs.iter().map(|[sum, _]| sum.as_str()).collect();
        let mut outputs = vec![self.name(format_args!("{} + {first}", sums.join(" + "))); len];
        for k in 1..=len / 2 {
            let terms = |side: usize, start: Option<Name>| {
                let add = |sum: Option<Name>, (pair, j): (&[Name; 2], usize)| {
                    let root = root((j * k) as u64, len as u64);
                    let (factor, term) = (self.literal([root.re, -root.im][side]), &pair[side]);
                    Some(sum.map_or(format!("{factor} * {term}"), |sum| {
                        format!("fma((real2)({factor}), {term}, {sum})")
                    }))
                };
                pairs.iter().zip(1..).fold(start, add).unwrap_or_default()
            };
            let (cosines, sines) = (terms(0, Some(first.clone())), terms(1, None));
            let even = self.name(format_args!("{cosines}"));
            let odd = self.name(format_args!("times_minus_i({sines})"));
            [outputs[k], outputs[len - k]] = self.sum_and_difference(&even, &odd);
        }
        outputs
    }

    fn sum_and_difference(&mut self, a: &str, b: &str) -> [Name; 2] {
        [self.name(format_args!("{a} + {b}")), self.name(format_args!("{a} - {b}"))]
    }

    /// `value` times [`root`].
    fn rotate(&mut self, value: &str, turn: usize, of: usize) -> Name {
        if turn == 0 {
            value.to_owned()
        } else if 4 * turn == of {
            self.name(format_args!("times_minus_i({value})"))
        } else {
            let root = root(turn as u64, of as u64);
            let (re, im) = (self.literal(root.re), self.literal(root.im));
            self.name(format_args!("times({value}, (real2)({re}, {im}))"))
        }
    }
}
