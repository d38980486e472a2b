//! The reference page.

use super::table::{Class, Method, Overload, Param, Returns, Role, Table, Type};
use super::{File, NOTICE};

const INTRODUCTION: &str = "# Method reference

Each method with its overloads and their C exports. [Rules](rules.md) says how all of them treat
sizes, kinds and ranges, and [the C interface](c.md) how an export takes its arguments.

In a formula, x is a real element, z = a + bi a complex one, and k a position from 0. Angles are in
radians, and complex functions use the principal branches of C99. An overload without a result
returns its receiver, unless it is marked `void`. Class names are short of their `TOpenCL`.
";

pub fn file(table: &Table) -> File {
    let mut text = format!("<!-- {NOTICE} -->\n{INTRODUCTION}");
    for section in table.methods.chunk_by(|a, b| a.section == b.section) {
        let link = |m: &Method| format!("[{}](#{})", m.name, m.name.to_lowercase());
        let links: Vec<String> = section.iter().map(link).collect();
        text += &format!("\n## {}\n\n{}\n", section[0].section, links.join(", "));
        text.extend(section.iter().map(method));
    }
    File::new("docs/reference.md", text)
}

fn method(Method { name, doc, kinds, overloads, .. }: &Method) -> String {
    let kinds = kinds.as_deref().unwrap_or("real or complex");
    let row = |overload: &Overload| {
        let params: Vec<String> = overload.params.iter().map(param).collect();
        let result = match overload.returns {
            Returns::Receiver => String::new(),
            Returns::Nothing => ": void".to_owned(),
            Returns::Value(ty) => format!(": {}", type_name(ty)),
        };
        let Overload { class, symbol, .. } = overload;
        format!("| {class:?} | `{name}({}){result}` | `{symbol}` |\n", params.join(", "))
    };
    let rows: String = overloads.iter().map(row).collect();
    format!(
        "\n### {name}\n\n{doc} Data: {kinds}.\n\n| Class | Overload | C |\n|---|---|---|\n{rows}"
    )
}

fn param(Param { name, ty, role, default }: &Param) -> String {
    let default = default.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
    match role {
        Role::In => format!("{name}: {}{default}", type_name(*ty)),
        Role::Out => format!("out {name}: {}", type_name(*ty)),
        Role::Range => format!("{name}{default}"),
    }
}

fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Object(Class::MtxVec) => "MtxVec",
        Type::Object(Class::Vector) => "Vector",
        Type::Object(Class::Matrix) => "Matrix",
        Type::Object(Class::Value) => "Value",
        Type::Real => "Double",
        Type::Cplx => "TCplx",
        Type::Int => "Integer",
        Type::Bool => "Boolean",
    }
}
