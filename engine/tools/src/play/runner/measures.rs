//! This module keeps what one run of a trial records: its measures, its series, and each `until` that it never met.

use ledger_core::catalog::{Body, Condition, MeasureId, NumberExpr, Operation, Step, Table, Trial, ValueExpr};
use ledger_core::number::Number;
use ledger_core::syntax::Span;
use ledger_core::world::carry_ticks;

use super::Runner;

/// The series of one run may record this many values in all.
pub const MAX_SERIES_VALUES: u32 = 100_000;

/// This is what one run has recorded so far.
#[derive(Clone, Debug, Default)]
pub struct Recorded {
    pub last_values: Table<MeasureId, Option<Number>>,
    /// These are the values of every series, each with its tick, oldest first.
    pub series_values: Vec<(MeasureId, u64, Number)>,
    /// These `advance` lines came to their end with their `until` still false.
    pub unmet: Vec<Span>,
    pub max_series_values: u32,
    running: Vec<Series>,
}

/// This is a series that is being recorded.
#[derive(Clone, Copy, Debug)]
struct Series {
    measure: MeasureId,
    /// This is the index of its `measure` line.
    line: usize,
    period: Number,
    due_tick: u64,
    /// This is what rounding the period to whole ticks has left over, as in an effect's `every`.
    remainder: Number,
}

impl Recorded {
    pub fn new(trial: Option<&Trial>) -> Self {
        let last_values = trial.iter().flat_map(|trial| trial.measures.ids()).map(|_| None).collect();
        Self { last_values, max_series_values: MAX_SERIES_VALUES, ..Self::default() }
    }

    /// Gives the next tick at whose end a series is recorded.
    #[inline]
    pub fn next_due_tick(&self) -> u64 {
        self.running.iter().map(|series| series.due_tick).min().unwrap_or(u64::MAX)
    }
}

impl Series {
    fn schedule(&mut self) {
        let (ticks, remainder) = carry_ticks(self.period, self.remainder);
        (self.due_tick, self.remainder) = (self.due_tick + ticks, remainder);
    }
}

impl Runner {
    /// Carries out a `measure` line. A series takes the place of any that was running under the same name.
    pub(super) fn measure(&mut self, measure: MeasureId, value: &ValueExpr, period: Option<&NumberExpr>, span: &Span) {
        self.record(measure, value, span);
        if let Some(period) = period {
            let period = self.read(span, |eval, frame| eval.number(period, frame));
            let (line, due_tick) = (self.next_line, self.world.state.now);
            let mut series = Series { measure, line, period, due_tick, remainder: Number::ZERO };
            series.schedule();
            self.recorded.running.retain(|other| other.measure != measure);
            self.recorded.running.push(series);
        }
    }

    /// Records each series that is due at the end of this tick.
    #[cold]
    pub(super) fn record_due_series(&mut self, body: &Body) {
        for index in 0..self.recorded.running.len() {
            let Series { measure, line, due_tick, .. } = self.recorded.running[index];
            if due_tick <= self.world.state.now
                && let Operation::Step(step) = &body.lines[line].operation
                && let Step::Measure(_, value, _) = &**step
            {
                self.recorded.running[index].schedule();
                self.record(measure, value, &body.lines[line].span);
                self.note_fault(body.lines[line].span);
            }
        }
    }

    fn record(&mut self, measure: MeasureId, value: &ValueExpr, span: &Span) {
        let value = self.read(span, |eval, frame| eval.unseen(|eval| eval.value(value, frame))).number();
        self.recorded.last_values[measure] = Some(value);
        if !self.script.trial.as_ref().is_some_and(|trial| trial.measures[measure].is_series) {
            return;
        }
        let most = self.recorded.max_series_values;
        if self.recorded.series_values.len() < most as usize {
            self.recorded.series_values.push((measure, self.world.state.now, value));
        } else if !self.finished {
            let advice = "give `every` a longer time, or make fewer runs";
            self.stop_at_limit(format!("its series recorded more than {most} values: {advice}"));
        }
    }

    /// Notes that a trial's `advance` has used all its time, unless its condition has just come true. The run cannot tell.
    pub(super) fn note_if_unmet(&mut self, until: &Condition, span: &Span) {
        if self.script.trial.is_none() || self.recorded.unmet.contains(span) {
            return;
        }
        let (frame, mut locals) = (self.frame(), std::mem::take(&mut self.world.scratch.locals));
        let is_met = self.world.look(|eval| {
            std::mem::swap(&mut eval.scratch.locals, &mut locals);
            let is_met = eval.holds(until, &frame);
            std::mem::swap(&mut eval.scratch.locals, &mut locals);
            is_met
        });
        self.world.scratch.locals = locals;
        self.recorded.unmet.extend((!is_met).then_some(*span));
    }
}
