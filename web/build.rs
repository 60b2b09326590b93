//! Lists the recipes under `content/` for the gallery.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../content");
    let content = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../content");
    let mut table = String::from("&[\n");
    let mechanics = entries(&content.join("cookbook/mechanics"))?;
    for path in &mechanics {
        if has_extension(path, &["ledger"]) {
            let rules = fs::read_to_string(path)?;
            let is_named =
                |sheet: &PathBuf| rules.contains(&format!("from {:?}", sheet.file_name().unwrap_or_default()));
            let sheets = mechanics.iter().filter(|other| has_extension(other, &["csv", "tsv"]) && is_named(other));
            let files: Vec<_> =
                [path.clone(), path.with_extension("play")].into_iter().chain(sheets.cloned()).collect();
            write_recipe(&mut table, path, &files)?;
        }
    }
    for folder in entries(&content.join("slices")).unwrap_or_default().iter().filter(|path| path.is_dir()) {
        let mut files = entries(folder)?;
        files.retain(|path| has_extension(path, &["ledger", "play", "csv", "tsv"]));
        write_recipe(&mut table, folder, &files)?;
    }
    table.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("recipes.rs"), table)?)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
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
        let text = text.trim_start_matches('\u{feff}');
        write!(table, "({:?}, {:?}), ", path.file_name().unwrap_or_default(), text.replace("\r\n", "\n"))?;
    }
    Ok(writeln!(table, "] }},")?)
}
