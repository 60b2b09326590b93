//! This module runs the engine's editor services on the text as it stands now, broken or not.

use std::ops::Range;

use ledger_core::syntax::FileKind;
use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::ide::{Location, Workspace, format};

use crate::protocol::{Edit, Files, Response, Service};

pub fn answer(files: &Files, path: &str, offset: u32, service: Service) -> Response {
    let paths: Vec<_> = files.keys().map(String::as_str).collect();
    let workspace = || Workspace::new(&paths, files);
    match service {
        Service::Complete => Response::Completions(workspace().complete(path, offset)),
        Service::Hover => Response::Hover(workspace().hover(path, offset)),
        Service::Definition => Response::Places(workspace().definition(path, offset).into_iter().collect()),
        Service::References => Response::Places(workspace().references(path, offset)),
        Service::Renamable => Response::Places(workspace().renamable(path, offset).into_iter().collect()),
        Service::Rename(name) => Response::Edits(
            workspace()
                .rename(path, offset, &name)
                .map(|edits| edits.into_iter().map(|edit| replace(edit.location, edit.text)).collect()),
        ),
        Service::Format if is_sheet(path) => Response::Edits(Ok(Vec::new())),
        Service::Format => Response::Edits(reformat(path, files.get(path).map_or("", String::as_str))),
    }
}

fn replace(Location { path, start, end }: Location, text: String) -> Edit {
    Edit { path, range: start..end, text }
}

/// Formats a file by editing single lines where it can, so that the cursor and the marks stay where they are.
fn reformat(path: &str, old: &str) -> Result<Vec<Edit>, String> {
    let new = format(old, FileKind::of(path).unwrap_or(FileKind::Ledger))
        .map_err(|_| "the file has a syntax error to fix first".to_owned())?;
    let edit = |range: Range<usize>, text: &str| Edit {
        path: path.to_owned(),
        range: range.start as u32..range.end as u32,
        text: text.to_owned(),
    };
    let (mut edits, mut at) = (Vec::new(), 0);
    let mut new_lines = new.split_inclusive('\n').peekable();
    for line in old.split_inclusive('\n') {
        // Formatting keeps the order of lines, and adds or drops only blank ones.
        let mut text = String::new();
        if line.trim().is_empty() {
            text.extend(new_lines.next_if(|new| new.trim().is_empty()));
        } else {
            text.extend(std::iter::from_fn(|| new_lines.next_if(|new| new.trim().is_empty())));
            text.extend(new_lines.next());
        }
        if text != line {
            edits.push(edit(at..at + line.len(), &text));
        }
        at += line.len();
    }
    if new_lines.peek().is_some() {
        edits.push(edit(at..at, &new_lines.collect::<String>()));
    }
    Ok(edits)
}
