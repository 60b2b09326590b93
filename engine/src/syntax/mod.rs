//! Text to a tree with spans, for both kinds of file.

mod source;

pub use source::{FileId, Source, Sources, Span};
