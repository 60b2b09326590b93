//! The one line that says how things stand. Pressing it goes to what is wrong.

use leptos::prelude::*;

use crate::icon::{self, Icon};
use crate::state::App;
use crate::views::text::plural;

#[derive(Clone, PartialEq)]
struct Standing {
    tone: &'static str,
    icon: &'static str,
    text: String,
    /// What there is room for on a phone.
    brief: String,
}

impl Standing {
    fn plain(tone: &'static str, icon: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { tone, icon, brief: text.clone(), text }
    }

    fn of(app: App) -> Self {
        if app.engine_trouble.read().is_some() {
            return Self::plain("bad", icon::ALERT, "Not running");
        }
        let Some(problems) = app.problems.get().filter(|_| !app.slow.get()) else {
            return Self::plain("busy", icon::CLOCK, "Running…");
        };
        let errors = problems.list.iter().filter(|problem| problem.is_error).count();
        if errors > 0 {
            return Self::plain("bad", icon::ALERT, plural(errors as u32, "error"));
        }
        if app.stale.get() && !problems.runs {
            return Self::plain("idle", icon::ALERT, "No play to run");
        }
        let Some(verdict) = app.verdict.get().filter(|verdict| verdict.complete) else {
            return Self::plain("busy", icon::CLOCK, "Running…");
        };
        let text = match problems.list.len() {
            0 => verdict.status.clone(),
            warnings => format!("{} · {}", verdict.status, plural(warnings as u32, "warning")),
        };
        match verdict.marks.iter().filter(|mark| mark.failure.is_some()).count() {
            0 => Self { tone: "good", icon: icon::CHECK, text, brief: "Passing".to_owned() },
            failed => Self { tone: "bad", icon: icon::CROSS, text, brief: format!("{failed} failing") },
        }
    }
}

#[component]
pub fn Status() -> impl IntoView {
    let app = App::get();
    let standing = Memo::new(move |_| Standing::of(app));
    view! {
        <div class="status-region" role="status">
            <button class=move || format!("status {}", standing.read().tone) on:click=move |_| app.next_trouble()>
                {move || view! { <Icon path=standing.read().icon /> }}
                <span class="status-text truncate wide-only">{move || standing.read().text.clone()}</span>
                <span class="narrow-only" aria-hidden="true">{move || standing.read().brief.clone()}</span>
            </button>
        </div>
    }
}
