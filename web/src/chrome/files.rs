//! The Files dialog adds, renames, removes, opens and downloads files.

use js_sys::Array;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::{Event, HtmlInputElement, KeyboardEvent, SubmitEvent};

use super::banners::UndoOffer;
use crate::disk;
use crate::icon::{self, Icon};
use crate::state::{App, Direction};

#[derive(Clone, Default, PartialEq)]
struct Row {
    path: String,
    is_removed: bool,
}

/// Gives the rows for a new set of files. No row moves or goes, so that what is under the pointer stays there.
fn updated_rows(old: &[Row], files: &ledger_worker::protocol::Files) -> Vec<Row> {
    let mut rows = old.to_vec();
    let mut gone = (0..old.len()).filter(|&index| !old[index].is_removed && !files.contains_key(&old[index].path));
    for path in files.keys().filter(|&path| !old.iter().any(|row| !row.is_removed && row.path == *path)) {
        let row = Row { path: path.clone(), is_removed: false };
        // A name that comes as another goes is a rename. Otherwise it may be a removed file that has come back.
        match gone.next().or_else(|| old.iter().position(|row| row.path == *path)) {
            Some(index) => rows[index] = row,
            None => rows.push(row),
        }
    }
    gone.for_each(|index| rows[index].is_removed = true);
    rows
}

#[component]
pub fn Files() -> impl IntoView {
    let app = App::get();
    let refusal = RwSignal::new(None::<String>);
    let rows = Memo::new(move |old: Option<&Vec<Row>>| updated_rows(old.map_or(&[], Vec::as_slice), &app.files.read()));
    let count = Memo::new(move |_| rows.read().len());
    let row = move |index| {
        let row = Memo::new(move |_| rows.read().get(index).cloned().unwrap_or_default());
        view! { <FileRow row refusal /> }
    };
    let new_name = NodeRef::<Input>::new();
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let name = new_name.get_untracked().map(|input| input.value()).unwrap_or_default();
        match app.add_file(name.trim()) {
            Ok(()) => app.dialog.set(None),
            Err(reason) => refusal.set(Some(reason)),
        }
    };
    view! {
        <ul class="dialog-body file-list">{move || (0..count.get()).map(row).collect_view()}</ul>
        <div class="file-actions stack">
            <form class="file-row" on:submit=add>
                <input
                    class="field code spacer"
                    data-first=""
                    aria-label="Name of a new file"
                    placeholder="common.ledger or items.csv"
                    autocapitalize="off"
                    spellcheck="false"
                    required
                    node_ref=new_name
                />
                <button class="button"><Icon path=icon::PLUS />"Add file"</button>
            </form>
            // This keeps its height when it is empty, since a full dialog would otherwise shorten the list.
            <div class="file-messages">
                <p class="banner bad" role="alert" hidden=move || refusal.read().is_none()>{move || refusal.get()}</p>
                <UndoOffer hidden=Signal::derive(move || refusal.read().is_some()) />
            </div>
        </div>
        <DiskButtons />
    }
}

#[component]
fn FileRow(row: Memo<Row>, refusal: RwSignal<Option<String>>) -> impl IntoView {
    let app = App::get();
    let path = move || row.get_untracked().path;
    let label = move |verb: &'static str| move || format!("{verb} {}", row.read().path);
    let rename = move |event: Event| {
        // A field that has the focus reports its change even as its dialog goes.
        if let Some(Row { path, .. }) = row.try_get_untracked() {
            refusal.set(app.rename_file(&path, event_target_value(&event).trim()).err());
        }
    };
    let cancel = move |event: KeyboardEvent| {
        let field = event_target::<HtmlInputElement>(&event);
        if event.key() == "Escape" && field.value() != path() {
            event.prevent_default();
            field.set_value(&path());
            refusal.set(None);
        }
    };
    let download = move |_| app.download_file(path());
    let remove = move |_| {
        refusal.set(None);
        app.remove_file(&path());
    };
    let restore = move |_| {
        let is_restored = app.step_change(Direction::Undo, |change| change.touches(&path()));
        refusal.set((!is_restored).then(|| format!("“{}” cannot come back while another file has its name.", path())));
    };
    // Restore stands where Download was, so the second half of a double click on Remove meets nothing.
    view! {
        <li class="file-row" class:removed=move || row.read().is_removed>
            <input
                class="field code spacer"
                aria-label=label("Rename")
                autocapitalize="off"
                spellcheck="false"
                disabled=move || row.read().is_removed
                prop:value=move || row.get().path
                on:change=rename
                on:keydown=cancel
            />
            <button class="button restore" aria-label=label("Restore") on:click=restore>"Restore"</button>
            <button class="button quiet square download" aria-label=label("Download") title="Download" on:click=download>
                <Icon path=icon::DOWNLOAD />
            </button>
            <button class="button quiet square remove" aria-label=label("Remove") title="Remove" on:click=remove>
                <Icon path=icon::TRASH />
            </button>
        </li>
    }
}

#[component]
fn DiskButtons() -> impl IntoView {
    let app = App::get();
    let (file_picker, folder_picker) = (NodeRef::<Input>::new(), NodeRef::<Input>::new());
    let press = |picker: NodeRef<Input>| picker.get_untracked().iter().for_each(|picker| picker.click());
    let picked = move |event: Event| {
        app.open_from_disk(
            event_target::<HtmlInputElement>(&event).files().map(|list| Array::from(&list)).unwrap_or_default(),
        );
    };
    let open_folder = move |_| if disk::can_save_to_folders() { app.pick_folder() } else { press(folder_picker) };
    folder_picker.on_load(|picker| picker.set_webkitdirectory(true));
    view! {
        <div class="dialog-foot" hidden=move || app.folder.read().is_none()>
            <span class="spacer truncate">
                <span class="muted">"Saves to the folder "</span>
                <strong>{move || app.folder.read().as_ref().map(|folder| folder.name.clone())}</strong>
            </span>
            <button class="button" title="Open what is on disk now, as a new draft" on:click=move |_| app.reopen_folder()>
                "Reopen"
            </button>
            <button class="button" on:click=move |_| app.save()>"Save"</button>
        </div>
        <div class="dialog-foot">
            <input type="file" multiple hidden node_ref=file_picker on:change=picked />
            <input type="file" hidden node_ref=folder_picker on:change=picked />
            <button class="button" title="Files or a zip" on:click=move |_| press(file_picker)>
                <Icon path=icon::UPLOAD />
                "Open files"
            </button>
            <button class="button" on:click=open_folder><Icon path=icon::FOLDER />"Open folder"</button>
            <span class="muted spacer"><span class="wide-only">"or drop them here"</span></span>
            <button class="button" title="One zip" on:click=move |_| app.download_zip()>
                <Icon path=icon::DOWNLOAD />
                "Download all"
            </button>
        </div>
    }
}
