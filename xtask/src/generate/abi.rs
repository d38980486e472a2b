//! The C header, and cbindgen's model of it in the few types that cross the boundary.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use cbindgen::ir;

use super::File;

pub struct Function {
    pub name: String,
    pub params: Vec<(String, CType)>,
    pub returns: CType,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CType {
    /// A C primitive such as `int64_t`, `char` or `void`, or one of the header's `Clv` types.
    Named(String),
    Pointer {
        to: Box<CType>,
        is_const: bool,
    },
}

pub fn read(root: &Path) -> Result<(File, Vec<Function>)> {
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).map_err(|e| anyhow!(e))?;
    let builder = cbindgen::Builder::new().with_config(config);
    let bindings = builder.with_src(root.join("src/ffi/mod.rs")).generate()?;

    let mut header = Vec::new();
    bindings.write(&mut header);
    // `self` is a keyword in Rust alone.
    let header = String::from_utf8(header)?.replace("ClvHandle self_", "ClvHandle self");

    let function = |function: &ir::Function| {
        let param = |arg: &ir::FunctionArgument| {
            let name = arg.name.as_deref().unwrap_or_default().trim_end_matches('_');
            Ok((name.to_owned(), c_type(&arg.ty, &bindings.config)?))
        };
        Ok(Function {
            name: function.path.name().to_owned(),
            params: function.args.iter().map(param).collect::<Result<_>>()?,
            returns: c_type(&function.ret, &bindings.config)?,
        })
    };
    let functions = bindings.functions.iter().map(function).collect::<Result<_>>()?;
    Ok((File::new("include/clvec.h", header), functions))
}

fn c_type(ty: &ir::Type, config: &cbindgen::Config) -> Result<CType> {
    Ok(match ty {
        ir::Type::Primitive(primitive) => CType::Named(primitive.to_repr_c(config).to_owned()),
        ir::Type::Path(path) => CType::Named(path.export_name().to_owned()),
        ir::Type::Ptr { ty, is_const, .. } => {
            CType::Pointer { to: Box::new(c_type(ty, config)?), is_const: *is_const }
        }
        _ => bail!("{ty:?} may not cross the C boundary"),
    })
}
