//! `cargo run -p ledger-generate` rewrites the files that follow from `bindings/c/src`. Its test fails if one is stale.

mod csharp;
mod header;
mod source;
mod typescript;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::source::Source;

/// This heads each file, so that nobody edits one.
const NOTICE: &str = "`cargo run -p ledger-generate` writes this file from bindings/c/src.";

fn main() -> Result<()> {
    for (path, text) in generate()? {
        fs::write(path, text)?;
    }
    Ok(())
}

/// Gives the path and the text of each generated file.
fn generate() -> Result<[(PathBuf, String); 5]> {
    let bindings = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let source = Source::read(&bindings.join("c/src"))?;
    Ok([
        (bindings.join("c/include/ledger.h"), header::write(&source)?),
        (bindings.join("dotnet/Runtime/Native.g.cs"), csharp::imports(&source)?),
        (bindings.join("dotnet/Runtime/Enums.g.cs"), csharp::enums(&source)),
        (bindings.join("dotnet/Runtime/Handles.g.cs"), csharp::handles(&source)),
        (bindings.join("js/js/abi.ts"), typescript::write(&source)?),
    ])
}

#[test]
fn the_generated_files_are_up_to_date() {
    for (path, text) in generate().unwrap() {
        assert!(fs::read_to_string(&path).unwrap() == text, "{} is stale: {NOTICE}", path.display());
    }
}
