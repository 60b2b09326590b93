//! The editors: one CodeMirror view for each file, so that each keeps its own undo history and scroll position.

mod annotations;
mod assist;
pub mod codemirror;
mod commands;
mod edits;
mod element;
mod indentation;
mod language;
mod layer;
mod live;
pub mod offsets;
mod pane;
mod popups;
mod rename;

use std::collections::BTreeMap;

use codemirror::{EditorView, ViewUpdate, array, call, export, function};
pub use edits::Undo;
use layer::Layer;
use ledger_core::syntax::FileKind;
use leptos::prelude::*;
pub use pane::EditorPane;
pub use rename::Rename;
use wasm_bindgen::JsValue;

use crate::browser::object;
use crate::paths;
use crate::state::App;

/// The open views, by path.
type Editors = StoredValue<BTreeMap<String, EditorView>, LocalStorage>;

pub fn provide() {
    provide_context::<Editors>(StoredValue::new_local(BTreeMap::new()));
}

/// One file's view.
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

    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        self.app.files.with_untracked(|files| read(files.get(&self.path).map_or("", String::as_str)))
    }
}

#[component]
fn FileEditor(path: String) -> impl IntoView {
    let app = App::get();
    let layers = [Layer::define(), Layer::define(), Layer::define()];
    let extensions = array([extensions(app, &path), array(layers.iter().map(|layer| layer.extension.clone()))]);
    let text = app.files.with_untracked(|files| JsValue::from_str(files.get(&path).map_or("", String::as_str)));
    let view = EditorView::new(&object(&[("doc", text), ("extensions", extensions)]));
    let editors = app.editors();
    editors.write_value().insert(path.clone(), view.clone());

    let editor = Editor { app, path, view };
    annotations::follow(&editor, layers);
    commands::listen_to_pointer(&editor);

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
            app.files.write().insert(own_path.clone(), update.state().doc().text());
            app.run_soon();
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
        // Room under the cursor for the remark on a line that is half typed.
        call("EditorView.cursorScrollMargin.of", &[object(&[("x", 5.into()), ("y", 54.into())])]),
        export("EditorView.lineWrapping"),
        language::extension(kind),
        popups::extension(app, path),
        indentation::extension(),
        commands::keys(app, path),
    ])
}
