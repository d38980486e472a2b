//! What `include/clvec.h` declares.

use std::collections::BTreeSet;

use anyhow::Result;
use regex_lite::Regex;
use xshell::Shell;

/// Each constant, type and function, on one line and without comments.
pub fn declarations(sh: &Shell) -> Result<BTreeSet<String>> {
    let header = sh.read_file("include/clvec.h")?;
    let code = Regex::new(r"(?s)/\*.*?\*/")?.replace_all(&header, "");
    let declaration = Regex::new(r"(?m)^#define \w+ .+|^typedef struct [^}]*[^;]*;|^\w+ [^;{]*;")?;
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(declaration.find_iter(&code).map(|found| one_line(found.as_str())).collect())
}

pub fn function_names(sh: &Shell) -> Result<BTreeSet<String>> {
    let name = Regex::new(r"(\w+)\(")?;
    let declarations = declarations(sh)?;
    Ok(declarations.iter().filter_map(|line| Some(name.captures(line)?[1].to_owned())).collect())
}
