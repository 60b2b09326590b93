//! Share links: a project, or the name of a cookbook recipe, as the fragment of a URL.
//!
//! A link made by any release opens in every later one, so a format here is never changed: a new one gets a new mark.

mod error;
mod packed;
mod path;
mod recipe;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use error::LinkError;
pub use packed::{MAX_LINK_BYTES, MAX_LINK_FILES, encode};
pub use path::is_safe_path;
pub use recipe::{recipe_hash, recipe_link};

/// A set of files, and a place in one of their plays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Project {
    /// Each file's text, by its relative path.
    pub files: BTreeMap<String, String>,
    /// The path of the chosen `.play` file; empty if there is none.
    pub play_file: String,
    /// The chosen play in that file, counted from 0.
    pub play: u32,
    pub step: u32,
}

/// What a link holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Project(Project),
    /// A cookbook recipe, with the [`recipe_hash`] that its files had when the link was made.
    Recipe {
        name: String,
        hash: u32,
        play: u32,
        step: u32,
    },
}

/// Reads a whole URL, or its fragment alone.
pub fn decode(link: &str) -> Result<Link, LinkError> {
    let fragment = link.rsplit_once('#').map_or(link, |(_, fragment)| fragment);
    // Mail wraps long lines, and a link at the end of a sentence picks up its punctuation.
    let fragment: String = fragment.replace("%20", "").split_whitespace().collect();
    let fragment = fragment.trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '>', '"', '\'']);
    let (mark, body) = fragment.split_once('.').unwrap_or((fragment, ""));
    match mark {
        packed::MARK => packed::decode(body).map(Link::Project),
        recipe::MARK => recipe::decode(body),
        _ if mark.strip_prefix(['v', 'r']).is_some_and(|version| version.parse::<u32>().is_ok()) => {
            Err(LinkError::Newer)
        }
        _ => Err(LinkError::NotALink),
    }
}
