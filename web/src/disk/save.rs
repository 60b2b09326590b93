//! This module downloads the project as a zip, and saves it back to its folder.

use js_sys::Uint8Array;
use ledger_core::syntax::MAX_FILE_BYTES;
use ledger_worker::protocol::Files;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use super::open::text_of;
use crate::browser::{self, object};
use crate::script::DISK;
use crate::state::{App, Folder, fingerprint};
use crate::views::text::plural;
use crate::{cookbook, paths};

impl App {
    pub fn download_zip(self) {
        let files = self.files.get_untracked();
        let name = format!("{}.zip", cookbook::title(&files, &self.play_file.read_untracked()));
        let by_path =
            |all: &Files| object(&all.iter().map(|(path, text)| (path.as_str(), text.into())).collect::<Vec<_>>());
        let arguments = [by_path(&files), by_path(&self.forms.read_value())];
        spawn_local(async move {
            match DISK.call("zip", &arguments).await {
                Ok(bytes) => browser::download_part(&name, &bytes),
                Err(reason) => self.notify(format!("No zip was made: {reason}. Each file can still be downloaded.")),
            }
        });
    }

    pub fn download_file(self, path: String) {
        let Some(text) = self.files.read_untracked().get(&path).cloned() else { return };
        let Some(form) = self.forms.read_value().get(&path).cloned() else {
            return browser::download(paths::file_name(&path), &text);
        };
        spawn_local(async move {
            // If the script cannot be had, the sheet matters more than its line ends.
            let content = in_form(&text, &path, &form).await.unwrap_or_else(|_| text.into());
            browser::download_part(paths::file_name(&path), &content);
        });
    }

    /// Saves to the project's folder. Where there is none, it makes sure that the draft is kept, and says so.
    pub fn save(self) {
        let Some(folder) = self.folder.get_untracked() else {
            if self.draft_deleted.get_untracked() {
                self.start_draft();
            }
            self.run_now();
            if self.storage_trouble.get_untracked().is_none() {
                self.notify("Your edits are kept in this browser as you type");
            }
            return;
        };
        if self.is_saving.try_update(|is_saving| std::mem::replace(is_saving, true)) == Some(false) {
            spawn_local(async move {
                self.save_to(folder).await;
                self.is_saving.set(false);
            });
        }
    }

    async fn save_to(self, mut folder: Folder) {
        let (opened, files) = (self.opened.get_untracked(), self.files.get_untracked());
        let outcome = write_changes(&mut folder, &files, &self.forms.get_value()).await;
        let name = folder.name.clone();
        if self.opened.get_untracked() == opened {
            self.folder.set(Some(folder));
            self.keep_draft();
        }
        let trouble = match outcome {
            Ok(Outcome { saved, conflicts }) if conflicts.is_empty() => {
                self.notify(format!("Saved {} to {name}", plural(saved, "change")));
                None
            }
            Ok(Outcome { conflicts, .. }) => Some(format!(
                "Not saved, since it has changed on disk: {}. Your text is kept in this draft. To see what is on disk, choose Reopen under Files.",
                conflicts.join(", ")
            )),
            Err(reason) => Some(format!("Saving to {name} stopped: {reason}. Your text is kept in this draft.")),
        };
        if trouble.is_some() {
            self.dialog.set(None);
        }
        self.notice.set(trouble);
    }
}

#[derive(Default)]
struct Outcome {
    saved: u32,
    /// These are the paths that were left alone, because something else has changed them.
    conflicts: Vec<String>,
}

/// Brings the folder in line with the files, and notes each file in `folder` as soon as it has been written.
async fn write_changes(folder: &mut Folder, files: &Files, forms: &Files) -> Result<Outcome, String> {
    let handle = DISK.call("recallFolder", &[folder.id.as_str().into()]).await?;
    // On most disks, a name that has only changed its case is the same file, so the old one must go first.
    let is_recased = |old: &&String| files.keys().any(|new| new.to_lowercase() == old.to_lowercase());
    let (recased, removed): (Vec<_>, Vec<_>) = folder.removed(files).partition(is_recased);
    let paths: Vec<_> = recased.into_iter().chain(folder.unsaved(files)).chain(removed).cloned().collect();
    let mut outcome = Outcome::default();
    for path in paths {
        let text = files.get(&path);
        // A removal may be half of a rename whose other half was refused.
        if text.is_none() && !outcome.conflicts.is_empty() {
            break;
        }
        if !write_file(&handle, &path, text, forms.get(&path), folder.seen.get(&path)).await? {
            outcome.conflicts.push(path);
            continue;
        }
        outcome.saved += 1;
        match text {
            Some(text) => folder.seen.insert(path, fingerprint(text)),
            None => folder.seen.remove(&path),
        };
    }
    Ok(outcome)
}

/// Writes a file, or removes it if there is no text. It gives false, and does nothing, if the file is not as last seen.
async fn write_file(
    handle: &JsValue,
    path: &str,
    text: Option<&String>,
    form: Option<&String>,
    seen: Option<&String>,
) -> Result<bool, String> {
    let bytes = DISK.call("readFile", &[handle.clone(), path.into(), (MAX_FILE_BYTES + 1).into()]).await?;
    let has_crlf = bytes.dyn_ref::<Uint8Array>().is_some_and(|bytes| bytes.to_vec().contains(&b'\r'));
    let line_end = if has_crlf { "\r\n" } else { "\n" };
    let on_disk = match bytes.is_null() {
        true => None,
        false => match text_of(bytes).await {
            Ok(file) => Some(file.text),
            Err(_) => return Ok(false),
        },
    };
    if on_disk.as_ref() == text {
        return Ok(true);
    }
    if on_disk.as_deref().map(fingerprint).as_ref() != seen {
        return Ok(false);
    }
    let text = match (text, form) {
        (Some(text), Some(form)) => in_form(text, path, form).await?,
        (Some(text), None) => text.replace('\n', line_end).into(),
        (None, _) => JsValue::NULL,
    };
    DISK.call("writeFile", &[handle.clone(), path.into(), text]).await.map(|_| true)
}

/// Gives a sheet's text with the byte order mark and the line ends that it was read with.
async fn in_form(text: &str, path: &str, form: &str) -> Result<JsValue, String> {
    DISK.call("inForm", &[text.into(), path.into(), form.into()]).await
}
