//! The Lab tab runs trials, searches and other studies on workers of its own, and shows what they found.

mod charts;
mod dom;
mod edits;
mod figures;
mod findings;
mod frame;
mod pool;
mod report;
mod starter;
mod state;
mod studies;
mod troubles;

use std::sync::Arc;

use dom::Node;
use ledger_core::syntax::Span;
use ledger_tools::timeline::view::{Position, Seek};
use ledger_worker::lab::TrialResults;
use ledger_worker::protocol::Sample;
use leptos::html::Div;
use leptos::prelude::*;
pub use starter::trial_from;
use state::{State, View};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, Worker};

use crate::browser::{field, listen};
use crate::cookbook;
use crate::state::{App, Pane, Tab};

/// This is a handle on the Lab's state.
#[derive(Clone, Copy)]
pub struct Lab {
    app: App,
    state: StoredValue<State, LocalStorage>,
    root: NodeRef<Div>,
}

/// An action is what one of the Lab's controls does.
#[derive(Clone, Copy)]
enum Action {
    /// This shows the trial that its `select` has chosen.
    ShowTrial,
    ShowMeasure(usize),
    ShowCombination(usize),
    /// This shows the combination that its `select` has chosen.
    ChooseCombination,
    ShowView(View),
    Cancel,
    Run,
    TogglePin,
    Open(Sample, Position),
    /// This opens the run of this combination that its form names.
    OpenNumbered(u32),
    Reveal(Span),
    /// This shows a line of the file that its button's `value` names.
    RevealLine(u32),
    /// This opens the play that the shown search found.
    OpenFound,
    /// This writes the value that a `solve` has in this setting into the rules.
    WriteSolved(u32),
    AddTrial,
    OpenExample,
}

impl Lab {
    pub fn new(app: App) -> Self {
        Self { app, state: StoredValue::new_local(State::default()), root: NodeRef::new() }
    }

    pub fn view(self) -> AnyView {
        let (app, root) = (self.app, self.root);
        Effect::new(move || {
            // `follow` reads these, but not all of them every time.
            root.track();
            app.run.track();
            app.files.track();
            app.play_file.track();
            app.tab.track();
            app.verdict.track();
            untrack(|| self.update(&mut |_| {}));
        });
        view! { <div class="lab" node_ref=root></div> }.into_any()
    }

    /// Takes the end of a trial, which is counted among the file's trials.
    pub fn finish_trial(self, trial: usize, ending: Result<TrialResults, &'static str>) {
        let mut ending = Some(ending);
        self.update(&mut |state| ending.take().into_iter().for_each(|ending| state.finish_trial(trial, ending)));
    }

    /// Makes a change, starts or stops the workers to suit, and draws what is new.
    fn update(self, change: &mut dyn FnMut(&mut State)) {
        let Some(mut state) = self.state.try_write_value() else { return };
        change(&mut state);
        state.follow(self.app, &|worker| self.listen_to(worker));
        let Some(root) = self.root.get_untracked().filter(|_| std::mem::take(&mut state.changed)) else { return };
        let drawn = frame::draw(self, &state);
        let marks = findings::overlay(&state).map(Arc::new);
        if marks.is_some() || self.app.number_marks.read_untracked().is_some() {
            self.app.number_marks.set(marks);
        }
        // Taking the focused element away fires events.
        drop(state);
        frame::show(&root, drawn);
    }

    /// Passes a new worker's messages and errors to the pool and the studies, of which one knows it.
    fn listen_to(self, worker: &Worker) {
        for name in ["message", "error"] {
            let sender = worker.clone();
            listen(worker, name, move |event: Event| {
                event.prevent_default();
                let Some(mut state) = self.state.try_write_value() else { return };
                let trial_ending = state.running.zip(state.pool.receive(&sender, &event));
                let study_ending = state.studies.receive(&sender, &event);
                frame::show_progress(&state);
                drop(state);
                if let Some((trial, ending)) = trial_ending {
                    self.finish_trial(trial, ending);
                } else if let Some(ending) = study_ending {
                    self.update(&mut |state| (state.paused, state.changed) = (ending.err(), true));
                }
            });
        }
    }

    /// Has an element do an action on the event of this name.
    fn on(self, name: &str, action: Action, tag: Node) -> Node {
        listen(&tag.0, name, move |event: Event| untrack(|| self.act(action, &event)));
        tag
    }

    /// Makes a button. Its id lets the focus stay on it when the Lab is drawn again.
    fn button(self, id: &str, class: &str, action: Action) -> Node {
        self.on("click", action, dom::html("button", class).with("id", &format!("lab-{id}")))
    }

    /// Does an action, for the event that asked for it.
    fn act(self, action: Action, event: &Event) {
        let (app, target) = (self.app, field(event, "target"));
        let shown = || self.state.read_value().shown_outcome();
        let open_run = |sample, position| {
            let play = self.state.read_value().shown_play();
            play.into_iter().for_each(|play| self.open(play, sample, position));
        };
        match action {
            Action::Open(sample, position) => open_run(sample, position),
            Action::OpenNumbered(combination) => {
                event.prevent_default();
                let run = field(&field(&target, "run"), "valueAsNumber").as_f64().unwrap_or_default() as u32;
                open_run(Sample { combination, run }, Position::END);
            }
            Action::Reveal(span) => {
                if let Some(outcome) = shown()
                    && let Some(source) = outcome.run.sources.get(span.file)
                {
                    app.reveal_in(&source.path, &source.text, span.start..span.end);
                }
            }
            Action::RevealLine(line) => {
                let path = field(&field(event, "currentTarget"), "value").as_string().unwrap_or_default();
                let studied = self.state.read_value().shown_study();
                if let Some(text) = studied.as_ref().and_then(|studied| studied.run.job.files.get(&path)) {
                    let before = text.split_inclusive('\n').take(line.saturating_sub(1) as usize);
                    let start = before.map(str::len).sum::<usize>() as u32;
                    app.reveal_in(&path, text, start..start);
                }
            }
            Action::OpenFound => {
                let studied = self.state.read_value().shown_study();
                let search = self.state.read_value().shown_play();
                if let Some(play) = studied.zip(search).and_then(|(it, search)| edits::keep_found(app, &it, search)) {
                    self.open(play, Sample::default(), Position::END);
                }
            }
            Action::WriteSolved(setting) => {
                if let Some((outcome, play)) = shown().zip(self.state.read_value().shown_play()) {
                    edits::write_solved(app, &outcome.run, play, setting);
                }
            }
            Action::AddTrial => starter::add_trial(app),
            Action::OpenExample => cookbook::find("armour-duel").into_iter().for_each(|recipe| app.open_recipe(recipe)),
            _ => {
                let choice = field(&target, "selectedIndex").as_f64().unwrap_or_default() as usize;
                self.update(&mut |state| state.act(action, choice));
            }
        }
    }

    /// Puts a play, or a run of a trial, in the timeline, and gives the arena and the readouts their room back.
    fn open(self, play: u32, sample: Sample, position: Position) {
        self.app.choose_run(play, sample, Seek::To(position));
        self.app.tab.set(Tab::Why);
        // In a wide embed the arena is always in view, and the other half would show nothing in its place.
        self.app.pane.set(if is_shown(".pane-switch [data-pane=arena]") { Pane::Arena } else { Pane::Play });
        focus(".track");
    }
}

/// This chip says which run of a trial the timeline shows, and leads back to the Lab.
#[component]
pub fn SampleChip() -> impl IntoView {
    let app = App::get();
    let label = move || app.run.get().map(|run| run.sample.clone()).unwrap_or_default();
    view! {
        <button class="chip accent lab-sample" title="Choose another in the Lab" on:click=move |_| app.show(Tab::Lab)>
            {label}
        </button>
    }
}

fn is_shown(selector: &str) -> bool {
    document().query_selector(selector).ok().flatten().is_some_and(|element| element.client_width() > 0)
}

/// Focuses the first element that matches, and says whether there is one.
fn focus(selector: &str) -> bool {
    let found = document().query_selector(selector).ok().flatten();
    found.is_some_and(|element| element.unchecked_ref::<HtmlElement>().focus().is_ok())
}

/// Writes a count with commas, such as `12,000`.
fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
