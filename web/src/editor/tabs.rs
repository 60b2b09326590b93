//! The tabs name the files of one kind. This module also has the parts that they share with the tree.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, ResizeObserver, WheelEvent};

use super::codemirror::function;
use crate::chrome::{failure_count, step_through_tabs};
use crate::state::App;

/// With more tabs than this, their extensions are left out to make room.
const MAX_FULL_NAMES: usize = 3;

#[component]
pub fn FileTabs(files: Memo<Vec<String>>, shown: RwSignal<String>, label: &'static str) -> impl IntoView {
    let app = App::get();
    let strip = NodeRef::<Div>::new();
    keep_in_view(strip, shown);
    let tab = move |path: String| {
        let own = StoredValue::new(path.clone());
        let is_shown = move || *shown.read() == *own.read_value();
        view! {
            <button
                class="tab"
                role="tab"
                title=own.get_value()
                aria-selected=move || is_shown().to_string()
                tabindex=move || if is_shown() { "0" } else { "-1" }
                on:click=move |_| app.show_file(&own.get_value())
            >
                <FileName name=path.clone() />
                <ProblemCount path />
            </button>
        }
    };
    // Most wheels only turn up and down.
    let scroll_sideways = move |event: WheelEvent| {
        if let Some(strip) = strip.get_untracked() {
            strip.scroll_by_with_x_and_y(event.delta_y(), 0.0);
        }
    };
    view! {
        <div
            class="tabs file-tabs"
            class:crowded=move || { files.read().len() > MAX_FULL_NAMES }
            role="tablist"
            aria-label=label
            node_ref=strip
            on:keydown=step_through_tabs
            on:wheel=scroll_sideways
        >
            <For each=move || files.get() key=Clone::clone children=tab />
        </div>
    }
}

/// This is a name whose extension can be hidden from the eye and still be read out.
#[component]
pub fn FileName(name: String) -> impl IntoView {
    let extension = [".ledger", ".play"].into_iter().find(|extension| name.ends_with(extension)).unwrap_or_default();
    let stem = name[..name.len() - extension.len()].to_owned();
    view! { <span class="truncate">{stem}<span class="extension">{extension}</span></span> }
}

/// This badge counts what is wrong in a file, or in all the files of a folder whose path ends in `/`.
#[component]
pub fn ProblemCount(path: String) -> impl IntoView {
    let app = App::get();
    let path = StoredValue::new(path);
    let is_own = move |file: &str| {
        path.with_value(|path| if path.ends_with('/') { file.starts_with(path) } else { file == path })
    };
    let errors = Memo::new(move |_| {
        let problems = app.problems.get();
        let all = problems.iter().flat_map(|problems| &problems.list);
        all.filter(|problem| problem.is_error && is_own(&problem.path)).count()
    });
    view! {
        {failure_count(is_own)}
        <span class="chip bad" hidden=move || errors.get() == 0>
            {move || errors.get().to_string()}
            <span class="visually-hidden">" to fix"</span>
        </span>
    }
}

/// Scrolls a list to its selected item whenever the open file, or the list's size, changes.
pub fn keep_in_view(list: NodeRef<Div>, shown: RwSignal<String>) {
    let scroll = move || list.try_get_untracked().flatten().and_then(|list| scroll_to_selected(&list));
    Effect::new(move || {
        shown.track();
        request_animation_frame(move || _ = scroll());
    });
    list.on_load(move |list| {
        let on_resize = function(move |_: JsValue, _: JsValue| scroll().is_some().into());
        if let Ok(observer) = ResizeObserver::new(on_resize.unchecked_ref()) {
            observer.observe(&list);
        }
    });
}

/// Scrolls only the list. The browser's `scrollIntoView` would also scroll the article around an embedded page.
fn scroll_to_selected(list: &Element) -> Option<()> {
    let item = list.query_selector("[aria-selected=true]").ok()??.get_bounding_client_rect();
    let frame = list.get_bounding_client_rect();
    let overhang = |before: f64, after: f64| if before < 0.0 { before } else { after.max(0.0).min(before) };
    list.scroll_by_with_x_and_y(
        overhang(item.left() - frame.left(), item.right() - frame.right()),
        overhang(item.top() - frame.top(), item.bottom() - frame.bottom()),
    );
    Some(())
}
