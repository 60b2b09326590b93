//! `ledger cookbook` writes a static web page for each recipe in a folder.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ledger_core::check::{Compilation, check};
use ledger_core::syntax::{FileKind, Span};
use ledger_tools::recipe::{self, Header};
use maud::Markup;

use crate::diagnostics::Shown;
use crate::disk::Disk;
use crate::exit::Verdict;
use crate::output::{self, counted, marked, printable};
use crate::paths;
use crate::project::{self, LOCAL_PLAYGROUND};
use crate::running::{self, Status};
use crate::site::recipe::{Card, Recipe, by_theme, index, outline};
use crate::site::{Names, Section, Site, slug};

/// These are the arguments of `ledger cookbook`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of recipes; each .play file in or under it gets a page
    dir: PathBuf,
    /// The folder to write the pages into
    #[arg(long, value_name = "SITE")]
    out: PathBuf,
    /// The playground's address, which may be relative to SITE
    #[arg(long, value_name = "URL", default_value = LOCAL_PLAYGROUND)]
    base: String,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let mut names = Names::default();
    names.claim("index");
    let (mut cards, mut pages, mut shown) = (Vec::new(), Vec::new(), Shown::default());
    for path in paths::plays(std::slice::from_ref(&arguments.dir))? {
        let compilation = check(&path, &Disk);
        shown.show_encoding_warnings(&compilation);
        let (card, page) = recipe_page(&compilation, &mut names, &arguments.base);
        if !card.passed {
            output::aside(format_args!("{}: {}", printable(&path), card.status));
        }
        cards.push(card);
        pages.push(page);
    }

    let site = Site::create(&arguments.out, &arguments.base, Section::Cookbook)?;
    let themes = by_theme(&cards);
    for (card, page) in cards.iter().zip(&pages) {
        site.write_page(&card.page, &card.title, &outline(&themes, Some(card)), page)?;
    }
    site.write_page("index", "Cookbook", &outline(&themes, None), &index(&themes))?;

    let failing = cards.iter().filter(|card| !card.passed).count();
    let result = if failing == 0 { "all passing".to_owned() } else { format!("{failing} failing") };
    let place = printable(&arguments.out.join("index.html").to_string_lossy());
    output::print(marked(failing == 0, format_args!("{}, {result}: see {place}", counted(cards.len(), "recipe"))))?;
    Ok(Verdict::of(failing == 0))
}

/// Runs a recipe, and gives its card for the index and its own page.
fn recipe_page(compilation: &Compilation, names: &mut Names, base: &str) -> (Card, Markup) {
    let name = Path::new(&compilation.path).file_stem().unwrap_or_default().to_string_lossy();
    let catalog = compilation.sources.iter().find(|(_, source)| FileKind::of(&source.path) == Some(FileKind::Ledger));
    let text = catalog.map_or("", |(_, source)| &source.text);
    let header = Header::read(text).unwrap_or(Header { title: &name, summary: "", theme: "Recipes" });

    let (status, problems) = play(compilation);
    let card = Card {
        page: names.claim(&slug(&name)),
        title: header.title.to_owned(),
        summary: header.summary.to_owned(),
        theme: header.theme.to_owned(),
        passed: status.passed(),
        status: format!("{} {}", if status.passed() { '✓' } else { '✗' }, status.summary()),
    };
    let link = project::of(compilation).and_then(|project| project::link(&project, base));
    let link = link.inspect_err(|error| output::aside(printable(&format!("warning: {name} gets no link: {error:#}"))));
    let page =
        Recipe { card: &card, compilation, explanation: recipe::explanation(text), problems, link: link.ok() }.page();
    (card, page)
}

/// Runs a recipe's plays and trials. Gives their status, and the place and message of each error and failure.
fn play(compilation: &Compilation) -> (Status, Vec<(Span, String)>) {
    let mut status = Status { broken_files: compilation.has_errors().into(), ..Status::default() };
    let errors = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let mut problems: Vec<_> = errors.map(|error| (error.span, error.message.clone())).collect();
    for test in running::tests(compilation, None) {
        let outcome = test.run(false);
        status.add(&outcome);
        problems.extend(outcome.findings().iter().map(|found| (found.failure.span, found.failure.message.clone())));
    }
    (status, problems)
}
