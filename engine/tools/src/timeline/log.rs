//! The battle log: its sentences, its filters and its accounts.

use std::num::NonZeroU32;

use ledger_core::catalog::PoolId;
use ledger_core::journal::UnitNumber;
use ledger_core::number::Number;

use super::record::{LogLine, TrackSubject};
use super::view::{Account, LogFilter, LogRow, LogSlice, Position};
use super::{Timeline, signed};

const MAX_ROWS: u32 = 500;

/// The lines that pass a filter.
pub struct FilteredLog {
    filter: LogFilter,
    pub lines: Vec<u32>,
    pub account: Option<Account>,
}

impl Timeline {
    pub(super) fn log(&mut self, filter: LogFilter, at: Position, first: u32, count: u32) -> LogSlice {
        let selection = self.take_selection(filter);
        let (total, count) = (selection.lines.len() as u32, count.min(MAX_ROWS));
        let first = first.min(total.saturating_sub(count));
        let passed = self.recording.lines_by(self.recording.steps.moment(at));
        let rows = selection.lines.iter().skip(first as usize).take(count as usize);
        let slice = LogSlice {
            total,
            reached: selection.lines.partition_point(|&line| (line as usize) < passed) as u32,
            first,
            rows: rows.map(|&line| self.log_row(line as usize)).collect(),
            account: selection.account.clone(),
        };
        self.selection = Some(selection);
        slice
    }

    pub(super) fn log_row(&self, index: usize) -> LogRow {
        let line = &self.recording.lines[index];
        LogRow {
            entry: index as u32,
            position: self.recording.steps.position(line.moment()),
            tick: line.entry.tick,
            kind: line.kind(),
            text: self.sentence(line),
            movement: line.movement.map(|movement| (signed(movement.delta), movement.value.to_string())),
        }
    }

    pub(super) fn sentence(&self, line: &LogLine) -> String {
        let sentence = self.narrator().sentence(&line.entry);
        match line.stopped_by {
            Some((rule, _)) => format!("{sentence} by {}", self.catalog.effects[self.catalog.rules[rule].effect].name),
            None => sentence,
        }
    }

    /// To be put back after use.
    pub(super) fn take_selection(&mut self, filter: LogFilter) -> FilteredLog {
        self.selection.take().filter(|held| held.filter == filter).unwrap_or_else(|| self.select(filter))
    }

    fn select(&self, filter: LogFilter) -> FilteredLog {
        let text = filter.text.to_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        let has_words = |line| {
            let sentence = self.sentence(line).to_lowercase();
            words.iter().all(|word| sentence.contains(word))
        };
        let involves =
            |line: &LogLine, unit| line.is_about(unit) || line.other.is_some_and(|other| other.0.get() == unit);
        let passes = |line| match filter.account {
            Some((unit, pool)) => LogLine::movement_of(line, unit, pool).is_some(),
            None => {
                filter.unit.is_none_or(|unit| involves(line, unit))
                    && filter.kind.is_none_or(|kind| line.kind() == kind)
                    && (words.is_empty() || has_words(line))
            }
        };
        let lines: Vec<_> =
            (0..).zip(&self.recording.lines).filter(|(_, line)| passes(line)).map(|(index, _)| index).collect();
        let account = filter.account.and_then(|(unit, pool)| self.account(unit, pool, &lines));
        FilteredLog { filter, lines, account }
    }

    /// The ids that the page names, if the run has them.
    pub(super) fn unit_and_pool(&self, unit: u32, pool: u32) -> Option<(UnitNumber, PoolId)> {
        Some((UnitNumber(NonZeroU32::new(unit)?), PoolId(pool))).filter(|_| (pool as usize) < self.catalog.pools.len())
    }

    pub(super) fn opening(&self, unit: UnitNumber, pool: PoolId) -> Number {
        self.recording.tracks.get((unit, TrackSubject::Pool(pool))).map_or(Number::ZERO, |track| track.opening)
    }

    fn account(&self, unit: u32, pool: u32, lines: &[u32]) -> Option<Account> {
        let (unit, pool) = self.unit_and_pool(unit, pool)?;
        let movements = || lines.iter().filter_map(|&line| self.recording.lines[line as usize].movement);
        let total = |sign: i128| movements().map(|movement| (movement.delta.wide() * sign).max(0)).sum();
        let (opening, end) =
            (self.opening(unit, pool), self.checkpoints.replay(self.recording.steps.moment(Position::END)));
        let closing = match end.world().state.find(unit) {
            Some(unit) => end.world().state.pools.get(unit, pool).value,
            None => movements().next_back().map_or(opening, |last| last.value),
        };
        Some(Account {
            opening: opening.to_string(),
            gained: wide(total(1)),
            lost: wide(total(-1)),
            closing: closing.to_string(),
        })
    }
}

/// A sum of millionths, which may be more than a number can hold.
fn wide(millionths: i128) -> String {
    let scale = i128::from(Number::SCALE);
    let fraction = Number::from_millionths((millionths % scale) as i64).to_string();
    format!("{}{}", millionths / scale, &fraction[1..])
}
