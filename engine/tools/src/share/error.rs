use std::fmt;

use super::{MAX_LINK_BYTES, MAX_LINK_FILES};

/// This is the reason that a link cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    NotALink,
    Newer,
    CutOff,
    Damaged,
    TooLarge,
    TooManyFiles,
    UnsafePath(String),
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotALink => {
                write!(
                    f,
                    "this is not a Ledger link: the part after `#` should start with a mark such as `v1.` or `r1.`"
                )
            }
            Self::Newer => write!(f, "this link was made by a newer release of Ledger"),
            Self::CutOff => write!(f, "this link is cut off: its end is missing, so ask for the whole of it"),
            Self::Damaged => write!(f, "this link is damaged: some of its characters have changed"),
            Self::TooLarge => write!(f, "this link holds more than the limit of {} MiB", MAX_LINK_BYTES >> 20),
            Self::TooManyFiles => write!(f, "this link holds more than the limit of {MAX_LINK_FILES} files"),
            Self::UnsafePath(path) => {
                write!(f, "this link holds {path:?}, which is not a plain path inside its folder")
            }
        }
    }
}

impl std::error::Error for LinkError {}
