//! This module sends the errors and warnings of the open files, and of the files joined to them.

use std::collections::BTreeMap;

use ledger_core::syntax::{Diagnostic, Sources, Span};
use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, Uri};

use super::convert;
use super::documents::Documents;

/// A `Publisher` remembers which files have diagnostics, so that it can clear them later.
#[derive(Default)]
pub struct Publisher {
    /// The files that the editor now shows diagnostics for.
    marked: Vec<Uri>,
}

impl Publisher {
    /// Checks the open files, and gives a notification for each file whose diagnostics may have changed.
    pub fn publish(&mut self, documents: &Documents) -> Vec<Notification> {
        let mut files = BTreeMap::new();
        let cleared = self.marked.drain(..).map(|uri| (uri, None));
        for (uri, version) in cleared.chain(documents.all_open().map(|it| (it.uri.clone(), Some(it.version)))) {
            files.insert(uri.to_string(), PublishDiagnosticsParams::new(uri, Vec::new(), version));
        }
        let checked = documents.all_open().filter(|document| document.is_checked());
        let open: Vec<&str> = checked.map(|document| document.source.path.as_str()).collect();
        documents.with_workspace(&open, |workspace| {
            let all = workspace
                .compilations()
                .flat_map(|it| it.diagnostics.iter().map(|diagnostic| (&it.sources, diagnostic)));
            for (uri, diagnostic) in all.filter_map(|(sources, diagnostic)| translate(documents, sources, diagnostic)) {
                let file = files
                    .entry(uri.to_string())
                    .or_insert_with(|| PublishDiagnosticsParams::new(uri, Vec::new(), None));
                file.diagnostics.push(diagnostic);
            }
        });
        self.marked.extend(files.values().filter(|file| !file.diagnostics.is_empty()).map(|file| file.uri.clone()));
        files.into_values().map(|file| Notification::new(PublishDiagnostics::METHOD.into(), file)).collect()
    }
}

/// Converts a diagnostic to the protocol's form, with the URI of its file.
fn translate(
    documents: &Documents,
    sources: &Sources,
    diagnostic: &Diagnostic,
) -> Option<(Uri, lsp_types::Diagnostic)> {
    let locate = |span: Span| {
        let source = sources.get(span.file)?;
        Some(Location { uri: documents.uri(&source.path)?, range: convert::range(source, span.start, span.end) })
    };
    let related = diagnostic.labels.iter().filter_map(|label| {
        Some(DiagnosticRelatedInformation { location: locate(label.span)?, message: label.message.clone() })
    });
    let Location { uri, range } = locate(diagnostic.span)?;
    let translated = lsp_types::Diagnostic {
        range,
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        source: Some("ledger".to_owned()),
        message: diagnostic
            .hints
            .iter()
            .fold(diagnostic.message.clone(), |message, hint| format!("{message}\nhelp: {hint}")),
        related_information: Some(related.collect()),
        ..Default::default()
    };
    Some((uri, translated))
}
