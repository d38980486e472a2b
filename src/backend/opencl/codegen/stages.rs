//! What `skeletons/stage.cl` lists: a kernel's types and parameters, and each stage's functions.

use std::ops::Range;

use super::code::{real, statements, suffix};
use super::folds;
use super::leaves::Named;
use super::signature::Signature;
use crate::backend::opencl::geometry::{Geometry, TILE_COLS, plane_pitch};
use crate::ir::{Axis, Extent, Flat, Input, LeafKind, Offset, Output, Precision, Role, Skeleton};

pub struct Writer<'a> {
    pub flat: &'a Flat,
    pub signature: &'a Signature,
    pub shape: Geometry,
    pub rounds_correctly: bool,
}

impl Writer<'_> {
    /// The sections of each stage.
    pub fn stages(&self) -> Vec<Range<usize>> {
        let count = self.flat.sections.len();
        let size = match self.flat.skeleton {
            Skeleton::Map => count,
            Skeleton::Fold(_) => 2,
            Skeleton::Tiles | Skeleton::Step => 1,
        };
        (0..count).step_by(size).map(|first| first..first + size).collect()
    }

    fn leaf(&self, number: usize) -> Named<'_> {
        Named {
            leaf: &self.flat.leaves[number].leaf,
            number,
            numbers: self.signature.leaves[number],
            skeleton: self.flat.skeleton,
        }
    }

    fn leaves(&self) -> impl Iterator<Item = Named<'_>> {
        (0..self.flat.leaves.len()).map(|number| self.leaf(number))
    }

    /// Whether a leaf is read once for a line.
    fn is_shared(&self, leaf: Named) -> bool {
        matches!(self.flat.skeleton, Skeleton::Fold(axis) if leaf.leaf.access.is_constant_along(axis))
    }

    /// All of a row's elements have the values in the first slot of `Shared`.
    fn shared_slot(&self) -> &'static str {
        if self.flat.skeleton == Skeleton::Fold(Axis::Rows) { "0" } else { "slot" }
    }

    pub fn declarations(&self) -> String {
        let (flat, mut parameters) = (self.flat, vec![("int ".to_owned(), "zero".to_owned())]);
        let mut parameter = |type_: &str, name: String| parameters.push((type_.to_owned(), name));
        if self.signature.has_cols {
            parameter("long ", "cols".into());
            parameter("long ", "inverse".into());
        }
        if self.signature.has_table() {
            parameter("global const long *restrict ", "table".into());
        }
        for number in 0..self.signature.rows.len() {
            parameter("int ", format!("passes{number}"));
            parameter("int ", format!("rows{number}"));
        }
        // These never work in place.
        let qualifier = if matches!(flat.skeleton, Skeleton::Tiles | Skeleton::Step) {
            "restrict "
        } else {
            ""
        };
        self.leaves()
            .flat_map(|leaf| leaf.parameters(qualifier))
            .for_each(|(type_, name)| parameter(&type_, name));

        let (mut values, mut shared) = (String::new(), String::new());
        let array = |precision, name: &str, parts: usize| {
            format!("  {} {name}[{parts} * WIDTH];\n", real(precision))
        };
        for (number, &(element, extent)) in flat.stores.iter().enumerate() {
            parameter(
                &format!("global {} *{qualifier}", real(element.precision)),
                format!("out{number}"),
            );
            parameter("long ", format!("out{number}_at"));
            if extent == Extent::Elements {
                values += &array(element.precision, &format!("out{number}"), element.parts());
            }
        }
        for leaf in self.leaves().filter(|leaf| leaf.has_array()) {
            let owner = if self.is_shared(leaf) { &mut shared } else { &mut values };
            *owner += &array(leaf.leaf.element.precision, &leaf.name(), leaf.leaf.element.parts());
        }
        for (number, &(precision, role)) in flat.variables.iter().enumerate() {
            *(if role == Role::Lines { &mut shared } else { &mut values }) +=
                &array(precision, &format!("v{number}"), 1);
        }
        match flat.skeleton {
            Skeleton::Fold(_) => values += "  Field terms[MOST_FIELDS][WIDTH];\n",
            Skeleton::Step => values += &array(self.step_precision(), "step", 2),
            Skeleton::Map | Skeleton::Tiles => {}
        }

        let lists = |[with_types, bare]: [&str; 2], prefix: &str| {
            let (typed, names): (Vec<_>, Vec<_>) = parameters
                .iter()
                .map(|(type_, name)| (format!("{type_}{prefix}{name}"), format!("{prefix}{name}")))
                .unzip();
            format!(
                "#define {with_types} {}\n#define {bare} {}\n",
                typed.join(", "),
                names.join(", ")
            )
        };
        let mut text = lists(["PARAMETERS", "ARGUMENTS"], "");
        if flat.skeleton == Skeleton::Step {
            text += &lists(["HOOK_PARAMETERS", "HOOKS"], "hook_");
        }
        format!(
            "\n{text}\ntypedef struct {{\n{values}}} Values;\n\ntypedef struct {{\n  local long *planes;\n{shared}}} Shared;\n\n"
        )
    }

    /// That of the operand, which is all that the first section gives.
    fn step_precision(&self) -> Precision {
        let code = &self.flat.sections[0].code;
        code.instrs[code.results[0] as usize].precision
    }

    fn fill<'l>(&self, leaves: impl Iterator<Item = Named<'l>>, owner: &str) -> String {
        leaves.map(|leaf| leaf.fill(owner)).collect()
    }

    pub fn load_shared(&self) -> String {
        let loads = self.fill(self.leaves().filter(|&leaf| self.is_shared(leaf)), "shared");
        format!(
            "INLINE void load_shared(PARAMETERS, Run run, bool whole, Shared *shared) {{\n{loads}}}\n\n"
        )
    }

    /// The leaves that a stage brings into a run's values, outside its loops.
    fn own_leaves(&self, sections: &Range<usize>, loads: bool) -> impl Iterator<Item = Named<'_>> {
        self.leaves().filter(move |&leaf| {
            let own = &self.flat.leaves[leaf.number];
            let is_due = match self.flat.skeleton {
                Skeleton::Tiles if loads => sections.start == 0,
                _ if self.flat.skeleton == Skeleton::Tiles || self.shape.kept > 0 => {
                    sections.contains(&own.sections[0])
                }
                _ => sections
                    .clone()
                    .any(|section| self.flat.leaves_of(section).any(|other| other == leaf.number)),
            };
            is_due
                && (own.leaf.kind == LeafKind::Load) == loads
                && own.varies_in.is_none()
                && !self.is_shared(leaf)
        })
    }

    pub fn stage(&self, stage: usize, sections: &Range<usize>) -> String {
        let flat = self.flat;
        let loads = self.fill(self.own_leaves(sections, true), "values");
        let mut compute = self.fill(self.own_leaves(sections, false), "values");
        let mut extra = String::new();
        for number in sections.clone() {
            let code = self.section(number);
            match flat.sections[number].role {
                Role::Elements => compute += &format!("  EACH(slot, RUN) {{\n{code}  }}\n"),
                Role::Loop(own) => {
                    let words = self.signature.rows[own];
                    let row = if words > 0 {
                        format!("  global const long *row = table + rows{own} + pass * {words};\n")
                    } else {
                        String::new()
                    };
                    let varying = self.fill(
                        self.leaves()
                            .filter(|leaf| flat.leaves[leaf.number].varies_in == Some(own)),
                        "values",
                    );
                    compute += &format!(
                        "  for (int pass = 0; pass < passes{own}; pass++) {{\n{row}{varying}  EACH(slot, RUN) {{\n{code}  }}\n  }}\n"
                    );
                }
                Role::Lines => {
                    extra =
                        folds::stage(flat, number - 1, stage) + &self.finish(stage, number, &code)
                }
            }
        }
        if flat.skeleton == Skeleton::Tiles {
            extra = self.exchange(stage);
        }

        let is_last = sections.end == flat.sections.len();
        let stores = flat
            .stores
            .iter()
            .enumerate()
            .filter(|(_, (_, extent))| is_last && *extent == Extent::Elements);
        let stores = stores.map(|(n, (element, _))| {
            format!(
                "  store_{}(out{n} + out{n}_at, {}, run, whole, values->out{n});\n",
                suffix(element.precision),
                element.parts()
            )
        });
        let stores: String = stores.collect();
        format!(
            "INLINE void load_{stage}(PARAMETERS, Run run, bool whole, Values *values) {{\n{loads}}}\n\n\
             INLINE void compute_{stage}(PARAMETERS, Run run, bool whole, Values *values, const Shared *shared) {{\n{compute}}}\n\n\
             INLINE void store_{stage}(PARAMETERS, Run run, bool whole, Values *values) {{\n{stores}}}\n\n{extra}"
        )
    }

    fn finish(&self, stage: usize, section: usize, code: &str) -> String {
        let states = folds::placed(self.flat, section - 1).filter_map(|(number, fold, first)| {
            let (store, count) = (self.flat.folds[number].store?, fold.fields());
            Some(format!("  store_states(out{store} + out{store}_at, lanes, state.field + {first}, {count});\n"))
        });
        let states: String = states.collect();
        format!(
            "INLINE void finish_{stage}(PARAMETERS, State state, int slot, Lanes lanes, Shared *shared) {{\n{states}{code}}}\n\n"
        )
    }

    /// The variables that a section of a stencil reads at neighbours, and each one's place in
    /// local memory.
    fn planes(&self, section: usize) -> Vec<(usize, String)> {
        let (mut words, pitch) = (0, plane_pitch(self.shape.tile_rows));
        let plane = |variable: usize| {
            let precision = self.flat.variables[variable].0;
            let start = std::mem::replace(&mut words, 0);
            words = start + pitch * precision.bytes() / 8;
            let margin = (pitch - self.shape.tile_rows * TILE_COLS) / 2;
            (
                variable,
                format!("(local {} *)(shared->planes + {start}) + {margin}", real(precision)),
            )
        };
        self.flat.exchanged(section).into_iter().map(plane).collect()
    }

    fn exchange(&self, section: usize) -> String {
        let ([top, left], [bottom, right]) = (self.flat.halo(section), self.flat.halo(section + 1));
        let puts = self.planes(section).into_iter().map(|(variable, plane)| {
            let (suffix, rows, cols) = (self.variable(variable).1, bottom - top, right - left);
            format!("  SHARE_RUN({suffix}, v{variable}, {plane}, {rows}, {cols})\n")
        });
        let puts: String = puts.collect();
        format!(
            "INLINE void exchange_{section}(Run run, const Values *values, const Shared *shared) {{\n{puts}}}\n\n"
        )
    }

    /// The array of a variable, its slot there, and the suffix of its helpers.
    fn variable(&self, variable: usize) -> (String, &'static str) {
        let (precision, role) = self.flat.variables[variable];
        let place = match role {
            Role::Lines => format!("shared->v{variable}, {}", self.shared_slot()),
            _ => format!("values->v{variable}, slot"),
        };
        (place, suffix(precision))
    }

    /// Where a fold's field lies in the state of its stage.
    fn field(&self, fold: usize, field: usize) -> usize {
        let mut placed = folds::placed(self.flat, self.flat.folds[fold].section);
        placed.find(|&(number, ..)| number == fold).map_or(0, |(.., first)| first) + field
    }

    /// The statements of a section, for one slot.
    fn section(&self, number: usize) -> String {
        let (section, planes) = (&self.flat.sections[number], self.planes(number));
        let input = |input: &Input| match *input {
            Input::Leaf { leaf, part } if self.is_shared(self.leaf(leaf)) => {
                self.leaf(leaf).value("shared", self.shared_slot(), part)
            }
            Input::Leaf { leaf, part } => self.leaf(leaf).value("values", "slot", part),
            Input::Variable(variable) => {
                let (place, suffix) = self.variable(variable);
                format!("get_{suffix}({place})")
            }
            Input::Neighbour(variable, Offset { down, right }) => {
                let plane =
                    planes.iter().find(|(own, _)| *own == variable).map_or("", |(_, plane)| plane);
                let suffix = self.variable(variable).1;
                format!("NEIGHBOUR({suffix}, v{variable}, {plane}, slot + {right}, {down})")
            }
            Input::Field { fold, field } => format!("state.field[{}]", self.field(fold, field)),
            Input::StepResult { part } => format!("values->step[{part}]"),
        };
        let inputs: Vec<String> = section.inputs.iter().map(input).collect();
        let mut text = statements(&section.code, &inputs, self.rounds_correctly);
        for (n, (&output, reg)) in section.outputs.iter().zip(&section.code.results).enumerate() {
            text += &match output {
                Output::Store { store, part } if part + 1 < self.flat.stores[store].0.parts() => {
                    continue;
                }
                Output::Store { store, part } => {
                    self.store(store, &section.code.results[n - part..=n])
                }
                Output::Variable(variable) => {
                    let (place, suffix) = self.variable(variable);
                    format!("  put_{suffix}({place}, r{reg});\n")
                }
                Output::Term { fold, term } => format!(
                    "  OF_FIELD(put)(values->terms[{}], slot, r{reg});\n",
                    self.field(fold, term)
                ),
                Output::StepOperand { part } => format!("  values->step[{part}] = r{reg};\n"),
            };
        }
        text
    }

    fn store(&self, store: usize, parts: &[u32]) -> String {
        let (element, extent) = self.flat.stores[store];
        let (precision, count): (Precision, _) = (element.precision, parts.len());
        let put = |place: &str| match parts {
            [re, im] => format!("put_complex_{}({place}, r{re}, r{im});", suffix(precision)),
            _ => format!("put_{}({place}, r{});", suffix(precision), parts[0]),
        };
        if extent == Extent::Elements {
            return format!("  {}\n", put(&format!("values->out{store}, slot")));
        }
        format!(
            "  {} line{store}[{count} * LANES];\n  {}\n  \
             SOME(i, {count} * lanes.count, {count} * LANES) out{store}[out{store}_at + {count} * lanes.line + i] = line{store}[i];\n",
            real(precision),
            put(&format!("line{store}, 0"))
        )
    }
}
