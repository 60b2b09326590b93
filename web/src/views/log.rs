//! The battle log: plain sentences, filters, and each pool's account. Only the rows in view exist.

use ledger_tools::timeline::view::{
    Account, Answer, LogFilter, LogFormat, LogKind, LogRow, LogSlice, Query, Seek, Subject, Summary,
};
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

use super::drawing::size_of;
use super::glyph::{self, icon_button, select, span, text_button};
use super::inquiry::Inquiry;
use super::latest::latest;
use super::playhead::Playhead;
use super::text::{direction, plural, seconds, signed};
use crate::browser;
use crate::state::{App, Tab};

const ROW_HEIGHT: i32 = 30;
/// Rows kept beyond each edge, so that scrolling meets no gap.
const SPARE_ROWS: i32 = 8;

#[component]
pub fn Log() -> impl IntoView {
    let (app, playhead, inquiry) = (App::get(), Playhead::get(), Inquiry::get());
    let filter = RwSignal::new(LogFilter::default());
    let list = NodeRef::<Div>::new();
    let (size, scrolled) = (size_of(list), RwSignal::new(0));
    let answer = latest(Signal::derive(move || {
        let first = (scrolled.get() / ROW_HEIGHT - SPARE_ROWS).max(0) as u32;
        let count = (size.get().1 / ROW_HEIGHT + 2 * SPARE_ROWS) as u32;
        (app.tab.get() == Tab::Log).then(|| Query::Log { filter: filter.get(), at: app.position.get(), first, count })
    }));
    let slice = Memo::new(move |_| match answer.get() {
        Some(Answer::Log(slice)) => slice,
        _ => LogSlice::default(),
    });
    // Another run may lack the unit or the account that was chosen.
    Effect::new(move || {
        let summary = playhead.summary.read();
        filter.update(|filter| {
            filter.unit = filter.unit.filter(|&unit| summary.units.iter().any(|other| other.unit == unit));
            filter.account = filter.account.filter(|&account| accounts(&summary).any(|other| other.0 == account));
        });
    });

    let cursor = RwSignal::new(0);
    let move_cursor = move |index: u32| {
        cursor.set(index);
        let Some(list) = list.get_untracked() else { return };
        let top = index as i32 * ROW_HEIGHT;
        list.set_scroll_top(list.scroll_top().max(top + ROW_HEIGHT - list.client_height()).min(top));
    };
    let cursor_row = move || {
        let slice = slice.read_untracked();
        slice.rows.get(cursor.get_untracked().checked_sub(slice.first)? as usize).cloned()
    };
    let progress = Memo::new(move |_| (slice.read().reached, slice.read().total, size.get().1));
    Effect::new(move || {
        let last_reached = progress.get().0.saturating_sub(1);
        if cursor_row().is_none_or(|row| row.position != app.position.get_untracked()) {
            // The list takes its new height first.
            request_animation_frame(move || _ = list.try_with_untracked(|_| move_cursor(last_reached)));
        }
    });
    let visit = move |row: &LogRow, explain: bool| {
        playhead.seek(Seek::To(row.position));
        if explain {
            inquiry.open(Subject::Entry(row.entry));
        }
    };
    let key = move |event: KeyboardEvent| {
        let (at, last) = (cursor.get_untracked(), slice.read_untracked().total.saturating_sub(1));
        let page = (size.get_untracked().1 / ROW_HEIGHT).max(1) as u32;
        match event.key().as_str() {
            "ArrowUp" => move_cursor(at.saturating_sub(1)),
            "ArrowDown" => move_cursor((at + 1).min(last)),
            "PageUp" => move_cursor(at.saturating_sub(page)),
            "PageDown" => move_cursor((at + page).min(last)),
            "Home" => move_cursor(0),
            "End" => move_cursor(last),
            key @ (" " | "Enter") => cursor_row().iter().for_each(|row| visit(row, key == "Enter")),
            _ => return,
        }
        event.prevent_default();
    };
    let rows = move || {
        let (slice, rate) = (slice.read(), playhead.summary.read().rate);
        let row_view = |(index, row): (u32, &LogRow)| {
            let (clicked, future) = (row.clone(), if index < slice.reached { "" } else { " future" });
            let click = move |event: leptos::ev::MouseEvent| {
                cursor.set(index);
                let on_number = event_target::<web_sys::Element>(&event).matches(".ask, .change, .balance");
                visit(&clicked, on_number.unwrap_or(false));
            };
            view! {
                <div
                    id=format!("log-row-{index}")
                    class=format!("entry kind-{}{future}", row.kind.name())
                    role="option"
                    aria-selected=(cursor.get() == index).to_string()
                    aria-posinset=index + 1
                    aria-setsize=slice.total
                    style=format!("top:{}px", index as i32 * ROW_HEIGHT)
                    title=row.text.clone()
                    on:click=click
                >
                    {cells(row, rate, slice.account.is_some())}
                </div>
            }
        };
        (slice.first..).zip(&slice.rows).map(row_view).collect_view()
    };
    let active = move || {
        let (slice, cursor) = (slice.read(), cursor.get());
        (slice.first..slice.first + slice.rows.len() as u32).contains(&cursor).then(|| format!("log-row-{cursor}"))
    };
    let footer = move || match &*slice.read() {
        LogSlice { account: Some(account), .. } => sum(account),
        LogSlice { total: 0, .. } if *filter.read() == LogFilter::default() => vec![span("muted", "Nothing happens.")],
        LogSlice { total: 0, .. } => vec![span("muted", "Nothing matches.")],
        LogSlice { total, .. } => vec![span("muted", plural(*total, "line"))],
    };
    let export = move |format| move || export(app, filter.get_untracked(), format, 0, String::new());

    view! {
        <div class="log">
            {filters(filter, playhead)}
            <div
                class="log-list"
                role="listbox"
                tabindex="0"
                aria-label="Battle log"
                aria-description="Space goes to a line. Enter explains it."
                aria-activedescendant=active
                node_ref=list
                on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top())
                on:keydown=key
            >
                <div style=move || format!("height:{}px", slice.read().total as i32 * ROW_HEIGHT)>{rows}</div>
            </div>
            <div class="log-foot">
                <p class="account number spacer" role="status">{footer}</p>
                {icon_button(glyph::COPY, "Copy as text", "small", export(LogFormat::Text))}
                {text_button("CSV", "quiet", export(LogFormat::Csv))}
                {text_button("JSON", "quiet", export(LogFormat::Json))}
            </div>
        </div>
    }
}

/// Gathers the pieces from a row on, and then hands over the whole.
fn export(app: App, filter: LogFilter, format: LogFormat, first: u32, mut text: String) {
    app.ask(Query::Export { filter: filter.clone(), format, first }, move |answer| {
        let Answer::Export(piece, next) = answer else { return };
        text += &piece;
        match (next, format) {
            (Some(next), _) => export(app, filter, format, next, text),
            (None, LogFormat::Text) => browser::copy(&text),
            (None, LogFormat::Csv) => browser::download("battle-log.csv", &text),
            (None, LogFormat::Json) => browser::download("battle-log.json", &text),
        }
    });
}

fn cells(row: &LogRow, rate: u32, in_account: bool) -> Vec<AnyView> {
    let when = if rate > 1 { seconds(row.tick, rate) } else { format!("{}t", row.tick) };
    let mut cells = vec![span("when", when), span("sentence", &row.text)];
    match &row.movement {
        Some((change, balance)) if in_account => {
            cells.extend([span(direction(change), signed(change)), span("balance", balance)]);
        }
        _ => cells.push(view! { <span class="ask" aria-hidden="true">"Why?"</span> }.into_any()),
    }
    cells
}

fn sum(account: &Account) -> Vec<AnyView> {
    vec![
        span("muted", "Opening "),
        span("opening", &account.opening),
        span("change rose", format!(" + {}", account.gained)),
        span("change fell", format!(" − {}", account.lost)),
        span("muted", " = closing "),
        span("closing", &account.closing),
    ]
}

fn accounts(summary: &Summary) -> impl Iterator<Item = ((u32, u32), String)> {
    summary.units.iter().flat_map(move |unit| {
        let named = move |&pool: &u32| Some((pool, summary.pools.get(pool as usize)?));
        unit.pools
            .iter()
            .filter_map(named)
            .map(move |(pool, name)| ((unit.unit, pool), format!("{}.{name}", unit.label)))
    })
}

/// A list whose first choice is none of the others.
fn optional<T: Copy + PartialEq + 'static>(
    (label, none): (&'static str, &'static str),
    choices: impl Fn() -> Vec<(T, String)> + Copy + Send + Sync + 'static,
    filter: RwSignal<LogFilter>,
    field: fn(&mut LogFilter) -> &mut Option<T>,
) -> AnyView {
    let listed = Signal::derive(move || {
        let (choices, chosen) = (choices(), *field(&mut filter.get()));
        let index = choices.iter().position(|choice| Some(choice.0) == chosen).map_or(0, |index| index + 1);
        ([none.to_owned()].into_iter().chain(choices.into_iter().map(|choice| choice.1)).collect(), index)
    });
    let choose = move |index: usize| {
        let chosen = index.checked_sub(1).and_then(|index| Some(untrack(choices).get(index)?.0));
        filter.update(|filter| {
            // An account leaves nothing out, so choosing one clears the filters, and the other way round.
            filter.account = None;
            *field(filter) = chosen;
            if filter.account.is_some() {
                *filter = LogFilter { account: filter.account, ..LogFilter::default() };
            }
        });
    };
    select(label, listed, Box::new(choose))
}

fn filters(filter: RwSignal<LogFilter>, playhead: Playhead) -> impl IntoView {
    let units = move || playhead.summary.read().units.iter().map(|unit| (unit.unit, unit.label.clone())).collect();
    let kinds = || LogKind::ALL.iter().map(|&kind| (kind, kind.name().to_owned())).collect();
    let pools = move || accounts(&playhead.summary.read()).collect();
    let search =
        move |event| filter.update(|filter| (filter.text, filter.account) = (event_target_value(&event), None));
    view! {
        <div class="log-filters">
            {optional(("Unit", "All units"), units, filter, |filter| &mut filter.unit)}
            {optional(("Kind", "All kinds"), kinds, filter, |filter| &mut filter.kind)}
            <input
                class="field small"
                type="search"
                aria-label="Search the log"
                placeholder="Search"
                prop:value=move || filter.read().text.clone()
                on:input=search
            />
            {optional(("Account", "Account"), pools, filter, |filter| &mut filter.account)}
        </div>
    }
}
