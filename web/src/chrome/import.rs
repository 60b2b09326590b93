//! Files from the disk, by picker or by drop.

use js_sys::Uint8Array;
use ledger_core::syntax::MAX_FILE_BYTES;
use ledger_tools::share::MAX_LINK_FILES;
use ledger_worker::protocol::{DecodedFile, Files};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DragEvent, File, FileList};

use crate::decoding::decode;
use crate::paths;
use crate::state::App;
use crate::views::text::plural;

/// Takes files that are dropped anywhere on the page. The signal says whether some are being held over it.
pub fn accept_drops(app: App) -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    let handle = Closure::<dyn Fn(DragEvent)>::new(move |event: DragEvent| {
        let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) else { return };
        event.prevent_default();
        event.stop_propagation();
        dragging.try_set(event.type_() == "dragover");
        if event.type_() == "drop" {
            import(app, data.files());
        }
    })
    .into_js_value();
    // Caught on the way down, or CodeMirror would paste the file into the text.
    for name in ["dragover", "dragleave", "drop"] {
        let _ = window().add_event_listener_with_callback_and_bool(name, handle.unchecked_ref(), true);
    }
    dragging
}

pub fn import(app: App, list: Option<FileList>) {
    let chosen: Vec<_> = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
    if chosen.len() > MAX_LINK_FILES {
        app.dialog.set(None);
        return app.notice.set(Some(format!("Nothing was opened: the limit is {MAX_LINK_FILES} files.")));
    }
    spawn_local(async move {
        let (mut files, mut refusals) = (Files::new(), Vec::new());
        for file in chosen {
            // Notepad adds `.txt` unasked.
            let name = file.name().trim_end_matches(".txt").to_owned();
            match read(&file, &name).await {
                Ok(_) if files.contains_key(&name) => refusals.push(format!("Only the first “{name}” was opened.")),
                Ok(DecodedFile { text, warning }) => {
                    refusals.extend(warning.map(|warning| format!("“{name}”: {warning}.")));
                    files.insert(name, text);
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        app.dialog.set(None);
        if !files.is_empty() {
            open(app, files);
        }
        if !refusals.is_empty() {
            refusals.truncate(5);
            app.notice.set(Some(refusals.join(" ")));
        }
    });
}

async fn read(file: &File, name: &str) -> Result<DecodedFile, String> {
    if paths::objection(name).is_some() {
        return Err(paths::objection(&file.name()).unwrap_or_default());
    }
    let unreadable = |_| format!("“{name}” could not be read.");
    let start = file.slice_with_f64_and_f64(0.0, (MAX_FILE_BYTES + 1) as f64).map_err(unreadable)?;
    let bytes = JsFuture::from(start.array_buffer()).await.map_err(unreadable)?;
    decode(Uint8Array::new(&bytes).to_vec()).await.map_err(|error| format!("“{name}” was not opened: {error}."))
}

/// Rules with a play stand alone, and files of one kind join those that are open. Either way it is a new draft.
fn open(app: App, chosen: Files) {
    let count = chosen.len();
    let play_file = chosen.keys().find(|path| paths::is_play(path)).cloned();
    let rules_file = chosen.keys().find(|path| !paths::is_play(path)).cloned();
    let stands_alone = play_file.is_some() && rules_file.is_some();
    let mut files = if stands_alone { Files::new() } else { app.files.get_untracked() };
    files.extend(chosen);
    app.open_files(files, play_file.unwrap_or_else(|| app.play_file.get_untracked()));
    if let Some(path) = rules_file.filter(|_| !stands_alone) {
        app.show_file(&path);
    }
    app.notify(format!("Opened {} as a new draft", plural(count as u32, "file")));
}
