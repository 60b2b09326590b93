//! This module opens what the address names.

use ledger_tools::share::{self, Link, Project};
use ledger_tools::timeline::view::{Position, Seek};
use ledger_worker::protocol::Files;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Event;

use crate::browser::{self, listen};
use crate::cookbook::{self, Recipe};
use crate::history::{point_at_draft, replace_entry};
use crate::state::{App, Tab};

/// Opens what the address names, now and whenever it changes.
pub fn follow(app: App) {
    if !open_entry(app) {
        let wants_draft = app.notice.with_untracked(Option::is_none) && !browser::is_embedded();
        match app.drafts().first().filter(|_| wants_draft) {
            Some((id, _)) => drop(app.open_draft(id)),
            None => {
                open(app, None, cookbook::opening().map(Recipe::project).unwrap_or_default(), Seek::Opening);
                app.show_preview();
            }
        }
    }
    listen(&window(), "popstate", move |_: Event| {
        app.keep_draft_in_passing();
        if !open_entry(app)
            && let Some(id) = app.draft_id()
        {
            point_at_draft(&id);
        }
    });
    listen(&window(), "storage", move |_: Event| app.keep_draft());
    listen(&document(), "visibilitychange", move |_: Event| app.keep_draft());
    listen(&window(), "beforeunload", move |event: Event| {
        app.keep_draft();
        if app.has_unsaved_drafts() {
            event.prevent_default();
        }
    });
}

/// Whether the history entry named something that could be opened.
fn open_entry(app: App) -> bool {
    let fragment = window().location().hash().unwrap_or_default();
    app.notice.set(None);
    if fragment.len() <= 1 {
        let id = window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
        return id.is_some_and(|id| open_stored(app, &id));
    }
    let project = match share::decode(&fragment) {
        Ok(Link::Project(project)) => Ok(project),
        Ok(Link::Recipe { name, hash, play, step }) => {
            linked_recipe(app, &name, hash).map(|project| Project { play, step, ..project })
        }
        Err(error) => Err(error.to_string()),
    };
    match project {
        Ok(project) => {
            app.dialog.set(None);
            let landing = landing(&project);
            open(app, None, project, landing);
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

/// The empty world before the first step is never what a link means to show.
fn landing(project: &Project) -> Seek {
    if project.step == 0 { Seek::Opening } else { Seek::To(Position::after(project.step)) }
}

fn open(app: App, draft: Option<&str>, project: Project, landing: Seek) {
    app.load(project, landing);
    app.files.with_untracked(|files| app.start_draft(draft, files));
    app.run_now();
}

fn open_stored(app: App, id: &str) -> bool {
    let Some(draft) = app.draft(id) else { return false };
    let project = draft.into_project();
    let landing = landing(&project);
    open(app, Some(id), project, landing);
    true
}

impl App {
    pub fn open_recipe(self, recipe: &Recipe) {
        self.leave();
        if recipe.header().theme == "Balance" {
            self.tab.set(Tab::Lab);
        } else if self.tab.get_untracked() == Tab::Lab {
            self.tab.set(Tab::Why);
        }
        let project = recipe.project();
        replace_entry(&JsValue::NULL, Some(&share::recipe_link(recipe.name, &project)));
        open(self, None, project, Seek::Opening);
    }

    /// Whether the draft was still there.
    pub fn open_draft(self, id: &str) -> bool {
        self.leave();
        let found = open_stored(self, id);
        if found {
            point_at_draft(id);
        }
        found
    }

    /// Opens files that are kept nowhere else, as a new draft.
    pub fn open_files(self, files: Files, play_file: String) {
        self.leave();
        self.load(Project { files, play_file, play: 0, step: 0 }, Seek::Opening);
        self.start_draft(None, &Files::new());
        self.run_now();
    }

    fn leave(self) {
        self.keep_draft();
        self.notice.set(None);
    }

    /// For when the history entry is already another's, and must not be pointed at this draft.
    fn keep_draft_in_passing(self) {
        let state = window().history().and_then(|history| history.state()).unwrap_or_default();
        let fragment = window().location().hash().unwrap_or_default();
        self.keep_draft();
        replace_entry(&state, fragment.strip_prefix('#'));
    }
}
