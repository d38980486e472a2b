//! The operators of the records: each operation, for each pair of operand types.

use super::member::{Param, head};
use super::{class_name, record_name};
use crate::generate::table::Class;

/// The sign, its call, and its call when the left operand is a scalar.
const OPERATIONS: [(char, &str, &str); 4] = [
    ('+', "Add(a, b)", "Add(b, a)"),
    ('-', "Sub(a, b)", "SubFrom(a, b)"),
    ('*', "Mul(a, b)", "Mul(b, a)"),
    ('/', "Divide(a, b)", "DivideBy(a, b)"),
];

pub fn declare(class: Class) -> Vec<String> {
    let own = &record_name(class);
    let (operand, negate) = match class {
        Class::Value => (class, "Mul(a, -1.0)"),
        _ => (Class::MtxVec, "Sign(a)"),
    };
    let mut objects = vec![class_name(operand)];
    objects.extend((class == Class::Matrix).then(|| record_name(Class::Vector)));
    let mut scalars = vec!["double", "TCplx"];
    scalars.extend(["clValue", "TOpenCLValue"].iter().filter(|_| class != Class::Value));

    let operator = |sign: char, types: &[&str], record: &str, call: &str| {
        let params: Vec<_> = types.iter().zip(["a", "b"]).map(|(t, n)| Param::new(t, n)).collect();
        let formula = if params.len() == 1 { format!("{sign}a") } else { format!("a {sign} b") };
        let doc = format!("{formula}, element by element, as a new record.");
        let head = head(&doc, &format!("static {own} operator {sign}"), &params);
        format!("{head} => new {own}(Require.NotNull({record})).{call};\n")
    };
    let mut operators = vec![operator('-', &[own], "a", negate)];
    for (sign, call, scalar_first) in OPERATIONS {
        operators.push(operator(sign, &[own, own], "a", call));
        let others = objects.iter().map(|object| (object.as_str(), call));
        for (other, reversed) in others.chain(scalars.iter().map(|&scalar| (scalar, scalar_first)))
        {
            operators.push(operator(sign, &[own, other], "a", call));
            operators.push(operator(sign, &[other, own], "b", reversed));
        }
    }
    operators
}
