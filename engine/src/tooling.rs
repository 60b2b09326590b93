pub use crate::check::{Compilation, Files, check, check_together};

pub mod listing {
    pub use crate::listing::*;
}

pub mod recipe {
    pub use crate::recipe::*;
}

pub use crate::number::Number;

pub use crate::syntax::{
    DecodeError, Diagnostic, Edit, FileId, FileKind, Fix, Highlight, Label, MAX_FILE_BYTES, Severity, Source, Sources,
    Span, TokenClass, decode, highlight,
};

pub use crate::timeline::{Timeline, view};

/// Share links.
pub mod share {
    pub use crate::share::*;
}

pub use crate::catalog::{Catalog, Script};
pub use crate::journal::{Entry, Level, Record};

/// Plays and trials.
pub mod play {
    pub use crate::play::*;
}

pub use crate::ide::format;

/// Editor services.
pub mod ide {
    pub use crate::ide::*;
}
