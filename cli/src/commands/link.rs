//! `ledger link` prints a link that opens a file in the playground.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use ledger_core::check::{Compilation, Files, check};
use ledger_core::syntax::FileKind;

use crate::disk::Disk;
use crate::exit::Verdict;
use crate::project::{self, LOCAL_PLAYGROUND};
use crate::{diagnostics, output, paths};

/// These are the arguments of `ledger link`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A .play or .ledger file; the link holds it and every file that it reads
    file: PathBuf,
    /// The playground's address [default: the one that `cargo xtask serve` starts]
    #[arg(long, value_name = "URL")]
    base: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let (kind, path) = paths::file(&arguments.file)?;
    Disk.read(&path).map_err(|cause| anyhow!("cannot read {path}: {cause}"))?;
    let with_plays = (kind == FileKind::Ledger).then(|| plays_of(&path)).flatten();
    let compilation = with_plays.unwrap_or_else(|| check(&path, &Disk));
    if compilation.has_errors() {
        // A broken file is a fair thing to share, when asking what is wrong with it.
        diagnostics::show(&compilation.sources, &compilation.diagnostics);
        output::aside("note: the link holds the files as they are, errors included");
    } else {
        diagnostics::show_encoding_warnings([&compilation]);
    }

    let base = arguments.base.as_deref().unwrap_or(LOCAL_PLAYGROUND);
    let link = project::of(&compilation).and_then(|project| project::link(&project, base));
    output::print_raw(link.with_context(|| format!("cannot make a link of {path}"))?)?;
    if arguments.base.is_none() {
        output::aside("note: that address is this machine's own; name a hosted playground with --base");
    }
    Ok(Verdict::Passed)
}

/// Checks the `.play` of the same name, if there is one and it reads this catalog.
fn plays_of(ledger: &str) -> Option<Compilation> {
    let compilation = check(&paths::play_beside(ledger)?, &Disk);
    let reads_it = compilation.sources.iter().any(|(_, source)| Disk.identity(&source.path) == Disk.identity(ledger));
    reads_it.then_some(compilation)
}
