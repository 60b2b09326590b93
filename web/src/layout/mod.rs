//! Lays out the whole page.

mod arrangement;
mod handles;

use leptos::prelude::*;

use self::arrangement::Arrangement;
use self::handles::{divider, maximise_button};
use crate::chrome::{Banners, Dialogs, Header, step_through_tabs};
use crate::disk::accept_drops;
use crate::editor::EditorPane;
use crate::lab::Lab;
use crate::pipeline::Pipeline;
use crate::state::{App, Pane, Tab};
use crate::{browser, views};

/// A function that builds the content of a tab.
type Panel = fn() -> AnyView;

/// These are the inspector's tabs, in order.
const TABS: [(Tab, &str, Panel); 6] = [
    (Tab::Why, "Why", || views::Why().into_any()),
    (Tab::Log, "Log", || views::Log().into_any()),
    (Tab::Meters, "Meters", || views::Meters().into_any()),
    (Tab::Pipeline, "Pipeline", || Pipeline().into_any()),
    (Tab::Sandbox, "Sandbox", || views::Sandbox().into_any()),
    (Tab::Lab, "Lab", || Lab::new(App::get()).view()),
];

const PANES: [(Pane, &str); 5] = [
    (Pane::Rules, "Rules"),
    (Pane::Play, "Play"),
    (Pane::Arena, "Arena"),
    (Pane::Units, "Units"),
    (Pane::Inspect, "Inspect"),
];

#[component]
pub fn Layout() -> impl IntoView {
    let app = App::get();
    let dragging = accept_drops(app);
    let arrangement = Arrangement::load();
    // Whatever asks for another pane must be able to show it.
    Effect::new(move |has_run: Option<()>| {
        let wanted = class_name(app.pane.get());
        if has_run.is_some() && arrangement.maximised.get_untracked().is_some_and(|pane| pane != wanted) {
            arrangement.maximise(None);
        }
    });
    let pane = move |pane: Option<Pane>, title: &'static str, content: AnyView| {
        let name = pane.map_or("scrubber", class_name);
        let class = move || {
            let shown = if pane == Some(app.pane.get()) { " shown" } else { "" };
            format!(
                "pane pane-{name}{shown}{}",
                if arrangement.maximised.get() == Some(name) { " maximised" } else { "" }
            )
        };
        view! { <section class=class aria-label=title>{content}{maximise_button(arrangement, name, title)}</section> }
    };
    let result = |content: AnyView| view! { <div class="pane-body result">{content}</div> }.into_any();
    let is_sandbox_shown = move || app.pane.get() == Pane::Inspect && app.tab.get() == Tab::Sandbox;
    view! {
        <div class="app" class:embed=browser::is_embedded() class:stale=app.stale class:dragging=dragging>
            <Header />
            <main class="workspace">
                <Banners />
                <div class="panes" class:sandbox-shown=is_sandbox_shown style=move || arrangement.style()>
                    <PaneSwitch />
                    <div class="column column-editors">
                        {pane(Some(Pane::Rules), "Rules", view! { <EditorPane plays=false /> }.into_any())}
                        {divider(arrangement, "rules")}
                        {pane(Some(Pane::Play), "Plays", view! { <EditorPane plays=true /> }.into_any())}
                    </div>
                    {divider(arrangement, "editors")}
                    <div class="column column-run">
                        {pane(Some(Pane::Arena), "Arena", result(view! { <views::Arena /> }.into_any()))}
                        {divider(arrangement, "arena")}
                        {pane(Some(Pane::Units), "Units", result(view! { <views::Readouts /> }.into_any()))}
                        {divider(arrangement, "units")}
                        {pane(Some(Pane::Inspect), "Inspector", view! { <Inspector /> }.into_any())}
                        <p class="stale-badge" hidden=move || !app.stale.get() || app.run.read().is_none()>
                            "Stale: showing the last good run"
                        </p>
                    </div>
                    {divider(arrangement, "lanes")}
                    {pane(None, "Timeline", result(view! { <views::Scrubber /> }.into_any()))}
                </div>
                <p id="editor-keys" hidden>"Tab leaves the editor. F8 goes to the next problem and reads it out."</p>
                <views::Tooltip />
            </main>
            <Dialogs />
        </div>
    }
}

/// Gives the name that a pane has in its class and in the stored arrangement.
fn class_name(pane: Pane) -> &'static str {
    match pane {
        Pane::Rules => "rules",
        Pane::Play => "play",
        Pane::Arena => "arena",
        Pane::Units => "units",
        Pane::Inspect => "inspect",
    }
}

#[component]
fn PaneSwitch() -> impl IntoView {
    let app = App::get();
    let button = move |(pane, name): (Pane, &'static str)| {
        view! {
            <button
                class="button quiet"
                data-pane=class_name(pane)
                aria-pressed=move || (app.pane.get() == pane).to_string()
                on:click=move |_| app.pane.set(pane)
            >
                {name}
            </button>
        }
    };
    view! { <nav class="pane-switch" aria-label="Panes">{PANES.into_iter().map(button).collect_view()}</nav> }
}

#[component]
fn Inspector() -> impl IntoView {
    let app = App::get();
    let tab = move |(tab, name, _): (Tab, &'static str, _)| {
        view! {
            <button
                class="tab"
                role="tab"
                id=format!("tab-{name}")
                aria-controls=format!("panel-{name}")
                aria-selected=move || (app.tab.get() == tab).to_string()
                tabindex=move || if app.tab.get() == tab { "0" } else { "-1" }
                on:click=move |_| app.tab.set(tab)
            >
                {name}
            </button>
        }
    };
    // A panel is built when it is first shown, and then kept, with its filters and its place.
    let panel = move |(tab, name, build): (Tab, &'static str, Panel)| {
        let seen = Memo::new(move |seen| seen == Some(&true) || app.tab.get() == tab);
        view! {
            <div
                class="pane-body result"
                role="tabpanel"
                id=format!("panel-{name}")
                aria-labelledby=format!("tab-{name}")
                hidden=move || app.tab.get() != tab
            >
                {move || seen.get().then(|| untrack(build))}
            </div>
        }
    };
    view! {
        <div class="pane-bar">
            <div class="tabs" role="tablist" aria-label="Inspector" on:keydown=step_through_tabs>
                {TABS.into_iter().map(tab).collect_view()}
            </div>
        </div>
        {TABS.into_iter().map(panel).collect_view()}
    }
}
