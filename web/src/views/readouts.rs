//! Shows a card for each unit: its pools, stats, fields, effects and abilities at the playhead.

use ledger_tools::timeline::view::{
    AbilityView, DescribedKind, EffectView, FULL, FieldView, PAGE_UNITS, PoolView, Readout, ReadoutKind, SelectedUnit,
    StatPart, StatView, Subject, Timer, UnitView,
};
use leptos::html::Div;
use leptos::prelude::*;

use super::controls::{self, button, figure, fold_button, icon_button, pressable, span, text_button};
use super::dom::{bring_into_view, size_of};
use super::playhead::Playhead;
use super::sandbox::{StepWriter, expectation};
use super::selection::Selection;
use super::text::{direction, plural, pool_tone, time};
use super::tooltip::says_attribute;
use crate::state::App;

/// During playback, the cards are redrawn this often.
const PLAYBACK_PERIOD_MS: f64 = 125.0;

#[component]
pub fn Readouts() -> impl IntoView {
    let (playhead, selection, list) = (Playhead::get(), Selection::get(), NodeRef::<Div>::new());
    let cards =
        Cards { app: App::get(), playhead, selection, writer: StepWriter::get(), list, opened: RwSignal::default() };
    Effect::new(move || selection.play_changes.with(|_| cards.opened.set(Vec::new())));
    let (size, throttled) = (size_of(list), playhead.throttled_frame(PLAYBACK_PERIOD_MS));
    let place = Memo::new(move |_| {
        let frame = throttled.get();
        (frame.page, frame.selected.as_ref().map(|selected| selected.unit), size.get().1 > 0)
    });
    Effect::new(move |last_page: Option<u32>| {
        let page = place.get().0;
        list.get_untracked().iter().filter(|_| last_page != Some(page)).for_each(|list| list.set_scroll_top(0));
        bring_into_view(list, ".unit-card.selected");
        page
    });
    let all = move || {
        let frame = throttled.get();
        let shown = |token| frame.units.iter().filter(move |unit| unit.has_card && unit.token == token);
        shown(false).chain(shown(true)).map(|unit| cards.card(unit, frame.selected.as_ref())).collect::<Vec<_>>()
    };
    let pages = Memo::new(move |_| (playhead.frame().page, playhead.frame().card_count));
    let pager = move || match pages.get() {
        (_, count @ ..=PAGE_UNITS) => vec![span("count number truncate spacer", plural(count, "unit"))],
        (page, count) => {
            let (first, last) = (page * PAGE_UNITS + 1, ((page + 1) * PAGE_UNITS).min(count));
            let total = count.div_ceil(PAGE_UNITS);
            let turn = move |by| move || playhead.turn_to_page((page + by) % total);
            vec![
                span("count number truncate spacer", format!("{first}–{last} of {count}")),
                icon_button(controls::BACK, "Earlier units", "small", turn(total - 1)),
                icon_button(controls::FORWARD, "Later units", "small", turn(1)),
            ]
        }
    };
    view! {
        <div class="pane-bar pager">{pager}{fold_button()}</div>
        <div class="readouts" role="group" aria-label="Readouts" tabindex="0" node_ref=list>
            <p class="empty" hidden=move || { playhead.frame().unit_count > 0 }>
                "No units yet. A play makes them with "<code>"make"</code>"."
            </p>
            <div class="unit-cards">{all}</div>
        </div>
    }
}

/// Says what becomes of the selected unit. If it dies, a click goes to its death.
pub fn fate(label: &str, selected: &SelectedUnit) -> AnyView {
    let words = vec![span("unit-name code", label), span("", format!(" {}", selected.fate))];
    let (Some(at), playhead, label) = (selected.death, Playhead::get(), label.to_owned()) else {
        return view! { <p class="fate">{words}</p> }.into_any();
    };
    button("fate", "", words.into_any(), Box::new(move || playhead.show_death(&label, at)))
}

/// What the cards are built with.
#[derive(Clone, Copy)]
struct Cards {
    app: App,
    playhead: Playhead,
    selection: Selection,
    writer: StepWriter,
    list: NodeRef<Div>,
    /// The stats whose parts are on show, the latest last.
    opened: RwSignal<Vec<Readout>>,
}

/// One value on a card.
struct Row {
    class: String,
    readout: Readout,
    content: Vec<AnyView>,
    /// This is the view of a stat's parts if they are open, or of a list's members.
    parts: Option<AnyView>,
    /// This asks for its tooltip, if it has one.
    says: Option<String>,
}

impl Row {
    fn new(class: &str, unit: &UnitView, kind: ReadoutKind, name: &str, content: Vec<AnyView>) -> Self {
        let readout = Readout { unit: unit.label.clone(), kind, name: name.to_owned() };
        Self { class: class.to_owned(), readout, content, parts: None, says: None }
    }

    /// Gives it a tooltip, if its declaration has a `says` line.
    fn described(self, kind: DescribedKind, is_described: bool) -> Self {
        Self { says: is_described.then(|| says_attribute(kind, &self.readout.name, &self.readout.unit, None)), ..self }
    }
}

impl Cards {
    fn card(self, unit: &UnitView, selected: Option<&SelectedUnit>) -> AnyView {
        let (selected, label) = (selected.filter(|selected| selected.unit == unit.unit), unit.label.clone());
        let name = label.clone().into_any();
        let name = pressable(
            "unit-name code",
            "",
            Some(selected.is_some()),
            name,
            Box::new(move || self.selection.toggle(&label)),
        );
        let says =
            unit.is_described.then(|| says_attribute(DescribedKind::Archetype, &unit.archetype, &unit.label, None));
        let archetype = view! {
            <span class="muted truncate spacer" tabindex=unit.is_described.then_some(0) data-says=says>
                {unit.archetype.clone()}
            </span>
        };
        let mut head = vec![name, archetype.into_any()];
        head.extend(unit.dead.then(|| span("chip bad", "dead")));
        head.extend(unit.busy_with.iter().map(|ability| span("chip accent", format!("busy: {ability}"))));
        head.extend(unit.links.iter().map(|(link, to)| span("chip", format!("{link} {to}"))));
        head.extend(
            (unit.readouts_left_out > 0)
                .then(|| span("chip warn", format!("{} more not shown", unit.readouts_left_out))),
        );
        let fate = selected.filter(|selected| selected.death.is_some()).map(|selected| fate(&unit.label, selected));

        let pools = unit.pools.iter().map(|pool| self.pool(unit, pool));
        let stats = unit.stats.iter().map(|stat| self.stat(unit, stat)).chain(coordinates(unit));
        let fields = unit.fields.iter().map(|view| field(unit, view));
        let abilities = unit.abilities.iter().map(|ability| self.ability(unit, ability));
        let effects = unit.effects.iter().map(|effect| self.effect(unit, effect));
        let rows: Vec<_> =
            pools.chain(stats).chain(fields).chain(abilities).chain(effects).map(|row| self.row(unit, row)).collect();
        view! {
            <div class="unit-card" class:selected=selected.is_some() role="group" aria-label=unit.label.clone()>
                <div class="unit-card-head">{head}</div>
                {fate}
                <div class="unit-card-rows">{rows}</div>
            </div>
        }
        .into_any()
    }

    fn row(self, unit: &UnitView, Row { class, readout, content, parts, says }: Row) -> AnyView {
        let pin = expectation(unit, &readout, self.playhead.summary.read().rate).map(|line| {
            let readout = readout.clone();
            icon_button(controls::PIN, &format!("Add {line}"), "small pin", move || self.writer.expect(readout.clone()))
        });
        let (name, is_stat, is_open) = (readout.name.clone(), readout.kind == ReadoutKind::Stat, parts.is_some());
        let click = move |_| match (is_stat, is_open) {
            (false, _) => self.selection.explain(Subject::Readout(readout.clone(), None)),
            (true, true) => self.opened.write().retain(|other| *other != readout),
            (true, false) => {
                self.opened.write().push(readout.clone());
                bring_into_view(self.list, ".parts.latest");
            }
        };
        view! {
            <div class=format!("readout {class}") data-name=name.clone() data-says=says>
                <button type="button" aria-expanded=is_stat.then(|| is_open.to_string()) on:click=click>
                    {span("name truncate", name.clone())}
                    {content}
                </button>
                {pin}
            </div>
            {parts}
        }
        .into_any()
    }

    fn pool(self, unit: &UnitView, pool: &PoolView) -> Row {
        let gauge = match pool.pips {
            Some((held, max)) => {
                let pips: Vec<_> = (0..max).map(|pip| span(if pip < held { "pip held" } else { "pip" }, "")).collect();
                view! { <span class="pips">{pips}</span> }.into_any()
            }
            None => gauge("bar", pool.fill, pool.fill_before, pool.zero),
        };
        let (change, max) = (pool.change.as_deref().unwrap_or_default(), format!("/ {}", pool.max));
        let content =
            vec![figure(direction(change), change), figure("value", &pool.value), figure("aside", &max), gauge];
        let class = format!("pool {}", pool_tone(&self.playhead.summary.read(), pool.pool));
        Row::new(&class, unit, ReadoutKind::Pool, &pool.name, content)
    }

    fn stat(self, unit: &UnitView, stat: &StatView) -> Row {
        let was = stat.was.as_ref().map_or(String::new(), |was| format!("{was} →"));
        let class = if stat.parts.len() > 1 { "stat modified" } else { "stat" };
        let row = Row::new(
            class,
            unit,
            ReadoutKind::Stat,
            &stat.name,
            vec![figure("aside", &was), figure("value", &stat.value)],
        );
        let is_open = self.opened.read().contains(&row.readout);
        Row { parts: is_open.then(|| self.parts(stat, row.readout.clone())), ..row }
    }

    fn parts(self, stat: &StatView, readout: Readout) -> AnyView {
        let part = |part: &StatPart| {
            let content = vec![
                span("truncate", &part.origin),
                span("aside truncate spacer", part.idle.clone().unwrap_or_default()),
                figure("value", &part.amount),
            ];
            let (class, place) = (if part.idle.is_some() { "part idle" } else { "part" }, part.span);
            button(
                class,
                "",
                content.into_any(),
                Box::new(move || place.into_iter().for_each(|at| self.app.reveal(at))),
            )
        };
        let is_latest = self.opened.read().last() == Some(&readout);
        let why = move || self.selection.explain(Subject::Readout(readout.clone(), None));
        view! {
            <div class="parts" class:latest=is_latest role="group" aria-label=format!("Parts of {}", stat.name)>
                {stat.parts.iter().map(part).collect::<Vec<_>>()}
                <div class="part total">
                    {span("truncate", &stat.name)}
                    {text_button("Why?", "quiet", why)}
                    {figure("value spacer", &format!("= {}", stat.value))}
                </div>
            </div>
        }
        .into_any()
    }

    fn effect(self, unit: &UnitView, effect: &EffectView) -> Row {
        let stacks = if effect.stacks > 1 { format!("×{}", effect.stacks) } else { String::new() };
        let left = match effect.timer {
            Some(timer) => span("value", time(timer.ticks_left, self.playhead.summary.read().rate)),
            None => span("aside", if effect.innate { "innate" } else { "held" }),
        };
        let (class, fill) = (if effect.innate { "effect innate" } else { "effect" }, effect.timer.map_or(0, part_left));
        Row::new(
            class,
            unit,
            ReadoutKind::Effect,
            &effect.name,
            vec![span("stacks", stacks), left, gauge("timer", fill, fill, 0)],
        )
        .described(DescribedKind::Effect, effect.is_described)
    }

    fn ability(self, unit: &UnitView, ability: &AbilityView) -> Row {
        let AbilityView { name, charges, max_charges, timer, .. } = ability;
        let charges = if *max_charges == 1 { String::new() } else { format!("{charges}/{max_charges}") };
        let state = match timer {
            Some(timer) => span("value", time(timer.ticks_left, self.playhead.summary.read().rate)),
            None => span("aside", "ready"),
        };
        let fill = timer.map_or(0, part_left);
        Row::new(
            "ability",
            unit,
            ReadoutKind::Ability,
            name,
            vec![span("stacks", charges), state, gauge("timer", fill, fill, 0)],
        )
        .described(DescribedKind::Ability, ability.is_described)
    }
}

fn field(unit: &UnitView, field: &FieldView) -> Row {
    let value = match &field.list {
        Some(list) => span("value", list.count.to_string()),
        None if field.is_number => figure("value", &field.value),
        None => {
            view! { <span class="value truncate" title=field.value.clone()>{field.value.clone()}</span> }.into_any()
        }
    };
    let members = field.list.as_ref().filter(|list| list.count > 0).map(|list| {
        let more = list.count - list.members.len() as u32;
        let mut members: Vec<_> = list.members.iter().map(|member| span("chip truncate", member)).collect();
        members.extend((more > 0).then(|| span("aside", format!("and {more} more"))));
        view! { <div class="members" role="group" aria-label=format!("Members of {}", field.name)>{members}</div> }
            .into_any()
    });
    let shape = if field.list.is_some() { "list" } else { "single" };
    let class = format!("unit-field {shape}{}", if field.has_changed { " changed" } else { "" });
    Row { parts: members, ..Row::new(&class, unit, ReadoutKind::Field, &field.name, vec![value]) }
}

/// Makes a row for each coordinate along which a unit ever moves, and one for its facing.
fn coordinates(unit: &UnitView) -> impl Iterator<Item = Row> {
    let axes = ["x", "y", "z"].into_iter().zip(&unit.coordinates).zip(unit.moves_along).filter(|(_, moves)| *moves);
    let row = move |kind, name: &str, value: &str| Row::new("stat", unit, kind, name, vec![figure("value", value)]);
    let facing = unit.facing.as_ref().map(|degrees| row(ReadoutKind::Facing, "facing", degrees));
    axes.map(move |((name, value), _)| row(ReadoutKind::Coordinate, name, value)).chain(facing)
}

fn part_left(timer: Timer) -> u16 {
    (timer.ticks_left.saturating_mul(FULL.into()) / timer.ticks_in_all.max(1)).min(FULL.into()) as u16
}

/// Makes a bar that is striped between the two fills, and solid from where 0 stands to those stripes.
fn gauge(class: &'static str, fill: u16, before: u16, zero: u16) -> AnyView {
    let (low, high) = (fill.min(before), fill.max(before));
    let (start, end) = (zero.min(high), zero.max(low));
    let mark = if zero > 0 { format!(";--zero:{zero}") } else { String::new() };
    let style = format!("--kept-from:{start};--kept:{};--moved-from:{low};--moved:{}{mark}", end - start, high - low);
    view! { <span class=format!("gauge {class} {}", if fill < before { "fell" } else { "rose" }) style=style></span> }
        .into_any()
}
