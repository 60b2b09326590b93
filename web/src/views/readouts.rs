//! A card for each unit: its pools, stats, effects and abilities at the playhead.

use ledger_tools::timeline::view::{
    AbilityView, EffectView, FULL, PAGE_UNITS, PoolView, StatPart, StatView, Subject, Timer, UnitView,
};
use leptos::prelude::*;

use super::glyph::{self, button, icon_button, span, text_button};
use super::inquiry::Inquiry;
use super::playhead::Playhead;
use super::sandbox::Take;
use super::text::{direction, literal, pool_tone, signed, time};
use crate::state::App;

#[component]
pub fn Readouts() -> impl IntoView {
    let playhead = Playhead::get();
    let cards =
        Cards { app: App::get(), playhead, inquiry: Inquiry::get(), take: Take::get(), opened: RwSignal::default() };
    let all = move || {
        let frame = playhead.frame();
        let shown = |token| frame.units.iter().filter(move |unit| unit.detailed && unit.token == token);
        shown(false).chain(shown(true)).map(|unit| cards.card(unit)).collect::<Vec<_>>()
    };
    let pages = Memo::new(move |_| (playhead.frame().page, playhead.frame().unit_count));
    let pager = move || match pages.get() {
        (_, 0) => {
            view! { <p class="empty">"No units yet. A play makes them with "<code>"make"</code>"."</p> }.into_any()
        }
        (_, ..=PAGE_UNITS) => ().into_any(),
        (page, count) => {
            let (first, last) = (page * PAGE_UNITS + 1, ((page + 1) * PAGE_UNITS).min(count));
            let total = count.div_ceil(PAGE_UNITS);
            let turn = move |by| move || playhead.turn_to_page((page + by) % total);
            view! {
                <div class="toolbar pager">
                    {span("muted number spacer", format!("Units {first} to {last} of {count}"))}
                    {icon_button(glyph::BACK, "Earlier units", "small", turn(total - 1))}
                    {icon_button(glyph::FORWARD, "Later units", "small", turn(1))}
                </div>
            }
            .into_any()
        }
    };
    view! { <div class="readouts" role="group" aria-label="Readouts" tabindex="0">{pager}{all}</div> }
}

#[derive(Clone, Copy)]
struct Cards {
    app: App,
    playhead: Playhead,
    inquiry: Inquiry,
    take: Take,
    /// The units and stats whose parts are on show.
    opened: RwSignal<Vec<(u32, u32)>>,
}

/// One value on a card.
struct Readout {
    class: String,
    name: String,
    content: Vec<AnyView>,
    /// What follows the unit's name in an `expect` that holds now.
    claim: String,
    expanded: Option<bool>,
    act: Box<dyn Fn()>,
}

impl Cards {
    fn card(self, unit: &UnitView) -> AnyView {
        let mut head = vec![span("muted truncate spacer", &unit.archetype)];
        head.extend(unit.dead.then(|| span("chip bad", "dead")));
        head.extend(unit.busy_with.iter().map(|ability| span("chip accent", format!("busy: {ability}"))));
        head.extend(unit.links.iter().map(|(link, to)| span("chip", format!("{link} {to}"))));

        let mut rows: Vec<_> = unit.pools.iter().map(|pool| self.row(unit, self.pool(unit, pool))).collect();
        let stats = unit.stats.iter();
        rows.extend(stats.clone().map(|stat| self.row(unit, self.stat(unit, stat))));
        rows.extend(self.coordinates(unit).map(|readout| self.row(unit, readout)));
        // One slot for all that are open, so that the rows below keep their elements, and the focus.
        let open = stats.filter(|stat| self.opened.read().contains(&(unit.unit, stat.stat)));
        rows.push(open.map(|stat| self.parts(unit, stat)).collect::<Vec<_>>().into_any());
        let abilities = unit.abilities.iter().map(|ability| self.ability(unit, ability));
        let effects = unit.effects.iter().map(|effect| self.effect(unit, effect));
        rows.extend(abilities.chain(effects).map(|readout| self.row(unit, readout)));
        view! {
            <div class="unit-card" role="group" aria-label=unit.label.clone()>
                <div class="unit-card-head">{span("unit-name code", &unit.label)}{head}</div>
                <div class="unit-card-rows">{rows}</div>
            </div>
        }
        .into_any()
    }

    fn row(self, unit: &UnitView, readout: Readout) -> AnyView {
        let Readout { class, name, content, claim, expanded, act } = readout;
        let pin = unit.name.as_ref().map(|unit| {
            let line = format!("expect {unit}{claim}");
            icon_button(glyph::PIN, &format!("Add {line}"), "small pin", move || self.take.expect(line.clone()))
        });
        view! {
            <div class=format!("readout {class}") data-name=name.clone()>
                <button type="button" aria-expanded=expanded.map(|open| open.to_string()) on:click=move |_| act()>
                    {span("name truncate", name.clone())}
                    {content}
                </button>
                {pin}
            </div>
        }
        .into_any()
    }

    fn explain(self, subject: Subject) -> Box<dyn Fn()> {
        Box::new(move || self.inquiry.open(subject))
    }

    fn pool(self, unit: &UnitView, pool: &PoolView) -> Readout {
        let gauge = match pool.pips {
            Some((held, most)) => {
                let pips: Vec<_> = (0..most).map(|pip| span(if pip < held { "pip held" } else { "pip" }, "")).collect();
                view! { <span class="pips">{pips}</span> }.into_any()
            }
            None => gauge("bar", pool.fill, pool.fill_before),
        };
        let change = pool.change.as_deref().unwrap_or_default();
        Readout {
            class: format!("pool {}", pool_tone(&self.playhead.summary.read(), pool.pool)),
            name: pool.name.clone(),
            content: vec![
                span(direction(change), signed(change)),
                span("value", &pool.value),
                span("most", format!("/ {}", pool.max)),
                gauge,
            ],
            claim: format!(".{} = {}", pool.name, pool.value),
            expanded: None,
            act: self.explain(Subject::Pool { unit: unit.unit, pool: pool.pool, entry: None }),
        }
    }

    fn stat(self, unit: &UnitView, stat: &StatView) -> Readout {
        let key = (unit.unit, stat.stat);
        let open = self.opened.read().contains(&key);
        let toggle = move || {
            self.opened.update(|opened| if open { opened.retain(|other| *other != key) } else { opened.push(key) });
        };
        let was = stat.was.as_ref().map_or(String::new(), |was| format!("{} →", signed(was)));
        Readout {
            class: if stat.parts.len() > 1 { "stat modified" } else { "stat" }.to_owned(),
            name: stat.name.clone(),
            content: vec![span("most", was), span("value", signed(&stat.value))],
            claim: format!(".{} = {}", stat.name, stat.value),
            expanded: Some(open),
            act: Box::new(toggle),
        }
    }

    fn parts(self, unit: &UnitView, stat: &StatView) -> AnyView {
        let part = |part: &StatPart| {
            let content = vec![
                span("truncate", &part.origin),
                span("most truncate spacer", part.idle.clone().unwrap_or_default()),
                span("value", signed(&part.amount)),
            ];
            let (class, place) = (if part.idle.is_some() { "part idle" } else { "part" }, part.span);
            button(
                class,
                "",
                content.into_any(),
                Box::new(move || place.into_iter().for_each(|at| self.app.reveal(at))),
            )
        };
        let why = self.explain(Subject::Stat { unit: unit.unit, stat: stat.stat });
        view! {
            <div class="parts" role="group" aria-label=format!("Parts of {}", stat.name)>
                {stat.parts.iter().map(part).collect::<Vec<_>>()}
                <div class="part total">
                    {span("truncate", &stat.name)}
                    {text_button("Why?", "quiet", why)}
                    {span("value spacer", format!("= {}", signed(&stat.value)))}
                </div>
            </div>
        }
        .into_any()
    }

    /// Those along which it ever moves.
    fn coordinates(self, unit: &UnitView) -> impl Iterator<Item = Readout> {
        let axes = ["x", "y", "z"].into_iter().zip(&unit.coordinates).enumerate();
        axes.filter(move |(axis, _)| unit.moves_along[*axis]).map(move |(_, (name, value))| Readout {
            class: "stat".to_owned(),
            name: name.to_owned(),
            content: vec![span("value", signed(value))],
            claim: format!(".{name} = {value}"),
            expanded: None,
            act: self.explain(Subject::Place { unit: unit.unit }),
        })
    }

    fn effect(self, unit: &UnitView, effect: &EffectView) -> Readout {
        let rate = self.playhead.summary.read().rate;
        let stacks = if effect.stacks > 1 { format!("×{}", effect.stacks) } else { String::new() };
        let left = match effect.timer {
            Some(timer) => span("value", time(timer.ticks_left, rate)),
            None => span("most", if effect.innate { "innate" } else { "held" }),
        };
        let count = if effect.stacks > 1 { format!(" {}", effect.stacks) } else { String::new() };
        let fill = effect.timer.map_or(0, part_left);
        Readout {
            class: if effect.innate { "effect innate" } else { "effect" }.to_owned(),
            name: effect.name.clone(),
            content: vec![span("stacks", stacks), left, gauge("timer", fill, fill)],
            claim: format!(" has {}{count}", effect.name),
            expanded: None,
            act: self.explain(Subject::Effect { unit: unit.unit, effect: effect.effect }),
        }
    }

    fn ability(self, unit: &UnitView, ability: &AbilityView) -> Readout {
        let rate = self.playhead.summary.read().rate;
        let left = ability.timer.map_or(0, |timer| timer.ticks_left);
        let (charges, claim) = match ability.max_charges {
            1 => (String::new(), format!(" cooldown {} = {}", ability.name, literal(left, rate))),
            most => (format!("{}/{most}", ability.charges), format!(" charges {} = {}", ability.name, ability.charges)),
        };
        let state = if left > 0 { span("value", time(left, rate)) } else { span("most", "ready") };
        let fill = ability.timer.map_or(0, part_left);
        Readout {
            class: "ability".to_owned(),
            name: ability.name.clone(),
            content: vec![span("stacks", charges), state, gauge("timer", fill, fill)],
            claim,
            expanded: None,
            act: self.explain(Subject::Ability { unit: unit.unit, ability: ability.ability }),
        }
    }
}

fn part_left(timer: Timer) -> u16 {
    (timer.ticks_left.saturating_mul(FULL.into()) / timer.ticks_in_all.max(1)).min(FULL.into()) as u16
}

/// A bar that is solid up to the lesser fill, and striped from there to the greater.
fn gauge(class: &'static str, fill: u16, before: u16) -> AnyView {
    let style = format!("--kept:{};--moved:{}", fill.min(before), fill.abs_diff(before));
    view! { <span class=format!("gauge {class} {}", if fill < before { "fell" } else { "rose" }) style=style></span> }
        .into_any()
}
