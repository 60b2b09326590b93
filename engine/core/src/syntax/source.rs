//! These types hold the files of one compilation, and places in them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{AssumedEncoding, Diagnostic, FileText};

/// This is a file's place in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// This is a range of bytes in one file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Gives the span from the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    /// Says whether a caret at this offset touches the span, at either end too.
    pub fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }
}

/// A file holds rules, or what the rules must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FileKind {
    Ledger,
    Play,
}

impl FileKind {
    /// Gives the kind that a path's extension names, in any case.
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let kinds = [("ledger", Self::Ledger), ("play", Self::Play)];
        kinds.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|(_, kind)| kind)
    }
}

/// This is one file's path and text.
#[derive(Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
    assumed_encoding: Option<AssumedEncoding>,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(path: String, text: impl Into<FileText>) -> Self {
        let FileText { text, assumed_encoding } = text.into();
        let line_starts = super::token::lines(&text).map(|line| line.start as u32).collect();
        Self { path, text, assumed_encoding, line_starts }
    }

    /// Gives the warning for a file that is not Unicode. It points at the first character that rests on the guess.
    pub fn encoding_warning(&self, file: FileId) -> Option<Diagnostic> {
        let assumed = self.assumed_encoding?;
        let line_start = self.line_start(assumed.line).unwrap_or(0);
        let first = self.text[line_start as usize..].char_indices().find(|(_, character)| !character.is_ascii());
        let (column, length) = first.map_or((0, 0), |(column, character)| (column as u32, character.len_utf8() as u32));
        let start = line_start + column;
        Some(Diagnostic::warning(Span { file, start, end: start + length }, assumed.to_string()))
    }

    /// Gives the line that holds a byte, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// Gives the offset at which a line, counted from 1, starts.
    pub fn line_start(&self, line: u32) -> Option<u32> {
        self.line_starts.get(line.checked_sub(1)? as usize).copied()
    }
}

/// These are all the files that a compilation read. They are cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(Arc::new(source));
        FileId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> Option<&Source> {
        self.0.get(file.0 as usize).map(Arc::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        (0..).map(FileId).zip(self.0.iter().map(Arc::as_ref))
    }

    pub fn path(&self, span: Span) -> &str {
        self.get(span.file).map_or("", |source| &source.path)
    }

    /// Gives the line on which a span starts, counted from 1.
    pub fn line(&self, span: Span) -> u32 {
        self.get(span.file).map_or(0, |source| source.line(span.start))
    }

    pub fn text(&self, span: Span) -> &str {
        let range = span.start as usize..span.end as usize;
        self.get(span.file).and_then(|source| source.text.get(range)).unwrap_or("")
    }
}
