//! Turns what the user does into steps of the play. The play is the only state: each act is an edit and a new run.

use std::collections::VecDeque;

use ledger_tools::timeline::view::{Aim, Answer, Point, Position, Query, Seek, UnitView};
use leptos::prelude::*;

use crate::state::{App, Tab};
use crate::views::playhead::Playhead;
use crate::views::text::{literal, thousandths};

#[derive(Clone, Copy)]
pub struct Take {
    app: App,
    playhead: Playhead,
    pub(super) chosen: RwSignal<Option<u32>>,
    pub(super) aiming: RwSignal<Option<Aiming>>,
    /// How many lines one undo would now take back.
    pub(super) written: RwSignal<u32>,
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
}

#[derive(Clone, PartialEq)]
pub enum Act {
    Steps(Vec<String>),
    /// An `expect` of what is on show, which would not hold anywhere else.
    Expect(String),
    Advance(u64),
    /// A unit, and how far to move it along `x` and `y`, in thousandths.
    Nudge(u32, [i32; 2]),
}

/// Each act waits for the run that holds the one before it.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<Act>,
    /// The run that is being edited.
    editing: Option<u32>,
    /// The last act and where it ended, and the run that shows it.
    last: Option<(Act, Position)>,
    last_run: Option<u32>,
}

impl Take {
    pub fn provide() {
        let take = Self {
            app: App::get(),
            playhead: Playhead::get(),
            chosen: RwSignal::new(None),
            aiming: RwSignal::new(None),
            written: RwSignal::new(0),
            queue: StoredValue::default(),
        };
        provide_context(take);
        Effect::new(move || {
            let (shown, stale) = (take.playhead.shown_run.get(), take.app.stale.get());
            untrack(|| take.follow_run(shown, stale));
        });
        Effect::new(move || {
            if take.app.tab.get() != Tab::Sandbox {
                take.aiming.set(None);
            }
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn expect(self, line: String) {
        self.act(Act::Expect(line));
    }

    /// The unit that the user plays as, while the sandbox is open.
    pub fn actor_in_play(self) -> Option<u32> {
        (self.app.tab.get() == Tab::Sandbox).then(|| self.actor()).flatten().map(|unit| unit.unit)
    }

    pub fn is_aiming(self) -> bool {
        self.aiming.read().is_some()
    }

    /// Aims at a unit or, with nothing to aim, plays as it.
    pub fn point_at_unit(self, unit: u32) {
        let Some(name) = untrack(|| self.unit(unit)).and_then(|unit| unit.name) else { return };
        let Some(mut aiming) = self.aiming.get_untracked() else {
            self.chosen.set(Some(unit));
            return self.app.tab.set(Tab::Sandbox);
        };
        match aiming.targets.iter().position(|target| *target == name) {
            Some(index) => drop(aiming.targets.remove(index)),
            None => aiming.targets.push(name),
        }
        let most = if let Aim::Units { most, .. } = aiming.aim { most as usize } else { 1 };
        let complete = aiming.targets.len() >= most;
        self.aiming.set(Some(aiming));
        if complete {
            self.finish_aiming();
        }
    }

    pub fn point_at_ground(self, point: Point) {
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

    /// The one chosen, or else the first that can do something.
    pub(super) fn actor(self) -> Option<UnitView> {
        let frame = self.playhead.frame();
        let named = || frame.units.iter().filter(|unit| unit.name.is_some() && !unit.token);
        let chosen = named().find(|unit| Some(unit.unit) == self.chosen.get());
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

    fn follow_run(self, shown: Option<u32>, stale: bool) {
        let mut queue = self.queue.write_value();
        if stale || (queue.editing.is_none() && queue.last_run != shown) {
            // Someone else's edit ends the take.
            *queue = Queue::default();
            self.written.set(0);
        } else if queue.editing.take_if(|editing| Some(*editing) != shown).is_some() {
            queue.last_run = shown;
        }
        drop(queue);
        self.write_next();
    }

    fn write_next(self) {
        let mut queue = self.queue.write_value();
        let Some(run) = self.playhead.shown_run.get().filter(|_| queue.editing.is_none()) else { return };
        let Some(act) = queue.waiting.pop_front() else { return };
        let at = self.app.position.get();
        let previous = queue.last.take().filter(|(_, end)| *end == at).map(|(act, _)| act);
        // More of the same lengthens the last step rather than adding another.
        let (replace, act) = match (&previous, act) {
            (Some(Act::Advance(ticks)), Act::Advance(more)) => (true, Act::Advance(ticks + more)),
            (Some(Act::Nudge(moved, _)), act @ Act::Nudge(unit, _)) => (*moved == unit, act),
            (_, act) => (false, act),
        };
        let Some(steps) = self.steps(&act) else { return };
        queue.editing = Some(run);
        drop(queue);
        let added = if replace { 0 } else { steps.len() as u32 };
        self.app.ask(Query::Write { at, steps, replace }, move |answer| {
            let Answer::Write(splice) = answer else { return };
            if matches!(act, Act::Expect(_)) && splice.as_ref().is_some_and(|splice| splice.is_late) {
                return self
                    .give_up("This step is inside a block. Go to the block's last step, or past it, to add an expect");
            }
            match splice.filter(|splice| self.app.splice(splice.span, &splice.text, previous.is_some())) {
                Some(splice) => {
                    self.playhead.land_on(Seek::To(splice.then));
                    self.queue.write_value().last = Some((act, splice.then));
                    self.written.update(|written| *written = added + if previous.is_some() { *written } else { 0 });
                }
                None => self.give_up("Steps can be added only to a play that runs to its end without errors"),
            }
        });
    }

    fn give_up(self, reason: &str) {
        self.queue.set_value(Queue::default());
        self.app.notify(reason);
    }

    fn steps(self, act: &Act) -> Option<Vec<String>> {
        Some(match *act {
            Act::Steps(ref steps) => steps.clone(),
            Act::Expect(ref line) => vec![line.clone()],
            Act::Advance(ticks) => vec![format!("advance {}", literal(ticks, self.playhead.summary.read().rate))],
            Act::Nudge(unit, [across, along]) => {
                let UnitView { name, at: [x, y, z], .. } = self.unit(unit)?;
                vec![format!("place {} at {}", name?, place([x.saturating_add(across), y.saturating_add(along), z]))]
            }
        })
    }
}

fn place([x, y, z]: Point) -> String {
    let height = if z == 0 { String::new() } else { format!(", {}", thousandths(z)) };
    format!("point({}, {}{height})", thousandths(x), thousandths(y))
}
