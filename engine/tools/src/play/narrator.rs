//! This module writes journal entries as plain sentences.

use std::fmt::Write;
use std::sync::Arc;

use ledger_core::catalog::{Catalog, EventField, EventKind, Phase, RuleId, TagId, ValueEdit};
use ledger_core::journal::{Cause, Datum, Entry, EventRecord, Operand, Outcome, Record, UnitNumber, Verdict};
use ledger_core::number::Number;
use ledger_core::syntax::Sources;
use ledger_core::world::duration_of;
use rustc_hash::FxHashMap;

use super::Remark;

/// Units made after this many go by their numbers.
const MAX_NAMED_UNITS: usize = 100_000;
/// A list is written out this far.
const MAX_SHOWN_MEMBERS: usize = 20;

/// A narrator writes journal entries in words, and knows each unit's name.
#[derive(Clone, Debug)]
pub struct Narrator {
    catalog: Arc<Catalog>,
    sources: Sources,
    /// These are shared between checkpoints until one of them makes a unit.
    names: Arc<UnitNames>,
}

/// These are the names of the units made so far.
#[derive(Clone, Debug, Default)]
struct UnitNames {
    /// This is each unit in order, with the name that it was made under, and the number after that if it needs one.
    units: Vec<(UnitNumber, Arc<str>, Option<u32>)>,
    are_by_number: bool,
    uses: FxHashMap<Arc<str>, u32>,
}

/// Writes a duration as a designer would write it: in seconds where that is short and exact, and otherwise in ticks.
pub fn show_duration(ticks: Number, rate: u32) -> String {
    let per_second = i64::from(rate.max(1));
    match ticks.millionths() {
        millionths if millionths % (per_second * 1000) == 0 && rate > 1 => {
            format!("{}s", Number::from_millionths(millionths / per_second))
        }
        _ => format!("{ticks}t"),
    }
}

impl Narrator {
    pub fn new(catalog: Arc<Catalog>, sources: Sources) -> Self {
        Self { catalog, sources, names: Arc::default() }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Has the units of one name be told apart by their own numbers, as they are in the game that a save came from.
    pub(super) fn label_by_number(&mut self) {
        Arc::make_mut(&mut self.names).are_by_number = true;
    }

    /// Learns the names of the units made in these entries.
    pub(super) fn learn_names(&mut self, entries: &[Entry]) {
        for entry in entries {
            if let Record::Made { unit, archetype, name } = &entry.record
                && self.names.units.last().is_none_or(|last| last.0 < *unit)
                && self.names.units.len() < MAX_NAMED_UNITS
            {
                let name = name.clone().unwrap_or_else(|| self.catalog.archetypes[*archetype].name.text.clone());
                let names = Arc::make_mut(&mut self.names);
                let uses = names.uses.entry(name.clone()).or_default();
                *uses += 1;
                let suffix = (*uses > 1).then_some(if names.are_by_number { unit.0.get() } else { *uses });
                names.units.push((*unit, name, suffix));
            }
        }
    }

    /// Gives the name in its `make`, with a number after it from the second unit of that name on.
    pub fn label(&self, unit: UnitNumber) -> String {
        match self.name_of(unit) {
            Some((_, name, None)) => name.to_string(),
            Some((_, name, Some(suffix))) => format!("{name}#{suffix}"),
            None => format!("unit {}", unit.0),
        }
    }

    /// Gives the name in its `make`, which several units may share.
    pub fn made_as(&self, unit: UnitNumber) -> Option<&Arc<str>> {
        self.name_of(unit).map(|(_, name, _)| name)
    }

    fn name_of(&self, unit: UnitNumber) -> Option<&(UnitNumber, Arc<str>, Option<u32>)> {
        self.names.units.get(self.names.units.binary_search_by_key(&unit, |named| named.0).ok()?)
    }

    pub fn duration(&self, ticks: Number) -> String {
        show_duration(ticks, self.catalog.rate)
    }

    /// Gives each entry in words, indented by its place in its tree.
    pub fn remarks<'a>(&'a self, entries: &'a [Entry]) -> impl Iterator<Item = Remark> + 'a {
        let mut depths: Vec<u32> = Vec::with_capacity(entries.len());
        entries.iter().map(move |entry| {
            let parent = depths.get(depths.len().wrapping_sub(entry.parent_offset as usize));
            let depth = parent.map_or(0, |depth| depth + 1);
            depths.push(depth);
            self.remark(entry, depth)
        })
    }

    pub fn remark(&self, entry: &Entry, depth: u32) -> Remark {
        Remark { tick: entry.tick, depth, text: self.sentence(entry), span: entry.span }
    }

    /// Writes one journal entry in words.
    pub fn sentence(&self, entry: &Entry) -> String {
        let (catalog, label) = (&*self.catalog, |unit: &UnitNumber| self.label(*unit));
        match &entry.record {
            Record::Cause(Cause::Command) => entry.span.map_or("a command", |span| self.sources.text(span)).to_owned(),
            Record::Cause(cause) => self.timer(*cause),
            Record::Event(event) => self.event(event),
            Record::Rule { rule, holder, verdict, amount_before, amount_after } => {
                self.turn(*rule, *holder, *verdict, *amount_before, *amount_after)
            }
            Record::Moved { unit, pool, delta, value } => {
                let (name, sign) = (&catalog.pools[*pool].name, if *delta > Number::ZERO { "+" } else { "" });
                format!("{}.{name} {} → {value} ({sign}{delta})", label(unit), value.saturating_sub(*delta))
            }
            Record::Increased { stage, amount_before, amount_after } => {
                let stage = stage.map(|stage| format!(" at {}", catalog.stages[stage])).unwrap_or_default();
                format!("the increases{stage} take it from {amount_before} to {amount_after}")
            }
            Record::Part { tags, amount } => format!("a part of {amount}{}", self.tag_names(tags)),
            Record::Carried(name, value) => format!("event.{name} is {}", self.datum(value)),
            Record::Did(action) => format!("{action} is done"),
            Record::Triggered { unit, ability, target, outcome } => {
                let at = target.map(|target| format!(" at {}", label(&target))).unwrap_or_default();
                let refusal = if *outcome == Outcome::Done { String::new() } else { format!(": {outcome}") };
                format!("{}'s {} is triggered{at}{refusal}", label(unit), catalog.abilities[*ability].name)
            }
            Record::Extended { unit, effect, ticks_left } => {
                format!(
                    "{}'s {} now has {} left",
                    label(unit),
                    catalog.effects[*effect].name,
                    self.duration(duration_of(*ticks_left))
                )
            }
            Record::FieldSet { unit, field, edit, value } => {
                let verb = match edit {
                    ValueEdit::Set => "is set to",
                    ValueEdit::Add => "gains",
                    ValueEdit::Take => "loses",
                };
                format!("{}.{} {verb} {}", label(unit), catalog.fields[*field].name, self.datum(value))
            }
            Record::Turned { unit, degrees } => format!("{} turns to face {degrees}°", label(unit)),
            Record::BadTarget(flaw) => flaw.describe(|unit| label(&unit)),
            Record::Cell { name, value } | Record::Binding(name, value) | Record::Call(name, Some(value)) => {
                format!("{name} is {}", self.datum(value))
            }
            Record::Call(name, None) => format!("{name} rolls"),
            Record::Field(unit, field, value) => {
                format!("{}.{} is {}", label(unit), catalog.fields[*field].name, self.datum(value))
            }
            Record::Opened { unit, pool, value } => {
                format!("{}.{} opens at {value}", label(unit), catalog.pools[*pool].name)
            }
            Record::Made { unit, archetype, .. } => {
                format!("{} is made from {}", label(unit), catalog.archetypes[*archetype].name)
            }
            Record::Despawned(unit) => format!("{} despawns", label(unit)),
            Record::Died(unit) => format!("{} is dead", label(unit)),
            Record::Revived(unit) => format!("{} is revived", label(unit)),
            Record::Interrupted { unit, ability } => {
                format!("{}'s {} is interrupted", label(unit), catalog.abilities[*ability].name)
            }
            Record::Recharged { unit, ability } => {
                format!("{}'s {} is recharged", label(unit), catalog.abilities[*ability].name)
            }
            Record::StacksRemoved { unit, effect, removed, left } => {
                format!("{} loses {removed} of {}, leaving {left}", label(unit), catalog.effects[*effect].name)
            }
            Record::BaseSet { unit, stat, value, added } => {
                let verb = if *added { "gains" } else { "is set to" };
                format!("the base of {}.{} {verb} {value}", label(unit), catalog.stats[*stat].name)
            }
            Record::LinkSet { unit, link, to } => {
                format!("{}.{} is set to {}", label(unit), catalog.links[*link], self.or_none(*to))
            }
            Record::Placed { unit, at } => format!("{} is placed at {at}", label(unit)),
            Record::MotionStarted { unit, to, ticks } => {
                format!("{} starts moving to {to} over {}", label(unit), self.duration(duration_of(*ticks)))
            }
            Record::Halted(unit) => format!("{} halts", label(unit)),
            Record::Cue { unit, text, values, .. } => {
                let values: Vec<String> =
                    values.iter().map(|(name, value)| format!("{name} = {}", self.datum(value))).collect();
                let with = if values.is_empty() { "" } else { " with " };
                format!("cue \"{text}\" on {}{with}{}", label(unit), values.join(", "))
            }
            Record::Unmet(text) if text.is_empty() => "a requirement is not met".to_owned(),
            Record::Unmet(text) => format!("a requirement is not met: \"{text}\""),
            Record::Fault(fault) => format!("fault: {fault}"),
            Record::Operand(operand, value) => self.operand(operand, *value),
        }
    }

    pub fn datum(&self, datum: &Datum) -> String {
        match datum {
            Datum::Number(number) => number.to_string(),
            Datum::Duration(ticks) => self.duration(*ticks),
            Datum::Truth(truth) => truth.to_string(),
            Datum::Text(text) => format!("\"{text}\""),
            Datum::Unit(unit) => self.or_none(*unit),
            Datum::Group(units) if units.is_empty() => "no one".to_owned(),
            Datum::Group(units) => units.iter().map(|&unit| self.label(unit)).collect::<Vec<_>>().join(", "),
            Datum::Point(point) => point.map_or_else(|| "the position of none".to_owned(), |point| point.to_string()),
            Datum::Name(name) => name.as_deref().unwrap_or("none").to_owned(),
            Datum::List(members) => {
                let shown: Vec<_> =
                    members.iter().take(MAX_SHOWN_MEMBERS).map(|member| self.datum(&member.into())).collect();
                let more = if members.len() > shown.len() {
                    format!(", and {} more", members.len() - shown.len())
                } else {
                    String::new()
                };
                format!("[{}{more}]", shown.join(", "))
            }
        }
    }

    fn or_none(&self, unit: Option<UnitNumber>) -> String {
        unit.map_or_else(|| "none".to_owned(), |unit| self.label(unit))
    }

    fn timer(&self, cause: Cause) -> String {
        let (effects, abilities) = (&self.catalog.effects, &self.catalog.abilities);
        match cause {
            Cause::Recharge(unit, ability) => {
                format!("a charge of {}'s {} returns", self.label(unit), abilities[ability].name)
            }
            Cause::Motion(unit) => format!("{} moves", self.label(unit)),
            Cause::Beat(unit, effect) => format!("{} beats on {}", effects[effect].name, self.label(unit)),
            Cause::Resume(unit, ability) => format!("{}'s {} goes on", self.label(unit), abilities[ability].name),
            Cause::Expiry(unit, effect) => format!("{} runs out on {}", effects[effect].name, self.label(unit)),
            Cause::Behaviour(unit) => format!("{} acts", self.label(unit)),
            Cause::Command | Cause::Load => "the world is loaded".to_owned(),
        }
    }

    fn event(&self, event: &EventRecord) -> String {
        let (target, source) = (self.or_none(event.target), self.or_none(event.source));
        let name = event.name.map_or("", |name| &self.catalog.event_name(name).text);
        let from = if event.source.is_some() { format!(" from {source}") } else { String::new() };
        let is_done = event.outcome == Outcome::Done;
        let amount = if is_done { event.amount } else { event.original };
        let mut text = match event.kind {
            EventKind::Damage if is_done => format!("{target} takes {amount}{} damage{from}", self.tags(event)),
            EventKind::Damage => format!("{amount}{} damage to {target}{from}", self.tags(event)),
            EventKind::Heal if is_done => format!("{target} is healed for {amount}{}{from}", self.tags(event)),
            EventKind::Heal => format!("{amount}{} healing to {target}{from}", self.tags(event)),
            EventKind::Land if event.target.is_some() => format!("{source}'s {name} lands on {target}"),
            EventKind::Land => format!("{source}'s {name} lands"),
            EventKind::Change => {
                format!(
                    "{target} {} {} {name}",
                    if event.delta < Number::ZERO { "loses" } else { "gains" },
                    event.delta.abs()
                )
            }
            EventKind::Activate => {
                let at = if event.target.is_some() { format!(" at {target}") } else { String::new() };
                format!("{source} {} {name}{at}", if is_done { "uses" } else { "tries" })
            }
            EventKind::Apply => {
                let stacks = if amount == Number::ONE { String::new() } else { format!("{amount} ") };
                let time = if event.duration > Number::ZERO {
                    format!(" for {}", self.duration(event.duration))
                } else {
                    String::new()
                };
                if is_done {
                    format!("{target} gets {stacks}{name}{time}{from}")
                } else {
                    format!("{stacks}{name} on {target}{from}")
                }
            }
            EventKind::Remove => format!("{target} loses {name}"),
            EventKind::Death if !is_done => format!("the death of {target}"),
            EventKind::Death if event.source.is_some() => format!("{target} is killed by {source}"),
            EventKind::Death => format!("{target} dies"),
            EventKind::Collide => format!("{target} meets {source} at a speed of {amount}"),
            EventKind::Custom if amount == Number::ZERO => format!("{name}{} on {target}{from}", self.tags(event)),
            EventKind::Custom => format!("{name} {amount}{} on {target}{from}", self.tags(event)),
        };
        // Writing to a string cannot fail.
        let _ = match event.kind {
            _ if !is_done => write!(text, ": {}", event.outcome),
            EventKind::Damage | EventKind::Heal if event.absorbed > Number::ZERO => {
                write!(text, " (of {}; {} absorbed)", event.original, event.absorbed)
            }
            EventKind::Damage | EventKind::Heal if event.amount != event.original => {
                write!(text, " (of {})", event.original)
            }
            _ => Ok(()),
        };
        text
    }

    /// Writes the event's tags, less those that are only above another, each after a space.
    fn tags(&self, event: &EventRecord) -> String {
        self.tag_names(&event.tags)
    }

    /// Writes some tags in the same way.
    pub fn tag_names(&self, tags: &[TagId]) -> String {
        let names = || tags.iter().map(|&tag| &*self.catalog.tags[tag].text);
        let is_above =
            |name: &str| names().any(|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')));
        names().filter(|name| !is_above(name)).flat_map(|name| [" ", name]).collect()
    }

    /// Writes what became of a rule's turn at an event.
    fn turn(&self, rule: RuleId, holder: UnitNumber, verdict: Verdict, before: Number, after: Number) -> String {
        let rule = &self.catalog.rules[rule];
        let stage = rule.stage.map(|stage| format!(" at {}", self.catalog.stages[stage])).unwrap_or_default();
        let what = match verdict {
            Verdict::Ran if before != after => &format!("takes it from {before} to {after}"),
            Verdict::Ran if rule.trigger.phase == Phase::After => "reacts",
            Verdict::Ran => "runs",
            Verdict::Prevented => "prevents it",
            Verdict::Blocked if before != after => &format!("blocks a part, taking it from {before} to {after}"),
            Verdict::Blocked => "blocks it",
            Verdict::StillRunning => "is skipped: it is still running",
            Verdict::TagsDiffer => "does not run: the tags do not match",
            Verdict::OutOfReach => "does not run: the unit is not on its side, or not within its range",
            Verdict::WhenFalse => "does not run: its `when` is false",
            Verdict::PhaseEnded => "does not run: an earlier rule ended the phase",
            Verdict::Removed => "does not run: it has been removed",
            Verdict::Resting => "does not run: its holder is dead",
        };
        format!("{}'s {}{stage} {what}", self.label(holder), self.catalog.effects[rule.effect].name)
    }

    /// Writes a value that a line read.
    fn operand(&self, operand: &Operand, value: Number) -> String {
        let name = match operand {
            Operand::Stat(unit, stat) => &format!("{}.{}", self.label(*unit), self.catalog.stats[*stat].name),
            Operand::Pool(unit, pool) => &format!("{}.{}", self.label(*unit), self.catalog.pools[*pool].name),
            Operand::Stacks(unit, effect) => {
                &format!("{} stacks {}", self.label(*unit), self.catalog.effects[*effect].name)
            }
            Operand::Event(EventField::Duration) => return format!("event.duration is {}", self.duration(value)),
            Operand::Event(EventField::Amount) => "event.amount",
            Operand::Event(EventField::Original) => "event.original",
            Operand::Event(EventField::Absorbed) => "event.absorbed",
            Operand::Event(EventField::Applied) => "event.applied",
            Operand::Event(EventField::Delta) => "event.delta",
            Operand::SelfStacks => "self.stacks",
            Operand::Let(name) => name,
            Operand::Increase => {
                let percent = value.abs().times(Number::whole(100)).unwrap_or(Number::MAX);
                return format!("{} {percent}%", if value < Number::ZERO { "reduced" } else { "increased" });
            }
            Operand::Draw => "the draw",
        };
        format!("{name} is {value}")
    }
}
