//! This module renders a page of the manual from Markdown.

use std::path::Path;

use ledger_core::syntax::FileKind;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{Names, coloured_lines, slug};

/// A `Document` is a rendered page, with what the index and the outline show of it.
#[derive(Default)]
pub struct Document {
    pub title: String,
    /// The first sentence.
    pub summary: String,
    /// The anchor and text of each second-level heading.
    pub sections: Vec<(String, String)>,
    pub body: Markup,
}

pub fn render(markdown: &str) -> Document {
    let mut document = Document::default();
    let mut anchors = Names::default();
    let events: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let mut page = Vec::new();
    let mut is_link_dropped = false;
    let mut rest = events.iter();
    while let Some(event) = rest.next() {
        let text_until = |end| plain_text(rest.as_slice(), end);
        page.push(match event.clone() {
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                let text = text_until(TagEnd::Heading(level));
                let anchor = anchors.claim(&slug(&text));
                match level {
                    HeadingLevel::H1 => document.title = text,
                    HeadingLevel::H2 => document.sections.push((anchor.clone(), text)),
                    _ => {}
                }
                Event::Start(Tag::Heading { level, id: Some(anchor.into()), classes, attrs })
            }
            Event::Start(Tag::Paragraph) if document.summary.is_empty() => {
                document.summary.extend(text_until(TagEnd::Paragraph).split_inclusive(". ").next());
                Event::Start(Tag::Paragraph)
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let block = code_block(&kind, &text_until(TagEnd::CodeBlock));
                rest.find(|event| **event == Event::End(TagEnd::CodeBlock));
                Event::Html(block.into_string().into())
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let Some(address) = address(&dest_url) else {
                    is_link_dropped = true;
                    continue;
                };
                Event::Start(Tag::Link { link_type, dest_url: address.into(), title, id })
            }
            Event::End(TagEnd::Link) if std::mem::take(&mut is_link_dropped) => continue,
            other => other,
        });
    }
    let mut body = String::new();
    pulldown_cmark::html::push_html(&mut body, page.into_iter());
    // A wide table scrolls, which a keyboard can do only once it has the focus.
    Document { body: PreEscaped(body.replace("<table>", "<table tabindex=\"0\">")), ..document }
}

/// Joins the text of the events up to a closing tag.
fn plain_text(events: &[Event], end: TagEnd) -> String {
    let inside = events.iter().take_while(|event| **event != Event::End(end));
    let pieces = inside.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::SoftBreak => " ",
        _ => "",
    });
    pieces.collect()
}

fn code_block(kind: &CodeBlockKind, text: &str) -> Markup {
    let language = match kind {
        CodeBlockKind::Fenced(info) => {
            info.split([' ', ',']).next().and_then(|word| FileKind::of(&format!("x.{word}")))
        }
        CodeBlockKind::Indented => None,
    };
    html! {
        pre tabindex="0" { code {
            @match language {
                Some(kind) => @for line in coloured_lines(text, kind) { (line) },
                None => (text),
            }
        } }
    }
}

/// Gives the site's address for a link written for the repository, or `None` for a file that the site does not hold.
fn address(written: &str) -> Option<String> {
    let (path, anchor) = written.split_at(written.find('#').unwrap_or(written.len()));
    if let Some(recipe) = path.strip_prefix("../content/") {
        let is_slice = Path::new(recipe).parent() == Some(Path::new("slices"));
        let is_recipe = is_slice || (FileKind::of(recipe).is_some() && recipe.starts_with("cookbook/"));
        let page =
            Path::new(recipe).file_stem().filter(|_| is_recipe).map_or("index".into(), |stem| stem.to_string_lossy());
        return Some(format!("../cookbook/{page}.html"));
    }
    match path.strip_suffix(".md") {
        _ if path.starts_with("../") => None,
        Some(page) if !path.contains("://") => Some(format!("{page}.html{anchor}")),
        _ => Some(written.to_owned()),
    }
}
