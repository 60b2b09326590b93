//! This module turns text to a tree with spans, for both kinds of file.

mod decode;
mod diagnostic;
mod highlight;
pub mod keywords;
mod mark;
mod parser;
pub mod sheet;
mod source;
pub mod spelling;
pub mod token;
pub mod tree;

pub use decode::{AssumedEncoding, DecodeError, FileText, MAX_FILE_BYTES, decode, decode_utf8};
pub use diagnostic::{Diagnostic, Edit, Fix, Label, Severity};
pub use highlight::{Highlight, TokenClass, highlight};
pub use mark::{Expected, Mark, NameKind, Role};
pub use parser::{
    MAX_ERRORS, MAX_NAME_BYTES, MAX_TOKENS, Options, is_infix, is_question, parse, without_thousands_separator,
};
pub use source::{FileId, FileKind, Source, Sources, Span};
