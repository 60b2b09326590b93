//! This module writes errors and warnings, as rustc would show them and as JSON.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use ledger_core::check::Compilation;
use ledger_core::syntax::{Diagnostic, Source, Sources, Span};
use serde::Serialize;

use crate::exit::Verdict;
use crate::output::{self, printable};

/// How much of a line is shown on each side of a span's start.
const MAX_CONTEXT_BYTES: usize = 400;

/// Writes diagnostics to standard error.
pub fn show(sources: &Sources, diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| output::aside(render(sources, diagnostic) + "\n"));
}

/// A `Shown` remembers the diagnostics written so far, so that a catalog that many files read has each shown once.
#[derive(Default)]
pub struct Shown(HashSet<String>);

impl Shown {
    /// Writes those that have not been written yet to standard error.
    pub fn show_new(&mut self, sources: &Sources, diagnostics: &[Diagnostic]) {
        for text in diagnostics.iter().map(|diagnostic| render(sources, diagnostic)) {
            if self.0.insert(text.clone()) {
                output::aside(text + "\n");
            }
        }
    }

    /// Writes the warning for each file that is not Unicode.
    ///
    /// Commands that leave other warnings to `ledger check` still show these, since their results rest on the guess.
    pub fn show_encoding_warnings(&mut self, Compilation { sources, .. }: &Compilation) {
        let warnings: Vec<_> = sources.iter().filter_map(|(file, source)| source.encoding_warning(file)).collect();
        self.show_new(sources, &warnings);
    }
}

/// Does as [`Shown::show_encoding_warnings`], for a command that has all of its compilations at once.
pub fn show_encoding_warnings<'a>(compilations: impl IntoIterator<Item = &'a Compilation>) {
    let mut shown = Shown::default();
    compilations.into_iter().for_each(|compilation| shown.show_encoding_warnings(compilation));
}

/// Renders a diagnostic with styles, which an output drops unless it is a terminal.
pub fn render(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = headed(level, &diagnostic.message, sources, diagnostic.span);
    for label in &diagnostic.labels {
        let mark = |range| AnnotationKind::Context.span(range).label(printable(&label.message));
        group = group.elements(excerpt(sources, label.span, mark));
    }
    render_group(group.elements(diagnostic.hints.iter().map(|hint| Level::HELP.message(printable(hint)))))
}

/// Starts a report with a message above the line that it is about.
pub fn headed<'a>(level: Level<'a>, message: &str, sources: &'a Sources, span: Span) -> Group<'a> {
    level
        .primary_title(printable(message))
        .elements(excerpt(sources, span, |range| AnnotationKind::Primary.span(range)))
}

pub fn render_group(group: Group) -> String {
    Renderer::styled().render(&[group])
}

/// Quotes the source at a span. Only a piece of the span's first line is taken, so that the cost grows with neither the
/// file nor the line.
fn excerpt<'a>(
    sources: &'a Sources,
    span: Span,
    mark: impl FnOnce(Range<usize>) -> Annotation<'a>,
) -> Vec<Element<'a>> {
    let path = printable(sources.path(span));
    let Some(source) = sources.get(span.file).filter(|source| !source.text.is_empty()) else {
        return vec![Origin::path(path).into()];
    };
    let text = &source.text;
    let (start, (line, column)) = (text.floor_char_boundary(span.start as usize), position(source, span.start));
    let line_start = source.line_start(line).unwrap_or(0) as usize;
    let from = line_start.max(text.floor_char_boundary(start.saturating_sub(MAX_CONTEXT_BYTES)));
    let piece = text[from..text.floor_char_boundary(start + MAX_CONTEXT_BYTES)].split('\n').next().unwrap_or_default();
    let end = text.floor_char_boundary(span.end as usize).clamp(start, from + piece.len());

    let snippet = Snippet::source(piece).line_start(line as usize).annotation(mark(start - from..end - from));
    if from == line_start {
        vec![snippet.path(path).into()]
    } else {
        // The snippet would count its column from the cut.
        vec![Origin::path(path).line(line as usize).char_column(column).into(), snippet.into()]
    }
}

/// Gives the line and the column of an offset, both counted from 1.
fn position(source: &Source, offset: u32) -> (u32, usize) {
    let at = source.text.floor_char_boundary(offset as usize);
    let line = source.line(at as u32);
    (line, source.text[source.line_start(line).unwrap_or(0) as usize..at].chars().count() + 1)
}

/// A `Location` is a span as JSON gives it. Lines and columns count from 1, columns in characters, and the end is
/// exclusive.
#[derive(Serialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
    column: usize,
    end_line: u32,
    end_column: usize,
}

impl Location {
    pub fn new(sources: &Sources, span: Span) -> Self {
        let position = |offset| sources.get(span.file).map_or((1, 1), |source| position(source, offset));
        let ((line, column), (end_line, end_column)) = (position(span.start), position(span.end));
        Self { file: sources.path(span).to_owned(), line, column, end_line, end_column }
    }
}

/// A `DiagnosticJson` is an error or a warning as JSON gives it.
#[derive(Serialize)]
pub struct DiagnosticJson {
    severity: &'static str,
    message: String,
    #[serde(flatten)]
    location: Location,
    labels: Vec<PlacedText>,
    hints: Vec<String>,
    fix: Option<FixJson>,
}

/// A `FixJson` is the edits that would mend a diagnostic.
#[derive(Serialize)]
struct FixJson {
    title: String,
    edits: Vec<PlacedText>,
}

/// A `PlacedText` is a label's message or an edit's new text, with its location.
#[derive(Serialize)]
struct PlacedText {
    text: String,
    #[serde(flatten)]
    location: Location,
}

pub fn to_json(compilation: &Compilation) -> impl Iterator<Item = DiagnosticJson> {
    let Compilation { sources, diagnostics, .. } = compilation;
    let placed = move |text: &str, span| PlacedText { text: text.to_owned(), location: Location::new(sources, span) };
    diagnostics.iter().map(move |diagnostic| DiagnosticJson {
        severity: if diagnostic.is_error() { "error" } else { "warning" },
        message: diagnostic.message.clone(),
        location: Location::new(sources, diagnostic.span),
        labels: diagnostic.labels.iter().map(|label| placed(&label.message, label.span)).collect(),
        hints: diagnostic.hints.clone(),
        fix: diagnostic.fix.as_ref().map(|fix| FixJson {
            title: fix.title.clone(),
            edits: fix.edits.iter().map(|edit| placed(&edit.text, edit.span)).collect(),
        }),
    })
}

/// Prints the diagnostics as the whole output of a command that could not run because of them.
pub fn print_json<'a>(broken: impl IntoIterator<Item = &'a Compilation>) -> anyhow::Result<()> {
    let diagnostics = broken.into_iter().flat_map(to_json);
    output::print_json(&BTreeMap::from([("diagnostics", diagnostics.collect::<Vec<_>>())]))
}

/// Writes the errors that keep a command from running.
pub fn report_errors(compilations: &[Compilation], as_json: bool) -> anyhow::Result<Verdict> {
    let broken = compilations.iter().filter(|compilation| compilation.has_errors());
    if as_json {
        print_json(broken)?;
    } else {
        let mut shown = Shown::default();
        broken.for_each(|compilation| shown.show_new(&compilation.sources, &compilation.diagnostics));
    }
    Ok(Verdict::Failed)
}
