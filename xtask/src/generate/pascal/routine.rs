//! A Pascal routine, and its two appearances: the declaration and the definition.

use anyhow::{Context, Result};

#[derive(Clone, Default)]
pub struct Routine {
    pub doc: String,
    pub is_operator: bool,
    /// For Free Pascal only.
    pub is_inline: bool,
    pub name: String,
    /// One name each, such as `const X: TCplx` or `Lag: Int64 = 1`.
    pub params: Vec<String>,
    pub result: Option<String>,
    pub vars: Vec<String>,
    pub body: Vec<String>,
}

impl Routine {
    /// Reads `Name(A, B: Type; ..): Type`, where all but the name may be missing.
    pub fn parse(heading: &str) -> Result<Self> {
        let (name, rest) = heading.split_at(heading.find(['(', ':']).unwrap_or(heading.len()));
        let (params, result) = rest.trim_start_matches('(').split_once(')').unwrap_or(("", rest));
        Ok(Self {
            name: name.to_owned(),
            params: parse_params(params).with_context(|| format!("in `{heading}`"))?,
            result: result.strip_prefix(": ").map(str::to_owned),
            ..Self::default()
        })
    }

    /// The parameters' names, to pass them on.
    pub fn arguments(&self) -> String {
        let names = self.params.iter().filter_map(|p| p.split(':').next()?.rsplit(' ').next());
        names.collect::<Vec<_>>().join(", ")
    }

    pub fn declaration(&self, indent: &str) -> String {
        let heading = self.heading("", self.params.iter().map(String::as_str));
        let overload = if self.is_operator { "" } else { " overload;" };
        let inline = if self.is_inline { " {$IFDEF FPC}inline;{$ENDIF}" } else { "" };
        format!("{}{indent}{heading};{overload}{inline}\n", summary(&self.doc, indent))
    }

    pub fn definition(&self, owner: &str) -> String {
        let params = self.params.iter().filter_map(|param| param.split(" = ").next());
        let mut text = format!("\n{};\n", self.heading(owner, params));
        if !self.vars.is_empty() {
            text += "var\n";
            text.extend(self.vars.iter().map(|var| format!("  {var};\n")));
        }
        text += "begin\n";
        text.extend(self.body.iter().map(|line| format!("  {line}\n")));
        text + "end;\n"
    }

    fn heading<'a>(&self, owner: &str, params: impl Iterator<Item = &'a str>) -> String {
        let keyword = match self.result {
            _ if self.is_operator => "class operator",
            Some(_) => "function",
            None => "procedure",
        };
        let params = params.collect::<Vec<_>>().join("; ");
        let params = if params.is_empty() { params } else { format!("({params})") };
        let result = self.result.as_ref().map(|ty| format!(": {ty}")).unwrap_or_default();
        format!("{keyword} {owner}{}{params}{result}", self.name)
    }
}

pub fn parse_params(text: &str) -> Result<Vec<String>> {
    let mut params = Vec::new();
    for group in text.split_terminator("; ") {
        let (names, ty) = group.split_once(": ").context("a parameter needs a type")?;
        let mode = ["const ", "var ", "out "].into_iter().find(|mode| names.starts_with(mode));
        let (mode, names) = names.split_at(mode.map_or(0, str::len));
        params.extend(names.split(", ").map(|name| format!("{mode}{name}: {ty}")));
    }
    Ok(params)
}

/// A line of XML documentation, unless there is nothing to say.
pub fn summary(doc: &str, indent: &str) -> String {
    if doc.is_empty() {
        return String::new();
    }
    let doc = doc.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("{indent}/// <summary>{doc}</summary>\n")
}
