//! A pane holds the editors of one kind of file, with tabs or a tree to choose among them.

use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::timeline::view::Seek;
use leptos::prelude::*;

use super::tabs::FileTabs;
use super::tree::FileTree;
use super::{Editor, FileEditor};
use crate::icon::{self, Icon};
use crate::state::{App, Dialog};
use crate::{browser, paths};

/// With more files than this, a pane starts with its tree open. Paths with folders are longer, so fewer of them fit.
const MAX_TABS: usize = 7;
const MAX_TABS_WITH_FOLDERS: usize = 3;
/// In a window this narrow the tree covers the editor, so it is open only while a file is being chosen.
const NARROW: &str = "(max-width: 640px)";

#[component]
pub fn EditorPane(plays: bool) -> impl IntoView {
    let app = App::get();
    let shown = if plays { app.play_file } else { app.rules_file };
    let own_paths = Memo::new(move |_| {
        app.files.with(|files| files.keys().filter(|path| paths::is_play(path) == plays).cloned().collect::<Vec<_>>())
    });
    let label = if plays { "Play files" } else { "Rules files" };
    let chosen_tree = RwSignal::new(None);
    let has_tree = Memo::new(move |_| {
        let paths = own_paths.read();
        let max_tabs = if paths.iter().any(|path| path.contains('/')) { MAX_TABS_WITH_FOLDERS } else { MAX_TABS };
        chosen_tree.get().unwrap_or(paths.len() > max_tabs && !browser::matches_media(NARROW))
    });
    let offers_tree = Memo::new(move |_| own_paths.with(Vec::len) > 1 || has_tree.get());
    Effect::new(move || app.opened.with(|_| chosen_tree.set(None)));
    let on_choose = Callback::new(move |()| {
        if browser::matches_media(NARROW) {
            chosen_tree.set(Some(false));
        }
    });
    let tab_paths = Memo::new(move |_| {
        own_paths.get().into_iter().filter(|path| !has_tree.get() || shown.read() == *path).collect::<Vec<_>>()
    });
    let editors = move || own_paths.get().into_iter().map(|path| (app.opened.get(), path)).collect::<Vec<_>>();
    view! {
        <div class="pane-bar">
            <button
                class="button quiet square small tree-switch"
                aria-label=if plays { "Tree of play files" } else { "Tree of rules files" }
                title="Show the files as a tree"
                aria-pressed=move || has_tree.get().to_string()
                hidden=move || !offers_tree.get()
                on:click=move |_| chosen_tree.set(Some(!has_tree.get_untracked()))
            >
                <Icon path=icon::TREE />
            </button>
            <FileTabs files=tab_paths shown label />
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
                hidden=move || is_sheet(&shown.read())
                on:click=move |_| app.editor(&shown.get_untracked()).iter().for_each(Editor::format)
            >
                <Icon path=icon::FORMAT />
            </button>
        </div>
        <div class="editors" class:has-tree=has_tree>
            {move || has_tree.get().then(|| view! { <FileTree files=own_paths shown label on_choose /> })}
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
