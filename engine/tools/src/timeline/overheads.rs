//! Chooses the lines of the log that float over a head, and writes them. No number is dropped: many become a sum.

use ledger_core::catalog::{Catalog, EventKind, EventName, PoolId};
use ledger_core::journal::{Datum, EventRecord, Outcome, Record, UnitNumber};
use ledger_core::number::Number;
use rustc_hash::FxHashMap;

use super::record::LogLine;
use super::view::{Overhead, OverheadKind, Position, UnitOverheads, rounded};
use super::{Timeline, thousandths, wide};

/// This is how long a number stays up, in playback time. In a crowd it must make room sooner.
const AMOUNT_MS: u32 = 3200;
const AMOUNT_IN_A_CROWD_MS: u32 = 1300;
/// Words give way sooner than numbers, which people want to add up.
const WORD_MS: u32 = 1300;

/// A unit with more overheads than this shows only sums.
const MAX_SEPARATE: usize = 8;
const MAX_WORDS_PER_UNIT: usize = 4;
const MAX_UNITS: usize = 200;

/// Gives the kind of overhead that a line makes, if it makes one.
pub fn kind_of(line: &LogLine, catalog: &Catalog) -> Option<OverheadKind> {
    let event = match &line.entry.record {
        Record::Cue { text, .. } if text.eq_ignore_ascii_case("miss") => return Some(OverheadKind::Miss),
        Record::Cue { .. } => return Some(OverheadKind::Cue),
        Record::Triggered { outcome: Outcome::Refused(_), .. } => return Some(OverheadKind::Refusal),
        &Record::Triggered { ability, .. } if !catalog.plans.ability_plans[ability].waits_if_triggered => {
            return Some(OverheadKind::Event);
        }
        Record::Event(event) => event,
        Record::Cause(_)
        | Record::Rule { .. }
        | Record::Moved { .. }
        | Record::Opened { .. }
        | Record::Made { .. }
        | Record::Despawned(_)
        | Record::Died(_)
        | Record::Revived(_)
        | Record::Interrupted { .. }
        | Record::Recharged { .. }
        | Record::StacksRemoved { .. }
        | Record::BaseSet { .. }
        | Record::LinkSet { .. }
        | Record::Placed { .. }
        | Record::MotionStarted { .. }
        | Record::Halted(_)
        | Record::Unmet(_)
        | Record::Fault(_)
        | Record::Increased { .. }
        | Record::Part { .. }
        | Record::Carried(..)
        | Record::Did(_)
        | Record::Triggered { .. }
        | Record::Extended { .. }
        | Record::FieldSet { .. }
        | Record::Turned { .. }
        | Record::BadTarget(_)
        | Record::Cell { .. }
        | Record::Call(..)
        | Record::Binding(..)
        | Record::Field(..)
        | Record::Operand(..) => return None,
    };
    match (event.kind, event.outcome, line.movement) {
        // The rule's own cue is the word.
        _ if line.stopped_by.is_some_and(|(_, cued)| cued) => None,
        (EventKind::Damage, Outcome::Refused(_), _) if line.stopped_by.is_some() => Some(OverheadKind::Avoided),
        (EventKind::Death, ..) | (_, Outcome::Already, _) => None,
        (_, Outcome::Refused(_), _) => Some(OverheadKind::Refusal),
        // A hit that pools took whole has their numbers to show for it.
        (EventKind::Damage, ..) if event.amount == Number::ZERO && event.absorbed > Number::ZERO => {
            Some(OverheadKind::Damage).filter(|_| line.absorbed_by_pools < event.absorbed)
        }
        (EventKind::Damage, ..) => Some(OverheadKind::Damage),
        (EventKind::Heal, ..) => Some(OverheadKind::Healing),
        (_, _, Some(movement)) if catalog.damage != Some(movement.pool) => Some(OverheadKind::Pool(movement.pool.0)),
        (_, _, Some(movement)) if movement.delta < Number::ZERO => Some(OverheadKind::Damage),
        (_, _, Some(_)) => Some(OverheadKind::Healing),
        // An ability that waits is named under its unit for as long as it runs.
        _ if matches!(event.name, Some(EventName::Ability(ability)) if catalog.plans.ability_plans[ability].waits) => {
            None
        }
        (EventKind::Activate | EventKind::Custom, ..) => Some(OverheadKind::Event),
        (EventKind::Change | EventKind::Apply | EventKind::Remove | EventKind::Collide | EventKind::Land, ..) => None,
    }
}

/// One or more lines that are shown as one overhead.
#[derive(Clone, Copy)]
struct Group<'a> {
    kind: OverheadKind,
    /// A cue's text or an event's name, and the reason for a refusal. Either may be empty.
    words: [&'a str; 2],
    /// The amount in millionths, which is signed only for a pool.
    amount: i128,
    /// For damage, this is what was absorbed with no pool to show it; for healing, what there was no room for.
    rest: i128,
    count: u32,
    newest_line: usize,
    age_ms: u32,
}

/// The groups over one unit, newest first.
struct Stack<'a> {
    unit: UnitNumber,
    separate: Vec<Group<'a>>,
    summed: Vec<Group<'a>>,
}

impl Timeline {
    /// Gives the overheads of each unit, newest first, and counts the numbers of units that there was no room for.
    pub(super) fn overheads(&self, position: Position, selected: Option<UnitNumber>) -> (Vec<UnitOverheads>, u32) {
        let (steps, lines) = (&self.recording.steps, &self.recording.lines);
        let (clock_ms, is_crowd) = (steps.clock_ms(position), self.recording.unit_index.is_crowd());
        let (mut stacks, mut places, mut left_out) = (Vec::<Stack>::new(), FxHashMap::default(), 0);
        for index in (0..self.recording.lines_by(steps.moment(position))).rev() {
            let line = &lines[index];
            let age_ms = clock_ms - steps.clock_ms(steps.position(line.moment()));
            if age_ms >= AMOUNT_MS.into() {
                break;
            }
            let Some((unit, group)) = line.unit.zip(self.group_of(index, age_ms as u32)) else { continue };
            let is_chatter = matches!(group.kind, OverheadKind::Event | OverheadKind::Refusal);
            if group.age_ms >= self.life_ms(group.kind) || (is_chatter && is_crowd && Some(unit) != selected) {
                continue;
            }
            if stacks.len() == MAX_UNITS && !places.contains_key(&unit) {
                left_out += u32::from(group.kind.is_required());
                continue;
            }
            let place = *places.entry(unit).or_insert_with(|| {
                stacks.push(Stack { unit, separate: Vec::new(), summed: Vec::new() });
                stacks.len() - 1
            });
            let Stack { separate, summed, .. } = &mut stacks[place];
            add(summed, group, false);
            if separate.len() <= MAX_SEPARATE {
                // Costs and regeneration are always summed, since each says what the last one did.
                let is_hit = matches!(group.kind, OverheadKind::Damage | OverheadKind::Healing) || line.is_absorption;
                add(separate, group, is_hit);
            }
        }
        (stacks.into_iter().map(|stack| self.unit_overheads(stack)).collect(), left_out)
    }

    fn life_ms(&self, kind: OverheadKind) -> u32 {
        match (kind.is_amount(), self.recording.unit_index.is_crowd()) {
            (true, false) => AMOUNT_MS,
            (true, true) => AMOUNT_IN_A_CROWD_MS,
            (false, _) => WORD_MS,
        }
    }

    fn group_of(&self, index: usize, age_ms: u32) -> Option<Group<'_>> {
        let line = &self.recording.lines[index];
        let kind = kind_of(line, &self.catalog)?;
        let mut group = Group { kind, words: ["", ""], amount: 0, rest: 0, count: 1, newest_line: index, age_ms };
        if let Record::Cue { text, .. } = &line.entry.record {
            group.words[0] = text;
        } else if kind.is_amount() {
            (group.amount, group.rest) = amounts(line, line.event()?, kind);
        } else {
            let name = match line.entry.record {
                Record::Triggered { ability, .. } => Some(EventName::Ability(ability)),
                _ => line
                    .event()
                    .filter(|event| !matches!(event.kind, EventKind::Damage | EventKind::Heal))
                    .and_then(|event| event.name),
            };
            let reason = if let Outcome::Refused(reason) = line.outcome()? { reason.name() } else { "" };
            group.words = [name.map_or("", |name| &self.catalog.event_name(name).text), reason];
        }
        Some(group)
    }

    fn unit_overheads(&self, Stack { unit, separate, summed }: Stack) -> UnitOverheads {
        let written = |groups: &[Group]| groups.iter().map(|group| self.overhead(group)).collect();
        let has_both_forms = (summed.len() + 1..=MAX_SEPARATE).contains(&separate.len());
        UnitOverheads {
            unit: unit.0.get(),
            label: self.narrator().label(unit),
            at: summed.first().map_or([0; 3], |newest| self.recording.lines[newest.newest_line].at),
            separate: if has_both_forms { written(&separate) } else { Vec::new() },
            summed: written(&summed),
        }
    }

    fn overhead(&self, group: &Group) -> Overhead {
        let Group { kind, words, amount, rest, count, newest_line, age_ms } = *group;
        let line = &self.recording.lines[newest_line];
        let figure = rounded(&wide(amount.abs()));
        let text = match kind {
            OverheadKind::Damage => figure,
            OverheadKind::Healing | OverheadKind::Pool(_) => format!("{}{figure}", if amount < 0 { '-' } else { '+' }),
            OverheadKind::Avoided
            | OverheadKind::Miss
            | OverheadKind::Refusal
            | OverheadKind::Cue
            | OverheadKind::Event => words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(": "),
        };
        let mut note = String::new();
        if let OverheadKind::Pool(pool) = kind {
            note = format!(" {}", self.catalog.pools[PoolId(pool)].name);
        }
        if count > 1 && kind.is_required() {
            note += &format!(" ({count})");
        }
        if rest > 0 {
            let fate = if kind == OverheadKind::Healing { "overheal" } else { "absorbed" };
            note += &format!(" · {} {fate}", rounded(&wide(rest)));
        }
        let source = line.other.filter(|_| kind.is_required()).map(|other| other.0.get());
        let (entry, life_ms) = (newest_line as u32, self.life_ms(kind));
        let ring = radius(line).map(|radius| (line.at, radius));
        Overhead { entry, source, kind, text, note, count, age_ms, life_ms, ring }
    }
}

/// Adds a line to the group that it is like, unless it must stand alone.
fn add<'a>(groups: &mut Vec<Group<'a>>, new: Group<'a>, stands_alone: bool) {
    let key = |group: &Group<'a>| (group.kind, group.words, group.amount < 0);
    let words = groups.iter().filter(|group| !group.kind.is_required()).count();
    match groups.iter_mut().find(|group| !stands_alone && key(group) == key(&new)) {
        Some(group) => {
            (group.amount, group.rest, group.count) =
                (group.amount + new.amount, group.rest + new.rest, group.count + 1);
        }
        None if new.kind.is_required() || words < MAX_WORDS_PER_UNIT => groups.push(new),
        None => {}
    }
}

/// Gives a line's [`Group::amount`] and [`Group::rest`].
fn amounts(line: &LogLine, event: &EventRecord, kind: OverheadKind) -> (i128, i128) {
    let moved = line.movement.map_or(0, |movement| movement.delta.wide());
    match (event.kind, kind) {
        (EventKind::Damage, _) => (event.amount.wide(), event.absorbed.wide() - line.absorbed_by_pools.wide()),
        (EventKind::Heal, _) => (moved, event.amount.wide() - moved),
        (_, OverheadKind::Pool(_)) => (moved, 0),
        _ => (moved.abs(), 0),
    }
}

/// Gives the `radius` value of a cue, in thousandths.
fn radius(line: &LogLine) -> Option<i32> {
    let Record::Cue { values, .. } = &line.entry.record else { return None };
    let (_, value) = values.iter().find(|(name, _)| &**name == "radius")?;
    if let Datum::Number(radius) = value { Some(thousandths(*radius)) } else { None }
}
