//! `r1.NAME.NUMBERS.HASH` and `r2.NAME.NUMBERS.HASH` name an unedited cookbook recipe, and a moment in it.
//!
//! The hash comes last and has a fixed width, so a cut shows.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use xxhash_rust::xxh64::Xxh64;

use super::{Format, Link, LinkError, Moment, Project};

/// Gives the fragment, without its `#`, of a short link to a recipe whose files are the project's.
pub fn recipe_link(name: &str, project: &Project) -> String {
    let (format, numbers) = project.moment.to_numbers();
    let numbers: String = numbers.iter().map(|number| format!("{number}.")).collect();
    format!("r{}.{name}.{numbers}{:08x}", format as u8, recipe_hash(&project.files))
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

pub(super) fn decode(format: Format, body: &str) -> Result<Link, LinkError> {
    let parts: Vec<_> = body.split('.').collect();
    let [name, numbers @ .., hash] = &parts[..] else { return Err(LinkError::CutOff) };
    match (numbers.len(), hash.len()).cmp(&(format.number_count(), 8)) {
        Ordering::Less => Err(LinkError::CutOff),
        Ordering::Greater => Err(LinkError::Damaged),
        Ordering::Equal => {
            let numbers: Result<Vec<_>, _> = numbers.iter().map(|number| number.parse()).collect();
            Ok(Link::Recipe {
                name: (*name).to_owned(),
                hash: u32::from_str_radix(hash, 16).map_err(|_| LinkError::Damaged)?,
                moment: Moment::from_numbers(&numbers.map_err(|_| LinkError::Damaged)?)?,
            })
        }
    }
}
