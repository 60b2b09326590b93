//! Units, effects, timers and events. All of a world is plain data, so a clone is a snapshot.

mod dice;
mod eval;
mod event;
pub mod inspect;
pub mod limits;
mod run;
mod save;
mod scratch;
mod state;

use std::sync::Arc;

pub use dice::{Dice, derive_seed};
pub use eval::{Costs, Denial, Eval, Frame};
pub use event::{Event, Sender};
pub use run::{Applying, Flow, Run, Settings};
pub use save::{LoadError, LoadReport};
use scratch::Scratch;
pub use state::{Aim, State, UnitRef, Value, duration_of, whole_ticks};

use crate::catalog::{Catalog, StatId};
use crate::journal::{Journal, Level};
use crate::number::Number;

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
        Run { catalog: &self.catalog, state: &mut self.state, scratch: &mut self.scratch, journal: &mut self.journal }
    }

    #[inline]
    pub fn stat(&self, unit: UnitRef, stat: StatId) -> Number {
        self.state.stats.get(unit, stat).get().unwrap_or_else(|| self.uncached_stat(unit, stat))
    }

    #[inline(never)]
    fn uncached_stat(&self, unit: UnitRef, stat: StatId) -> Number {
        eval::Own::new(&self.catalog, &self.state, unit)
            .fresh_stat(stat)
            .unwrap_or_else(|| self.look(|eval| eval.stat(unit, stat)))
    }

    /// Evaluates with meters and dice of its own, so that the world cannot tell.
    #[inline]
    pub fn look<T>(&self, evaluate: impl FnOnce(&mut Eval) -> T) -> T {
        evaluate(&mut Eval { catalog: &self.catalog, state: &self.state, scratch: &mut Scratch::default() })
    }
}
