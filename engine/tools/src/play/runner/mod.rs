//! This module runs one play, a bounded piece at a time.

mod measures;
mod probe;
mod stepping;
mod steps;

use std::sync::Arc;

use ledger_core::catalog::{
    Action, Body, Catalog, Expectation, Line, MeasureId, Operation, Sample, Script, Step, Table,
};
use ledger_core::journal::{Cause, Entry, Fault, Level, Outcome};
use ledger_core::syntax::{Sources, Span};
use ledger_core::world::{Flow, Frame, Tallies, UnitRef, Value, World};
use serde::{Deserialize, Serialize};

pub(super) use self::measures::MAX_SERIES_VALUES;
use self::measures::Recorded;
use super::expectation::LatestStep;
use super::history::History;
use super::{Failure, Narrator, Remark, Report, max_play_cost};

pub const MAX_PLAY_STEPS: u64 = 2_000_000;

/// A runner is a play under way. A clone is a checkpoint.
#[derive(Clone, Debug)]
pub struct Runner {
    world: World,
    script: Arc<Script>,
    /// It runs the trial's `overall` block, not the script's body.
    is_overall: bool,
    next_line: usize,
    /// This is what `done` reads.
    outcome: Option<Outcome>,
    advancing: Option<Advancing>,
    finished: bool,

    step: Option<StepInfo>,
    /// This is the line at the top level of the play that the current one is, or is inside.
    outer: Span,
    latest: LatestStep,
    counts_events: bool,
    /// This is a fault that fails the play unless the next step expects it.
    pending_fault: Option<(Fault, Failure)>,
    pub(super) recorded: Recorded,

    narrator: Narrator,
    /// This is absent where failures need no explanation.
    history: Option<History>,
    report: Report,
}

/// This is an `advance` that is under way.
#[derive(Clone, Copy, Debug)]
struct Advancing {
    last_tick: u64,
    /// Its `until` can turn true in a tick in which nothing happens.
    tests_every_tick: bool,
}

/// This is the step under way, or else the one that ended last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepInfo {
    /// Steps are counted from 1.
    pub number: u64,
    pub span: Span,
    /// This is the head of the outermost block that it is in, or else its own line.
    pub outer: Span,
    pub kind: StepKind,
    pub start_tick: u64,
    /// Only an action has an outcome.
    pub outcome: Option<Outcome>,
    /// This is false for a failed `expect`. A fault shows only in the report, once the next step is known not to expect
    /// it.
    pub passed: bool,
}

/// This says what sort of line a step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepKind {
    Action,
    Advance,
    Expect,
    Save,
    /// This is `let`, `measure`, `seed`, `rolls` or `stop`.
    Other,
}

/// This says when [`Runner::run`] should return, if the play has not ended.
#[derive(Clone, Copy, Debug)]
pub struct Until {
    /// It returns after about this much cost.
    pub work: u64,
    pub step_end: bool,
    /// It returns at this tick, inside an `advance` that goes on past it.
    pub tick: Option<u64>,
}

impl Until {
    pub const END: Self = Self { work: u64::MAX, step_end: false, tick: None };
}

/// This says why [`Runner::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Yielded,
    StepEnded,
    AtTick,
    Finished,
}

/// An observer is given the journal of each line and each tick that ran, empty or not, and the world after it.
type Observer<'a> = dyn FnMut(&[Entry], &Narrator, &World) + 'a;

impl Runner {
    /// Starts a play at its first line. With the journal off, units have no names and failures no causes.
    pub fn new(catalog: Arc<Catalog>, script: Arc<Script>, sources: Sources, level: Level) -> Self {
        let counts_events = script.body.lines.iter().any(|line| {
            matches!(&line.operation, Operation::Step(step) if matches!(**step, Step::Expect { expectation: Expectation::Events(_), .. }))
        });
        let mut world = World::new(catalog.clone(), 0, level);
        world.scratch.max_cost = Some(max_play_cost());
        let mut runner = Self {
            world,
            is_overall: false,
            next_line: 0,
            outcome: None,
            advancing: None,
            finished: false,
            step: None,
            outer: script.span,
            latest: LatestStep::default(),
            counts_events,
            pending_fault: None,
            recorded: Recorded::new(script.trial.as_ref()),
            narrator: Narrator::new(catalog, sources),
            history: (level != Level::Off).then(History::default),
            report: Report::default(),
            script,
        };
        let read = Some(&runner.script.tallies).filter(|read| !read.is_empty());
        runner.world.scratch.tallies = read.map(|read| Arc::new(Tallies::new(read.clone())));
        runner.set_level(level);
        if let Some(Operation::Step(first)) = runner.script.body.lines.first().map(|line| &line.operation)
            && let Step::Load(_, tick) = **first
        {
            // So the `load` takes no time.
            runner.world.state.now = tick;
        }
        runner.world.scratch.locals.resize(runner.script.body.locals.len(), Value::UNSET);
        runner
    }

    /// Sets the journal's level, or the least that the script's tallies and `expect event` lines need.
    pub fn set_level(&mut self, level: Level) {
        let level = if self.world.scratch.tallies.is_some() { level.max(Level::Outcomes) } else { level };
        self.world.set_level(if self.counts_events { level.max(Level::Events) } else { level });
    }

    /// Stops keeping what explains a failure, which makes running and cloning cheaper.
    pub fn forget_history(&mut self) {
        self.history = None;
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn script(&self) -> &Arc<Script> {
        &self.script
    }

    pub fn narrator(&self) -> &Narrator {
        &self.narrator
    }

    pub fn step(&self) -> Option<StepInfo> {
        self.step
    }

    pub fn is_advancing(&self) -> bool {
        self.advancing.is_some()
    }

    /// Gives what the play has come to so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn cost(&self) -> u64 {
        self.world.scratch.total_cost
    }

    /// Gives the units that a line added at the top level, after the current one, could name.
    pub fn named_units(&self) -> Vec<(Arc<str>, UnitRef)> {
        let body = body_of(&self.script, self.is_overall);
        let mut seen = rustc_hash::FxHashSet::default();
        let declared = body.lines.iter().take(self.next_line).rev().filter(|line| line.depth == 0);
        let locals = declared.filter_map(|line| match &line.operation {
            Operation::Action(Action::Make(make)) => Some(make.local),
            Operation::Let(local, _) => Some(*local),
            _ => None,
        });
        let mut named: Vec<_> = (locals.filter(|&local| seen.insert(&body.locals[local].name)))
            .filter_map(|local| match self.world.scratch.locals[local.0 as usize] {
                Value::Unit(unit) => Some((body.locals[local].name.clone(), self.world.state.live(unit)?)),
                _ => None,
            })
            .collect();
        named.reverse();
        named
    }

    pub fn run_to_end(&mut self) -> &Report {
        self.run(Until::END, &mut |_, _, _| {});
        &self.report
    }

    /// Runs on until the play ends, or until `until` says to return.
    pub fn run(&mut self, until: Until, observer: &mut Observer) -> Stop {
        let (script, yield_cost) = (self.script.clone(), self.cost().saturating_add(until.work));
        let body = body_of(&script, self.is_overall);
        while !self.finished {
            let steps_before = self.report.steps - u64::from(self.is_advancing());
            match (self.advancing, body.lines.get(self.next_line)) {
                (_, None) => self.finish(),
                (Some(_), _) if until.tick.is_some_and(|tick| tick <= self.world.state.now) => return Stop::AtTick,
                (Some(advancing), Some(line)) => self.advance(advancing, line, until.tick),
                (None, Some(line)) => self.run_line(line),
            }
            self.flush_journal(observer);
            if self.recorded.next_due_tick() <= self.world.state.now && !self.finished {
                self.record_due_series(body);
                self.flush_journal(observer);
            }
            if self.cost() > max_play_cost() && !self.finished {
                self.stop_at_limit(format!("it did more than {} units of work", max_play_cost()));
            }
            if until.step_end && !self.is_advancing() && self.report.steps > steps_before {
                return Stop::StepEnded;
            }
            if self.cost() >= yield_cost && !self.finished {
                return Stop::Yielded;
            }
        }
        Stop::Finished
    }

    pub(super) fn start_run(&mut self, seed: u64, varied: impl Iterator<Item = Value>) {
        self.world.scratch.dice.reseed(seed);
        self.world.scratch.locals.iter_mut().zip(varied).for_each(|(local, value)| *local = value);
    }

    pub(super) fn start_overall(&mut self, samples: Arc<Table<MeasureId, Sample>>) {
        self.is_overall = true;
        let locals = body_of(&self.script, true).locals.len();
        self.world.scratch.locals.resize(locals, Value::UNSET);
        self.world.scratch.samples = Some(samples);
    }

    /// Gives the index of the line that runs next. Once the play has finished, there is no such line.
    pub(super) fn next_line(&self) -> usize {
        if self.finished { usize::MAX } else { self.next_line }
    }

    /// Counts the next line as a step without evaluating it, fails it if a failure is given, and goes on at `next`.
    pub(super) fn skip_line(&mut self, line: &Line, failure: Option<Failure>, next: usize) {
        self.begin_step(line, StepKind::Other);
        if let Some(failure) = failure {
            self.fail(Failure { step: self.report.steps, ..failure });
        }
        self.next_line = next;
    }

    fn frame(&self) -> Frame<'static> {
        Frame { outcome: self.outcome, ..Frame::default() }
    }

    fn run_line(&mut self, line: &Line) {
        if line.depth == 0 {
            self.outer = line.span;
        }
        let kind = match &line.operation {
            Operation::Action(_) => Some(StepKind::Action),
            Operation::Let(..) | Operation::Stop | Operation::Return(_) => Some(StepKind::Other),
            Operation::Step(step) => Some(steps::kind_of(step)),
            _ => None,
        };
        if let Some(kind) = kind {
            if self.report.steps == MAX_PLAY_STEPS {
                return self.stop_at_limit(format!("it ran more than {MAX_PLAY_STEPS} steps"));
            }
            self.begin_step(line, kind);
        }
        let mut frame = self.frame();
        let flow = match &line.operation {
            Operation::Action(action) => self.act(action, &line.span),
            Operation::Step(step) => self.take_step(step, &line.span),
            _ => {
                let flow =
                    self.world.run().cause(Some(&line.span), Cause::Command, |run| run.run_line(line, &mut frame));
                self.outcome = frame.outcome;
                flow
            }
        };
        self.note_fault(line.span);
        match flow {
            Flow::Next => self.next_line += 1,
            Flow::Go(target) => self.next_line = target,
            Flow::End => self.next_line = usize::MAX,
            Flow::Yield => {}
        }
    }

    /// Counts a new step, and fails a fault of the step before unless this one expects it.
    fn begin_step(&mut self, line: &Line, kind: StepKind) {
        let expects_fault = matches!(&line.operation, Operation::Step(step) if matches!(**step, Step::Expect { expectation: Expectation::Fault, .. }));
        let fault = self.pending_fault.take();
        self.latest.fault = fault.as_ref().map(|(fault, _)| *fault);
        if let Some((_, failure)) = fault.filter(|_| !expects_fault) {
            self.fail(failure);
        }
        if matches!(kind, StepKind::Action | StepKind::Advance) {
            self.latest.event_counts.clear();
            self.latest.has_lost_events = false;
            self.history.iter_mut().for_each(History::begin_step);
        }
        self.report.steps += 1;
        let (number, start_tick) = (self.report.steps, self.world.state.now);
        self.step = Some(StepInfo {
            number,
            span: line.span,
            outer: self.outer,
            kind,
            start_tick,
            outcome: None,
            passed: true,
        });
    }

    fn note_fault(&mut self, line: Span) {
        if let Some((fault, span)) = self.world.scratch.first_fault.take()
            && self.pending_fault.is_none()
        {
            let message = format!("fault: {fault}");
            let remark = Remark { tick: self.world.state.now, depth: 0, text: message.clone(), span };
            let causes = span.filter(|&span| span != line).map(|_| remark).into_iter().collect();
            self.pending_fault =
                Some((fault, Failure { step: self.report.steps, span: line, message, causes, ..Failure::default() }));
        }
    }

    /// Hands what was just journalled to all that read it.
    #[inline]
    fn flush_journal(&mut self, observer: &mut Observer) {
        let entries = self.world.journal.entries();
        if !entries.is_empty() {
            self.narrator.learn_names(entries);
            if self.counts_events {
                self.latest.event_counts.record(entries);
            }
            if let Some(history) = &mut self.history {
                history.record(entries);
            }
            if let Some(tallies) = &mut self.world.scratch.tallies {
                Arc::make_mut(tallies).record(entries, &self.world.state);
            }
        }
        self.latest.has_lost_events |= self.world.journal.has_gaps;
        observer(entries, &self.narrator, &self.world);
        if self.world.journal.has_gaps && self.world.scratch.tallies.is_some() && !self.finished {
            self.stop_at_limit("more happened at once than its tallies can count".to_owned());
        }
        self.world.journal.clear();
    }

    fn fail(&mut self, failure: Failure) {
        self.report.failure_count += 1;
        if self.report.failures.len() < Report::MAX_FAILURES {
            self.report.failures.push(failure);
        }
    }

    fn finish(&mut self) {
        (self.finished, self.advancing) = (true, None);
        if let Some((_, failure)) = self.pending_fault.take() {
            self.fail(failure);
        }
    }

    fn stop_at_limit(&mut self, reason: String) {
        self.finish();
        self.report.failures.truncate(Report::MAX_FAILURES - 1);
        self.report.stopped = true;
        let span = self.step.map_or(self.outer, |step| if step.outer == self.outer { step.span } else { self.outer });
        self.fail(Failure {
            step: self.report.steps,
            span,
            message: format!("the play was stopped: {reason}"),
            ..Failure::default()
        });
    }
}

fn body_of(script: &Script, is_overall: bool) -> &Body {
    script.trial.as_ref().filter(|_| is_overall).map_or(&script.body, |trial| &trial.overall)
}
