//! `ledger unlink`

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ledger_engine::tooling::FileKind;
use ledger_engine::tooling::share::{self, Link, LinkError, MAX_LINK_BYTES};

use crate::disk;
use crate::exit::Verdict;
use crate::output::{Output, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// A link from the playground or `ledger link`, or - to read it from standard input
    url: String,
    /// Where its files go; made if missing. No file there is ever replaced
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let url = if arguments.url == "-" { read_input()? } else { arguments.url.clone() };
    let files = files_of(share::decode(&url)?)?;
    ensure!(!files.is_empty(), "this link holds no files");
    let placed = files.into_iter().map(|(name, text)| Ok((place(&arguments.dir, &name)?, text)));
    let placed: Vec<(PathBuf, String)> = placed.collect::<Result<_>>()?;
    disk::create_all(&placed)?;

    let mut output = Output::styled();
    placed.iter().for_each(|(path, _)| output.line(format_args!("wrote {}", printable(&path.to_string_lossy()))));
    output.finish()?;
    Ok(Verdict::Passed)
}

fn read_input() -> Result<String> {
    // Base64 makes data a third longer, and deflate can add a little.
    let most = 2 * MAX_LINK_BYTES;
    let mut bytes = Vec::new();
    io::stdin().take(most as u64 + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    ensure!(bytes.len() <= most, LinkError::TooLarge);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn files_of(link: Link) -> Result<BTreeMap<String, String>> {
    match link {
        Link::Project(project) => Ok(project.files),
        Link::Recipe { name, .. } => {
            bail!("this link only names the cookbook's `{name}`; open it in the playground and download the files")
        }
    }
}

/// The decoder has refused names that climb out. What is left is a way out through the folder's own symbolic links.
fn place(folder: &Path, name: &str) -> Result<PathBuf> {
    // A stranger's link should not be able to plant a script or a setting.
    ensure!(FileKind::of(name).is_some(), "this link holds {name}, which is not a .ledger or .play file");
    let mut path = folder.to_owned();
    for part in name.split('/') {
        path.push(part);
        ensure!(!path.is_symlink(), "{} is a symbolic link; nothing was written", path.display());
    }
    Ok(path)
}
