//! Choosing the formula for the operands at hand.

use smallvec::SmallVec;

use crate::error::{Error, Result, error};
use crate::graph::{Attempt, Domain, Graph, Value};
use crate::ir::{Element, Formula, Interned, Precision};
use crate::math::{Function, Scalar};

pub type Elements = SmallVec<[Element; 8]>;

pub fn refusal(operands: &[Element]) -> Error {
    let kinds: Vec<&str> = operands.iter().map(|operand| operand.kind()).collect();
    error!(InvalidArgument, "it is not defined for operands that are ({})", kinds.join(", "))
}

pub fn choose(function: &'static Function, operands: &[Element]) -> Result<Interned<Formula>> {
    function.formula(operands).ok_or_else(|| refusal(operands))
}

pub fn apply(
    graph: &mut Graph,
    domain: Domain,
    function: &'static Function,
    args: impl IntoIterator<Item = Value>,
) -> Attempt<Value> {
    let args: SmallVec<_> = args.into_iter().collect();
    let elements: Elements = args.iter().map(Value::element).collect();
    graph.apply(domain, choose(function, &elements)?, args)
}

pub fn constant(scalar: Scalar, precision: Precision) -> Value {
    Value::scalar(scalar.value(), scalar.element(precision))
}
