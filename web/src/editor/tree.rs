//! The tree lists the files of one kind under their folders, where there are too many for tabs.

use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::tabs::{FileName, ProblemCount, keep_in_view};
use crate::icon::{self, Icon};
use crate::paths;
use crate::state::App;

/// Gives the path of each row in view. A folder's path ends in `/`.
fn visible_rows(files: &[String], folded: &[String]) -> Vec<String> {
    let mut rows = Vec::new();
    let mut previous = "";
    for path in files {
        let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        let new_rows = folders.filter(|folder| !previous.starts_with(folder)).chain([path.as_str()]);
        let is_hidden = |row: &str| folded.iter().any(|folder| row != folder && row.starts_with(folder));
        rows.extend(new_rows.filter(|row| !is_hidden(row)).map(str::to_owned));
        previous = path;
    }
    rows
}

#[component]
pub fn FileTree(
    files: Memo<Vec<String>>,
    shown: RwSignal<String>,
    label: &'static str,
    on_choose: Callback<()>,
) -> impl IntoView {
    let app = App::get();
    let folded = RwSignal::new(Vec::<String>::new());
    // Folding the open file's own folder is allowed, and lasts until another file is opened.
    Effect::new(move || shown.with(|shown| folded.write().retain(|folder| !shown.starts_with(folder))));
    let rows = Memo::new(move |_| visible_rows(&files.read(), &folded.read()));
    let list = NodeRef::<leptos::html::Div>::new();
    keep_in_view(list, shown);

    let row = move |path: String| {
        let is_folder = path.ends_with('/');
        let name = paths::file_name(path.trim_end_matches('/')).to_owned();
        let depth = path.trim_end_matches('/').matches('/').count();
        let own = StoredValue::new(path.clone());
        let is_folded = move || folded.read().contains(&own.read_value());
        let is_shown = move || *shown.read() == *own.read_value();
        let takes_focus = move || is_shown() || is_folded() && shown.read().starts_with(&*own.read_value());
        let press = move |_| {
            let path = own.get_value();
            if !is_folder {
                app.show_file(&path);
                on_choose.run(());
            } else if untrack(is_folded) {
                folded.write().retain(|folder| *folder != path);
            } else {
                folded.write().push(path);
            }
        };
        view! {
            <button
                class="tree-row"
                role="treeitem"
                title=own.get_value()
                style=format!("--depth: {depth}")
                {..custom_attribute("aria-level", (depth + 1).to_string())}
                aria-expanded=move || is_folder.then(|| (!is_folded()).to_string())
                aria-selected=move || is_shown().to_string()
                tabindex=move || if takes_focus() { "0" } else { "-1" }
                on:click=press
            >
                {is_folder.then(|| view! { <Icon path=icon::CHEVRON /> })}
                <FileName name />
                <ProblemCount path />
            </button>
        }
    };
    view! {
        <div class="tree" role="tree" aria-label=label node_ref=list on:keydown=step_through_tree>
            <For each=move || rows.get() key=Clone::clone children=row />
        </div>
    }
}

/// Handles the tree's keys. Right opens a folder, and Left folds it or goes to the folder above.
fn step_through_tree(event: KeyboardEvent) {
    let row = event_target::<HtmlElement>(&event);
    let level = |row: &Element| row.get_attribute("aria-level").and_then(|level| level.parse::<u32>().ok());
    let mut rows_above = std::iter::successors(row.previous_element_sibling(), Element::previous_element_sibling);
    let next = match (event.key().as_str(), row.get_attribute("aria-expanded").as_deref()) {
        ("ArrowRight", Some("false")) | ("ArrowLeft", Some("true")) => {
            row.click();
            None
        }
        ("ArrowDown", _) | ("ArrowRight", Some(_)) => row.next_element_sibling(),
        ("ArrowUp", _) => rows_above.next(),
        ("ArrowLeft", _) => rows_above.find(|above| level(above) < level(&row)),
        ("Home", _) => row.parent_element().and_then(|tree| tree.first_element_child()),
        ("End", _) => row.parent_element().and_then(|tree| tree.last_element_child()),
        _ => return,
    };
    event.prevent_default();
    if let Some(next) = next {
        let _ = next.unchecked_into::<HtmlElement>().focus();
    }
}
