pub use crate::number::Number;

pub use crate::syntax::{FileId, Source, Sources, Span};

pub use crate::timeline::view;
