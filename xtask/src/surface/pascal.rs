//! Lists what the Pascal units offer, to Delphi and to Free Pascal alike.

use anyhow::{Context, Result};
use regex_lite::Regex;
use xshell::Shell;

use super::Lines;

const FOLDER: &str = "bindings/delphi";
const PUBLIC_UNITS: [&str; 3] = ["clMath", "clMtxExpr", "clMtxVec"];

pub fn declarations(sh: &Shell) -> Result<Lines> {
    let include = Regex::new(r"\{\$I (\S+)\}")?;
    let mut lines = Lines::new();
    for unit in PUBLIC_UNITS {
        let mut source = sh.read_file(format!("{FOLDER}/{unit}.pas"))?;
        while let Some(found) = include.captures(&source) {
            source = source.replace(&found[0], &sh.read_file(format!("{FOLDER}/{}", &found[1]))?);
        }
        lines.extend(interface(unit, &source)?);
    }
    Ok(lines)
}

fn interface(unit: &str, source: &str) -> Result<Lines> {
    // Directives go with the comments, so both branches of a condition stay.
    let code = Regex::new(r"('[^']*')|//.*|\{[^}]*\}")?.replace_all(source, "$1 ");
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    let section = Regex::new(r" interface (?:uses [^;]*; )?(.*?) implementation ")?;
    let section = section.captures(&code).with_context(|| format!("{unit} has no interface"))?;

    let item = Regex::new(concat!(
        r" ?(?:(?:const|type|var|strict) ",
        r"|(?<visibility>private|protected|public|published) ",
        r"|(?<ignored>\w+ = class|overload|inline) ?;",
        r"|(?<opening>(?<name>\w+) = (?:class ?\([^)]*\)|(?:packed )?record)) ",
        r"|(?<end>end);",
        r"|(?<statement>(?:'[^']*'|\([^)]*\)|\[[^\]]*\]|[^;])+);)",
    ))?;
    // Which field or method serves a property is private.
    let accessor = Regex::new(r" (read|write) \S+")?;

    let mut lines = Lines::new();
    let (mut scope, mut is_public, mut previous) = (unit.to_owned(), true, String::new());
    for item in item.captures_iter(&section[1]) {
        if let Some(visibility) = item.name("visibility") {
            is_public = visibility.as_str() != "private";
        } else if let Some(opening) = item.name("opening") {
            lines.insert(format!("{unit}: {}", opening.as_str()));
            scope = format!("{unit}.{}", &item["name"]);
        } else if item.name("end").is_some() {
            (scope, is_public) = (unit.to_owned(), true);
        } else if let Some(statement) = item.name("statement").filter(|_| is_public) {
            let statement = accessor.replace_all(statement.as_str().trim(), " $1");
            let is_directive = statement.chars().all(char::is_alphabetic);
            previous = match is_directive {
                true => format!("{previous}; {statement}"),
                false => format!("{scope}: {}", statement.replace("( ", "(")),
            };
            lines.insert(previous.clone());
        }
    }
    Ok(lines)
}

#[test]
fn only_public_declarations_are_listed() -> Result<()> {
    let source = "unit U; interface uses Other;
        const Format = '0;{0}'; // A comment; with a semicolon.
        type
          TA = class;
          TA = class(TObject)
          private
            FSecret: Integer;
            procedure Hidden; virtual;
          public
            {$IFDEF FPC}procedure P(A: Double;
              B: Integer = 1); overload;{$ENDIF}
            property Item[I: Integer]: Integer read FSecret write Hidden; default;
          strict private
            FLast: Integer;
          end;
        function F: TA;
        implementation procedure Inner; begin end; end.";
    let expected = [
        "U.TA: procedure P(A: Double; B: Integer = 1)",
        "U.TA: property Item[I: Integer]: Integer read write",
        "U.TA: property Item[I: Integer]: Integer read write; default",
        "U: Format = '0;{0}'",
        "U: TA = class(TObject)",
        "U: function F: TA",
    ];
    assert_eq!(Vec::from_iter(interface("U", source)?), expected);
    Ok(())
}
