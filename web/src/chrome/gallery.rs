//! The gallery shows the cookbook by theme, and this browser's drafts.

use js_sys::Date;
use ledger_worker::protocol::Files;
use leptos::prelude::*;

use crate::browser::object;
use crate::cookbook::{self, Recipe};
use crate::icon::{self, Icon};
use crate::state::App;
use crate::views::text::plural;

const BLANK: [(&str, &str); 2] = [
    ("untitled.ledger", include_str!("../../assets/untitled.ledger")),
    ("untitled.play", include_str!("../../assets/untitled.play")),
];

#[component]
pub fn Gallery() -> impl IntoView {
    let app = App::get();
    let query = RwSignal::new(String::new());
    let themes = move || {
        let themes = cookbook::search(&query.read());
        if themes.is_empty() {
            return view! { <p class="empty">"No recipe has that name or uses that word."</p> }.into_any();
        }
        let theme = |(theme, recipes): (&'static str, Vec<&'static Recipe>)| {
            view! {
                <h3 class="eyebrow">{theme}</h3>
                <ul class="tiles">{recipes.into_iter().map(|recipe| view! { <Card recipe /> }).collect_view()}</ul>
            }
        };
        themes.into_iter().map(theme).collect_view().into_any()
    };
    let start_blank = move |_| {
        let mut files = Files::new();
        files.extend(BLANK.map(|(path, text)| (path.to_owned(), text.to_owned())));
        app.open_files(files, Default::default(), String::new(), None);
        app.dialog.set(None);
    };
    view! {
        <div class="dialog-row">
            <input
                class="field spacer"
                type="search"
                data-first=""
                aria-label="Search the cookbook"
                placeholder="Search by name, or by a keyword such as absorb"
                on:input=move |event| query.set(event_target_value(&event))
            />
            <a class="button" href="shooter/index.html" target="_blank" rel="noopener">"Play the shooter"</a>
            <button class="button" on:click=start_blank><Icon path=icon::PLUS />"New"</button>
        </div>
        <div class="dialog-body gallery">
            <Drafts query />
            {themes}
        </div>
    }
}

#[component]
fn Card(recipe: &'static Recipe) -> impl IntoView {
    let app = App::get();
    let header = recipe.header();
    let is_open = app.files.with_untracked(cookbook::unedited).is_some_and(|open| open.name == recipe.name);
    let open = move |_| {
        app.open_recipe(recipe);
        app.dialog.set(None);
    };
    view! {
        <li>
            <button class="tile" data-recipe=recipe.name aria-current=is_open.then_some("true") on:click=open>
                <strong>{header.title}</strong>
                <span class="muted">{header.summary}</span>
            </button>
        </li>
    }
}

#[derive(Clone, PartialEq)]
struct Listed {
    id: String,
    title: String,
    detail: String,
}

#[component]
fn Drafts(query: RwSignal<String>) -> impl IntoView {
    let app = App::get();
    app.keep_draft();
    let list = move || {
        let format = object(&[("dateStyle", "medium".into()), ("timeStyle", "short".into())]);
        let listed = app.drafts().into_iter().map(|(id, draft)| {
            let saved = String::from(Date::new(&draft.saved.into()).to_locale_string("default", &format));
            let origin = match &draft.folder {
                Some(folder) => format!(" in {}", folder.name),
                None => if draft.embedded { " · from an embedded page" } else { "" }.to_owned(),
            };
            let detail = format!("{saved} · {}{origin}", plural(draft.project.files.len() as u32, "file"));
            Listed { id, title: cookbook::title(&draft.project.files, &draft.project.play_file), detail }
        });
        listed.collect::<Vec<_>>()
    };
    let drafts = RwSignal::new(list());
    let found = Memo::new(move |_| {
        let query = query.read().trim().to_lowercase();
        drafts.get().into_iter().filter(|draft| draft.title.to_lowercase().contains(&query)).collect::<Vec<_>>()
    });
    let card = move |Listed { id, title, detail }| {
        let is_open = app.draft_id().as_ref() == Some(&id);
        let (id, asked) = (StoredValue::new(id), RwSignal::new(false));
        let open = move |_| match app.open_draft(&id.get_value()) {
            true => app.dialog.set(None),
            false => app.notify("That draft was deleted in another tab"),
        };
        let delete = move |_| {
            if asked.try_update(|asked| std::mem::replace(asked, true)) == Some(true) {
                app.delete_draft(&id.get_value());
                drafts.set(list());
                app.notify("Draft deleted");
            }
        };
        let name = title.clone();
        let label = move || format!("Delete{} the draft {name}", if asked.get() { " for good" } else { "" });
        view! {
            <li class="draft">
                <button class="tile" aria-current=is_open.then_some("true") on:click=open>
                    <strong class="truncate">{title}</strong>
                    <span class="muted">{detail}</span>
                </button>
                <button
                    class="button quiet small"
                    class:danger=asked
                    aria-label=label
                    on:click=delete
                    on:blur=move |_| { asked.try_set(false); }
                >
                    <Icon path=icon::TRASH />
                    <span hidden=move || !asked.get()>"Delete for good"</span>
                </button>
            </li>
        }
    };
    view! {
        <h3 class="eyebrow" hidden=move || found.read().is_empty()>"Your drafts"</h3>
        <ul class="tiles" hidden=move || found.read().is_empty()>
            {move || found.get().into_iter().map(card).collect_view()}
        </ul>
    }
}
