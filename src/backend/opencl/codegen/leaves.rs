//! Leaves as OpenCL C: their parameters, and the statements that fill a run with their values.

use super::code::{real, suffix};
use super::signature::{Numbers, map_names, names};
use crate::ir::{Base, Leaf, LeafKind, MapKind, Precision, Reach, Rows, Skeleton};

/// A leaf in a kernel's source.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub leaf: &'a Leaf,
    pub number: usize,
    pub numbers: Numbers,
    pub skeleton: Skeleton,
}

impl Named<'_> {
    pub fn name(self) -> String {
        format!("in{}", self.number)
    }

    /// Whether a run holds its values. The others are used straight from the arguments.
    pub fn has_array(self) -> bool {
        !matches!(self.leaf.kind, LeafKind::Scalar | LeafKind::Table)
    }

    /// Types and names.
    pub fn parameters(self, qualifier: &str) -> Vec<(String, String)> {
        let (name, real) = (self.name(), real(self.leaf.element.precision));
        let buffer = self
            .leaf
            .kind
            .has_buffer()
            .then(|| (format!("global const {real} *{qualifier}"), name.clone()));
        let type_ = if self.leaf.kind == LeafKind::Scalar { real } else { "long" };
        let numbers = names(self.leaf).into_iter().filter(|_| self.numbers == Numbers::Arguments);
        buffer
            .into_iter()
            .chain(numbers.map(|number| (format!("{type_} "), format!("{name}_{number}"))))
            .collect()
    }

    /// An expression for one of its numbers.
    fn number(self, name: &str) -> String {
        let at =
            names(self.leaf).iter().position(|own| own == name).expect("the leaf has that number");
        let word = match self.numbers {
            Numbers::Arguments => return format!("{}_{name}", self.name()),
            Numbers::Table(first) => format!("table[{}]", first + at),
            Numbers::Row { first, .. } => format!("row[{}]", first + at),
        };
        match (self.leaf.kind, self.leaf.element.precision) {
            (LeafKind::Scalar, Precision::Single) => format!("as_float((int){word})"),
            (LeafKind::Scalar, Precision::Double) => format!("as_double({word})"),
            (LeafKind::Scalar, Precision::Int32) => format!("(int){word}"),
            _ => word,
        }
    }

    /// An expression for a part of its value in a slot of a run that `owner` holds.
    pub fn value(self, owner: &str, slot: &str, part: usize) -> String {
        let (suffix, array) =
            (suffix(self.leaf.element.precision), format!("{owner}->{}", self.name()));
        match self.leaf.kind {
            LeafKind::Scalar => self.number(["re", "im"][part]),
            LeafKind::Table => {
                let (name, at, len) = (self.name(), self.number("at"), self.number("len"));
                format!("{{{name} + {at} + {part}, {len}, {}}}", self.leaf.element.parts())
            }
            _ if self.leaf.element.complex => format!("get_part_{suffix}({array}, {slot}, {part})"),
            _ => format!("get_{suffix}({array}, {slot})"),
        }
    }

    /// The index of element `j` of `run`, but for the leaf's own offset.
    fn index(self, j: &str) -> String {
        let access = &self.leaf.access;
        let index = if access.reach == Reach::Near { "int" } else { "long" };
        let [row, col] = match (access.rows, self.skeleton) {
            (Rows::Known, Skeleton::Step) => ["run.row".to_owned(), "run.col".to_owned()],
            _ => ["row", "col"]
                .map(|which| format!("{which}_of_{index}(run, whole, {j}, cols, inverse)")),
        };
        let (base, used) = match (access.base, access.rows) {
            (Base::Zero, _) => ("0".to_owned(), 0),
            (Base::Position, Rows::Unknown) => (format!("position(run, whole, {j})"), 0),
            (Base::Position, Rows::Known) => {
                let [down, right] = ["row_stride0", "col_stride0"].map(|name| self.number(name));
                (format!("map_cell_{index}({row}, {col}, {down}, {right})"), 1)
            }
            (Base::Row, _) => (row, 0),
            (Base::Col, _) => (col, 0),
        };
        access.maps.iter().enumerate().skip(used).fold(base, |inner, (n, &map)| {
            let numbers: Vec<_> =
                map_names(map).iter().map(|name| self.number(&format!("{name}{n}"))).collect();
            format!(
                "map_{}_{index}({inner}, {})",
                format!("{map:?}").to_lowercase(),
                numbers.join(", ")
            )
        })
    }

    /// Statements that put its values for `run` into `owner`.
    pub fn fill(self, owner: &str) -> String {
        let Leaf { kind, element, access } = self.leaf;
        if !self.has_array() {
            return String::new();
        }
        let (suffix, parts, at) = (suffix(element.precision), element.parts(), self.number("at"));
        let (array, from) =
            (format!("{owner}->{}", self.name()), format!("{} + {at}, {parts}", self.name()));
        let stream = || format!("{}, {}", self.number("seed"), self.number("stream"));
        let one = |j: &str| {
            let (index, to) = (self.index(j), format!("{array} + {parts} * {j}"));
            match kind {
                LeafKind::Load => {
                    format!("fetch_{suffix}({from}, {index}, exists(run, whole, {j}), {to});")
                }
                LeafKind::Position => format!("{array}[{j}] = {at} + {index};"),
                LeafKind::Random => {
                    format!("random_at_{suffix}({at} + {index}, {}, {to});", stream())
                }
                _ => {
                    let (start, end) = (self.number("start"), self.number("end"));
                    format!(
                        "{array}[{j}] = (ulong)({at} + {index} - {start}) < (ulong)({end} - {start});"
                    )
                }
            }
        };
        let each = format!("EACH_ELEMENT(j) {}", one("j"));
        let or_each = |whole: String| format!("if (whole) {{ {whole} }} else {{ {each} }}");
        let contiguous =
            |all: String| if self.skeleton == Skeleton::Tiles { or_each(all) } else { all };
        let spread = || format!("{} spread_{suffix}({parts}, {array});", one("0"));
        let statement = match (access.base, access.maps.is_empty(), kind) {
            (Base::Zero, ..) => spread(),
            (Base::Row, ..) => or_each(spread()),
            (Base::Position, true, LeafKind::Load) => {
                contiguous(format!("load_{suffix}({from}, run, whole, {array});"))
            }
            (Base::Position, true, LeafKind::Position) => {
                contiguous(format!("count_{suffix}({at}, run, whole, {array});"))
            }
            (Base::Position, true, LeafKind::Random) => {
                format!("random_{suffix}({at}, {}, run, whole, {array});", stream())
            }
            (Base::Position, _, LeafKind::Load) if access.maps[..] == [MapKind::Wrap] => {
                let [by, len] = ["by0", "len0"].map(|name| self.number(name));
                contiguous(format!(
                    "load_rotated_{suffix}({from}, {by}, {len}, run, whole, {array});"
                ))
            }
            (Base::Col, true, LeafKind::Load) => or_each(format!(
                "load_{suffix}({from}, (Run){{{}}}, true, {array});",
                self.index("0")
            )),
            _ => each.clone(),
        };
        format!("  {statement}\n")
    }
}
