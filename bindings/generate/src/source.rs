//! This module reads the flat core as one file, with its pointer types written as plain pointers.

use std::fs;
use std::path::Path;

use anyhow::Result;
use regex_lite::{Captures, Regex};
use syn::{Attribute, Expr, Item, ItemEnum, Lit, Meta};
use tempfile::NamedTempFile;

/// These are the modules that export something, in the order that the header lists them.
const MODULES: [&str; 10] =
    ["status", "names", "values", "catalog", "world", "commands", "abilities", "queries", "events", "keeping"];

/// A `Source` is the flat core, both parsed and as a file for the libraries that read one.
pub struct Source {
    pub items: Vec<Item>,
    pub file: NamedTempFile,
}

impl Source {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut text = String::new();
        for module in MODULES {
            text += &fs::read_to_string(folder.join(module).with_extension("rs"))?;
        }
        let ignored = Regex::new(r"(?m)^(//!.*|use [^;]*;|#\[cfg\(not\(target_family.*)\n")?;
        text = ignored.replace_all(&text, "").into_owned();
        text = Regex::new(r"(: |-> |<)Text\b([^:])")?.replace_all(&text, "$1*const c_char$2").into_owned();
        let wrapper = Regex::new(r"\b(In|Out)<([^<>]*)>")?;
        while wrapper.is_match(&text) {
            let plain =
                |found: &Captures| format!("*{} {}", if &found[1] == "In" { "const" } else { "mut" }, &found[2]);
            text = wrapper.replace_all(&text, plain).into_owned();
        }
        let file = tempfile::Builder::new().suffix(".rs").tempfile()?;
        fs::write(&file, &text)?;
        Ok(Self { items: syn::parse_file(&text)?.items, file })
    }

    pub fn enums(&self) -> impl Iterator<Item = &ItemEnum> {
        self.items.iter().filter_map(|item| if let Item::Enum(found) = item { Some(found) } else { None })
    }
}

/// Gives an item's name without the prefix that it has in C.
pub fn short_name(name: &syn::Ident) -> String {
    name.to_string().trim_start_matches("Ledger").to_owned()
}

/// Gives an item's comment as one line.
pub fn comment(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = &pair.value => {
            Some(text.value())
        }
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<String>().trim().to_owned()
}
