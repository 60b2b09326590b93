//! Shows the totals of the fight: damage, healing, uptimes and deaths, for the whole play or a range of it.

use ledger_tools::timeline::view::{self, Answer, Grouping, Meter, MeterRow, MeterTable, MetersQuery, Query};
use leptos::prelude::*;

use super::controls::{self, button, figure, icon_button, select, span, text_button, unit_select};
use super::latest::latest;
use super::playhead::Playhead;
use super::selection::Selection;
use crate::state::{App, Tab};

/// Each page of the meters has a name, what it adds up, and what its rows are.
const PAGES: [(&str, Meter, Grouping); 8] = [
    ("Damage by unit", Meter::Damage, Grouping::Source),
    ("Damage by ability", Meter::Damage, Grouping::Ability),
    ("Damage by target", Meter::Damage, Grouping::Target),
    ("Healing by unit", Meter::Healing, Grouping::Source),
    ("Healing by ability", Meter::Healing, Grouping::Ability),
    ("Healing by target", Meter::Healing, Grouping::Target),
    ("Uptimes", Meter::Uptime, Grouping::Source),
    ("Deaths", Meter::Deaths, Grouping::Source),
];

#[component]
pub fn Meters() -> impl IntoView {
    let (app, playhead, selection) = (App::get(), Playhead::get(), Selection::get());
    let page = RwSignal::new(0);
    let answer = latest(Signal::derive(move || {
        let (_, meter, grouping) = PAGES[page.get()];
        let query = MetersQuery { meter, grouping, range: selection.range.get(), selection: selection.units.get() };
        (app.tab.get() == Tab::Meters).then_some(Query::Meters(query))
    }));
    let meters = Memo::new(move |_| match answer.get() {
        Some(Answer::Meters(meters)) => meters,
        _ => view::Meters::default(),
    });
    let pages = Signal::derive(move || (PAGES.iter().map(|page| page.0.to_owned()).collect(), page.get()));
    let content = move || {
        let meters = meters.read();
        let tables = meters.tables.iter().map(|one| table(one, playhead, selection));
        tables.chain(meters.notes.iter().map(|note| span("note", note))).collect::<Vec<_>>()
    };
    let class = move || match PAGES[page.get()].1 {
        Meter::Damage | Meter::Deaths => "meters damage",
        Meter::Healing => "meters healing",
        Meter::Uptime => "meters",
    };
    let period = move || {
        let period = meters.read().period.clone();
        match selection.range.get() {
            Some(_) => vec![
                span("chip accent number", period),
                icon_button(controls::CROSS, "Add up the whole play", "small", move || selection.range.set(None)),
            ],
            None => {
                vec![span("muted", "Whole play."), span("muted truncate wide-only", "Drag on the lanes for a part.")]
            }
        }
    };
    view! {
        <div class=class>
            <div class="log-filters">
                {select("Meter", pages, Box::new(move |index| page.set(index.min(PAGES.len() - 1))))}
                {unit_select("Unit to meter")}
            </div>
            <div class="meters-body" role="group" aria-label="Totals" tabindex="0">{content}</div>
            <div class="log-foot">
                <div class="period spacer">{period}</div>
                {text_button("From here", "quiet", move || playhead.bound_range(true))}
                {text_button("To here", "quiet", move || playhead.bound_range(false))}
            </div>
        </div>
    }
}

fn table(table: &MeterTable, playhead: Playhead, selection: Selection) -> AnyView {
    let cells = |cells: &[String]| cells.iter().map(|cell| view! { <td>{figure("", cell)}</td> }).collect_view();
    let row = |row: &MeterRow| {
        let (names, label) = (vec![span("", &row.label), span("muted", &row.detail)].into_any(), row.label.clone());
        let class = if row.is_unit && selection.is_selected(&label) { "selected" } else { "" };
        let names = if row.is_unit { button("", "", names, Box::new(move || selection.toggle(&label))) } else { names };
        view! {
            <tr class=class>
                <th scope="row" class="truncate" style=format!("--fill:{}", row.fill) title=format!("{} {}", row.label, row.detail)>{names}</th>
                {cells(&row.cells)}
            </tr>
        }
    };
    let (caption, heading) = match table.death.clone() {
        Some((victim, at)) => {
            let title = table.title.clone().into_any();
            let caption = button("fate", "", title, Box::new(move || playhead.show_death(&victim, at)));
            (Some(caption), format!("Hit in its last {}s by", view::RECAP_SECONDS))
        }
        None => (None, table.title.clone()),
    };
    let columns = table.columns.iter().map(|column| view! { <th scope="col">{column.clone()}</th> }).collect_view();
    let has_total = !table.total.is_empty() && table.rows.len() > 1;
    let total = has_total.then(|| view! { <tr class="total"><th scope="row">"Total"</th>{cells(&table.total)}</tr> });
    view! {
        <div class="meter">
            {caption}
            <table hidden=table.rows.is_empty()>
                <thead><tr><th scope="col" class="truncate" title=heading.clone()>{heading.clone()}</th>{columns}</tr></thead>
                <tbody>{table.rows.iter().map(row).collect_view()}{total}</tbody>
            </table>
        </div>
    }
    .into_any()
}
