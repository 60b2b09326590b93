//! Which lines of the log float over a head, and as what.

use ledger_core::catalog::{Catalog, EventKind, EventName};
use ledger_core::journal::{Datum, Outcome, Record};
use ledger_core::number::Number;

use super::record::LogLine;
use super::view::{OVERHEAD_MS, Overhead, OverheadKind, Position};
use super::{Timeline, signed, thousandths};

const MAX_OVERHEADS_PER_UNIT: usize = 7;
const MAX_OVERHEADS: usize = 16;
const MAX_LINES_SEARCHED: usize = 4096;
/// Words give way sooner than numbers, which people want to add up.
const WORD_MS: u32 = 1300;

pub fn kind_of(line: &LogLine, catalog: &Catalog) -> Option<OverheadKind> {
    let event = match &line.entry.record {
        Record::Cue { text, .. } if text.eq_ignore_ascii_case("miss") => return Some(OverheadKind::Miss),
        Record::Cue { .. } => return Some(OverheadKind::Cue),
        Record::Event(event) => event,
        _ => return None,
    };
    match (event.kind, event.outcome, line.movement) {
        // The rule's own cue is the word.
        _ if line.stopped_by.is_some_and(|(_, cued)| cued) => None,
        (EventKind::Damage, Outcome::Refused(_), _) if line.stopped_by.is_some() => Some(OverheadKind::Avoided),
        (EventKind::Death, ..) | (_, Outcome::Already, _) => None,
        (_, Outcome::Refused(_), _) => Some(OverheadKind::Refusal),
        // What was absorbed from a pool has that pool's number to show for it.
        (EventKind::Damage, ..) if event.amount == Number::ZERO && event.absorbed > Number::ZERO => {
            Some(OverheadKind::Avoided).filter(|_| !line.paid_from_a_pool)
        }
        (EventKind::Damage, ..) => Some(OverheadKind::Damage),
        (EventKind::Heal, ..) => Some(OverheadKind::Healing),
        (_, _, Some(movement)) if catalog.damage != Some(movement.pool) => Some(OverheadKind::Pool(movement.pool.0)),
        (_, _, Some(movement)) if movement.delta < Number::ZERO => Some(OverheadKind::Damage),
        (_, _, Some(_)) => Some(OverheadKind::Healing),
        // An ability that waits is named under its unit for as long as it runs.
        _ if matches!(event.name, Some(EventName::Ability(ability)) if catalog.plans.waits[ability]) => None,
        (EventKind::Activate | EventKind::Custom, ..) => Some(OverheadKind::Event),
        _ => None,
    }
}

impl Timeline {
    /// Oldest first.
    pub(super) fn overheads(&self, position: Position) -> Vec<Overhead> {
        let (steps, lines) = (&self.recording.steps, &self.recording.lines);
        let clock_ms = steps.clock_ms(position);
        let mut shown: Vec<Overhead> = Vec::new();
        for index in (0..self.recording.lines_by(steps.moment(position))).rev().take(MAX_LINES_SEARCHED) {
            let age_ms = clock_ms - steps.clock_ms(steps.position(lines[index].moment()));
            if age_ms >= OVERHEAD_MS.into() || shown.len() == MAX_OVERHEADS {
                break;
            }
            let Some(overhead) = self.overhead(index, age_ms as u32) else { continue };
            let mut newer = shown.iter().filter(|newer| newer.unit == overhead.unit);
            let has_room = newer.clone().count() < MAX_OVERHEADS_PER_UNIT;
            // A word or a cost that repeats says nothing new; each hit does.
            let is_hit = matches!(overhead.kind, OverheadKind::Damage | OverheadKind::Healing);
            if has_room && (is_hit || !newer.any(|newer| (newer.kind, &newer.text) == (overhead.kind, &overhead.text)))
            {
                shown.push(overhead);
            }
        }
        shown.reverse();
        shown
    }

    fn overhead(&self, index: usize, age_ms: u32) -> Option<Overhead> {
        let line = &self.recording.lines[index];
        let kind = kind_of(line, &self.catalog)?;
        let life_ms = if kind.is_amount() { OVERHEAD_MS } else { WORD_MS };
        let (text, radius) = match &line.entry.record {
            _ if age_ms >= life_ms => return None,
            Record::Cue { text, values, .. } => {
                let radius = values.iter().find_map(|value| match value {
                    (name, Datum::Number(radius)) if &**name == "radius" => Some(thousandths(*radius)),
                    _ => None,
                });
                (text.to_string(), radius)
            }
            _ => (self.overhead_text(line, kind)?, None),
        };
        let (unit, source) = (line.unit?.0.get(), line.other.map(|other| other.0.get()));
        let source =
            source.filter(|_| !matches!(kind, OverheadKind::Event | OverheadKind::Refusal | OverheadKind::Cue));
        let (entry, ordinal, at) = (index as u32, line.ordinal, line.at);
        Some(Overhead { entry, unit, source, kind, text, age_ms, life_ms, ordinal, at, radius })
    }

    fn overhead_text(&self, line: &LogLine, kind: OverheadKind) -> Option<String> {
        let event = line.event()?;
        let name = event.name.map(|name| self.catalog.event_name(name));
        let amount = if event.kind == EventKind::Change { event.delta.abs() } else { event.amount };
        Some(match (kind, event.outcome) {
            (OverheadKind::Damage, _) => brief(amount).to_string(),
            (OverheadKind::Healing, _) => format!("+{}", brief(amount)),
            (OverheadKind::Pool(_), _) => signed(brief(event.delta)),
            (_, Outcome::Refused(reason)) if matches!(event.kind, EventKind::Damage | EventKind::Heal) => {
                reason.name().to_owned()
            }
            (_, Outcome::Refused(reason)) => format!("{}: {}", name?, reason.name()),
            (OverheadKind::Avoided, _) => "Absorbed".to_owned(),
            _ => name?.to_string(),
        })
    }
}

/// To two places, unless that would make it 0. The log has it exactly.
fn brief(amount: Number) -> Number {
    let hundredths = Number::from_ratio(amount.wide(), 10_000).ok().filter(|&hundredths| hundredths != Number::ZERO);
    hundredths.and_then(|hundredths| Number::from_wide(hundredths.wide() * 10_000).ok()).unwrap_or(amount)
}
