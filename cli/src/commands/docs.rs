//! `ledger render-docs` writes the manual as part of the playground's site. It is in this program because it colours
//! examples with the engine's tokenizer.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use maud::{Markup, html};

use crate::exit::Verdict;
use crate::site::markdown::{self, Document};
use crate::site::{Section, Site};

/// The order to read them in. Other pages follow, by name.
const FIRST: &[&str] = &[
    "tutorial",
    "loot-tutorial",
    "balancing",
    "language",
    "effects-and-abilities",
    "events-and-actions",
    "tables",
    "time-and-space",
    "plays-and-trials",
    "searches",
    "grammar",
    "playground",
    "reading-a-run",
    "lab",
    "cli",
    "editors",
    "hosts",
    "rust",
    "javascript",
    "godot",
    "dotnet",
    "c",
    "saves",
    "captures",
];

/// These are the arguments of `ledger render-docs`.
#[derive(clap::Args)]
pub struct Arguments {
    dir: PathBuf,
    #[arg(long)]
    out: PathBuf,
}

pub fn run(Arguments { dir, out }: &Arguments) -> Result<Verdict> {
    let site = Site::create(out, "../", Section::Docs)?;
    let mut pages = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("cannot read {}", dir.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let bytes = fs::read(entry.path()).with_context(|| format!("cannot read {name}"))?;
        match name.strip_suffix(".md") {
            Some(page) => pages.push((page.to_owned(), markdown::render(&String::from_utf8(bytes)?))),
            None => site.write(&name, bytes)?,
        }
    }
    pages.sort_by_key(|(name, _)| (FIRST.iter().position(|first| first == name).unwrap_or(FIRST.len()), name.clone()));

    for (name, page) in &pages {
        site.write_page(name, &page.title, &outline(&pages, name), &page.body)?;
    }
    let index = html! {
        h1 { "Docs" }
        p.lead { "Ledger is a deterministic engine for gameplay rules. Start with the tutorial." }
        ul.cards {
            @for (name, page) in &pages {
                li { a href={ (name) ".html" } { strong { (page.title) } span { (page.summary) } } }
            }
        }
    };
    site.write_page("index", "Docs", &outline(&pages, "index"), &index)?;
    Ok(Verdict::Passed)
}

/// Writes the list of pages, with the sections of the current one.
fn outline(pages: &[(String, Document)], current: &str) -> Markup {
    html! {
        ul {
            @for (name, page) in pages {
                li {
                    a href={ (name) ".html" } aria-current=[(name == current).then_some("page")] { (page.title) }
                    @if name == current {
                        ul { @for (anchor, text) in &page.sections { li { a href={ "#" (anchor) } { (text) } } } }
                    }
                }
            }
        }
    }
}
