//! The status is the one line that says how the whole project stands. Pressing it goes to what is wrong.

use ledger_tools::timeline::view::{Position, Seek};
use leptos::prelude::*;

use crate::icon::{self, Icon};
use crate::state::{App, Pane};
use crate::views::text::plural;

/// This is what the status shows.
#[derive(Clone, PartialEq)]
struct StatusLine {
    tone: &'static str,
    icon: &'static str,
    text: String,
    /// This is as much of the text as there is room for on a phone.
    brief: String,
}

impl StatusLine {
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
        let Some(verdict) = app.verdict.get().filter(|verdict| verdict.complete) else {
            return Self::plain("busy", icon::CLOCK, "Running…");
        };
        let totals = verdict.totals();
        if totals == Default::default() && verdict.left_out() == 0 {
            return Self::plain("idle", icon::ALERT, "No play to run");
        }
        let text = match problems.list.len() {
            0 => verdict.summary(),
            warnings => format!("{} · {}", verdict.summary(), plural(warnings as u32, "warning")),
        };
        match (totals.failing, verdict.left_out()) {
            (0, 0) => Self { tone: "good", icon: icon::CHECK, text, brief: "Passing".to_owned() },
            (0, left_out) => Self { tone: "good", icon: icon::CHECK, text, brief: format!("{left_out} not run") },
            (failing, _) => Self { tone: "bad", icon: icon::CROSS, text, brief: format!("{failing} failing") },
        }
    }
}

impl App {
    /// Opens the next other play file that fails, at its first failure, and says whether there is one.
    pub fn open_next_failing_file(self) -> bool {
        let (verdict, open) = (self.verdict.get_untracked().unwrap_or_default(), self.play_file.get_untracked());
        let others = || verdict.files.iter().filter_map(|file| Some((&file.path, file.first_failure.as_ref()?)));
        let next = others().find(|(path, _)| **path > open).or_else(|| others().find(|(path, _)| **path < open));
        let Some((path, failure)) = next else { return false };
        self.play_file.set(path.clone());
        self.pane.set(Pane::Play);
        self.choose_run(failure.play, failure.sample, Seek::To(Position::after(failure.step)));
        self.notify(&failure.message);
        true
    }
}

/// Draws a chip that counts the failing plays and trials of the files that `is_own` picks, if any fail.
pub fn failure_count(is_own: impl Fn(&str) -> bool + Send + Sync + 'static) -> impl IntoView {
    let app = App::get();
    let failing = Memo::new(move |_| {
        let verdict = app.verdict.get().unwrap_or_default();
        verdict.files.iter().filter(|file| is_own(&file.path)).map(|file| file.totals.failing).sum::<u64>()
    });
    let chip = |count: u64| {
        view! { <span class="chip bad">{count.to_string()} <span class="visually-hidden">" failing"</span></span> }
    };
    move || Some(failing.get()).filter(|&count| count > 0).map(chip)
}

/// This is the status line, as a button.
#[component]
pub fn Status() -> impl IntoView {
    let app = App::get();
    let line = Memo::new(move |_| StatusLine::of(app));
    view! {
        <div class="status-region" role="status">
            <button class=move || format!("status {}", line.read().tone) on:click=move |_| app.next_trouble()>
                {move || view! { <Icon path=line.read().icon /> }}
                <span class="status-text truncate wide-only">{move || line.read().text.clone()}</span>
                <span class="narrow-only" aria-hidden="true">{move || line.read().brief.clone()}</span>
            </button>
        </div>
    }
}
