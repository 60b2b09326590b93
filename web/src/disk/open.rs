//! This module opens the files, zips and folders that are picked or dropped.

use js_sys::{Array, Uint8Array};
use ledger_core::syntax::MAX_FILE_BYTES;
use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::share::MAX_LINK_FILES;
use ledger_worker::protocol::{DecodedFile, Files};
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::DragEvent;

use crate::browser::{self, field, object};
use crate::decoding::decode;
use crate::project::with_plain_line_ends;
use crate::script::{self, DISK};
use crate::state::{App, Folder, fingerprint};
use crate::views::text::plural;
use crate::{drafts, paths};

/// The files that are opened together may hold, or inflate to, this many bytes.
const MAX_TOTAL_BYTES: usize = 32 << 20;
const MAX_REMARKS: usize = 5;

pub fn can_save_to_folders() -> bool {
    !field(&window(), "showDirectoryPicker").is_undefined()
}

/// Takes files that are dropped anywhere on the page. The signal says whether some are being held over it.
pub fn accept_drops(app: App) -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    let handle = Closure::<dyn Fn(DragEvent)>::new(move |event: DragEvent| {
        let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) else { return };
        event.prevent_default();
        event.stop_propagation();
        dragging.try_set(event.type_() == "dragover");
        if event.type_() == "drop" {
            // The browser empties the list as soon as this handler returns. Only a folder needs its entry.
            let source = |item: JsValue| {
                let entry = browser::call_method(&item, "webkitGetAsEntry", &[]).ok();
                let folder = entry.filter(|entry| field(entry, "isDirectory").is_truthy());
                folder.or_else(|| browser::call_method(&item, "getAsFile", &[]).ok().filter(JsValue::is_truthy))
            };
            app.open_from_disk(Array::from(&field(&data, "items")).iter().filter_map(source).collect());
        }
    })
    .into_js_value();
    // These are caught on the way down, or CodeMirror would paste the file into the text.
    for name in ["dragover", "dragleave", "drop"] {
        let _ = window().add_event_listener_with_callback_and_bool(name, handle.unchecked_ref(), true);
    }
    dragging
}

/// This is what could be read of the things that were chosen.
#[derive(Default)]
struct Reading {
    files: Files,
    forms: Files,
    /// These are sentences about the files that were left out, or whose encoding was guessed.
    remarks: Vec<String>,
    /// This says whether the files came in a zip or a folder.
    is_whole_project: bool,
}

impl App {
    /// Opens a list of the browser's `File` and `FileSystemDirectoryEntry` objects.
    pub fn open_from_disk(self, sources: Array) {
        if sources.length() > 0 {
            spawn_local(async move { self.open_reading(read(sources).await, None) });
        }
    }

    /// Asks for a folder, and opens it so that it can be saved back to.
    pub fn pick_folder(self) {
        let picked = browser::call_method(&window(), "showDirectoryPicker", &[object(&[("mode", "readwrite".into())])]);
        spawn_local(async move {
            match script::settle(picked).await {
                Ok(handle) => self.open_folder(Ok(handle)).await,
                Err(error) if field(&error, "name") == "AbortError" => {}
                Err(error) => self.open_reading(Err(script::reason(&error)), None),
            }
        });
    }

    /// Opens the project's folder as it now stands. That is a new draft, so the present one keeps its edits.
    pub fn reopen_folder(self) {
        if let Some(folder) = self.folder.get_untracked() {
            spawn_local(async move { self.open_folder(DISK.call("recallFolder", &[folder.id.into()]).await).await });
        }
    }

    async fn open_folder(self, handle: Result<JsValue, String>) {
        let id = drafts::new_id();
        let name = handle.as_ref().ok().and_then(|handle| field(handle, "name").as_string()).unwrap_or_default();
        let reading = async {
            let handle = handle?;
            DISK.call("keepFolder", &[id.as_str().into(), handle.clone()]).await?;
            read(Array::of1(&handle)).await
        };
        let reading = reading.await;
        let mut folder = Folder { id, name, seen: Files::new() };
        let files = reading.iter().flat_map(|reading| &reading.files);
        folder.seen.extend(files.map(|(path, text)| (path.clone(), fingerprint(text))));
        self.open_reading(reading, Some(folder));
    }

    fn open_reading(self, reading: Result<Reading, String>, folder: Option<Folder>) {
        self.dialog.set(None);
        let opened = reading.and_then(|Reading { files, forms, remarks, is_whole_project }| {
            match (files.is_empty(), remarks.is_empty()) {
                (true, true) => Err("there is no .ledger or .play file there".to_owned()),
                (true, false) => Ok(remarks),
                (false, _) => self.open_chosen(files, forms, is_whole_project, folder).map(|()| remarks),
            }
        });
        let mut remarks = opened.unwrap_or_else(|reason| vec![format!("Nothing was opened: {reason}.")]);
        if remarks.len() > MAX_REMARKS {
            let others = remarks.drain(MAX_REMARKS..).len() as u32;
            remarks.push(format!("The same goes for {}.", plural(others, "other file")));
        }
        if !remarks.is_empty() {
            self.notice.set(Some(remarks.join(" ")));
        }
    }

    /// A zip, a folder, or rules with a play stand alone. Other loose files join those that are open.
    fn open_chosen(
        self,
        chosen: Files,
        chosen_forms: Files,
        is_whole_project: bool,
        folder: Option<Folder>,
    ) -> Result<(), String> {
        let count = plural(chosen.len() as u32, "file");
        let outermost = |is_own: fn(&str) -> bool| {
            chosen.keys().filter(|path| is_own(path)).min_by_key(|path| path.matches('/').count()).cloned()
        };
        let [play_file, rules_file, sheet] = [paths::is_play, paths::is_rules, is_sheet].map(outermost);
        let stands_alone = is_whole_project || play_file.is_some() && rules_file.is_some();
        let (mut files, mut forms, folder) = if stands_alone {
            (Files::new(), Files::new(), folder)
        } else {
            (self.files.get_untracked(), self.forms.get_value(), self.folder.get_untracked())
        };
        files.extend(chosen);
        forms.extend(chosen_forms);
        if files.len() > MAX_LINK_FILES {
            return Err(format!("the limit is {MAX_LINK_FILES} files"));
        }
        self.open_files(files, forms, play_file.unwrap_or_else(|| self.play_file.get_untracked()), folder);
        if let Some(path) = rules_file.or(sheet).filter(|_| !stands_alone) {
            self.show_file(&path);
        }
        self.notify(format!("Opened {count} as a new draft"));
        Ok(())
    }
}

async fn read(sources: Array) -> Result<Reading, String> {
    // One byte over the limit is read, so that the decoder refuses a file that is too long.
    let limits = [("files", MAX_LINK_FILES), ("fileBytes", MAX_FILE_BYTES + 1), ("totalBytes", MAX_TOTAL_BYTES)];
    let limits = object(&limits.map(|(name, limit)| (name, limit.into())));
    let gathered = DISK.call("gather", &[sources.into(), limits]).await?;
    let mut reading =
        Reading { is_whole_project: field(&gathered, "isWholeProject").is_truthy(), ..Reading::default() };
    for found in Array::from(&field(&gathered, "files")) {
        let path = field(&found, "path").as_string().unwrap_or_default();
        if let Some(objection) = paths::objection(&path) {
            reading.remarks.push(objection);
        } else if reading.files.contains_key(&path) {
            reading.remarks.push(format!("Only the first “{path}” was opened."));
        } else {
            match text_of(field(&found, "bytes")).await {
                Ok(DecodedFile { text, warning }) => {
                    reading.remarks.extend(warning.map(|warning| format!("“{path}”: {warning}.")));
                    reading.forms.extend(field(&found, "form").as_string().map(|form| (path.clone(), form)));
                    reading.files.insert(path, with_plain_line_ends(text));
                }
                Err(reason) => reading.remarks.push(format!("“{path}” was not opened: {reason}.")),
            }
        }
    }
    if let Some(count) = field(&gathered, "sheetsLeftOut").as_f64().filter(|&count| count > 0.0) {
        reading
            .remarks
            .push(format!("To save room, {} that no table reads stayed closed.", plural(count as u32, "sheet")));
    }
    Ok(reading)
}

/// Decodes the script's `Uint8Array`. Anything else stands for a file that could not be read.
pub(super) async fn text_of(bytes: JsValue) -> Result<DecodedFile, String> {
    decode(bytes.dyn_into::<Uint8Array>().map_err(|_| "it could not be read")?.to_vec()).await
}
