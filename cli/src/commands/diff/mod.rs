//! `ledger diff` says what a patch does: what changed in the rules, which tests now fail, and how each measure moved.

mod json;
mod prose;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ledger_core::check::{Checker, Compilation};
use ledger_core::syntax::FileKind;
use ledger_tools::balance::{Comparison, PatchReport, Rules};

use crate::diagnostics::{self, Shown};
use crate::disk::Disk;
use crate::exit::{Verdict, WrongCall};
use crate::paths;
use crate::running::trial;

/// These are the arguments of `ledger diff`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder before the patch
    old: PathBuf,
    /// The folder after it, whose trials are run on both
    new: PathBuf,
    /// Runs for each combination that is compared, in place of each trial's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// This is the `--format` of `ledger diff`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

/// This is one of the two folders.
struct Folder {
    path: String,
    /// These are its `.ledger` and `.play` files.
    files: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let (old, new) = (Folder::open(&arguments.old)?, Folder::open(&arguments.new)?);
    let changes = match (old.rules(), new.rules()) {
        (Ok(old), Ok(new)) => old.changes_to(&new),
        (old, new) => {
            let broken: Vec<_> = [old.err(), new.err()].into_iter().flatten().flatten().collect();
            return diagnostics::report_errors(&broken, arguments.format == Format::Json);
        }
    };
    let (mut report, mut shown) = (PatchReport { changes, ..PatchReport::default() }, Shown::default());
    let options = trial::options(arguments.runs, false);
    let comparison = Comparison { old_files: &Disk, folders: [&old.path, &new.path], options, drive: &trial::drive };
    let mut checker = Checker::new(&Disk);
    for path in new.files_of(FileKind::Play) {
        let compilation = checker.check(path);
        shown.show_encoding_warnings(&compilation);
        comparison.add_file(&compilation, &mut report);
    }
    match arguments.format {
        Format::Text => prose::print_text(&report)?,
        Format::Markdown => prose::print_markdown(&report)?,
        Format::Json => json::print(&report)?,
    }
    Ok(Verdict::of(report.failing.is_empty()))
}

impl Folder {
    fn open(given: &Path) -> Result<Self> {
        let path = paths::existing(given)?;
        if !path.is_dir() {
            bail!(WrongCall(format!("{} is a file; name the two folders to compare", path.display())));
        }
        Ok(Self { path: path.to_string_lossy().into_owned(), files: paths::sources(&[path])? })
    }

    fn files_of(&self, kind: FileKind) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str).filter(move |path| FileKind::of(path) == Some(kind))
    }

    fn rules(&self) -> Result<Rules, Vec<Compilation>> {
        Rules::read(&self.path, &self.files_of(FileKind::Ledger).collect::<Vec<_>>(), &Disk)
    }
}
