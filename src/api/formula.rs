//! Choosing the formula for the operands at hand.

use smallvec::SmallVec;

use crate::error::{Error, error};
use crate::graph::{Attempt, Domain, Graph, Value};
use crate::ir::{Element, Precision};
use crate::math::{Function, Scalar};

pub type Elements = SmallVec<[Element; 8]>;

pub fn refusal(operands: &[Element]) -> Error {
    let kinds: Vec<&str> = operands.iter().map(|operand| operand.kind()).collect();
    error!(InvalidArgument, "it is not defined for operands that are ({})", kinds.join(", "))
}

pub fn apply(
    graph: &mut Graph,
    domain: Domain,
    function: &'static Function,
    args: impl IntoIterator<Item = Value>,
) -> Attempt<Value> {
    let args: SmallVec<_> = args.into_iter().collect();
    let elements: Elements = args.iter().map(Value::element).collect();
    graph.apply(domain, function.formula(&elements).ok_or_else(|| refusal(&elements))?, args)
}

pub fn constant(scalar: Scalar, precision: Precision) -> Value {
    Value::scalar(scalar.value(), scalar.element(precision))
}
