pub mod listing {
    pub use crate::listing::*;
}

pub use crate::number::Number;

pub use crate::syntax::{FileId, Source, Sources, Span};

pub use crate::timeline::view;

/// Share links.
pub mod share {
    pub use crate::share::*;
}
