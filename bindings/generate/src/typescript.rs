//! This module writes what the npm package needs to call the flat core as wasm: signatures, layouts and enums.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use syn::{FnArg, Item, ItemFn, ItemStruct, Pat, ReturnType, Type};

use crate::NOTICE;
use crate::source::{Source, short_name};

/// This is a type's size and alignment in 32-bit wasm.
#[derive(Clone, Copy)]
struct Layout {
    size: usize,
    alignment: usize,
}

pub fn write(source: &Source) -> Result<String> {
    let mut text = format!("// {NOTICE}\n\n// Each enum is the names of its members, in the order of their numbers.\n");
    for item in source.enums() {
        let names: Vec<_> = item.variants.iter().map(|variant| format!("\"{}\"", variant.ident)).collect();
        writeln!(text, "export const {} = [{}] as const;", short_name(&item.ident), names.join(", "))?;
    }
    text += "\n// Each struct is its size, and the offset of each field.\n";
    for item in source.items.iter().filter_map(|item| if let Item::Struct(found) = item { Some(found) } else { None }) {
        if item.ident.to_string().starts_with("Ledger") {
            let (layout, offsets) = lay_out(source, item)?;
            let offsets: Vec<_> = offsets.iter().map(|(offset, name)| format!("{name}: {offset}")).collect();
            let name = short_name(&item.ident);
            writeln!(text, "export const {name} = {{ SIZE: {}, {} }} as const;", layout.size, offsets.join(", "))?;
        }
    }
    text += "\nexport interface Exports {\n  memory: WebAssembly.Memory;\n  ledger_allocate(bytes: number): number;\n";
    text += "  ledger_release(address: number, bytes: number): void;\n";
    for item in &source.items {
        if let Item::Fn(function) = item
            && function.sig.abi.is_some()
        {
            writeln!(text, "  {};", signature(source, function)?)?;
        }
    }
    Ok(text + "}\n")
}

fn signature(source: &Source, function: &ItemFn) -> Result<String> {
    let parameter = |argument: &FnArg| {
        let FnArg::Typed(argument) = argument else { bail!("a C function has no `self`") };
        let Pat::Ident(name) = &*argument.pat else { bail!("a C function's parameters are plain names") };
        Ok(format!("{}: {}", name.ident, script_type(source, &argument.ty)))
    };
    let parameters: Vec<_> = function.sig.inputs.iter().map(parameter).collect::<Result<_>>()?;
    let ReturnType::Type(_, result) = &function.sig.output else { bail!("each function gives something") };
    Ok(format!("{}({}): {}", function.sig.ident, parameters.join(", "), script_type(source, result)))
}

fn script_type(source: &Source, written: &Type) -> &'static str {
    if matches!(name_of(source, written).as_deref(), Some("u64" | "i64")) { "bigint" } else { "number" }
}

/// Lays a struct out by the rules of C.
fn lay_out(source: &Source, item: &ItemStruct) -> Result<(Layout, BTreeMap<usize, String>)> {
    let (mut whole, mut offsets) = (Layout { size: 0, alignment: 1 }, BTreeMap::new());
    for field in &item.fields {
        let Layout { size, alignment } = layout_of(source, &field.ty)?;
        let offset = whole.size.next_multiple_of(alignment);
        offsets.insert(offset, field.ident.as_ref().context("a field has no name")?.to_string());
        whole = Layout { size: offset + size, alignment: whole.alignment.max(alignment) };
    }
    Ok((Layout { size: whole.size.next_multiple_of(whole.alignment), ..whole }, offsets))
}

fn layout_of(source: &Source, written: &Type) -> Result<Layout> {
    let size = match name_of(source, written).as_deref() {
        Some("bool") => 1,
        None | Some("u32" | "usize") => 4,
        Some("u64" | "i64" | "f64") => 8,
        Some(name) if source.enums().any(|item| item.ident == name) => 4,
        Some(name) => {
            let mut structs =
                source.items.iter().filter_map(|item| if let Item::Struct(found) = item { Some(found) } else { None });
            return Ok(lay_out(
                source,
                structs.find(|it| it.ident == name).with_context(|| format!("{name} is unknown"))?,
            )?
            .0);
        }
    };
    Ok(Layout { size, alignment: size })
}

/// Gives a type's name, looking through an alias, or `None` for a pointer.
fn name_of(source: &Source, written: &Type) -> Option<String> {
    let Type::Path(path) = written else { return None };
    let name = path.path.get_ident()?;
    let alias = source.items.iter().find_map(|item| match item {
        Item::Type(alias) if alias.ident == *name => Some(&*alias.ty),
        _ => None,
    });
    alias.map_or_else(|| Some(name.to_string()), |aliased| name_of(source, aliased))
}
