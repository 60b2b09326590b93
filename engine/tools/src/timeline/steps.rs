//! The steps of a run, and the three ways to measure along it: positions, the drawn axis, and playback time.

use ledger_core::journal::Outcome;
use ledger_core::syntax::Span;

use super::view::{Position, STEP_WIDTH, StepKind};

/// How long playback rests on a step: longer if something happened in it.
const EVENTFUL_REST_MS: u64 = 450;
const QUIET_REST_MS: u64 = 140;
/// An `advance` is as wide as the root of its ticks, so that an hour does not squeeze out the steps around it.
const MAX_ADVANCE_WIDTH: u64 = 120;
/// After this many set-up steps in a row, the rest are compressed, so that making an army leaves room for its fight.
const MAX_FULL_SETUP_STEPS: u32 = 10;
/// A compressed step takes this many times less of the axis, and of playback.
const COMPRESSION: u64 = 16;

/// The step and tick in which something happened. Moments are ordered as the run is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub step: u32,
    pub tick: u64,
}

/// One step as it ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    pub span: Span,
    /// Where the outermost block around it starts, or else its own line.
    pub outer_start: u32,
    pub text_hash: u32,
    pub kind: StepKind,
    pub is_expect: bool,
    pub is_eventful: bool,
    pub outcome: Option<Outcome>,
    pub start_tick: u64,
    pub ticks: u64,
}

impl Step {
    /// Says whether it only makes a unit or sets a variable.
    fn is_setup(&self) -> bool {
        self.kind == StepKind::Action && !self.is_eventful && self.ticks == 0
    }
}

/// A step, and where it starts on the axis and in playback.
#[derive(Clone, Copy, Default)]
struct Placed {
    step: Step,
    axis_start: u64,
    clock_start_ms: u64,
    /// How many set-up steps in a row end with this one.
    setup_count: u32,
}

impl Placed {
    /// Gives what is left of a width or a rest once this step is compressed, if it is.
    fn compressed(&self, whole: u64) -> u64 {
        if self.setup_count > MAX_FULL_SETUP_STEPS { whole / COMPRESSION } else { whole }
    }
}

/// Every step of a run.
pub struct Steps {
    /// The steps by their numbers. The first stands for the empty world, and has no width.
    all: Vec<Placed>,
    rate: u32,
}

impl Steps {
    pub fn new(rate: u32, start_tick: u64) -> Self {
        Self {
            all: vec![Placed { step: Step { start_tick, ..Step::default() }, ..Placed::default() }],
            rate: rate.max(1),
        }
    }

    pub fn push(&mut self, step: Step) {
        let last = self.placed(self.count());
        let rest = if last.step.is_eventful { EVENTFUL_REST_MS } else { last.compressed(QUIET_REST_MS) };
        let setup_count = if step.is_setup() { last.setup_count + 1 } else { 0 };
        let (axis_start, clock_start_ms) = (self.axis(Position::END), self.clock_ms(Position::END) + rest);
        self.all.push(Placed { step, axis_start, clock_start_ms, setup_count });
    }

    pub fn count(&self) -> u32 {
        self.all.len() as u32 - 1
    }

    /// Gives a step, or the last one for a number past the end.
    pub fn get(&self, number: u32) -> &Step {
        &self.placed(number).step
    }

    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (u32, &Step)> + Clone {
        self.all.iter().enumerate().skip(1).map(|(number, placed)| (number as u32, &placed.step))
    }

    pub fn failures(&self) -> impl Iterator<Item = u32> + Clone {
        self.numbered().filter(|(_, step)| step.kind == StepKind::Failed).map(|(number, _)| number)
    }

    pub fn mark_failed(&mut self, number: u64) {
        if let Some(placed) = usize::try_from(number).ok().and_then(|number| self.all.get_mut(number)) {
            placed.step.kind = StepKind::Failed;
        }
    }

    /// Brings a position within the run, and writes it in the one way that equal positions share.
    pub fn within(&self, Position { step, ticks }: Position) -> Position {
        match ticks {
            _ if step > self.count() => Position::after(self.count()),
            Some(0) => Position::after(step.saturating_sub(1)),
            Some(ticks) if ticks < self.get(step).ticks => Position { step, ticks: Some(ticks) },
            _ => Position::after(step),
        }
    }

    pub fn moment(&self, position: Position) -> Moment {
        let Position { step, ticks } = self.within(position);
        Moment { step, tick: self.get(step).start_tick + ticks.unwrap_or(self.get(step).ticks) }
    }

    /// Gives the first position at which the moment has passed.
    pub fn position(&self, Moment { step, tick }: Moment) -> Position {
        self.within(Position { step, ticks: Some(tick.saturating_sub(self.get(step).start_tick).max(1)) })
    }

    pub fn axis(&self, position: Position) -> u64 {
        let Position { step, ticks } = self.within(position);
        let (width, all_ticks) = (self.width(step), self.get(step).ticks);
        self.placed(step).axis_start + ticks.map_or(width, |ticks| scale(ticks, width, all_ticks))
    }

    /// Gives the position nearest to a point of the axis.
    pub fn at_axis(&self, axis: u64) -> Position {
        let step = self.step_at_axis(axis);
        let (into, all_ticks) = (axis - self.placed(step).axis_start, self.get(step).ticks.max(1));
        let half_ticks = scale(into.min(self.width(step)), all_ticks * 2, self.width(step));
        self.within(Position { step, ticks: Some(half_ticks.div_ceil(2)) })
    }

    /// Gives the step that covers a point of the axis.
    pub fn step_at_axis(&self, axis: u64) -> u32 {
        self.all.partition_point(|placed| placed.axis_start < axis).saturating_sub(1) as u32
    }

    pub fn clock_ms(&self, position: Position) -> u64 {
        let Moment { step, tick } = self.moment(position);
        self.placed(step).clock_start_ms + scale(tick - self.get(step).start_tick, 1000, self.rate.into())
    }

    /// Gives the last position that playback has reached.
    pub fn at_clock(&self, clock_ms: u64) -> Position {
        let step = self.all.partition_point(|placed| placed.clock_start_ms <= clock_ms) as u32 - 1;
        let into_ms = clock_ms - self.placed(step).clock_start_ms;
        // The last tick whose time, rounded down, is no later.
        let ticks = (u128::from(into_ms) + 1) * u128::from(self.rate);
        let ticks = u64::try_from((ticks - 1) / 1000).unwrap_or(u64::MAX);
        self.within(Position { step, ticks: Some(ticks).filter(|_| self.get(step).ticks > 0) })
    }

    /// Gives the first and last steps that touch a tick, or `None` if it is outside the run.
    pub fn steps_at_tick(&self, tick: u64) -> Option<(u32, u32)> {
        let first = self.all.partition_point(|placed| placed.step.start_tick + placed.step.ticks < tick);
        let last = self.all.partition_point(|placed| placed.step.start_tick <= tick).checked_sub(1)?;
        (first <= last).then_some((first as u32, last as u32))
    }

    fn placed(&self, number: u32) -> &Placed {
        &self.all[number.min(self.count()) as usize]
    }

    fn width(&self, number: u32) -> u64 {
        let steps = if number == 0 { 0 } else { (1 + self.get(number).ticks.isqrt()).min(MAX_ADVANCE_WIDTH) };
        self.placed(number).compressed(STEP_WIDTH * steps)
    }
}

/// Computes `value * by / over`, rounded down.
pub fn scale(value: u64, by: u64, over: u64) -> u64 {
    u64::try_from(u128::from(value) * u128::from(by) / u128::from(over.max(1))).unwrap_or(u64::MAX)
}
