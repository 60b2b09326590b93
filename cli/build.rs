//! This script puts the cookbook in the program, so that `ledger unlink` can open a link that only names a recipe.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // `content` is a symbolic link, which a package holds as a folder and a Windows checkout may hold as a file.
    let content = Path::new(if Path::new("content").is_dir() { "content" } else { "../content" });
    println!("cargo::rerun-if-changed={}", content.display());
    let mut files = Vec::new();
    gather(content, &mut files)?;
    files.sort();
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("content.rs"), format!("&{files:?}"))
}

/// Adds the path and text of each catalog, play file and sheet under a folder.
fn gather(folder: &Path, files: &mut Vec<(String, String)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            gather(&path, files)?;
        } else if path.extension().is_some_and(|ending| ["ledger", "play", "csv", "tsv"].iter().any(|it| ending == *it))
        {
            let name = path.to_string_lossy().replace('\\', "/");
            let text = fs::read_to_string(&path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            files.push((name.trim_start_matches("../").to_owned(), text));
        }
    }
    Ok(())
}
