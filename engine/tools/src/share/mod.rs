//! A share link holds a project, or the name of a cookbook recipe, in the fragment of a URL.
//!
//! A link made by any release opens in every later one, so a format here is never changed: a new one gets a new mark.
//! A link is written in the oldest format that can hold it, so that older playgrounds open all the links that they can.

mod error;
mod moment;
mod packed;

mod recipe;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use error::LinkError;
pub use ledger_core::packing::{MAX_LINK_BYTES, MAX_LINK_FILES, is_safe_path};
use moment::Format;
pub use moment::Moment;
pub use packed::encode;
pub use recipe::{recipe_hash, recipe_link};

/// A project is a set of files, and a moment in one of their plays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Project {
    /// This holds each file's text, by its relative path.
    pub files: BTreeMap<String, String>,
    /// This is the path of the chosen `.play` file. It is empty if there is none.
    pub play_file: String,
    pub moment: Moment,
}

/// This is what a link holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Project(Project),
    /// This is a cookbook recipe, with the [`recipe_hash`] that its files had when the link was made.
    Recipe {
        name: String,
        hash: u32,
        moment: Moment,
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
        // GitHub leaves a final `_` out of a link, and release 0.1 wrote some. The checksum says whether that was it.
        "v1" => packed::decode(Format::First, body)
            .or_else(|error| packed::decode(Format::First, &format!("{body}_")).map_err(|_| error)),
        "v2" => packed::decode(Format::Second, body),
        "r1" => recipe::decode(Format::First, body),
        "r2" => recipe::decode(Format::Second, body),
        _ if mark.strip_prefix(['v', 'r']).is_some_and(|version| version.parse::<u32>().is_ok()) => {
            Err(LinkError::Newer)
        }
        _ => Err(LinkError::NotALink),
    }
}
