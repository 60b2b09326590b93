//! `ledger unlink` writes the files that a playground link holds.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ledger_core::check::check;
use ledger_core::syntax::FileKind;
use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::share::{self, Link, LinkError, MAX_LINK_BYTES};

use crate::exit::Verdict;
use crate::output::{self, Output, printable};
use crate::{disk, paths, project};

/// This holds the path and text of each file under `content/`.
const CONTENT: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/content.rs"));

/// These are the arguments of `ledger unlink`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A link from the playground or `ledger link`, or - to read it from standard input
    url: String,
    /// Where its files go; made if missing. No file there is ever replaced
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let url = if arguments.url == "-" { read_input()? } else { arguments.url.clone() };
    let files = match share::decode(&url)? {
        Link::Project(project) => project.files,
        Link::Recipe { name, hash, .. } => recipe_files(&name, hash)?,
    };
    ensure!(!files.is_empty(), "this link holds no files");
    let placed = files.into_iter().map(|(name, text)| Ok((destination(&arguments.dir, &name)?, text)));
    let placed: Vec<(PathBuf, String)> = placed.collect::<Result<_>>()?;
    disk::create_all(&placed)?;

    let mut output = Output::styled();
    placed.iter().for_each(|(path, _)| output.line(format_args!("wrote {}", printable(&path.to_string_lossy()))));
    output.finish()?;
    Ok(Verdict::Passed)
}

fn read_input() -> Result<String> {
    // Base64 makes data a third longer, and deflate can add a little.
    let max_bytes = 2 * MAX_LINK_BYTES;
    let mut bytes = Vec::new();
    io::stdin().take(max_bytes as u64 + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    ensure!(bytes.len() <= max_bytes, LinkError::TooLarge);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Gives this release's files for a link that only names a recipe.
fn recipe_files(name: &str, hash: u32) -> Result<BTreeMap<String, String>> {
    let content: BTreeMap<_, _> = CONTENT.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
    let play = content.keys().find(|path| paths::file_name(path).strip_suffix(".play") == Some(name));
    let play =
        play.with_context(|| format!("this link names the recipe `{name}`, which this release does not have"))?;
    let files = project::of(&check(play, &content))?.files;
    if share::recipe_hash(&files) != hash {
        output::aside(format_args!(
            "note: `{name}` has changed since the link was made; these are this release's files"
        ));
    }
    Ok(files)
}

/// Gives the path to write one of a link's files to. The decoder has refused names with `..`, and this refuses those
/// that lead out through the folder's own symbolic links.
fn destination(folder: &Path, name: &str) -> Result<PathBuf> {
    // A stranger's link should not be able to plant a script or a setting.
    ensure!(
        FileKind::of(name).is_some() || is_sheet(name),
        "this link holds {name}, which is not a .ledger or .play file, or a sheet"
    );
    let mut path = folder.to_owned();
    for part in name.split('/') {
        path.push(part);
        ensure!(!path.is_symlink(), "{} is a symbolic link; nothing was written", path.display());
    }
    Ok(path)
}
