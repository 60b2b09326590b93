//! `ledger fmt` rewrites files in the standard layout.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use ledger_core::syntax::{FileId, FileKind, Source, Sources, decode};
use ledger_tools::ide::format;

use crate::exit::Verdict;
use crate::output::{self, Output, counted, marked, printable};
use crate::{diagnostics, disk, paths};

/// These are the arguments of `ledger fmt`.
#[derive(clap::Args)]
pub struct Arguments {
    /// .ledger and .play files, or folders of them
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; fail if a file would change
    #[arg(long)]
    check: bool,
}

/// A `Finding` is what formatting found one file to be.
enum Finding {
    Tidy,
    /// The number of the first line that differs.
    Untidy(usize),
    /// The file is untidy, but its encoding is a guess.
    NotUnicode,
    Broken,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let paths = paths::sources(&arguments.paths)?;
    let mut output = Output::styled();
    let (mut untidy, mut not_unicode, mut broken) = (0, 0, 0);
    for path in &paths {
        let finding = format_file(path, arguments.check).unwrap_or_else(|error| {
            output::error(format!("{error:#}"));
            Finding::Broken
        });
        match finding {
            Finding::Tidy => {}
            Finding::NotUnicode => not_unicode += 1,
            Finding::Broken => broken += 1,
            Finding::Untidy(line) => {
                untidy += 1;
                let path = printable(path);
                output.line(if arguments.check {
                    format!("{path}:{line}: not formatted")
                } else {
                    format!("formatted {path}")
                });
                output.show();
            }
        }
    }

    let mut parts = vec![counted(paths.len(), "file")];
    parts.extend((untidy > 0).then(|| format!("{untidy} {}", if arguments.check { "to format" } else { "changed" })));
    parts.extend((broken > 0).then(|| format!("{broken} left alone for errors")));
    parts.extend((not_unicode > 0).then(|| format!("{not_unicode} left alone until saved as UTF-8")));
    parts.extend((untidy + not_unicode + broken == 0).then(|| "all formatted".to_owned()));
    let passed = not_unicode + broken == 0 && !(arguments.check && untidy > 0);
    output.line(marked(passed, parts.join(", ")));
    output.finish()?;
    Ok(Verdict::of(passed))
}

/// Formats one file, and writes it back unless `only_check` is set.
fn format_file(path: &str, only_check: bool) -> Result<Finding> {
    let unreadable = |cause: String| anyhow!("cannot read {path}: {cause}");
    let bytes = disk::read_bytes(Path::new(path)).map_err(|error| unreadable(disk::cause(&error)))?;
    let mut sources = Sources::default();
    let file = decode(&bytes).map_err(|error| unreadable(error.to_string()))?;
    let (text, source) = (file.text.clone(), Source::new(path.to_owned(), file));
    let encoding_warning = source.encoding_warning(FileId(0));
    sources.add(source);
    diagnostics::show(&sources, encoding_warning.as_slice());
    let formatted = match format(&text, FileKind::of(path).unwrap_or(FileKind::Ledger)) {
        Ok(formatted) if formatted == text => return Ok(Finding::Tidy),
        // Writing the text back would make a wrong guess permanent.
        Ok(_) if encoding_warning.is_some() => return Ok(Finding::NotUnicode),
        Ok(formatted) => formatted,
        Err(errors) => {
            diagnostics::show(&sources, &errors);
            return Ok(Finding::Broken);
        }
    };
    let same = text.split_inclusive('\n').zip(formatted.split_inclusive('\n')).take_while(|(old, new)| old == new);
    let line = same.count() + 1;
    if !only_check {
        // A checkout's line ends are its own business. In UTF-16 a zero byte stands between the two.
        let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n") || bytes.windows(3).any(|run| run == b"\r\0\n");
        let saved = if has_crlf { formatted.replace('\n', "\r\n") } else { formatted };
        disk::replace(Path::new(path), &saved)
            .map_err(|error| anyhow!("cannot write {path}: {}", disk::cause(&error)))?;
    }
    Ok(Finding::Untidy(line))
}
