//! The free functions, as the static methods of `ClMtxExpr`.

use super::member::head;
use super::methods::{param, result_type};
use super::{block, record_name};
use crate::generate::free::{Call, Function};
use crate::generate::table::Type;

pub fn class(functions: &[Function]) -> String {
    block("public static partial class ClMtxExpr", functions.iter().map(declare))
}

fn declare(function: &Function) -> String {
    let beside = format!("Require.NotNull({})", function.first_object().name);
    let mut body = Vec::new();
    body.extend(function.uses_temp().then(|| format!("using var Temp = new clVector({beside});")));
    let call = |Call { receiver, method, args }: &Call| {
        let is_param = function.params.iter().any(|param| param.name == *receiver);
        let receiver = if is_param { &format!("Require.NotNull({receiver})") } else { receiver };
        format!("{receiver}.{method}({});", args.join(", "))
    };
    let mut calls: Vec<String> = function.calls.iter().map(call).collect();
    let returns = match function.returns {
        Type::Object(class) => {
            body.push(format!("var Result = new {}({beside});", record_name(class)));
            calls.push("Result;".to_owned());
            record_name(class)
        }
        number => result_type(number),
    };
    calls.last_mut().expect("a free function has a call").insert_str(0, "return ");
    body.extend(calls);

    let params: Vec<_> = function.params.iter().map(param).collect();
    block(&head(&function.doc, &format!("static {returns} {}", function.name), &params), body)
}
