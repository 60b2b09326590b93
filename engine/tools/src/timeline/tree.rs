//! Turns an explained stretch of the journal into the rows of a tree.

use ledger_core::catalog::{Action, Alteration, EventKind, Phase, Rule};
use ledger_core::journal::{Cause, Entry, Outcome, Record, UnitNumber, Verdict};
use ledger_core::number::Number;
use ledger_core::syntax::Span;

use super::Timeline;
use super::record::LogLine;
use super::source::{after_word, one_line};
use super::steps::Moment;
use super::view::{Position, Why, WhyKind, WhyRow, time};
use crate::play::Narrator;

const MAX_ROWS: usize = 200;
/// The rows of values are counted apart, so that a long formula crowds out no event.
const MAX_VALUE_ROWS: usize = 400;
const MAX_REMARKS: usize = 8;

/// Where an entry stands in the tree.
#[derive(Clone, Copy)]
struct Placed {
    depth: u16,
    row: Option<usize>,
    /// How many of its children have been written into its row's remark.
    remarks: usize,
}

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
        let mut earlier = (0..asked.unwrap_or(0)).rev().filter(|&index| !is_value(&entries[index].record));
        let first_shown = earlier.nth(MAX_ROWS / 2 - 1).unwrap_or(0);
        let mut placed: Vec<Placed> = Vec::with_capacity(entries.len());
        let mut values = why.rows.iter().filter(|row| matches!(row.kind, WhyKind::Value | WhyKind::Formula)).count();
        for (index, entry) in entries.iter().enumerate() {
            let above = parent(&index);
            let depth = above.map_or(0, |above| placed[above].depth.saturating_add(1));
            let is_value = is_value(&entry.record);
            let has_room = match above.filter(|_| is_value) {
                Some(above) => placed[above].row.is_some() && index >= first_shown && values < MAX_VALUE_ROWS,
                None => way_down.contains(&index) || (index >= first_shown && why.rows.len() - values < MAX_ROWS),
            };
            let mut row = None;
            if let Some(above) = above.filter(|_| is_remark(entries, index)) {
                placed[above].remarks += 1;
                if let Placed { row: Some(row), remarks: count @ ..=MAX_REMARKS, .. } = placed[above] {
                    add_remark(&mut why.rows[row], &self.narrator().sentence(entry), count == 1);
                }
            } else if has_room {
                let span_above = above.and_then(|above| why.rows[placed[above].row?].span);
                let span = entry.span.or(span_above).or_else(|| self.motion_line(entry));
                (row, values) = (Some(why.rows.len()), values + usize::from(is_value));
                why.rows.push(WhyRow {
                    depth,
                    asked: asked == Some(index),
                    ..self.entry_row(entry, span, above.map(|above| &entries[above]))
                });
            } else {
                why.rows_left_out += 1;
            }
            placed.push(Placed { depth, row, remarks: 0 });
        }
    }

    /// Adds a row, and beneath it the values of an explanation, whose cause the row stands for.
    pub(super) fn add_explained_row(&self, mut row: WhyRow, explanation: &[Entry], why: &mut Why) {
        let mut own = Why::default();
        self.add_tree(explanation, None, &mut own);
        let mut rows = own.rows.into_iter();
        rows.next().and_then(|cause| cause.remark).iter().for_each(|values| add_remark(&mut row, values, true));
        why.rows.push(row);
        why.rows.extend(rows.by_ref().take(MAX_VALUE_ROWS.saturating_sub(why.rows.len())));
        why.rows_left_out += own.rows_left_out + rows.len() as u32;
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
        let labelled = |stage: &str, kind, text| WhyRow { stage: Some(stage.to_owned()), ..self.row(kind, text, span) };
        let kind = match entry.record {
            Record::Rule { rule, holder, verdict, amount_before, amount_after } => {
                return self.rule_row(&self.catalog.rules[rule], holder, verdict, [amount_before, amount_after], above);
            }
            Record::Cause(Cause::Command) => return self.row(WhyKind::Step, one_line(&narrator.sentence(entry)), span),
            Record::Did(ref action) => return labelled("do", WhyKind::Rule, action.to_string()),
            Record::Part { ref tags, amount } => {
                return labelled("part", WhyKind::Value, format!("{amount}{}", narrator.tag_names(tags)));
            }
            Record::Increased { stage, amount_before, amount_after } => {
                let stage = stage.map_or("before", |stage| &self.catalog.stages[stage].text);
                let amounts = Some((amount_before.to_string(), amount_after.to_string()));
                return WhyRow { amounts, ..labelled(stage, WhyKind::Rule, "the increases apply".to_owned()) };
            }
            Record::Call(ref name, None) => {
                return self.row(WhyKind::Formula, format!("{name} depends on a roll"), span);
            }
            Record::Call(..) => WhyKind::Formula,
            Record::Carried(..)
            | Record::Cell { .. }
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => WhyKind::Value,
            Record::Cause(_) => {
                let stage = Some(time(entry.tick, self.catalog.rate));
                return WhyRow { stage, ..self.row(WhyKind::Rule, narrator.sentence(entry), span) };
            }
            Record::Event(ref event) if event.outcome != Outcome::Done => WhyKind::Refusal,
            Record::Triggered { outcome: Outcome::Refused(_), .. } | Record::Unmet(_) | Record::BadTarget(_) => {
                WhyKind::Refusal
            }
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
            | Record::Triggered { .. }
            | Record::Extended { .. }
            | Record::FieldSet { .. }
            | Record::Turned { .. } => WhyKind::Event,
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
        let went_on =
            event.is_some_and(|entry| matches!(&entry.record, Record::Event(event) if event.outcome == Outcome::Done));
        let is_partial = went_on || amounts[0] != amounts[1];
        let (kind, text, remark) = match verdict {
            Verdict::Prevented if is_partial => (WhyKind::Rule, format!("{name} prevents a part"), None),
            Verdict::Blocked if is_partial => (WhyKind::Rule, format!("{name} blocks a part"), None),
            Verdict::Ran => (WhyKind::Rule, name.clone(), None),
            Verdict::Prevented => (WhyKind::Rule, format!("{name} prevents it"), None),
            Verdict::Blocked => (WhyKind::Rule, format!("{name} blocks it"), None),
            Verdict::StillRunning if rule.again > 0 => {
                skipped(format!("it is still running, and has used up its again {}", rule.again))
            }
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
        // An increase changes the amount only as its stage ends, which has a row of its own.
        let increases = rule.body.actions().any(|(action, _)| matches!(action, Action::Alter(Alteration::Increase(_))));
        let is_shown = amounts[0] != amounts[1]
            || (carries_an_amount && !increases && verdict == Verdict::Ran && rule.trigger.phase == Phase::Before);
        let amounts = is_shown.then(|| amounts.map(|amount| amount.to_string()).into());
        WhyRow { stage: Some(stage), amounts, remark, ..self.row(kind, text, Some(rule.span)) }
    }

    fn wanted_tags(&self, rule: &Rule) -> String {
        let having = rule.having.fixed.0.iter().map(|&tag| format!("having {}", self.catalog.tags[tag]));
        let lacking = rule.lacking.fixed.0.iter().map(|&tag| format!("lacking {}", self.catalog.tags[tag]));
        if !rule.having.paths.is_empty() || !rule.lacking.paths.is_empty() {
            return written_tags(self.narrator(), rule);
        }
        having.chain(lacking).collect::<Vec<_>>().join(" and ")
    }
}

/// Says whether a record gives a value, and not something that happened.
fn is_value(record: &Record) -> bool {
    record.is_explanation() || matches!(record, Record::Part { .. } | Record::Carried(..))
}

/// Says whether an entry is written beside its parent, since it has no children and leads to no line of its own.
fn is_remark(entries: &[Entry], index: usize) -> bool {
    let (entry, has_children) = (&entries[index], entries.get(index + 1).is_some_and(|next| next.parent_offset == 1));
    let parent = &entries[index - entry.parent_offset as usize];
    match entry.record {
        Record::Operand(..) | Record::Field(..) => !matches!(parent.record, Record::Call(..)),
        Record::Binding(..) => !has_children && matches!(parent.record, Record::Did(_)),
        _ => false,
    }
}

/// Adds a value to a row's remark. The first starts a new line.
fn add_remark(row: &mut WhyRow, text: &str, is_first: bool) {
    let separator = if is_first { "\n" } else { ", " };
    row.remark = Some(row.remark.take().map_or_else(|| text.to_owned(), |remark| remark + separator + text));
}

/// Gives a rule's `when`, as written.
fn condition(narrator: &Narrator, rule: &Rule) -> String {
    let head = narrator.sources().text(rule.span);
    one_line(after_word(head, "when").map_or(head, |(_, condition)| condition))
}

/// Gives a rule's `having` and `lacking`, as written.
fn written_tags(narrator: &Narrator, rule: &Rule) -> String {
    let head = narrator.sources().text(rule.span);
    let start = ["having", "lacking"].into_iter().filter_map(|word| Some(after_word(head, word)?.0.len())).min();
    let tags = &head[start.unwrap_or(0)..];
    let end = ["at", "again", "when"].into_iter().filter_map(|word| Some(after_word(tags, word)?.0.len())).min();
    one_line(tags[..end.unwrap_or(tags.len())].trim_start())
}
