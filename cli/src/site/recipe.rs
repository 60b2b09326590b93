//! This module writes a recipe's page, and the cookbook's index.

use ledger_core::check::Compilation;
use ledger_core::syntax::sheet::{self, is_sheet};
use ledger_core::syntax::{FileId, FileKind, Span};
use ledger_tools::listing::{self, LineKind};
use ledger_tools::recipe::THEMES;
use maud::{Markup, html};

use super::{coloured_lines, slug};
use crate::paths::file_name;

/// A `Card` is what the index shows of a recipe.
pub struct Card {
    /// Its page's name, without `.html`.
    pub page: String,
    pub title: String,
    pub summary: String,
    pub theme: String,
    pub passed: bool,
    pub status: String,
}

/// A `Recipe` holds all that a recipe's page shows.
pub struct Recipe<'a> {
    pub card: &'a Card,
    pub compilation: &'a Compilation,
    pub explanation: Vec<String>,
    /// Each error, and each step that failed.
    pub problems: Vec<(Span, String)>,
    /// Into the playground.
    pub link: Option<String>,
}

impl Recipe<'_> {
    pub fn page(&self) -> Markup {
        let Self { card, compilation, .. } = self;
        let sources = &compilation.sources;
        html! {
            p.eyebrow { (card.theme) }
            h1 { (card.title) }
            @if !card.summary.is_empty() { p.lead { (prose(&card.summary)) } }
            p.actions {
                @if let Some(link) = &self.link { a.button href=(link) { "Open in the playground" } }
                span.status.failing[!card.passed] { (card.status) }
            }
            @if !self.problems.is_empty() {
                ul.problems {
                    @for (span, message) in &self.problems {
                        li { a href={ "#" (self.anchor(*span)) } { (self.name(span.file)) ":" (sources.line(*span)) } " " (prose(message)) }
                    }
                }
            }
            @for paragraph in &self.explanation { p { (prose(paragraph)) } }
            (self.files(FileKind::Ledger, "Rules"))
            (self.sheets())
            (self.files(FileKind::Play, "Plays"))
            (self.pipelines())
        }
    }

    fn files(&self, kind: FileKind, heading: &str) -> Markup {
        let files = self.compilation.sources.iter().filter(|(_, source)| !is_sheet(&source.path));
        let files = files.filter(|(_, source)| FileKind::of(&source.path).unwrap_or(FileKind::Ledger) == kind);
        html! {
            h2 id=(slug(heading)) { (heading) }
            @for (file, source) in files {
                figure {
                    figcaption { (self.name(file)) }
                    pre.numbered tabindex="0" { code {
                        @for (number, line) in (1..).zip(coloured_lines(&source.text, kind)) {
                            span.line id=(line_anchor(file, number)) { (line) }
                        }
                    } }
                }
            }
        }
    }

    fn sheets(&self) -> Markup {
        let sheets = self.compilation.sources.iter().filter(|(_, source)| is_sheet(&source.path));
        html! {
            @for (index, (file, source)) in sheets.enumerate() {
                @if index == 0 { h2 #sheets { "Sheets" } }
                figure {
                    figcaption { (self.name(file)) }
                    table.sheet tabindex="0" {
                        @for row in sheet::read_all(source, file) {
                            @let line = row.first().map_or(1, |cell| source.line(cell.span.start));
                            tr id=(line_anchor(file, line)) {
                                th scope="row" { (line) }
                                @for cell in row { td { (cell.text) } }
                            }
                        }
                    }
                }
            }
        }
    }

    /// Writes the damage pool's listing, and that of any other pool that meets a rule.
    fn pipelines(&self) -> Markup {
        let Some(catalog) = &self.compilation.catalog else { return html! {} };
        let pipelines = listing::pool_names(catalog).into_iter().filter_map(|pool| listing::pipeline(catalog, pool));
        let shown = pipelines.enumerate().filter(|(index, pipeline)| *index == 0 || !pipeline.rules.is_empty());
        html! {
            @for (index, mut pipeline) in shown {
                @if index == 0 { h2 #pipeline { "Pipeline" } }
                @let () = pipeline.rules.iter_mut().for_each(|rule| rule.path = self.name(rule.span.file));
                pre.pipeline tabindex="0" {
                    @for line in pipeline.lines() {
                        span class={ "indent-" (line.indent) } {
                            @match (line.kind, line.span) {
                                (LineKind::Title | LineKind::Stage, _) => strong { (line.text) },
                                (LineKind::Rule | LineKind::Check, Some(span)) => a href={ "#" (self.anchor(span)) } { (line.text) },
                                _ => (line.text),
                            }
                        }
                    }
                }
            }
        }
    }

    /// Gives a file's name without its folders, which say nothing to a reader and may be private.
    fn name(&self, file: FileId) -> String {
        file_name(self.compilation.sources.get(file).map_or("", |source| &source.path)).to_owned()
    }

    fn anchor(&self, span: Span) -> String {
        line_anchor(span.file, self.compilation.sources.line(span))
    }
}

fn line_anchor(file: FileId, line: u32) -> String {
    format!("f{}-{line}", file.0)
}

/// Renders a comment's text. Backticks mark code, and nothing else in it is markup.
fn prose(text: &str) -> Markup {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_balanced {
            @for (index, piece) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        } @else {
            (text)
        }
    }
}

/// Groups the cards by theme, in the cookbook's order.
pub fn by_theme(cards: &[Card]) -> Vec<Vec<&Card>> {
    let mut sorted: Vec<&Card> = cards.iter().collect();
    let rank = |card: &Card| THEMES.iter().position(|theme| *theme == card.theme).unwrap_or(THEMES.len());
    sorted.sort_by_key(|card| (rank(card), &card.theme, &card.title));
    sorted.chunk_by(|a, b| a.theme == b.theme).map(<[_]>::to_vec).collect()
}

pub fn index(themes: &[Vec<&Card>]) -> Markup {
    html! {
        h1 { "Cookbook" }
        p.lead { "Each recipe is a mechanic's rules, with plays that prove its numbers." }
        @for (number, cards) in themes.iter().enumerate() {
            h2 id={ "theme-" (number) } { (cards[0].theme) }
            ul.cards {
                @for card in cards {
                    li { a href={ (card.page) ".html" } {
                        strong { (card.title) }
                        span { (prose(&card.summary)) }
                        small.failing[!card.passed] { (card.status) }
                    } }
                }
            }
        }
    }
}

/// Lists every theme, with the recipes of the one that `current` is in.
pub fn outline(themes: &[Vec<&Card>], current: Option<&Card>) -> Markup {
    html! {
        ul {
            @for (number, cards) in themes.iter().enumerate() {
                li {
                    a href={ "index.html#theme-" (number) } { (cards[0].theme) }
                    @if let Some(current) = current.filter(|current| current.theme == cards[0].theme) {
                        ul {
                            @for card in cards {
                                li { a href={ (card.page) ".html" } aria-current=[(card.page == current.page).then_some("page")] { (card.title) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
