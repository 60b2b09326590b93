//! Copies of the runner along the way, from which any moment is replayed.

use ledger_core::journal::{Entry, Level};

use super::steps::Moment;
use crate::play::{Runner, Stop, Until};

/// What all checkpoints may weigh together, in units of about half a kilobyte.
const MAX_WEIGHT: usize = 128 * 1024;
const FIRST_SPACING_COST: u64 = 2048;

/// The copies of the runner that have been kept.
pub struct Checkpoints {
    /// The copies in order, starting with the empty world.
    kept: Vec<Runner>,
    spacing_cost: u64,
    weight: usize,
}

impl Checkpoints {
    pub fn new(start: &Runner) -> Self {
        Self { kept: vec![quiet_copy(start)], spacing_cost: FIRST_SPACING_COST, weight: 0 }
    }

    /// Keeps a copy if one is due. When they weigh too much, every other one goes.
    pub fn offer(&mut self, runner: &Runner) {
        let spacing = self.spacing_cost.max(weight(runner) as u64);
        if self.kept.last().is_some_and(|last| runner.cost() < last.cost() + spacing) {
            return;
        }
        self.kept.push(quiet_copy(runner));
        self.weight += weight(runner);
        if self.weight > MAX_WEIGHT {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.weight = self.kept.iter().map(weight).sum();
            self.spacing_cost = spacing.saturating_mul(2);
        }
    }

    /// Gives the run once a moment has passed.
    pub fn replay(&self, to: Moment) -> Runner {
        let nearest = self.kept.partition_point(|runner| reached(runner) <= to).saturating_sub(1);
        let mut runner = self.kept[nearest].clone();
        run_to(&mut runner, to, &mut |_| {});
        runner
    }

    /// Gives all that the journal can say of what happened after one moment, up to another.
    pub fn explain(&self, after: Moment, to: Moment) -> Vec<Entry> {
        let mut runner = self.replay(after);
        runner.set_level(Level::Explain);
        let mut entries = Vec::new();
        run_to(&mut runner, to, &mut |more| entries.extend_from_slice(more));
        entries
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.kept.len()
    }
}

fn run_to(runner: &mut Runner, to: Moment, observer: &mut dyn FnMut(&[Entry])) {
    while reached(runner) < to {
        let next_step = runner.report().steps + u64::from(!runner.is_advancing());
        let tick = Some(to.tick).filter(|_| next_step >= to.step.into());
        let until = Until { work: u64::MAX, step_end: true, tick };
        if runner.run(until, &mut |entries, _, _| observer(entries)) != Stop::StepEnded {
            break;
        }
    }
}

fn reached(runner: &Runner) -> Moment {
    Moment { step: runner.report().steps as u32, tick: runner.world().state.now }
}

fn quiet_copy(runner: &Runner) -> Runner {
    let mut copy = runner.clone();
    copy.forget_history();
    copy.set_level(Level::Off);
    copy
}

fn weight(runner: &Runner) -> usize {
    let (world, report) = (runner.world(), runner.report());
    let (state, catalog) = (&world.state, &world.catalog);
    let cells = state.units.len()
        * (catalog.stats.len() + 2 * catalog.pools.len() + catalog.links.len() + 4 * catalog.fields.len());
    let small_things = state.units_made as usize + world.scratch.locals.len();
    8 + state.units.len() + cells / 64 + state.instances.len() / 2 + small_things / 16 + report.failures.len() * 4
}
