//! Plays every play natively, and hands the files and their endings to the wasm test.

#[path = "src/endings.rs"]
mod endings;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

const FOLDERS: [&str; 2] = ["../../content", "../../tests/contract"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut files = BTreeMap::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        read_folder(Path::new(folder), &mut files)?;
    }
    let source = format!(
        "const FILES: &[(&str, &str)] = &{:?};\nconst NATIVE: &[&str] = &{:?};\n",
        Vec::from_iter(&files),
        endings::endings(&files)
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("native.rs"), source)?)
}

fn read_folder(folder: &Path, files: &mut BTreeMap<String, String>) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            read_folder(&path, files)?;
        } else if path
            .extension()
            .is_some_and(|extension| ["ledger", "play", "csv", "tsv"].iter().any(|it| extension == *it))
        {
            let name = path.strip_prefix("../..")?.to_string_lossy().replace('\\', "/");
            files.insert(name, ledger_core::syntax::decode(&fs::read(&path)?)?.text);
        }
    }
    Ok(())
}
