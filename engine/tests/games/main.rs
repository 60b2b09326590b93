//! Whole games played at random through every command, on each slice and recipe.

mod captures;
mod model;
mod random_game;

use std::fs;
use std::path::{Path, PathBuf};

use ledger_engine::Catalog;

/// Gives the root of each slice, then of each recipe, and then of the contract's catalogs that use most kinds of value.
fn catalogs() -> Vec<(PathBuf, Catalog)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let inside = |folder: &Path| {
        let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let folders = ["slices", "cookbook"].into_iter().flat_map(|kind| inside(&root.join("content").join(kind)));
    let plays = folders.filter(|folder| folder.is_dir()).flat_map(|folder| inside(&folder));
    let plays = plays.filter(|path| path.extension().is_some_and(|ending| ending == "play"));
    let contract = ["fields", "names", "routines", "event-values", "tables", "faults", "waiting", "resettling"];
    let contract = contract.map(|name| root.join("tests/contract").join(name));
    let paths =
        plays.chain(contract).chain([root.join("engine/tests/host/screen")]).map(|path| path.with_extension("ledger"));
    let compile = |path: PathBuf| {
        let catalog = Catalog::compile_files(path.to_str().unwrap(), |path| fs::read(path)).unwrap();
        (path, catalog)
    };
    let catalogs: Vec<_> = paths.map(compile).collect();
    assert!(catalogs.len() > 60);
    catalogs
}

/// Gives how many ticks to play. The slices get most, and so does the one catalog with actions for a game to run.
fn ticks_for(path: &Path) -> u64 {
    if path.iter().any(|part| part == "slices" || part == "routines.ledger") { 1500 } else { 200 }
}
