//! A whole run as data, so that two can be compared.

use ledger_core::journal::{Entry, Outcome, Record};
use ledger_core::syntax::Sources;
use ledger_core::world::World;
use ledger_tools::play::{MAX_PLAY_COST, Narrator, Runner, StepKind, Stop, Until};

/// Rules that feed each other grow without end, so a play is left after the step that passes this cost.
pub const MAX_COST: u64 = 30_000;

/// Runs a play, showing the journal and the world after every line and every tick. Returns the runner at its end.
pub fn watch(mut runner: Runner, mut observe: impl FnMut(&[Entry], &World)) -> Runner {
    runner.run(Until { work: MAX_COST, ..Until::END }, &mut |entries, _, world| {
        // A tick that passes the play's own limit is left half run, and no one sees that world.
        if world.scratch.total_cost <= MAX_PLAY_COST {
            observe(entries, world);
        }
    });
    runner
}

pub struct Trace {
    moments: Vec<Moment>,
    is_whole: bool,
    narrator: Narrator,
}

#[derive(PartialEq)]
enum Moment {
    /// With no span, since the plays that are compared differ in layout.
    Entry(Entry),
    /// After each action, and at the end.
    World { checksum: u64, outcome: Option<Outcome> },
}

impl Trace {
    pub fn of(runner: Runner) -> Self {
        Self::observed(runner, |_| {})
    }

    pub fn observed(mut runner: Runner, mut observe: impl FnMut(&World)) -> Self {
        let (mut moments, mut cost) = (Vec::new(), 0);
        let is_whole = loop {
            let Some(work) = MAX_COST.checked_sub(cost) else { break false };
            let cost_before = runner.cost();
            let stop = runner.run(Until { work, step_end: true, tick: None }, &mut |entries, narrator, world| {
                let causes = entries.chunk_by(|_, next| next.parent_offset != 0);
                let kept = causes.filter(|cause| !is_test_of_until(cause, narrator.sources())).flatten();
                moments.extend(kept.map(|entry| Moment::Entry(Entry { span: None, ..entry.clone() })));
                observe(world);
            });
            if runner.step().is_none_or(|step| step.kind != StepKind::Save) {
                cost += runner.cost() - cost_before;
            }
            let world = |outcome| Moment::World { checksum: runner.world().checksum(), outcome };
            match (stop, runner.step()) {
                (Stop::StepEnded, Some(step)) if step.kind == StepKind::Action => moments.push(world(step.outcome)),
                (Stop::Finished, _) => {
                    moments.push(world(None));
                    break !runner.report().stopped;
                }
                _ => {}
            }
        };
        let lost_saves = runner.report().failures.iter().filter(|failure| failure.message.starts_with("the save"));
        assert_eq!(lost_saves.count(), 0, "a world could not load its own save");
        Self { moments, is_whole, narrator: runner.narrator().clone() }
    }

    /// For comparing runs at different journal levels.
    pub fn without_journal(mut self) -> Self {
        self.moments.retain(|moment| matches!(moment, Moment::World { .. }));
        self
    }

    /// Where a run was left early, the two are compared as far as both go.
    #[track_caller]
    pub fn assert_same(&self, other: &Self, how_other_differs: &str) {
        let same = self.moments.iter().zip(&other.moments).take_while(|(own, others)| own == others).count();
        let ends_here = |trace: &Self| trace.moments.len() == same;
        let was_left = |trace: &Self| ends_here(trace) && !trace.is_whole;
        assert!(
            ends_here(self) && ends_here(other) || was_left(self) || was_left(other),
            "as written:\n{}{how_other_differs}:\n{}",
            self.around(same),
            other.around(same)
        );
    }

    fn around(&self, place: usize) -> String {
        let show = |(index, moment): (usize, &Moment)| {
            let text = match moment {
                Moment::Entry(Entry { record: Record::Cause(cause), tick, .. }) => format!("tick {tick}: {cause:?}"),
                Moment::Entry(entry) => format!("  {}", self.narrator.sentence(entry)),
                Moment::World { checksum, outcome } => format!("{outcome:?}, checksum {checksum:x}"),
            };
            format!("{} {text}\n", if index == place { '>' } else { ' ' })
        };
        self.moments.iter().enumerate().skip(place.saturating_sub(8)).take(16).map(show).collect()
    }
}

/// A fault in an `until` is journalled each time that it is tested, and a split `advance` tests it more often.
fn is_test_of_until(cause: &[Entry], sources: &Sources) -> bool {
    cause[0].span.is_some_and(|span| sources.text(span).starts_with("advance"))
}
