//! Shows the battle log: plain sentences, filters, and each pool's account. Only the rows in view exist.

use ledger_tools::timeline::view::{
    Account, Answer, LogFilter, LogFormat, LogKind, LogRow, LogSlice, Query, Seek, Subject,
};
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

use super::controls::{self, fold_button, icon_button, select, span, text_button, unit_select};
use super::dom::size_of;
use super::latest::latest;
use super::playhead::Playhead;
use super::selection::Selection;
use super::text::{direction, plural, seconds, signed};
use crate::browser;
use crate::state::{App, Tab};

const ROW_HEIGHT: i32 = 30;
/// This many rows are kept beyond each edge, so that scrolling meets no gap.
const SPARE_ROWS: i32 = 8;

#[component]
pub fn Log() -> impl IntoView {
    let (app, playhead, selection) = (App::get(), Playhead::get(), Selection::get());
    // The unit is the one that every view shares; the rest of the filter is the log's own.
    let own_filter = RwSignal::new(LogFilter::default());
    let filter = Memo::new(move |_| LogFilter { selection: selection.units.get(), ..own_filter.get() });
    Effect::new(move || app.opened.with(|_| own_filter.set(LogFilter::default())));
    Effect::new(move || {
        if selection.units.read().unit.is_none() {
            own_filter.write().account = None;
        }
    });
    let list = NodeRef::<Div>::new();
    let (size, scrolled) = (size_of(list), RwSignal::new(0));
    // A hidden list has no height, so it asks nothing and keeps its rows, and it is put back where it was.
    let is_visible = Memo::new(move |_| app.tab.get() == Tab::Log && size.get().1 > 0);
    Effect::new(move || {
        list.get_untracked()
            .iter()
            .filter(|_| is_visible.get())
            .for_each(|list| list.set_scroll_top(scrolled.get_untracked()));
        is_visible.track();
    });
    let scroll = move |event| {
        let list = event_target::<web_sys::Element>(&event);
        if list.client_height() > 0 {
            scrolled.set(list.scroll_top());
        }
    };
    let answer = latest(Signal::derive(move || {
        let first = (scrolled.get() / ROW_HEIGHT - SPARE_ROWS).max(0) as u32;
        let count = (size.get().1 / ROW_HEIGHT + 2 * SPARE_ROWS) as u32;
        is_visible.get().then(|| Query::Log { filter: filter.get(), at: app.position.get(), first, count })
    }));
    let slice = Memo::new(move |_| match answer.get() {
        Some(Answer::Log(slice)) => slice,
        _ => LogSlice::default(),
    });

    let cursor = RwSignal::new(0);
    let move_cursor = move |index: u32| {
        cursor.set(index);
        let Some(list) = list.get_untracked().filter(|list| list.client_height() > 0) else { return };
        let top = index as i32 * ROW_HEIGHT;
        list.set_scroll_top(list.scroll_top().max(top + ROW_HEIGHT - list.client_height()).min(top));
    };
    let cursor_row = move || {
        let slice = slice.read_untracked();
        slice.rows.get(cursor.get_untracked().checked_sub(slice.first)? as usize).cloned()
    };
    let progress = Memo::new(move |_| (slice.read().reached, slice.read().total));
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
            selection.explain(Subject::Entry(row.entry));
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
        LogSlice { total: 0, folded: 0, .. } if *filter.read() == LogFilter::default() => {
            vec![span("muted", "Nothing happens.")]
        }
        LogSlice { total: 0, folded: 0, .. } => vec![span("muted", "Nothing matches.")],
        LogSlice { total, folded: 0, .. } => vec![span("muted", plural(*total, "line"))],
        LogSlice { total, folded, .. } => vec![span("muted", format!("{}, {folded} folded", plural(*total, "line")))],
    };
    let export = move |format| move || export(app, filter.get_untracked(), format, 0, String::new());

    view! {
        <div class="log">
            {filters(own_filter, playhead, selection)}
            <div
                class="log-list"
                role="listbox"
                tabindex="0"
                aria-label="Battle log"
                aria-description="Space goes to a line. Enter explains it."
                aria-activedescendant=active
                node_ref=list
                on:scroll=scroll
                on:keydown=key
            >
                <div style=move || format!("height:{}px", slice.read().total as i32 * ROW_HEIGHT)>{rows}</div>
            </div>
            <div class="log-foot">
                <p class="account number spacer" role="status">{footer}</p>
                {move || slice.read().account.is_none().then(fold_button)}
                {icon_button(controls::COPY, "Copy as text", "small", export(LogFormat::Text))}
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

/// Lists each unit's pools, or only the selected unit's, as a label and a pool's name.
fn accounts(playhead: Playhead, selection: Selection) -> Vec<(String, String)> {
    let (summary, selected) = (playhead.summary.read(), selection.units.get().unit);
    let listed = summary.units.iter().filter(|unit| selected.as_ref().is_none_or(|selected| *selected == unit.label));
    let pools = listed.flat_map(|unit| unit.pools.iter().map(|&pool| (&unit.label, pool as usize)));
    let accounts: Vec<_> =
        pools.filter_map(|(unit, pool)| Some((unit.clone(), summary.pools.get(pool)?.clone()))).collect();
    match selected {
        Some(unit) if accounts.is_empty() => summary.pools.iter().map(|pool| (unit.clone(), pool.clone())).collect(),
        _ => accounts,
    }
}

/// Makes the row of filters. An account leaves nothing out, so choosing one clears the others, and the other way round.
fn filters(filter: RwSignal<LogFilter>, playhead: Playhead, selection: Selection) -> impl IntoView {
    let after = |none: &str, texts: Vec<String>, chosen: Option<usize>| {
        ([vec![none.to_owned()], texts].concat(), chosen.map_or(0, |index| index + 1))
    };
    let kinds = Signal::derive(move || {
        let chosen = LogKind::ALL.iter().position(|&kind| Some(kind) == filter.read().kind);
        after("All kinds", LogKind::ALL.iter().map(|kind| kind.name().to_owned()).collect(), chosen)
    });
    let choose_kind = move |index: usize| {
        filter
            .update(|filter| (filter.kind, filter.account) = (LogKind::ALL.get(index.wrapping_sub(1)).copied(), None));
    };
    let accounts = Memo::new(move |_| accounts(playhead, selection));
    let account_names = Signal::derive(move || {
        let (accounts, pool) = (accounts.read(), filter.get().account);
        let chosen =
            accounts.iter().position(|account| selection.is_selected(&account.0) && pool.as_ref() == Some(&account.1));
        after("Account", accounts.iter().map(|(unit, pool)| format!("{unit}.{pool}")).collect(), chosen)
    });
    let choose_account = move |index: usize| {
        let (unit, account) = accounts.with_untracked(|accounts| accounts.get(index.wrapping_sub(1)).cloned()).unzip();
        if unit.is_some() {
            selection.select(unit);
        }
        filter.set(LogFilter { account, ..LogFilter::default() });
    };
    let search =
        move |event| filter.update(|filter| (filter.text, filter.account) = (event_target_value(&event), None));
    view! {
        <div class="log-filters">
            {unit_select("Unit")}
            {select("Kind", kinds, Box::new(choose_kind))}
            <input
                class="field small"
                type="search"
                aria-label="Search the log"
                placeholder="Search"
                prop:value=move || filter.read().text.clone()
                on:input=search
            />
            {select("Account", account_names, Box::new(choose_account))}
        </div>
    }
}
