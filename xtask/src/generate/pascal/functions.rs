//! The routines that make a new record: the free functions, the operators and the conversions.

use super::routine::Routine;
use super::{class_name, parameter, record_name, type_name};
use crate::generate::free::{Call, Function};
use crate::generate::table::{Class, Table, Type};

pub fn free(table: &Table) -> Vec<Routine> {
    table.functions.iter().map(function).collect()
}

fn function(function: &Function) -> Routine {
    let statement = |Call { receiver, method, args }: &Call| {
        let receiver = if receiver == "Result" { "Fresh" } else { receiver };
        format!("{receiver}.{method}({});", args.join(", "))
    };
    let mut calls: Vec<String> = function.calls.iter().map(statement).collect();
    if let (Type::Real | Type::Cplx, Some(last)) = (function.returns, calls.last_mut()) {
        last.insert_str(0, "Result := ");
    }
    let first = &function.first_object().name;
    let mut routine = match function.returns {
        Type::Object(class) => computed(class, &format!("CreateBeside({first})"), calls),
        ty => Routine { result: Some(type_name(ty)), body: calls, ..Routine::default() },
    };
    if function.calls.iter().any(|call| call.receiver == "Result" && call.method == "SetSubIndex") {
        routine.body.push("Result.FSlot.MarkAsView;".to_owned());
    }
    if function.uses_temp() {
        routine.vars.push("Temp: TOpenCLVector".to_owned());
        let create = format!("Temp := TOpenCLVector.CreateBeside({first});");
        routine.body = guarded(create, routine.body, &["finally", "  Temp.Free;", "end;"]);
    }
    Routine {
        doc: function.doc.clone(),
        name: function.name.clone(),
        params: function.params.iter().map(parameter).collect(),
        ..routine
    }
}

pub fn operators(class: Class) -> Vec<Routine> {
    let own = record_name(class);
    let object = class_name(if class == Class::Value { class } else { Class::MtxVec });
    let mut scalars = vec!["Double", "TCplx"];
    scalars.extend(["clValue", "TOpenCLValue"].iter().filter(|_| class != Class::Value));
    let mut others = [&scalars[..], &[&object]].concat();
    others.extend((class == Class::Matrix).then_some("clVector"));
    let pairs = others.iter().flat_map(|&other| [(own.as_str(), other), (other, own.as_str())]);

    let mut operators = Vec::new();
    for (left, right) in pairs.chain([(own.as_str(), own.as_str())]) {
        let operand = |name: &str, ty: &str| {
            if ty.starts_with("cl") { format!("{name}.Wrapped") } else { name.to_owned() }
        };
        let (a, b) = (operand("A", left), operand("B", right));
        let calls = if scalars.contains(&left) {
            [("Add", &b, &a), ("SubFrom", &a, &b), ("Mul", &b, &a), ("DivideBy", &a, &b)]
        } else {
            ["Add", "Sub", "Mul", "Divide"].map(|method| (method, &a, &b))
        };
        let record = if left == own { &a } else { &b };
        for (name, (method, x, y)) in ["Add", "Subtract", "Multiply", "Divide"].iter().zip(calls) {
            let call = format!("Fresh.{method}({x}, {y});");
            let routine = computed(class, &format!("CreateBeside({record})"), vec![call]);
            operators.push(operator(name, &[left, right], routine));
        }
    }

    let negate = if class == Class::Value { "Mul(A.Wrapped, -1.0)" } else { "Sign(A.Wrapped)" };
    let routine = computed(class, "CreateBeside(A.Wrapped)", vec![format!("Fresh.{negate};")]);
    operators.push(operator("Negative", &[&own], routine));
    operators
}

pub fn conversions(class: Class) -> Vec<Routine> {
    let own = record_name(class);
    let outward = |name: &str, to: &str, body: &str| {
        let (result, body) = (Some(to.to_owned()), body.lines().map(str::to_owned).collect());
        operator(name, &[&own], Routine { result, body, ..Routine::default() })
    };
    let inward = |from: &str, constructor: &str, method: &str| {
        let routine = computed(class, constructor, vec![format!("Fresh.{method}(A);")]);
        operator("Explicit", &[from], routine)
    };

    let classes = super::records::ancestry(class);
    // Once a conversion has been called, Free Pascal gives its operand's temporary to the next
    // argument, and F(x + 1, x + 2) gets one object twice. An inlined one keeps its temporary.
    let implicit = |to: &String| Routine {
        is_inline: true,
        ..outward("Implicit", to, "Result := A.Wrapped;")
    };
    let mut routines: Vec<Routine> = classes.iter().map(implicit).collect();
    routines.push(inward(&classes[1], "CreateBeside(A)", "Copy"));
    if class == Class::Value {
        for (ty, getter) in [("Double", "Copy"), ("TCplx", "Copyc")] {
            routines.push(inward(ty, "Create", "Copy"));
            routines.push(outward("Explicit", ty, &format!("Result := A.{getter};")));
        }
    } else {
        for ty in ["TSingleArray", "TDoubleArray", "TCplxArray"] {
            routines
                .extend((class == Class::Vector).then(|| inward(ty, "Create", "CopyFromArray")));
            routines.push(outward("Explicit", ty, "Result := nil;\nA.CopyToArray(Result);"));
        }
    }
    routines
}

fn operator(name: &str, operands: &[&str], routine: Routine) -> Routine {
    let params = ["A", "B"].iter().zip(operands).map(|(name, ty)| format!("const {name}: {ty}"));
    Routine { is_operator: true, name: name.to_owned(), params: params.collect(), ..routine }
}

/// Works on a new object, `Fresh`, since `Result` may arrive holding one of the operands.
fn computed(class: Class, constructor: &str, calls: Vec<String>) -> Routine {
    let create = format!("Fresh := {}.{constructor};", class_name(class));
    let finish = ["except", "  Fresh.Free;", "  raise;", "end;", "Result.FSlot.Put(Fresh);"];
    Routine {
        result: Some(record_name(class)),
        vars: vec![format!("Fresh: {}", class_name(class))],
        body: guarded(create, calls, &finish),
        ..Routine::default()
    }
}

fn guarded(create: String, statements: Vec<String>, finish: &[&str]) -> Vec<String> {
    let statements = statements.into_iter().map(|line| format!("  {line}"));
    let start = [create, "try".to_owned()].into_iter();
    start.chain(statements).chain(finish.iter().map(|&line| line.to_owned())).collect()
}
