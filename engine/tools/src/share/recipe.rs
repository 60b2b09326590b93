//! `r1.NAME.PLAY.STEP.HASH`: an unedited cookbook recipe. The hash comes last and has a fixed width, so a cut shows.

use std::collections::BTreeMap;

use xxhash_rust::xxh64::Xxh64;

use super::{Link, LinkError, Project};

pub(super) const MARK: &str = "r1";

/// The fragment, without its `#`, of a short link to a recipe whose files are the project's.
pub fn recipe_link(name: &str, project: &Project) -> String {
    format!("{MARK}.{name}.{}.{}.{:08x}", project.play, project.step, recipe_hash(&project.files))
}

/// Tells one edition of a recipe from another. A checkout's line ends do not count.
pub fn recipe_hash(files: &BTreeMap<String, String>) -> u32 {
    let mut hasher = Xxh64::new(0);
    for (path, text) in files {
        for line in std::iter::once(path.as_str()).chain(text.lines()) {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
        hasher.update(b"\0");
    }
    hasher.digest() as u32
}

pub(super) fn decode(body: &str) -> Result<Link, LinkError> {
    let number = |text, radix| u32::from_str_radix(text, radix).map_err(|_| LinkError::Damaged);
    match body.split('.').collect::<Vec<_>>()[..] {
        [name, play, step, hash] if hash.len() == 8 => Ok(Link::Recipe {
            name: name.to_owned(),
            hash: number(hash, 16)?,
            play: number(play, 10)?,
            step: number(step, 10)?,
        }),
        [_, _, _, hash] if hash.len() > 8 => Err(LinkError::Damaged),
        [_, _, _, _, _, ..] => Err(LinkError::Damaged),
        _ => Err(LinkError::CutOff),
    }
}
