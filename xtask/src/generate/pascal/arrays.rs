//! The methods that move data to and from the host, written once for all types of element.

use super::routine::Routine;
use crate::generate::table::Class;

/// A type of host element, and the suffix of the exports that take its numbers.
#[derive(Clone, Copy)]
struct Host {
    name: &'static str,
    suffix: &'static str,
    is_pair: bool,
}

const SINGLE: Host = Host { name: "Single", suffix: "F32", is_pair: false };
const DOUBLE: Host = Host { name: "Double", suffix: "F64", is_pair: false };
const SMALL_INT: Host = Host { name: "SmallInt", suffix: "I16", is_pair: false };
const INTEGER: Host = Host { name: "Integer", suffix: "I32", is_pair: false };
const SCPLX: Host = Host { name: "SCplx", suffix: "F32", is_pair: true };
const CPLX: Host = Host { name: "Cplx", suffix: "F64", is_pair: true };

const NUMBERS: &[Host] = &[SINGLE, DOUBLE, SMALL_INT];
const SOURCES: &[Host] = &[SINGLE, DOUBLE, SMALL_INT, SCPLX, CPLX];
const TARGETS: &[Host] = &[SINGLE, DOUBLE, SMALL_INT, INTEGER, SCPLX, CPLX];

/// Its class, its host types, its heading, its body and its documentation. See `Host::fill`.
type Template = (Class, &'static [Host], &'static str, &'static str, &'static str);

const TEMPLATES: &[Template] = &[
    (
        Class::MtxVec,
        SOURCES,
        "CopyFromArray(const Src: $source)",
        "Check(Clv_Load$suffix(Handle, $Src, $pairs));",
        "Takes the length, kind and data of Src. The precision stays.",
    ),
    (
        Class::MtxVec,
        SOURCES,
        "CopyFromArray(const Src: $source; Index, Len: Int64)",
        "Check(Clv_Write$cplx$suffix(Handle, $Src, Index, Len));",
        "Fills Len elements at Index from the start of Src.",
    ),
    (
        Class::MtxVec,
        NUMBERS,
        "CopyCplxFromArray(const Src: $source): TOpenCLMtxVec",
        "Check(Clv_Load$suffix(Handle, $Src, 1));\nResult := Self;",
        "Becomes complex and takes the (re, im) pairs of Src. The precision stays.",
    ),
    (
        Class::MtxVec,
        NUMBERS,
        "CopyCplxFromArray(const Src: $source; Index, Len: Int64): TOpenCLMtxVec",
        "Check(Clv_WriteCplx$suffix(Handle, $Src, Index, Len));\nResult := Self;",
        "Fills Len complex elements at Index from the first (re, im) pairs of Src.",
    ),
    (
        Class::Matrix,
        SOURCES,
        "CopyFromArray(aRows, aCols: Int64; const Src: $source): TOpenCLMatrix",
        "Check(Clv_LoadMatrix$suffix(Handle, $Src, aRows, aCols, $pairs));\nResult := Self;",
        "Sets the shape and fills it by rows from Src, which must fit exactly.",
    ),
    (
        Class::Matrix,
        NUMBERS,
        "CopyCplxFromArray(aRows, aCols: Int64; const Src: $source): TOpenCLMatrix",
        "Check(Clv_LoadMatrix$suffix(Handle, $Src, aRows, aCols, 1));\nResult := Self;",
        "Sets the shape and fills it by rows from the (re, im) pairs of Src.",
    ),
    (
        Class::MtxVec,
        SOURCES,
        "CopyFromBuffer(Src: P$name; Count: Int64)",
        "Check(Clv_Load$suffix(Handle, Pointer(Src), $timesCount, $pairs));",
        "CopyFromArray for the Count items at Src.",
    ),
    (
        Class::MtxVec,
        SOURCES,
        "CopyFromBuffer(Src: P$name; Count, Index, Len: Int64)",
        "Check(Clv_Write$cplx$suffix(Handle, Pointer(Src), $timesCount, Index, Len));",
        "Fills Len elements at Index from the first of the Count items at Src.",
    ),
    (
        Class::MtxVec,
        TARGETS,
        "CopyToBuffer(Dst: P$name; Count: Int64; Index: Int64 = 0; Len: Int64 = MtxVecEOA)",
        "Check(Clv_Read$suffix(Handle, Pointer(Dst), $timesCount, Index, Len));",
        "Copies Len elements at Index to Dst, which has room for Count items.",
    ),
    (
        Class::MtxVec,
        TARGETS,
        "CopyToBuffer(var Dst: array of $item; Index: Int64 = 0; Len: Int64 = MtxVecEOA)",
        "Check(Clv_Read$suffix(Handle, $Dst, Index, Len));",
        "Copies Len elements at Index to the start of Dst, which is not resized.",
    ),
    (
        Class::MtxVec,
        TARGETS,
        "CopyToArray(var Dst: T$nameArray; Index: Int64 = 0; Len: Int64 = MtxVecEOA)",
        "SizeToArray(Dst, RangeLength(Index, Len));\nCheck(Clv_Read$suffix(Handle, $Dst, Index, Len));",
        "Resizes Dst and copies Len elements at Index to it.",
    ),
    (
        Class::MtxVec,
        TARGETS,
        "SizeToArray(var Dst: T$nameArray; Len: Int64 = MtxVecEOA)",
        "System.SetLength(Dst, ArrayLength(Len, $pairs));",
        "Resizes Dst to hold Len elements, and copies nothing.",
    ),
];

pub fn methods(class: Class) -> Vec<Routine> {
    let templates = TEMPLATES.iter().filter(|template| template.0 == class);
    let routines = templates.flat_map(|&(_, hosts, heading, body, doc)| {
        hosts.iter().map(move |host| Routine {
            doc: doc.to_owned(),
            body: host.fill(body).lines().map(str::to_owned).collect(),
            ..Routine::parse(&host.fill(heading)).expect("the templates are well formed")
        })
    });
    routines.collect()
}

impl Host {
    fn fill(self, template: &str) -> String {
        let if_pair = |pair, number| if self.is_pair { pair } else { number };
        // An open array of SmallInt would attract literals such as [1, 2, 100000].
        let source = if self.name == SMALL_INT.name { "T$nameArray" } else { "array of $item" };
        let words = [
            ("$source", source),
            ("$item", if_pair("T$name", "$name")),
            ("$name", self.name),
            ("$suffix", self.suffix),
            ("$cplx", if_pair("Cplx", "")),
            ("$pairs", if_pair("1", "0")),
            ("$Src", "Pointer(@Src[0]), $timesSystem.Length(Src)"),
            ("$Dst", "Pointer(@Dst[0]), $timesSystem.Length(Dst)"),
            ("$times", if_pair("2 * ", "")),
        ];
        words.iter().fold(template.to_owned(), |text, (word, value)| text.replace(word, value))
    }
}
