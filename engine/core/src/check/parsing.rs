//! This module parses a file for the checker, and can keep the result for as long as the file is not edited.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::syntax::tree::{Declaration, SyntaxLine};
use crate::syntax::{Diagnostic, FileId, FileKind, Options, Span, parse};

/// A shared line is a declaration that several compilations may hold.
pub type SharedLine = Arc<SyntaxLine<Declaration>>;

/// A parsed file is all that the checker needs from the parser.
#[derive(Clone)]
pub struct ParsedFile {
    pub lines: Vec<SharedLine>,
    pub diagnostics: Vec<Diagnostic>,
    pub broken_lines: Vec<Span>,
    pub tokens: u32,
    /// This is the cursor's line as far as the cursor, with any lines that it carries on.
    pub typed: Option<Span>,
}

impl ParsedFile {
    pub fn new(text: &str, file: FileId, kind: FileKind, cursor: Option<u32>) -> Self {
        let parsed = parse(text, file, kind, Options { marks: false, cursor });
        let start_of = |end| parsed.depths.iter().map(|&(start, _)| start).rfind(|&start| start <= end).unwrap_or(end);
        Self {
            typed: cursor.map(|end| Span { file, start: start_of(end), end }),
            lines: parsed.declarations.into_iter().map(Arc::new).collect(),
            diagnostics: parsed.diagnostics,
            broken_lines: parsed.broken_lines,
            tokens: parsed.tokens,
        }
    }
}

/// A parse cache keeps the latest parse of each file, so that an editor's check parses only what has been edited.
///
/// Spans hold a file's id, so a file is kept apart for each id that compilations have given it.
#[derive(Default)]
pub struct ParseCache(RefCell<FxHashMap<(String, FileId), (String, ParsedFile)>>);

impl ParseCache {
    /// Parses the file with this identity, unless its text is as it was.
    pub(super) fn parse(&self, identity: &str, text: &str, file: FileId, kind: FileKind) -> ParsedFile {
        let (mut kept, key) = (self.0.borrow_mut(), (identity.to_owned(), file));
        if let Some((_, parsed)) = kept.get(&key).filter(|(old_text, _)| old_text == text) {
            return parsed.clone();
        }
        let parsed = ParsedFile::new(text, file, kind, None);
        kept.insert(key, (text.to_owned(), parsed.clone()));
        parsed
    }

    pub fn clear(&self) {
        self.0.take();
    }
}
