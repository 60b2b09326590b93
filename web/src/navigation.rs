//! This module opens what the address names, and keeps a tab's place across a reload.

use ledger_tools::recipe::BALANCE_THEME;
use ledger_tools::share::{self, Link, Project};
use ledger_worker::protocol::Files;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Event;

use crate::browser::{self, listen};
use crate::cookbook::{self, Recipe};
use crate::history::{self, point_at_draft, replace_entry};
use crate::state::{App, Folder, Tab};

/// Opens what the address names, now and whenever it changes.
pub fn follow(app: App) {
    let is_opening_recipe = !load_entry(app) && !load_newest_draft(app);
    if is_opening_recipe {
        load_unsaved(app, cookbook::opening().map(Recipe::project).unwrap_or_default());
    }
    let is_back = history::restore_place(app);
    app.run_now();
    if is_opening_recipe && !is_back {
        app.show_preview();
    }

    listen(&window(), "popstate", move |_: Event| {
        app.keep_draft_in_passing();
        if load_entry(app) {
            app.run_now();
        } else if let Some(id) = app.draft_id() {
            point_at_draft(&id);
        }
    });
    listen(&window(), "storage", move |_: Event| app.keep_draft());
    // A page that is hidden may be closed with no further event.
    listen(&document(), "visibilitychange", move |_: Event| {
        if document().hidden() {
            app.keep_draft_and_moment();
            history::remember_place(app);
        }
    });
    listen(&window(), "beforeunload", move |event: Event| {
        app.keep_draft_and_moment();
        history::remember_place(app);
        if app.has_refused_drafts() {
            event.prevent_default();
        }
    });
}

/// Loads what the history entry names, and says whether there was such a thing.
fn load_entry(app: App) -> bool {
    let fragment = window().location().hash().unwrap_or_default();
    app.notice.set(None);
    if fragment.len() <= 1 {
        let id = window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
        return id.is_some_and(|id| load_draft(app, &id));
    }
    let project = match share::decode(&fragment) {
        Ok(Link::Project(project)) => Ok(project),
        Ok(Link::Recipe { name, hash, moment }) => {
            linked_recipe(app, &name, hash).map(|project| Project { moment, ..project })
        }
        Err(error) => Err(error.to_string()),
    };
    match project {
        Ok(project) => {
            app.dialog.set(None);
            load_unsaved(app, project);
            true
        }
        Err(reason) => {
            app.notice.set(Some(format!("Could not open the link: {reason}.")));
            false
        }
    }
}

fn linked_recipe(app: App, name: &str, hash: u32) -> Result<Project, String> {
    let recipe = cookbook::find(name).ok_or_else(|| format!("the cookbook has no recipe named “{name}”"))?;
    let project = recipe.project();
    if share::recipe_hash(&project.files) != hash {
        let title = recipe.header().title;
        app.notice.set(Some(format!("“{title}” has changed since this link was made. This is today’s recipe.")));
    }
    Ok(project)
}

/// A Balance recipe is about its trials, so it opens on the Lab unless a link names a place in a run.
fn load_unsaved(app: App, project: Project) {
    let is_balance = cookbook::unedited(&project.files).is_some_and(|recipe| recipe.header().theme == BALANCE_THEME);
    if is_balance && project.moment.position.is_none() {
        app.show(Tab::Lab);
    } else if app.tab.get_untracked() == Tab::Lab {
        app.tab.set(Tab::Why);
    }
    app.load(project);
    app.start_unsaved();
}

fn load_draft(app: App, id: &str) -> bool {
    let Some(draft) = app.draft(id) else { return false };
    app.load(draft.project.clone());
    app.folder.set(draft.folder.clone());
    app.forms.set_value(draft.forms.clone());
    app.resume_draft(id, draft);
    true
}

/// An embedded page shows no draft unasked, and neither does one whose link has just been refused.
fn load_newest_draft(app: App) -> bool {
    if browser::is_embedded() || app.notice.with_untracked(Option::is_some) {
        return false;
    }
    let Some((id, _)) = app.drafts().into_iter().find(|(_, draft)| !draft.embedded) else { return false };
    point_at_draft(&id);
    load_draft(app, &id)
}

impl App {
    pub fn open_recipe(self, recipe: &Recipe) {
        self.leave();
        let project = recipe.project();
        replace_entry(&JsValue::NULL, Some(&share::recipe_link(recipe.name, &project)));
        load_unsaved(self, project);
        self.run_now();
    }

    /// Opens a draft, and says whether it was still there.
    pub fn open_draft(self, id: &str) -> bool {
        self.leave();
        let found = load_draft(self, id);
        if found {
            point_at_draft(id);
            self.run_now();
        }
        found
    }

    /// Opens files that this browser does not keep yet, as a new draft.
    pub fn open_files(self, files: Files, forms: Files, play_file: String, folder: Option<Folder>) {
        self.leave();
        self.load(Project { files, play_file, ..Project::default() });
        self.folder.set(folder);
        self.forms.set_value(forms);
        self.start_draft();
        self.run_now();
    }

    fn leave(self) {
        self.keep_draft_and_moment();
        self.notice.set(None);
    }

    /// Keeps the draft when the history entry is already another's, and so must not be pointed at this draft.
    fn keep_draft_in_passing(self) {
        let state = window().history().and_then(|history| history.state()).unwrap_or_default();
        let fragment = window().location().hash().unwrap_or_default();
        self.keep_draft_and_moment();
        replace_entry(&state, fragment.strip_prefix('#'));
    }
}
