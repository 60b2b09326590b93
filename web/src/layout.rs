//! The whole page.

use leptos::prelude::*;

use crate::chrome::{Banners, Dialogs, Header, step_through_tabs};
use crate::disk::accept_drops;
use crate::editor::EditorPane;
use crate::lab::Lab;
use crate::pipeline::Pipeline;
use crate::state::{App, Pane, Tab};
use crate::{browser, views};

type Panel = fn() -> AnyView;

/// The inspector's tabs, in order.
const TABS: [(Tab, &str, Panel); 5] = [
    (Tab::Why, "Why", || views::Why().into_any()),
    (Tab::Log, "Log", || views::Log().into_any()),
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
    let class =
        move |pane, name| move || format!("pane pane-{name}{}", if app.pane.get() == pane { " shown" } else { "" });
    view! {
        <div class="app" class:embed=browser::is_embedded() class:stale=app.stale class:dragging=dragging>
            <Header />
            <main class="workspace">
                <Banners />
                <div class="panes">
                    <PaneSwitch />
                    <section class=class(Pane::Rules, "rules") aria-label="Rules">
                        <EditorPane plays=false />
                    </section>
                    <section class=class(Pane::Play, "play") aria-label="Plays">
                        <EditorPane plays=true />
                    </section>
                    <section class=class(Pane::Arena, "arena") aria-label="Arena">
                        <div class="pane-body result"><views::Arena /></div>
                    </section>
                    <section class=class(Pane::Units, "units") aria-label="Units">
                        <div class="pane-body result"><views::Readouts /></div>
                    </section>
                    <section class=class(Pane::Inspect, "inspect") aria-label="Inspector">
                        <Inspector />
                    </section>
                    <section class="pane pane-scrubber" aria-label="Timeline">
                        <div class="pane-body result"><views::Scrubber /></div>
                    </section>
                    <p class="stale-badge" hidden=move || !app.stale.get() || app.run.read().is_none()>
                        "Stale: showing the last good run"
                    </p>
                </div>
                <p id="editor-keys" hidden>"Tab leaves the editor. F8 goes to the next problem and reads it out."</p>
            </main>
            <Dialogs />
        </div>
    }
}

#[component]
fn PaneSwitch() -> impl IntoView {
    let app = App::get();
    let button = move |(pane, name): (Pane, &'static str)| {
        view! {
            <button
                class="button quiet"
                data-pane=name.to_lowercase()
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
