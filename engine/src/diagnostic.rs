//! What compiling a catalog has to say.

use std::fmt;

use ledger_core::syntax::{self, Sources, Span};

/// A place in a catalog's files. It prints as `path:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// As it was given, or as an `include` led to it.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

/// An error or a warning. The wording is for people, and may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where it is.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// How it might be mended.
    pub hints: Vec<String>,
}

/// A catalog that does not compile. It prints each error on a line of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// Every error, by file and then by place.
    pub errors: Vec<Diagnostic>,
}

impl Location {
    pub(crate) fn new(sources: &Sources, span: Span) -> Self {
        let before = sources.text(Span { start: 0, end: span.start, ..span });
        let column = before.chars().rev().take_while(|&character| character != '\n').count() as u32 + 1;
        Self { path: sources.path(span).to_owned(), line: sources.line(span), column }
    }
}

impl Diagnostic {
    pub(crate) fn new(sources: &Sources, found: syntax::Diagnostic) -> Self {
        Self { location: Location::new(sources, found.span), message: found.message, hints: found.hints }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)?;
        self.hints.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for CompileError {}
