//! Turns an explained stretch of the journal into the rows of a tree.

use ledger_core::catalog::{EventKind, Phase, Rule};
use ledger_core::journal::{Cause, Entry, Outcome, Record, UnitNumber, Verdict};
use ledger_core::number::Number;
use ledger_core::syntax::Span;

use super::Timeline;
use super::record::LogLine;
use super::steps::Moment;
use super::view::{Position, Why, WhyKind, WhyRow, time};
use crate::play::Narrator;

const MAX_ROWS: usize = 200;
const MAX_OPERANDS: usize = 8;

impl Timeline {
    /// Adds the whole cause that a line of the log belongs to, with that line picked out.
    pub(super) fn explain_line(&self, index: usize, why: &mut Why) {
        let (lines, line) = (&self.recording.lines, &self.recording.lines[index]);
        let entries = self.explained(line.moment());
        // Explaining adds entries, so the line is found again by what it says, and how many said the same before it.
        let says_the_same = |entry: &Entry| entry.record == line.entry.record && entry.span == line.entry.span;
        let earlier = lines[..index].iter().rev().take_while(|other| other.moment() == line.moment());
        let repeats = earlier.filter(|other| says_the_same(&other.entry)).count();
        let sources = (0..entries.len())
            .filter(|&at| LogLine::of(&entries, at, 0).is_some())
            .map(|at| LogLine::source_index(&entries, at));
        let Some(asked) = { sources }.filter(|&at| says_the_same(&entries[at])).nth(repeats) else {
            return why
                .rows
                .push(WhyRow { asked: true, ..self.row(WhyKind::Event, self.sentence(line), line.entry.span) });
        };
        let is_root = |entry: &Entry| entry.parent_offset == 0;
        let start = entries[..=asked].iter().rposition(is_root).unwrap_or(0);
        let end = entries[asked + 1..].iter().position(is_root).map_or(entries.len(), |length| asked + 1 + length);
        self.add_tree(&entries[start..end], Some(asked - start), why);
    }

    /// Gives the journal of one step that takes no time, or of one tick.
    pub(super) fn explained(&self, moment: Moment) -> Vec<Entry> {
        let steps = &self.recording.steps;
        let earlier_ticks = moment.tick.saturating_sub(steps.get(moment.step).start_tick + 1);
        self.checkpoints.explain(steps.moment(Position { step: moment.step, ticks: Some(earlier_ticks) }), moment)
    }

    /// Adds a row for each entry. Of a tree too large to show, it keeps the way down to the entry asked about, and what follows it.
    pub(super) fn add_tree(&self, entries: &[Entry], asked: Option<usize>, why: &mut Why) {
        let parent =
            |&index: &usize| Some(index - entries[index].parent_offset as usize).filter(|&above| above != index);
        let way_down: Vec<_> = std::iter::successors(asked, parent).collect();
        let first_shown = asked.unwrap_or(0).saturating_sub(MAX_ROWS / 2);
        // For each entry, its depth, its row if it has one, and how many operands that row has been given.
        let mut placed: Vec<(u16, Option<usize>, usize)> = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let above = parent(&index);
            let depth = above.map_or(0, |above| placed[above].0.saturating_add(1));
            let mut row = None;
            if let (Record::Operand(..), Some(above)) = (&entry.record, above) {
                placed[above].2 += 1;
                if let (_, Some(row), count @ ..=MAX_OPERANDS) = placed[above] {
                    let remark = why.rows[row].remark.get_or_insert_default();
                    *remark += if count > 1 {
                        ", "
                    } else if remark.is_empty() {
                        ""
                    } else {
                        "\n"
                    };
                    *remark += &self.narrator().sentence(entry);
                }
            } else if way_down.contains(&index) || (index >= first_shown && why.rows.len() < MAX_ROWS) {
                let span_above = above.and_then(|above| why.rows[placed[above].1?].span);
                let span = entry.span.or(span_above).or_else(|| self.motion_line(entry));
                row = Some(why.rows.len());
                why.rows.push(WhyRow {
                    depth,
                    asked: asked == Some(index),
                    ..self.entry_row(entry, span, above.map(|above| &entries[above]))
                });
            } else {
                why.rows_left_out += 1;
            }
            placed.push((depth, row, 0));
        }
    }

    pub(super) fn row(&self, kind: WhyKind, text: String, span: Option<Span>) -> WhyRow {
        let sources = self.narrator().sources();
        let place = span.map(|span| format!("{}:{}", sources.path(span), sources.line(span))).unwrap_or_default();
        WhyRow { kind, text, span, place, ..WhyRow::default() }
    }

    /// Finds the `move` behind a motion's step, which has no line of its own.
    fn motion_line(&self, entry: &Entry) -> Option<Span> {
        let (Record::Cause(Cause::Motion(mover)), lines) = (&entry.record, &self.recording.lines) else { return None };
        let earlier = &lines[..lines.partition_point(|line| line.entry.tick < entry.tick)];
        let starts =
            |line: &&LogLine| matches!(line.entry.record, Record::MotionStarted { unit, .. } if unit == *mover);
        earlier.iter().rfind(starts)?.entry.span
    }

    fn entry_row(&self, entry: &Entry, span: Option<Span>, above: Option<&Entry>) -> WhyRow {
        let narrator = self.narrator();
        let kind = match entry.record {
            Record::Rule { rule, holder, verdict, amount_before, amount_after } => {
                return self.rule_row(&self.catalog.rules[rule], holder, verdict, [amount_before, amount_after], above);
            }
            Record::Cause(Cause::Command) => WhyKind::Step,
            Record::Cause(_) => {
                let stage = Some(time(entry.tick, self.catalog.rate));
                return WhyRow { stage, ..self.row(WhyKind::Rule, narrator.sentence(entry), span) };
            }
            Record::Event(ref event) if event.outcome != Outcome::Done => WhyKind::Refusal,
            Record::Unmet(_) | Record::BadTarget(_) => WhyKind::Refusal,
            Record::Fault(_) => WhyKind::Fault,
            Record::Event(_)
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
            | Record::Cue { .. }
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::Triggered { .. }
            | Record::Extended { .. }
            | Record::FieldSet { .. }
            | Record::Turned { .. }
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => WhyKind::Event,
        };
        self.row(kind, narrator.sentence(entry), span)
    }

    fn rule_row(
        &self,
        rule: &Rule,
        holder: UnitNumber,
        verdict: Verdict,
        amounts: [Number; 2],
        event: Option<&Entry>,
    ) -> WhyRow {
        let name = format!("{}'s {}", self.narrator().label(holder), self.catalog.effects[rule.effect].name);
        let skipped = |reason: String| (WhyKind::Skipped, format!("{name} does not run"), Some(reason));
        let (kind, text, remark) = match verdict {
            Verdict::Ran => (WhyKind::Rule, name.clone(), None),
            Verdict::Prevented => (WhyKind::Rule, format!("{name} prevents it"), None),
            Verdict::Blocked => (WhyKind::Rule, format!("{name} blocks it"), None),
            Verdict::StillRunning => skipped("it is still running, and a rule cannot set itself off".to_owned()),
            Verdict::TagsDiffer => skipped(format!("it needs an event {}", self.wanted_tags(rule))),
            Verdict::OutOfReach => skipped("the unit is not on its side, or not within its range".to_owned()),
            Verdict::WhenFalse => skipped(format!("false: {}", condition(self.narrator(), rule))),
            Verdict::PhaseEnded => skipped("an earlier rule prevented the event".to_owned()),
            Verdict::Removed => skipped("it was removed before its turn".to_owned()),
            Verdict::Resting => skipped("its holder is dead".to_owned()),
        };
        let stage = match (rule.stage, rule.trigger.phase) {
            (Some(stage), Phase::After) => format!("after, {}", self.catalog.stages[stage]),
            (Some(stage), _) => self.catalog.stages[stage].to_string(),
            (None, Phase::Blocks) => "blocks".to_owned(),
            (None, Phase::Before) => "before".to_owned(),
            (None, Phase::After) => "after".to_owned(),
        };
        let carries_an_amount = event.is_some_and(|entry| {
            matches!(&entry.record, Record::Event(event) if matches!(event.kind, EventKind::Damage | EventKind::Heal))
        });
        let is_shown = amounts[0] != amounts[1]
            || (carries_an_amount && verdict == Verdict::Ran && rule.trigger.phase == Phase::Before);
        let amounts = is_shown.then(|| amounts.map(|amount| amount.to_string()).into());
        WhyRow { stage: Some(stage), amounts, remark, ..self.row(kind, text, Some(rule.span)) }
    }

    fn wanted_tags(&self, rule: &Rule) -> String {
        let having = rule.having.fixed.0.iter().map(|&tag| format!("having {}", self.catalog.tags[tag]));
        let lacking = rule.lacking.fixed.0.iter().map(|&tag| format!("lacking {}", self.catalog.tags[tag]));
        having.chain(lacking).collect::<Vec<_>>().join(" and ")
    }
}

/// Gives a rule's `when`, as written.
fn condition<'a>(narrator: &'a Narrator, rule: &Rule) -> &'a str {
    let head = narrator.sources().text(rule.span);
    after_word(head, "when").map_or(head, |(_, condition)| condition)
}

/// Splits a line at the first use of a word.
pub fn after_word<'a>(line: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    let sides = line.match_indices(word).map(|(at, _)| (&line[..at], &line[at + word.len()..]));
    let (before, after) =
        { sides }.find(|(before, after)| !before.ends_with(is_name) && !after.starts_with(is_name))?;
    Some((before.trim_end(), after.trim_start()))
}
