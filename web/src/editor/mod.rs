//! Each file has a CodeMirror view of its own, so that each keeps its own undo history and scroll position.

mod annotations;
mod assist;
pub mod codemirror;
mod commands;
mod dragging;
mod edits;
mod element;
mod following;
mod indentation;
mod language;
mod layer;
mod live;
pub mod numbers;
pub mod offsets;
mod pane;
mod popups;
mod rename;
mod sheet;
mod tabs;
mod tree;

use std::collections::BTreeMap;

use codemirror::{EditorView, ViewUpdate, array, call, export, function};
pub use commands::listen_to_page_keys;
pub use edits::Undo;
use following::Input;
use layer::Layer;
use ledger_core::syntax::FileKind;
use ledger_core::syntax::sheet::is_sheet;
use ledger_worker::protocol::Job;
use leptos::prelude::*;
pub use pane::EditorPane;
pub use rename::Rename;
use wasm_bindgen::JsValue;

use crate::browser::{field, object};
use crate::paths;
use crate::state::App;

/// These are the open views, by path.
type Editors = StoredValue<BTreeMap<String, EditorView>, LocalStorage>;

pub fn provide() {
    provide_context::<Editors>(StoredValue::new_local(BTreeMap::new()));
}

/// An editor is one file's view.
#[derive(Clone)]
pub struct Editor {
    app: App,
    path: String,
    view: EditorView,
}

impl App {
    fn editors(self) -> Editors {
        self.in_context(expect_context)
    }

    pub fn editor(self, path: &str) -> Option<Editor> {
        let view = self.editors().with_value(|editors| editors.get(path).cloned())?;
        Some(Editor { app: self, path: path.to_owned(), view })
    }
}

impl Editor {
    pub fn view(&self) -> &EditorView {
        &self.view
    }

    /// Says whether its text is still as a job had it.
    fn holds_text_of(&self, job: &Job) -> bool {
        self.with_text(|now| job.files.get(&self.path).is_some_and(|then| then == now))
    }

    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        self.app.files.with_untracked(|files| read(files.get(&self.path).map_or("", String::as_str)))
    }
}

#[component]
fn FileEditor(path: String) -> impl IntoView {
    let app = App::get();
    let layers: [Layer; 5] = std::array::from_fn(|_| Layer::define());
    let extensions = array([extensions(app, &path), array(layers.iter().map(|layer| layer.extension.clone()))]);
    let text = app.files.with_untracked(|files| JsValue::from_str(files.get(&path).map_or("", String::as_str)));
    let view = EditorView::new(&object(&[("doc", text), ("extensions", extensions)]));
    let editors = app.editors();
    editors.write_value().insert(path.clone(), view.clone());

    let editor = Editor { app, path, view };
    annotations::follow(&editor, layers);
    commands::listen_to_pointer(&editor);
    if is_sheet(&editor.path) {
        sheet::show_as_grid(&editor);
    }

    let host = NodeRef::<leptos::html::Div>::new();
    let editor = StoredValue::new_local(editor);
    host.on_load(move |host| drop(host.append_child(&editor.read_value().view.dom())));
    on_cleanup(move || {
        let Editor { path, view, .. } = editor.get_value();
        view.destroy();
        editors.try_update_value(|editors| editors.retain(|own, open| *own != path || **open != *view));
    });
    view! { <div class="editor" node_ref=host></div> }
}

fn extensions(app: App, path: &str) -> JsValue {
    let kind = if paths::is_play(path) { FileKind::Play } else { FileKind::Ledger };
    let attributes =
        object(&[("aria-label", path.into()), ("aria-describedby", "editor-keys".into()), ("tabindex", "0".into())]);
    let own_path = path.to_owned();
    let on_update = function(move |update: ViewUpdate, _: JsValue| {
        if update.doc_changed() {
            app.gestures.note_edit();
            app.files.write().insert(own_path.clone(), update.state().doc().text());
            let typed_in = app.editor(&own_path).zip(input_of(&update)).filter(|_| kind == FileKind::Play);
            app.run_soon(move || typed_in.into_iter().for_each(|(editor, input)| editor.land_on_cursor(input)));
        }
        JsValue::UNDEFINED
    });
    array([
        call("lineNumbers", &[]),
        call("history", &[]),
        call("drawSelection", &[]),
        call("highlightSpecialChars", &[]),
        call("search", &[object(&[("top", true.into())])]),
        call("EditorView.contentAttributes.of", &[attributes]),
        call("EditorView.updateListener.of", &[on_update]),
        // This leaves room under the cursor for the remark on a line that is half typed.
        call("EditorView.cursorScrollMargin.of", &[object(&[("x", 5.into()), ("y", 54.into())])]),
        export("EditorView.lineWrapping"),
        match is_sheet(path) {
            true => array([]),
            false => array([
                language::extension(kind),
                popups::extension(app, path),
                indentation::extension(),
                dragging::extension(app, path),
            ]),
        },
        commands::keys(app, path),
    ])
}

/// Says how the user put text in, or gives `None` for any other edit, such as an undo or a drag.
fn input_of(update: &ViewUpdate) -> Option<Input> {
    let transaction = update.transactions().into_iter().next()?;
    // The page's joined edits carry the same event as the text of a phone's keyboard, or of an input method.
    let is_own = transaction.is_user_event(edits::JOINED_EVENT)
        && !field(&field(update, "view"), "compositionStarted").is_truthy();
    let is_input = transaction.is_user_event("input") && !is_own;
    let growth = update.state().doc().length().saturating_sub(update.start_state().doc().length());
    // A line that is typed quickly may end on Enter, which also indents, or on a completion.
    let is_one_key =
        growth <= 1 || !["input.type", "input.paste", "input.drop"].iter().any(|kind| transaction.is_user_event(kind));
    (is_input || transaction.is_user_event("delete")).then_some(if is_one_key { Input::Typed } else { Input::Pasted })
}
