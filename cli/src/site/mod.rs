//! This module writes static pages. They are built with `maud`, which escapes every value that is spliced in.

pub mod markdown;
pub mod recipe;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use ledger_core::syntax::{FileKind, highlight};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Follows a theme chosen in the playground, where that has the same origin.
const THEME_SCRIPT: &str = "try{const t=localStorage.getItem('ledger.theme');\
if(t)document.documentElement.dataset.theme=t}catch{}";

/// A `Section` is the part of the site that a folder of pages makes up.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Cookbook,
    Docs,
}

/// A `Site` writes the pages of one folder.
pub struct Site<'a> {
    folder: &'a Path,
    /// The links in every page's top bar, each with its address.
    bar: [(&'static str, String); 4],
}

impl<'a> Site<'a> {
    /// Makes the folder and its style sheet. `playground` is the playground's address, which may be relative to it.
    pub fn create(folder: &'a Path, playground: &str, section: Section) -> Result<Self> {
        // Every playground has the other parts beside it.
        let root = playground.trim_end_matches("index.html").trim_end_matches('/');
        let index =
            |part: &str, is_here| if is_here { "index.html".to_owned() } else { format!("{root}/{part}/index.html") };
        let bar = [
            ("Playground", playground.to_owned()),
            ("Cookbook", index("cookbook", section == Section::Cookbook)),
            ("Docs", index("docs", section == Section::Docs)),
            ("Shooter", index("shooter", false)),
        ];
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let site = Self { folder, bar };
        site.write("site.css", include_str!("site.css"))?;
        Ok(site)
    }

    /// Writes a page. `outline` stands beside `main` where there is room.
    pub fn write_page(&self, name: &str, title: &str, outline: &Markup, main: &Markup) -> Result<()> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · Ledger" }
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href="site.css";
                    script { (PreEscaped(THEME_SCRIPT)) }
                }
                body {
                    header.bar {
                        span.brand { "Ledger" }
                        nav aria-label="Site" {
                            @for (label, address) in &self.bar {
                                a href=(address) aria-current=[(address == "index.html").then_some("true")] { (label) }
                            }
                        }
                    }
                    div.page {
                        main { (main) }
                        nav.outline aria-label="Contents" { (outline) }
                    }
                }
            }
        };
        self.write(&format!("{name}.html"), page.into_string())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Colours each line of a file.
fn coloured_lines(text: &str, kind: FileKind) -> Vec<Markup> {
    let mut tokens = highlight(text, kind).into_iter().peekable();
    let mut lines = Vec::new();
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let end = at + line.len();
        let mut pieces = Vec::new();
        while let Some(token) = tokens.next_if(|token| token.end as usize <= end) {
            let range = token.start as usize..token.end as usize;
            if let (Some(gap), Some(word)) = (text.get(at..range.start), text.get(range.clone())) {
                pieces.push((gap, token.class.name(), word));
                at = range.end;
            }
        }
        lines.push(html! {
            @for (gap, class, word) in pieces { (gap) span class=(class) { (word) } }
            (text[at..end])
        });
        at = end;
    }
    lines
}

/// Turns text into part of a file name or an anchor, by the rule that GitHub has for headings.
pub fn slug(text: &str) -> String {
    let kept = text.chars().filter(|&letter| letter.is_alphanumeric() || " _-".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// `Names` gives out unique names, adding `-1`, `-2` and so on to those already taken.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut clashes = 0;
        while name.is_empty() || !self.0.insert(name.clone()) {
            clashes += 1;
            name = format!("{wanted}-{clashes}");
        }
        name
    }
}
