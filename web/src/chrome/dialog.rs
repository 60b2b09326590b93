//! The page has one modal dialog. The browser keeps the focus inside it, closes it on Escape, and gives the focus back.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, PointerEvent};

use super::banners::Toast;
use super::files::Files;
use super::gallery::Gallery;
use super::help::Help;
use super::share::Share;
use crate::editor::Rename;
use crate::icon::{self, Icon};
use crate::state::{App, Dialog};

/// Focuses the control that is marked `data-first`, and selects its text so that typing replaces it.
fn focus_first(dialog: &HtmlElement) {
    if let Ok(Some(first)) = dialog.query_selector("[data-first]") {
        let _ = first.unchecked_ref::<HtmlElement>().focus();
        first.dyn_ref().into_iter().for_each(HtmlInputElement::select);
    }
}

#[component]
pub fn Dialogs() -> impl IntoView {
    let app = App::get();
    let element = NodeRef::<leptos::html::Dialog>::new();
    let shown = Memo::new(move |_| app.dialog.get());
    Effect::new(move || match (element.get(), shown.get()) {
        (Some(element), Some(_)) => {
            let _ = element.show_modal();
            // The content is built by another effect, which may come after this one.
            queue_microtask(move || focus_first(&element));
        }
        (Some(element), None) => element.close(),
        (None, _) => {}
    });
    // The event comes late: another dialog may have opened since.
    let on_close = move |_| {
        if element.get_untracked().is_some_and(|element| !element.open()) {
            app.dialog.set(None);
        }
    };
    let close_on_backdrop = move |event: PointerEvent| {
        if event.target() == element.get_untracked().map(Into::into) {
            app.dialog.set(None);
        }
    };
    let content = move |dialog| {
        let (title, body) = match dialog {
            Dialog::Gallery => ("Cookbook", Gallery().into_any()),
            Dialog::Files => ("Files", Files().into_any()),
            Dialog::Share => ("Share", Share().into_any()),
            Dialog::Help => ("Help", Help().into_any()),
            Dialog::Rename(name) => ("Rename", view! { <Rename name /> }.into_any()),
        };
        view! {
            <div class="dialog-head">
                <h2 id="dialog-title">{title}</h2>
                <button class="button quiet square" aria-label="Close" on:click=move |_| app.dialog.set(None)>
                    <Icon path=icon::CROSS />
                </button>
            </div>
            {body}
            <Toast hidden=false.into() />
        }
    };
    view! {
        <dialog
            class="dialog"
            class:large=move || shown.get() == Some(Dialog::Gallery)
            aria-labelledby="dialog-title"
            node_ref=element
            on:close=on_close
            on:pointerdown=close_on_backdrop
        >
            {move || shown.get().map(|dialog| untrack(|| content(dialog)))}
        </dialog>
    }
}
