//! `ledger new` starts a recipe that passes.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ledger_tools::share::is_safe_path;

use crate::exit::{Verdict, WrongCall};
use crate::{disk, output};

const LEDGER: &str = include_str!("starter.ledger");
const PLAY: &str = include_str!("starter.play");

/// These are the arguments of `ledger new`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The recipe's name, such as parry or rules/parry
    name: String,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let given = arguments.name.replace('\\', "/");
    let stem = given.strip_suffix(".ledger").or(given.strip_suffix(".play")).unwrap_or(&given);
    let name = stem.rsplit('/').next().unwrap_or(stem);
    // The name goes into a `catalog` line, and should later fit a link.
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-.".contains(letter);
    if !is_safe_path(name) || name.starts_with(['.', ' ']) || name.contains(|c: char| c.is_ascii() && !is_plain(c)) {
        bail!(WrongCall(format!("`{name}` cannot name a recipe; use letters, digits, `-` and `_`")));
    }
    let is_bare = name.chars().all(|letter| is_plain(letter) && letter != ' ');
    let catalog = if is_bare { format!("{name}.ledger") } else { format!("\"{name}.ledger\"") };

    let (ledger, play) = (format!("{stem}.ledger"), format!("{stem}.play"));
    disk::create_all(&[
        (PathBuf::from(&ledger), LEDGER.replacen("Starter", name, 1)),
        (PathBuf::from(&play), PLAY.replacen("starter.ledger", &catalog, 1)),
    ])?;
    let argument = if play.contains(' ') { format!("\"{play}\"") } else { play.clone() };
    output::print(format_args!("wrote {ledger} and {play}\nrun it with: ledger play --watch {argument}"))?;
    Ok(Verdict::Passed)
}
