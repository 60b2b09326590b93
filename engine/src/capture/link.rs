//! Packs a capture with its rules as a link into the playground.

use std::collections::BTreeMap;

use ledger_core::check::{beside, relative};
use ledger_core::packing::{MAX_LINK_BYTES, MAX_LINK_FILES, is_safe_path, link_bytes, pack};

use crate::Catalog;

/// Gives the part of the link after its `#`, or `None` if the playground would refuse it.
pub fn fragment(catalog: &Catalog, play: String) -> Option<String> {
    let root = catalog.files().next()?;
    let paths: Vec<String> = catalog.files().map(|path| relative(root, path)).collect();
    // A link holds no `..`, so the first file goes as many folders deep as its includes climb.
    let depth = paths.iter().map(|path| path.split('/').take_while(|&part| part == "..").count()).max()?;
    let folders = root.rsplit(['/', '\\']).skip(1).filter(|&folder| is_safe_path(folder));
    let mut folders: Vec<&str> = folders.chain(std::iter::repeat("rules")).take(depth).collect();
    folders.reverse();
    let play_file = folders.into_iter().chain(["capture.play"]).collect::<Vec<_>>().join("/");

    let texts = catalog.compiled.sources.iter().map(|(_, source)| source.text.clone());
    let mut files: BTreeMap<_, _> = paths.iter().map(|path| beside(&play_file, path)).zip(texts).collect();
    files.insert(play_file.clone(), play);
    // The moment is in the first play, at a step that stands for the last.
    let bytes = link_bytes(&files, &play_file, &[0, u32::MAX.into()]);
    let fits = files.len() <= MAX_LINK_FILES && bytes.len() <= MAX_LINK_BYTES;
    (fits && files.keys().all(|path| is_safe_path(path))).then(|| format!("v1.{}", pack(&bytes)))
}
