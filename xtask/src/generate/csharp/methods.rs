//! The class methods of the table.

use super::class_name;
use super::member::{Member, Param};
use crate::generate::table::{self, Method, Overload, Returns, Role, Type};

pub fn member(method: &Method, overload: &Overload) -> Member {
    let args = overload.c_params().map(|param| format!(", {}", argument(param)));
    let call = format!("Native.{}(Handle{})", overload.symbol, args.collect::<String>());
    let mut body = vec![match overload.returns {
        Returns::Value(ty) => format!("var result = {};", from_c(ty, &call)),
        _ => format!("{call};"),
    }];
    for table::Param { name, ty, .. } in overload.params.iter().filter(|p| p.role == Role::Out) {
        body.push(format!("{name} = {};", from_c(*ty, &format!("found{name}"))));
    }
    let returns = match overload.returns {
        Returns::Receiver => None,
        Returns::Nothing => Some("void".to_owned()),
        Returns::Value(ty) => {
            body.push("return result;".to_owned());
            Some(result_type(ty))
        }
    };

    let mut doc = method.doc.clone();
    doc.extend(method.kinds.iter().map(|kinds| format!(" Data: {kinds}.")));
    if overload.params.iter().any(|param| param.role == Role::Range) {
        doc += " Works on Len elements, from the given index of each object.";
    }
    let params = overload.params.iter().map(param).collect();
    Member { doc, name: method.name.clone(), params, returns, body }
}

pub fn param(table::Param { name, ty, role, default }: &table::Param) -> Param {
    let ty = match (role, ty) {
        (Role::Out, _) => format!("out {}", result_type(*ty)),
        // An `int` converts to it, and a `long` argument cannot slip to an overload of doubles.
        (_, Type::Int) => "long".to_owned(),
        _ => result_type(*ty),
    };
    let default = default.as_ref().map(|value| value.replace("MtxVecEOA", "ClMath.MtxVecEOA"));
    Param { ty, name: name.clone(), default }
}

pub fn result_type(ty: Type) -> String {
    match ty {
        Type::Object(class) => return class_name(class),
        Type::Real => "double",
        Type::Cplx => "TCplx",
        Type::Int => "int",
        Type::Bool => "bool",
    }
    .to_owned()
}

fn argument(table::Param { name, ty, role, .. }: &table::Param) -> String {
    match (role, ty) {
        (Role::Out, _) => format!("out var found{name}"),
        (_, Type::Object(_)) => format!("Require.NotNull({name}).Handle"),
        (_, Type::Cplx) => format!("{name}.Re, {name}.Im"),
        (_, Type::Bool) => format!("{name} ? 1 : 0"),
        _ => name.clone(),
    }
}

fn from_c(ty: Type, value: &str) -> String {
    match ty {
        Type::Int => format!("Require.Int32({value})"),
        Type::Bool => format!("{value} != 0"),
        _ => value.to_owned(),
    }
}
