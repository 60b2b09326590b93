//! Turns what the user does into steps of the play. The play is the only state: each act is an edit and a new run.

use std::collections::VecDeque;

use ledger_tools::timeline::view::{
    Aim, Answer, Point, Position, Query, Readout, ReadoutKind, Repairs, Seek, Splice, UnitView, WriteMode,
};
use leptos::prelude::*;

use crate::state::{App, Tab};
use crate::views::playhead::Playhead;
use crate::views::selection::Selection;
use crate::views::text::{literal, thousandths};

const NOT_RUNNABLE: &str = "Steps can be added only to a play that runs to its end without errors";

/// The state of a takeover, which the Sandbox, the arena and the pins all write through.
#[derive(Clone, Copy)]
pub struct StepWriter {
    app: App,
    playhead: Playhead,
    selection: Selection,
    pub(super) aiming: RwSignal<Option<Aiming>>,
    /// How many lines one undo would now take back.
    pub(super) written: RwSignal<u32>,
    /// The later steps that those lines have broken in the run on show.
    pub(super) repairs: RwSignal<Repairs>,
    queue: StoredValue<Queue>,
}

/// A step that still lacks its target.
#[derive(Clone, PartialEq)]
pub struct Aiming {
    pub title: String,
    pub aim: Aim,
    /// The step's text on each side of the target.
    pub around: (String, String),
    pub targets: Vec<String>,
    /// The label of the unit that acts, if the title is an ability that has a `says` line.
    pub described_for: Option<String>,
}

/// One thing that the user has done.
#[derive(Clone, PartialEq)]
pub enum Act {
    Steps(Vec<String>),
    /// An `expect` of a readout. Its value is read when its turn comes, since the acts before it may change that.
    Expect(Readout),
    Advance(u64),
    /// A unit, and how far to move it along `x` and `y`, in thousandths.
    Nudge(u32, [i32; 2]),
}

/// The acts still to be written. Each waits for the run that holds the one before it.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<Act>,
    /// The run that is being edited.
    editing: Option<u32>,
    /// The last act and where it ended, and the run that shows it.
    last: Option<(Act, Position)>,
    last_run: Option<u32>,
    /// The lines that failed before the first act of the series.
    failed_before: Vec<u32>,
}

impl StepWriter {
    pub fn provide() {
        let writer = Self {
            app: App::get(),
            playhead: Playhead::get(),
            selection: Selection::get(),
            repairs: RwSignal::default(),
            aiming: RwSignal::new(None),
            written: RwSignal::new(0),
            queue: StoredValue::default(),
        };
        provide_context(writer);
        Effect::new(move || {
            let (shown, stale) = (writer.playhead.shown_run.get(), writer.app.stale.get());
            untrack(|| writer.follow_run(shown, stale));
        });
        Effect::new(move || {
            if writer.app.tab.get() != Tab::Sandbox {
                writer.aiming.set(None);
            }
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn expect(self, readout: Readout) {
        self.act(Act::Expect(readout));
    }

    /// Gives the unit that the user plays as, while the sandbox is open.
    pub fn actor_in_play(self) -> Option<u32> {
        (self.app.tab.get() == Tab::Sandbox).then(|| self.actor()).flatten().map(|unit| unit.unit)
    }

    pub fn is_aiming(self) -> bool {
        self.aiming.read().is_some()
    }

    pub fn stop_aiming(self) {
        self.aiming.set(None);
    }

    /// Adds a unit to the targets, or takes it out again.
    pub fn aim_at_unit(self, unit: u32) {
        let Some(mut aiming) = self.aiming.get_untracked() else { return };
        let Some(name) = untrack(|| self.unit(unit)).and_then(|unit| unit.name) else {
            return self.app.notify("A step can aim only at a unit that the play names");
        };
        match aiming.targets.iter().position(|target| *target == name) {
            Some(index) => drop(aiming.targets.remove(index)),
            None => aiming.targets.push(name),
        }
        let max = if let Aim::Units { max, .. } = aiming.aim { max as usize } else { 1 };
        let complete = aiming.targets.len() >= max;
        self.aiming.set(Some(aiming));
        if complete {
            self.finish_aiming();
        }
    }

    pub fn aim_at_ground(self, point: Point) {
        self.aiming.update(|aiming| {
            aiming
                .iter_mut()
                .filter(|aiming| aiming.aim == Aim::Point)
                .for_each(|aiming| aiming.targets = vec![place(point)]);
        });
        if self.aiming.read_untracked().as_ref().is_some_and(|aiming| aiming.aim == Aim::Point) {
            self.finish_aiming();
        }
    }

    pub(super) fn finish_aiming(self) {
        let Some(Aiming { around: (before, after), targets, .. }) = self.aiming.write().take() else { return };
        let text = match targets.is_empty() {
            true => before.trim_end_matches(" at ").to_owned(),
            false => before + &targets.join(", ") + &after,
        };
        self.act(Act::Steps(text.lines().map(str::to_owned).collect()));
    }

    /// Gives the selected unit if the play names it, or else the first named one that can do something.
    pub(super) fn actor(self) -> Option<UnitView> {
        let frame = self.playhead.frame();
        let named = || frame.units.iter().filter(|unit| unit.name.is_some() && !unit.token);
        let chosen = named().find(|unit| self.selection.is_selected(&unit.label));
        chosen.or_else(|| named().find(|unit| !unit.abilities.is_empty())).or_else(|| named().next()).cloned()
    }

    pub(super) fn act(self, act: Act) {
        self.playhead.playing.set(false);
        self.queue.update_value(|queue| match (queue.waiting.back_mut(), act) {
            (Some(Act::Advance(ticks)), Act::Advance(more)) => *ticks += more,
            (_, act) => queue.waiting.push_back(act),
        });
        untrack(|| self.write_next());
    }

    fn unit(self, number: u32) -> Option<UnitView> {
        self.playhead.frame().units.iter().find(|unit| unit.unit == number).cloned()
    }

    /// Makes an edit that mends the later steps, as a part of the series.
    pub(super) fn repair(self, splice: &Splice) {
        let mut queue = self.queue.write_value();
        let is_current = queue.editing.is_none() && self.app.run.get_untracked().map(|run| run.id) == queue.last_run;
        if is_current && self.app.splice(splice.span, &splice.text, true) {
            queue.editing = queue.last_run;
            self.repairs.set(Repairs::default());
        }
    }

    fn follow_run(self, shown: Option<u32>, stale: bool) {
        let mut queue = self.queue.write_value();
        if stale || (queue.editing.is_none() && queue.last_run != shown) {
            // Someone else's edit ends the series. An act that was waiting for its run is still owed.
            *queue = Queue { waiting: std::mem::take(&mut queue.waiting), ..Queue::default() };
            self.written.set(0);
            self.repairs.set(Repairs::default());
        } else if queue.editing.take_if(|editing| Some(*editing) != shown).is_some() {
            queue.last_run = shown;
            let failed_before = queue.failed_before.clone();
            if let Some((_, after)) = queue.last {
                self.app.ask(Query::Repairs { after, failed_before }, move |answer| {
                    if let Answer::Repairs(repairs) = answer {
                        self.repairs.set(repairs);
                    }
                });
            }
        }
        drop(queue);
        self.write_next();
    }

    fn write_next(self) {
        if self.app.stale.get() && !self.queue.read_value().waiting.is_empty() {
            return self.give_up(NOT_RUNNABLE);
        }
        // The frame that values are read from must be of the text as it stands.
        let shown = self.playhead.shown_run.get();
        let run = self.app.run.get().filter(|run| Some(run.id) == shown && run.job.files == *self.app.files.read());
        let mut queue = self.queue.write_value();
        let Some(run) = run.filter(|_| queue.editing.is_none()) else { return };
        let Some(act) = queue.waiting.pop_front() else { return };
        let at = self.app.position.get();
        let previous = queue.last.clone().filter(|(_, end)| *end == at).map(|(act, _)| act);
        // More of the same lengthens the last step rather than adding another.
        let (mode, act) = match (&previous, act) {
            (Some(Act::Advance(ticks)), Act::Advance(more)) => (WriteMode::Replace, Act::Advance(ticks + more)),
            (Some(Act::Nudge(moved, _)), act @ Act::Nudge(unit, _)) if *moved == unit => (WriteMode::Replace, act),
            (_, act @ Act::Expect(_)) => (WriteMode::Observe, act),
            (_, act) => (WriteMode::Insert, act),
        };
        queue.editing = Some(run.id);
        drop(queue);
        let Some(steps) = self.steps(&act) else {
            return self.give_up("That is no longer there, so nothing was written");
        };
        let (added, joins) = (if mode == WriteMode::Replace { 0 } else { steps.len() as u32 }, previous.is_some());
        self.app.ask(Query::Write { at, steps, mode }, move |answer| {
            let splice = match answer {
                Answer::Write(Ok(splice)) if self.app.splice(splice.span, &splice.text, joins) => splice,
                Answer::Write(Err(reason)) => return self.give_up(&reason),
                _ => return self.give_up(NOT_RUNNABLE),
            };
            self.playhead.land_on(Seek::To(splice.then));
            self.repairs.set(Repairs::default());
            self.written.update(|written| *written = added + if joins { *written } else { 0 });
            let mut queue = self.queue.write_value();
            // What an earlier act of this takeover broke is still on offer, wherever the playhead has been since.
            if queue.last.replace((act, splice.then)).is_none() {
                queue.failed_before = splice.failing;
                untrack(|| self.trial_warning()).into_iter().for_each(|warning| self.app.notify(warning));
            }
        });
    }

    /// Says that a step will be in every run, if the play on show is a trial.
    pub(super) fn trial_warning(self) -> Option<String> {
        let run = self.app.run.get()?;
        let trial = run.plays.get(run.play as usize)?.trial?;
        let runs = u64::from(trial.runs) * u64::from(trial.combinations);
        Some(format!("This is a trial: a step added here goes into all {runs} of its runs."))
    }

    fn give_up(self, reason: &str) {
        self.queue.update_value(|queue| (queue.waiting, queue.editing) = Default::default());
        self.app.notify(reason);
    }

    fn steps(self, act: &Act) -> Option<Vec<String>> {
        Some(match *act {
            Act::Steps(ref steps) => steps.clone(),
            Act::Expect(ref readout) => {
                let frame = self.playhead.frame();
                let unit = frame.units.iter().find(|unit| unit.label == readout.unit)?;
                vec![expectation(unit, readout, self.playhead.summary.read().rate)?]
            }
            Act::Advance(ticks) => vec![format!("advance {}", literal(ticks, self.playhead.summary.read().rate))],
            Act::Nudge(unit, [across, along]) => {
                let UnitView { name, at: [x, y, z], .. } = self.unit(unit)?;
                vec![format!("place {} at {}", name?, place([x.saturating_add(across), y.saturating_add(along), z]))]
            }
        })
    }
}

/// Writes the `expect` that holds of a readout now, if the play has a name for its unit.
pub fn expectation(unit: &UnitView, Readout { kind, name, .. }: &Readout, rate: u32) -> Option<String> {
    let equals = |value: &str| format!(".{name} = {value}");
    let claim = match kind {
        ReadoutKind::Pool => equals(&unit.pools.iter().find(|pool| pool.name == *name)?.value),
        ReadoutKind::Stat => equals(&unit.stats.iter().find(|stat| stat.name == *name)?.value),
        ReadoutKind::Coordinate => equals(unit.coordinates.get("xyz".find(name.as_str())?)?),
        ReadoutKind::Facing => equals(unit.facing.as_ref()?),
        ReadoutKind::Field => {
            return Some(format!("expect {}", unit.fields.iter().find(|field| field.name == *name)?.claim.as_ref()?));
        }
        ReadoutKind::Effect => {
            match unit.effects.iter().find(|effect| effect.name == *name).map(|effect| effect.stacks) {
                None => format!(" lacks {name}"),
                Some(0 | 1) => format!(" has {name}"),
                Some(stacks) => format!(" has {name} {stacks}"),
            }
        }
        ReadoutKind::Ability => match unit.abilities.iter().find(|ability| ability.name == *name)? {
            ability if ability.max_charges != 1 => format!(" charges {name} = {}", ability.charges),
            ability => {
                format!(" cooldown {name} = {}", literal(ability.timer.map_or(0, |timer| timer.ticks_left), rate))
            }
        },
        ReadoutKind::Death => return None,
    };
    Some(format!("expect {}{claim}", unit.name.as_ref()?))
}

fn place([x, y, z]: Point) -> String {
    let height = if z == 0 { String::new() } else { format!(", {}", thousandths(z)) };
    format!("point({}, {}{height})", thousandths(x), thousandths(y))
}
