//! The files of one kind: a row of tabs over their editors.

use ledger_tools::timeline::view::Seek;
use leptos::prelude::*;

use super::{Editor, FileEditor};
use crate::chrome::step_through_tabs;
use crate::icon::{self, Icon};
use crate::paths;
use crate::state::{App, Dialog, Pane};

#[component]
pub fn EditorPane(plays: bool) -> impl IntoView {
    let app = App::get();
    let (shown, pane) = if plays { (app.play_file, Pane::Play) } else { (app.rules_file, Pane::Rules) };
    let is_enlarged = move || app.enlarged.get() && app.pane.get() == pane;
    let own_paths = Memo::new(move |_| {
        app.files.with(|files| files.keys().filter(|path| paths::is_play(path) == plays).cloned().collect::<Vec<_>>())
    });
    let label = if plays { "Play files" } else { "Rules files" };
    let editors = move || own_paths.get().into_iter().map(|path| (app.opened.get(), path)).collect::<Vec<_>>();
    view! {
        <div class="pane-bar">
            <div class="tabs" role="tablist" aria-label=label on:keydown=step_through_tabs>
                {move || own_paths.get().into_iter().map(|path| view! { <FileTab path shown /> }).collect_view()}
            </div>
            <button
                class="button quiet square small"
                aria-label="Add, rename or remove files"
                title="Add, rename or remove files"
                on:click=move |_| app.dialog.set(Some(Dialog::Files))
            >
                <Icon path=icon::PLUS />
            </button>
            <span class="spacer"></span>
            {plays.then(crate::lab::SampleChip)}
            {plays.then(PlayChooser)}
            <button
                class="button quiet square small"
                aria-label=if plays { "Format the play" } else { "Format the rules" }
                title="Format (Shift+Alt+F)"
                on:click=move |_| app.editor(&shown.get_untracked()).iter().for_each(Editor::format)
            >
                <Icon path=icon::FORMAT />
            </button>
            <button
                class="button quiet square small enlarge full-only"
                aria-label=if plays { "Enlarge the play" } else { "Enlarge the rules" }
                title="Enlarge"
                aria-pressed=move || is_enlarged().to_string()
                on:click=move |_| {
                    app.enlarged.set(!is_enlarged());
                    app.pane.set(pane);
                }
            >
                <Icon path=icon::ENLARGE />
            </button>
        </div>
        <div class="editors">
            <For each=editors key=Clone::clone let((_, path))>
                {
                    let own = path.clone();
                    view! {
                        <div class="editor-slot" class:shown=move || shown.read() == own>
                            <FileEditor path />
                        </div>
                    }
                }
            </For>
            <p class="empty" hidden=move || !own_paths.read().is_empty()>
                {if plays { "Add a .play file to run these rules." } else { "Add a .ledger file to hold the rules." }}
            </p>
        </div>
    }
}

#[component]
fn FileTab(path: String, shown: RwSignal<String>) -> impl IntoView {
    let app = App::get();
    let own = StoredValue::new(path.clone());
    let selected = move || *shown.read() == *own.read_value();
    let errors = Memo::new(move |_| {
        let problems = app.problems.get();
        let all = problems.iter().flat_map(|problems| &problems.list);
        all.filter(|problem| problem.is_error && problem.path == *own.read_value()).count()
    });
    view! {
        <button
            class="tab"
            role="tab"
            aria-selected=move || selected().to_string()
            tabindex=move || if selected() { "0" } else { "-1" }
            on:click=move |_| app.show_file(&own.get_value())
        >
            {path}
            <span class="chip bad" hidden=move || errors.get() == 0>
                {move || errors.get().to_string()}
                <span class="visually-hidden">" to fix"</span>
            </span>
        </button>
    }
}

#[component]
fn PlayChooser() -> impl IntoView {
    let app = App::get();
    let titles = Memo::new(move |_| {
        let (run, verdict) = (app.run.get().unwrap_or_default(), app.verdict.get().unwrap_or_default());
        let mut titles: Vec<_> = run.plays.iter().map(|head| (head.title.clone(), false)).collect();
        for failure in verdict.marks.iter().filter_map(|mark| mark.failure.as_ref()) {
            if let Some((_, failed)) = titles.get_mut(failure.play as usize) {
                *failed = true;
            }
        }
        titles
    });
    let option = move |(index, (title, failed)): (u32, (String, bool))| {
        let text = format!("{}{}. {title}", if failed { "✗ " } else { "" }, index + 1);
        view! { <option value=index.to_string() prop:selected=move || app.play.get() == index>{text}</option> }
    };
    view! {
        <select
            class="field small play-chooser"
            aria-label="The play that is shown"
            hidden=move || { titles.read().len() < 2 }
            disabled=move || app.stale.get()
            on:change=move |event| app.choose_play(event_target_value(&event).parse().unwrap_or(0), Seek::Opening)
        >
            {move || (0..).zip(titles.get()).map(option).collect_view()}
        </select>
    }
}
