//! This program writes the large project into a folder.

use std::fs;
use std::path::PathBuf;

fn main() -> ledger_bench::Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("usage: project FOLDER")?);
    for (path, text) in ledger_bench::project::files() {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}
