//! Lists the recipes under `content/` for the gallery.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../content");
    let content = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../content");
    let mut table = String::from("&[\n");
    for path in entries(&content.join("cookbook/mechanics"))? {
        if path.extension().is_some_and(|extension| extension == "ledger") {
            write_recipe(&mut table, &path, &[path.clone(), path.with_extension("play")])?;
        }
    }
    for folder in entries(&content.join("slices")).unwrap_or_default().iter().filter(|path| path.is_dir()) {
        let mut files = entries(folder)?;
        files.retain(|path| path.extension().is_some_and(|extension| extension == "ledger" || extension == "play"));
        write_recipe(&mut table, folder, &files)?;
    }
    table.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("recipes.rs"), table)?)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn write_recipe(table: &mut String, named_after: &Path, files: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    write!(table, "Recipe {{ name: {:?}, files: &[", named_after.file_stem().unwrap_or_default())?;
    for path in files {
        let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
        write!(table, "({:?}, {:?}), ", path.file_name().unwrap_or_default(), text.replace("\r\n", "\n"))?;
    }
    Ok(writeln!(table, "] }},")?)
}
