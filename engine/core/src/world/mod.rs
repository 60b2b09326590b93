//! Units, effects, timers and events. All of a world is plain data, so a clone is a snapshot.

mod cost;
mod describe;
mod dice;
mod eval;
mod event;
mod fingerprint;
pub mod inspect;
pub mod limits;
mod parts;
mod progress;
mod run;
mod save;
mod scratch;
mod state;
mod tallies;

use std::sync::Arc;

pub use describe::Said;
pub use dice::{Dice, derive_seed};
pub use eval::{Costs, Denial, Eval, Frame};
pub use event::{Event, Sender};
pub use fingerprint::Fingerprinter;
pub use run::{Applying, Flow, Run, Settings};
pub use save::{Fact, LoadError, LoadReport, Loss, LossReason, facts_of_save, tick_of_save};
use scratch::Scratch;
pub use state::{Aim, State, carry_ticks, duration_of, whole_ticks};
pub use tallies::Tallies;

use crate::catalog::{Catalog, StatId, ValueExpr};
pub use crate::catalog::{UnitRef, Value};
use crate::journal::{Fault, Journal, Level};
use crate::number::Number;

/// A catalog, the state that runs under it, and the journal of what has happened.
#[derive(Clone, Debug)]
pub struct World {
    pub catalog: Arc<Catalog>,
    pub state: State,
    pub scratch: Scratch,
    pub journal: Journal,
}

impl World {
    pub fn new(catalog: Arc<Catalog>, seed: u64, level: Level) -> Self {
        let (state, scratch) = (State::new(&catalog), Scratch::default());
        let mut world = Self { catalog, state, scratch, journal: Journal::default() };
        world.scratch.dice = Dice::new(seed);
        world.set_level(level);
        world
    }

    pub fn set_level(&mut self, level: Level) {
        self.journal.level = level;
        self.scratch.notes_draws = level == Level::Explain;
    }

    #[inline]
    pub fn run(&mut self) -> Run<'_> {
        Run::new(&self.catalog, &mut self.state, &mut self.scratch, &mut self.journal)
    }

    /// Runs every tick up to and including this one.
    #[inline]
    pub fn advance_to(&mut self, last_tick: u64) {
        self.state.skip_idle_ticks(last_tick);
        while self.state.now < last_tick {
            self.run().run_next_tick(last_tick);
        }
    }

    /// Reads a stat. One that is cached needs no evaluator to be set up.
    #[inline]
    pub fn stat(&self, unit: UnitRef, stat: StatId) -> Number {
        self.state.cached_stat(unit, stat).unwrap_or_else(|| self.uncached_stat(unit, stat))
    }

    #[inline(never)]
    fn uncached_stat(&self, unit: UnitRef, stat: StatId) -> Number {
        self.look(|eval| eval.stat(unit, stat))
    }

    /// Evaluates an expression that has no holder, given its locals, as the checker does for a constant. Returns its value
    /// or its first fault, and the work that it took.
    pub fn evaluate(&self, expression: &ValueExpr, locals: &[Value]) -> (Result<Value, Fault>, u64) {
        self.look(|eval| {
            eval.scratch.locals.extend_from_slice(locals);
            let value = eval.value(expression, &Frame::default());
            (eval.scratch.noted_fault().map_or(Ok(value), |(fault, _)| Err(fault)), eval.scratch.work())
        })
    }

    /// Evaluates with meters and dice of its own, so that the world cannot tell.
    #[inline]
    pub fn look<T>(&self, evaluate: impl FnOnce(&mut Eval) -> T) -> T {
        self.state.look(&self.catalog, evaluate)
    }
}

impl State {
    /// Does as [`World::look`] does.
    #[inline]
    fn look<T>(&self, catalog: &Catalog, evaluate: impl FnOnce(&mut Eval) -> T) -> T {
        evaluate(&mut Eval::new(catalog, self, &mut Scratch::default()))
    }
}
