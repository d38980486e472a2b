//! A program as OpenCL C: a few generated functions between the helpers and a skeleton.

mod code;

use self::code::{constant, real, statements, suffix};
use super::shape::{DEPTH, Shape};
use crate::ir::{Axis, Code, Element, Flat, Fold, Leaf, Precision, Reg, Walk};

macro_rules! file {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/", $name, ".cl"))
    };
}

/// Whether the walk divides by `a`, and so takes its inverse as one more argument.
pub fn divides(walk: Walk) -> bool {
    matches!(walk, Walk::Spread | Walk::Repeat | Walk::Cycle)
}

pub fn generate(flat: &Flat, shape: Shape, rounds_correctly: bool) -> String {
    let Shape { lanes, group, run, batch, passes, cuts_loops } = shape;
    let mut text = defines(&[
        ("LANES", lanes),
        ("RUN", run),
        ("BATCH", batch),
        ("GROUP", group),
        ("PASSES", passes),
        ("SPACING", if flat.reduction.is_some() { 1 } else { group }),
        ("POSITION_BITS", Leaf::POSITION_BITS.into()),
        ("CUTS_LOOPS", cuts_loops.into()),
    ]);
    text += concat!(file!("common"), file!("walks"));
    let uses = |precision| {
        let fold = flat.reduction.iter().flat_map(|(fold, _)| &fold.merge.instrs);
        flat.body.instrs.iter().chain(fold).any(|instr| instr.precision == precision)
            || flat.leaves.iter().any(|leaf| leaf.element().precision == precision)
    };
    let mut templates = concat!(file!("access"), file!("math")).to_owned();
    if flat.leaves.iter().any(|leaf| matches!(leaf, Leaf::Random(_))) {
        text += file!("philox");
        templates += file!("random");
    }
    if uses(Precision::Single) {
        text.extend([file!("single"), &templates, file!("nvidia/single"), file!("remainder")]);
        text.extend((!rounds_correctly).then_some(file!("rounding")));
    }
    if uses(Precision::Double) {
        text.extend([file!("double"), &templates, file!("nvidia/double")]);
    }
    text += &Pieces::of(flat).functions(flat, rounds_correctly);
    text += file!("evaluate");
    let Some((fold, axis)) = flat.reduction else { return text + file!("map") };
    text += &fold_functions(&fold, rounds_correctly);
    text + file!("fold") + if axis == Axis::Rows { file!("rows") } else { file!("cols") }
}

fn defines(values: &[(&str, u64)]) -> String {
    values.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

/// What the leaves, stores and terms each add to the generated code.
#[derive(Default)]
struct Pieces {
    /// Types and names, in the order in which `launch` passes them.
    parameters: Vec<(String, String)>,
    fields: String,
    loads: String,
    /// For the leaves that follow from the position alone.
    derivations: String,
    /// The body's inputs.
    params: Vec<String>,
    /// What becomes of the body's results.
    results: String,
    stores: String,
}

impl Pieces {
    fn of(flat: &Flat) -> Self {
        let mut pieces = Self::default();
        pieces.parameter("int ", "zero".into());
        for (n, &leaf) in flat.leaves.iter().enumerate() {
            pieces.leaf(&format!("in{n}"), leaf);
        }
        let mut results = &flat.body.results[..];
        for (n, &element) in flat.stores.iter().enumerate() {
            let parts;
            (parts, results) = results.split_at(element.parts());
            pieces.store(&format!("out{n}"), element, parts);
        }
        if let Some((fold, _)) = flat.reduction {
            pieces.fields +=
                &format!("  {} terms[{}][WIDTH];\n", real(fold.precision), fold.terms());
            for (n, term) in results.iter().enumerate() {
                let suffix = suffix(fold.precision);
                pieces.results += &format!("  put_{suffix}(values->terms[{n}], slot, r{term});\n");
            }
        }
        pieces
    }

    fn parameter(&mut self, type_: &str, name: String) -> String {
        self.parameters.push((type_.to_owned(), name.clone()));
        name
    }

    /// Gives the leading arguments of the helpers that move elements.
    fn buffer(&mut self, qualifier: &str, name: &str, element: Element) -> String {
        self.parameter(&format!("global {qualifier}{} *", real(element.precision)), name.into());
        let offset = self.parameter("long ", format!("{name}_at"));
        format!("{name} + {offset}, {}", element.parts())
    }

    fn field(&mut self, name: &str, element: Element) -> String {
        let (real, parts) = (real(element.precision), element.parts());
        self.fields += &format!("  {real} {name}[{parts} * WIDTH];\n");
        format!("values->{name}")
    }

    fn leaf(&mut self, name: &str, leaf: Leaf) {
        let element = leaf.element();
        let (suffix, parts) = (suffix(element.precision), element.parts());
        let load = match leaf {
            Leaf::Scalar(_) => {
                let type_ = format!("{} ", real(element.precision));
                for part in 0..parts {
                    let scalar = self.parameter(&type_, format!("{name}_{part}"));
                    self.params.push(scalar);
                }
                return;
            }
            Leaf::Load(_) => {
                let from = self.buffer("const ", name, element);
                format!("load_{suffix}({from}, run, whole, values->{name})")
            }
            Leaf::Gather(_, walk) => {
                let from = self.buffer("const ", name, element);
                let integers = ["start", "a", "b", "inverse"][..3 + usize::from(divides(walk))]
                    .iter()
                    .map(|integer| self.parameter("long ", format!("{name}_{integer}")));
                let integers = integers.collect::<Vec<_>>().join(", ");
                let walk = format!("walk_{walk:?}").to_lowercase();
                format!(
                    "EACH_ELEMENT(j) fetch_{suffix}({from}, {walk}(position(run, whole, j) + \
                     {integers}), exists(run, whole, j), values->{name} + {parts} * j)"
                )
            }
            Leaf::Random(_) => {
                let integers = ["start", "seed", "stream"];
                let integers = integers.map(|n| self.parameter("long ", format!("{name}_{n}")));
                format!("random_{suffix}({}, run, whole, values->{name})", integers.join(", "))
            }
            Leaf::Position(_) => {
                let start = self.parameter("long ", format!("{name}_start"));
                format!("count_{suffix}({start}, run, whole, values->{name})")
            }
        };
        let function = if leaf.has_buffer() { &mut self.loads } else { &mut self.derivations };
        *function += &format!("  {load};\n");
        let field = self.field(name, element);
        self.params.extend((0..parts).map(|part| match element.complex {
            true => format!("get_part_{suffix}({field}, slot, {part})"),
            false => format!("get_{suffix}({field}, slot)"),
        }));
    }

    fn store(&mut self, name: &str, element: Element, parts: &[Reg]) {
        let (to, field) = (self.buffer("", name, element), self.field(name, element));
        let suffix = suffix(element.precision);
        self.results += &match parts {
            [re, im] => format!("  put_complex_{suffix}({field}, slot, r{re}, r{im});\n"),
            _ => format!("  put_{suffix}({field}, slot, r{});\n", parts[0]),
        };
        self.stores += &format!("  store_{suffix}({to}, run, whole, {field});\n");
    }

    fn functions(self, flat: &Flat, rounds_correctly: bool) -> String {
        let Self { parameters, fields, loads, derivations, params, results, stores } = self;
        let names: Vec<&str> = parameters.iter().map(|(_, name)| &**name).collect();
        let typed: Vec<String> = parameters.iter().map(|(t, name)| format!("{t}{name}")).collect();
        let (names, typed) = (names.join(", "), typed.join(", "));
        let body = statements(&flat.body, &params, rounds_correctly);
        format!(
            "\n#define PARAMETERS {typed}\n#define ARGUMENTS {names}\n\n\
             typedef struct {{\n{fields}}} Values;\n\n\
             INLINE void load(PARAMETERS, Run run, bool whole, Values *values) {{\n{loads}}}\n\n\
             INLINE void derive(PARAMETERS, Run run, bool whole, Values *values) {{\n\
             {derivations}}}\n\n\
             INLINE void compute(PARAMETERS, int slot, Values *values) {{\n{body}{results}}}\n\n\
             INLINE void store(PARAMETERS, Run run, bool whole, Values *values) {{\n{stores}}}\n\n"
        )
    }
}

fn fold_functions(fold: &Fold, rounds_correctly: bool) -> String {
    let defines = defines(&[
        ("FIELDS", fold.fields() as u64),
        ("TERMS", fold.terms() as u64),
        ("ADDITIVE", fold.additive.into()),
        ("DEPTH", DEPTH),
    ]);
    let state = |values: Vec<String>| -> String {
        let set = values.iter().enumerate().map(|(n, x)| format!("  state.field[{n}] = {x};\n"));
        format!("  State state;\n{}  return state;\n", set.collect::<String>())
    };
    let neutral = state(fold.neutral.iter().map(|&x| constant(fold.precision, x)).collect());
    let fields = |state| (0..fold.fields()).map(move |n| format!("{state}.field[{n}]"));
    let params: Vec<String> = fields("a").chain(fields("b")).collect();
    let (real, suffix) = (real(fold.precision), suffix(fold.precision));
    let body = |code: &Code| {
        let results = code.results.iter().map(|reg| format!("r{reg}"));
        statements(code, &params, rounds_correctly) + &state(results.collect())
    };
    let append = match &fold.append {
        Some(code) => body(code),
        None => "  return merge(zero, a, b);\n".into(),
    };
    let merge = body(&fold.merge);
    format!(
        "\n{defines}#define OF_FIELD(name) name##_{suffix}\n\
         typedef {real} Field;\ntypedef pack_{suffix} FieldPack;\n\
         typedef struct {{\n  FieldPack field[FIELDS];\n}} State;\n\n\
         INLINE State neutral(void) {{\n{neutral}}}\n\n\
         INLINE State merge(int zero, State a, State b) {{\n{merge}}}\n\n\
         INLINE State append(int zero, State a, State b) {{\n{append}}}\n\n"
    )
}
