//! A diagnostic says what is wrong, where, and how to mend it.

use serde::{Deserialize, Serialize};

use super::Span;

/// This is an error or a warning about a place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The message is short, in lower case, with no full stop.
    pub message: String,
    pub span: Span,
    /// These are other places that bear on it, perhaps in other files.
    pub labels: Vec<Label>,
    pub hints: Vec<String>,
    /// This is for an editor to apply. A hint says the same in words.
    pub fix: Option<Box<Fix>>,
}

/// A severity says whether a diagnostic stops the file from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A label is a remark on another place that bears on a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// These are edits that do not overlap, to be made together.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// This is text to stand in place of a span.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span, labels: vec![], hints: vec![], fix: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        self.fix = Some(Box::new(Fix { title: title.into(), edits: vec![Edit { span, text: text.into() }] }));
        self
    }

    /// Offers another text for the diagnostic's own span, as a hint and as a fix.
    pub fn suggest(self, text: &str) -> Self {
        let span = self.span;
        self.hint(format!("did you mean `{text}`?")).fix(format!("Change to `{text}`"), span, text)
    }
}
