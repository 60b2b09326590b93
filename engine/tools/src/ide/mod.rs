//! These are the editor services, for the playground and the language server alike. Plain data goes in and out, and
//! places are byte offsets.

mod cells;
mod complete;
mod format;
mod help;
mod hover;
pub mod indent;
mod navigate;
mod offers;
mod outline;
mod rename;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use complete::{Completion, Completions};
pub use format::format;
pub use hover::{Hover, Subject};
pub use ledger_core::check::SymbolKind;
use ledger_core::check::{Analysis, Compilation, Files, analyse};
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::{FileId, FileKind, Source, Span};
pub use outline::{Heading, named_paths, outline};
use serde::{Deserialize, Serialize};

/// A workspace is a project as it stands. It is checked when first asked about, so make a new one after each edit.
pub struct Workspace<'a> {
    paths: Vec<&'a str>,
    /// These are the files that a line could name.
    nameable: Vec<&'a str>,
    files: &'a dyn Files,
    analyses: Analyses,
}

/// These are the analyses of a workspace's files, once a question has needed them. Copies share them.
#[derive(Clone, Default)]
pub struct Analyses {
    of_files: Rc<OnceCell<Vec<Analysis>>>,
    /// These were each made for one completion. Freeing them is slow, so that can wait until the answer has gone.
    spent: Rc<RefCell<Vec<Analysis>>>,
}

impl Analyses {
    /// Frees what was needed only for questions that have been answered.
    pub fn free_spent(&self) {
        self.spent.take();
    }
}

/// This is a range of bytes in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub start: u32,
    pub end: u32,
}

/// A text edit replaces a range of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    pub location: Location,
    pub text: String,
}

/// A quick fix is the edits that mend one diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuickFix {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

impl<'a> Workspace<'a> {
    /// Takes every file of the project, so that an included file is understood as part of what includes it, and a
    /// rename reaches every play. A sheet is checked only as part of a catalog that reads it.
    pub fn new(paths: &'a [&'a str], files: &'a dyn Files) -> Self {
        let checked = paths.iter().copied().filter(|path| !is_sheet(path)).collect();
        Self { paths: checked, nameable: paths.to_vec(), files, analyses: Analyses::default() }
    }

    /// Offers these paths in completion, in place of the project's own. They are not checked.
    pub fn knowing(self, nameable: Vec<&'a str>) -> Self {
        Self { nameable, ..self }
    }

    /// Shares its analyses with other workspaces, which must have the same paths and the same texts.
    pub fn sharing(self, analyses: Analyses) -> Self {
        Self { analyses, ..self }
    }

    /// Gives a compilation for each path that is not a sheet's, as `check_together` does.
    pub fn compilations(&self) -> impl Iterator<Item = &Compilation> {
        self.analyses().iter().map(|analysis| &analysis.compilation)
    }

    /// Gives the fixes for the diagnostics that touch a range.
    pub fn fixes(&self, path: &str, start: u32, end: u32) -> Vec<QuickFix> {
        let identity = self.files.identity(path);
        let mut fixes = Vec::new();
        for view in self.analyses().iter().filter_map(|analysis| View::of(analysis, &identity)) {
            let touches = |span: Span| span.file == view.file && span.start <= end && start <= span.end;
            let diagnostics =
                view.analysis.compilation.diagnostics.iter().filter(|diagnostic| touches(diagnostic.span));
            for fix in diagnostics.filter_map(|diagnostic| diagnostic.fix.as_ref()) {
                let edits = fix
                    .edits
                    .iter()
                    .map(|edit| TextEdit { location: locate(view.analysis, edit.span), text: edit.text.clone() });
                fixes.push(QuickFix { title: fix.title.clone(), edits: edits.collect() });
            }
        }
        fixes
    }

    fn analyses(&self) -> &[Analysis] {
        self.analyses.of_files.get_or_init(|| analyse(&self.paths, self.files, None))
    }

    fn view(&self, path: &str) -> Option<View<'_>> {
        View::find(self.analyses(), path, &self.files.identity(path))
    }
}

/// A view is one file, as part of one compilation.
#[derive(Clone, Copy)]
struct View<'a> {
    analysis: &'a Analysis,
    file: FileId,
    source: &'a Source,
}

impl<'a> View<'a> {
    fn of(analysis: &'a Analysis, identity: &str) -> Option<Self> {
        let file = FileId(analysis.identities.iter().position(|other| other == identity)? as u32);
        Some(Self { analysis, file, source: analysis.compilation.sources.get(file)? })
    }

    /// Finds the path's own compilation, or else any that reads it.
    fn find(analyses: &'a [Analysis], path: &str, identity: &str) -> Option<Self> {
        let own = analyses.iter().filter(|analysis| analysis.compilation.path == path);
        own.chain(analyses).find_map(|analysis| Self::of(analysis, identity))
    }
}

fn locate(analysis: &Analysis, span: Span) -> Location {
    Location { path: analysis.compilation.sources.path(span).to_owned(), start: span.start, end: span.end }
}

fn kind_of(path: &str) -> FileKind {
    FileKind::of(path).unwrap_or(FileKind::Ledger)
}
