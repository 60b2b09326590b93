//! What running and evaluating may change besides the state: the dice, the meters, and stacks that are empty between
//! causes.

use std::sync::Arc;

use super::cost::{CAUSE_COST, EFFORT_IN_COST, KEPT_MEMBER_COST, SCANNED_IN_COST};
use super::dice::Dice;
use super::eval::Reads;
use super::event::AddedTags;
use super::limits::{MAX_EFFORT, MAX_WORK};
use super::parts::PartStack;
use super::state::{InstanceId, Queue, UnitRef, Value, Waiting};
use super::tallies::Tallies;
use crate::catalog::{AbilityId, MeasureId, RuleId, Sample, Table};
use crate::journal::{Fault, Outcome};
use crate::number::Number;
use crate::syntax::Span;

/// The most notes that one line keeps. More faults than this say nothing new.
const MAX_NOTES: usize = 32;
/// The most draws of one line that an explanation shows.
const MAX_NOTED_DRAWS: usize = 8;

/// A world's working memory. Only the dice belong in a snapshot.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub dice: Dice,
    /// The locals of every body under way.
    pub locals: Vec<Value>,
    /// The groups that are being worked out or walked.
    pub(super) units: Vec<UnitRef>,
    /// The candidates that are being sorted, each after its key.
    pub(super) ranked: Vec<(u128, UnitRef)>,
    /// These are the queues of finished searches by distance, which the next use again.
    pub(super) spare_queues: Vec<Queue>,
    /// These are the units that expressions came to while `notes_units` was last on.
    pub(super) units_read: Vec<UnitRef>,
    pub(super) notes_units: bool,
    /// The rules of every phase under way.
    pub(super) listed_rules: Vec<HeldRule>,
    /// The instances that are being walked.
    pub(super) instances: Vec<InstanceId>,
    /// Finished waits, which the next casts use again.
    #[expect(clippy::vec_box, reason = "the boxes are what is kept for use again")]
    pub(super) spare_waits: Vec<Box<Waiting>>,
    pub(super) added_tags: AddedTags,
    /// The parts of every hit under way that has some.
    pub(super) parts: PartStack,
    /// What `it` is, for the innermost list being walked that is no group.
    pub(super) member: Value,
    pub(super) reads: Reads,
    /// What evaluating met, until the line that it belongs to journals it.
    pub(super) notes: Vec<Note>,
    /// Whether draws are noted, for an explanation.
    pub(super) notes_draws: bool,

    /// The first meter counts the cause's work as the language defines it: lines, loop turns, dice and so on.
    work: u64,
    /// The second counts what the cause looks at that the language does not count: units, rules and instances.
    effort: u64,
    /// The third sums both over all finished causes, with the [costs](super::cost) that neither counts. A play bounds itself by it.
    pub total_cost: u64,
    /// This is a play's budget. A cause in which the total passes it is cut short.
    pub max_cost: Option<u64>,
    /// Whether a limit was passed, so that every action left in the cause is dropped.
    is_cut: bool,
    /// See [`Scratch::take_activity`].
    was_active: bool,

    /// The `requires` line behind the latest `refused Requirement`.
    pub unmet: Option<(AbilityId, usize)>,
    /// The first fault since this was last taken, whatever the journal's level.
    pub first_fault: Option<(Fault, Option<Span>)>,
    /// What is known of each measure, while a trial's `overall` runs.
    pub samples: Option<Arc<Table<MeasureId, Sample>>>,
    /// Present while a test that reads a tally runs. Its runner keeps them up to date.
    pub tallies: Option<Arc<Tallies>>,
}

/// A rule of one instance, with the unit that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldRule {
    pub rule: RuleId,
    pub instance: InstanceId,
    pub holder: UnitRef,
}

/// Something that evaluating met, for the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// A fault in the line itself, unless a place is given.
    Fault(Fault, Option<Span>),
    /// A fault in a stat that the line read, at this place.
    StatFault(Fault, Option<Span>),
    Draw(Number),
}

impl Scratch {
    pub(super) fn with_dice(dice: Dice) -> Self {
        Self { dice, ..Self::default() }
    }

    /// Exchanges with another scratch all that an expression can read of the bodies and events under way.
    pub(super) fn swap_values(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.locals, &mut other.locals);
        std::mem::swap(&mut self.added_tags, &mut other.added_tags);
        std::mem::swap(&mut self.parts, &mut other.parts);
    }

    /// Keeps a note for the running line.
    #[cold]
    pub(super) fn note(&mut self, note: Note) {
        if self.notes.len() < MAX_NOTES && (matches!(note, Note::Draw(_)) || !self.notes.contains(&note)) {
            self.notes.push(note);
        }
    }

    /// Hands over the notes, for the journal.
    pub(super) fn drain_notes(&mut self) -> std::vec::IntoIter<Note> {
        self.was_active = true;
        std::mem::take(&mut self.notes).into_iter()
    }

    /// Gives a line to the faults noted since `start` that have none.
    #[inline]
    pub(super) fn place_notes(&mut self, start: usize, span: &Span) {
        for note in self.notes.iter_mut().skip(start) {
            if let Note::Fault(_, place @ None) = note {
                *place = Some(*span);
            }
        }
    }

    /// Draws from the holder's stream.
    #[inline]
    pub(super) fn draw(&mut self, holder: Option<UnitRef>) -> Number {
        self.was_active = true;
        let draw = self.dice.draw(holder);
        if self.notes_draws && self.notes.len() < MAX_NOTED_DRAWS {
            self.note(Note::Draw(draw));
        }
        draw
    }

    /// Records that an expression has read the time.
    #[inline]
    pub(super) fn note_time_read(&mut self) {
        self.was_active = true;
    }

    /// Records how an action ended.
    #[inline]
    pub(super) fn note_outcome(&mut self, outcome: Outcome) {
        self.was_active |= !matches!(outcome, Outcome::Refused(_));
    }

    /// Says whether, since it was last asked, a body ran, an action was not refused, or an expression drew, faulted or
    /// read the time. If not, doing the same again on a later tick would come to nothing too.
    #[inline]
    pub(super) fn take_activity(&mut self) -> bool {
        std::mem::take(&mut self.was_active)
    }

    /// Records that a line of a body has begun.
    #[inline(always)]
    pub(super) fn note_line(&mut self) {
        self.was_active = true;
    }

    #[inline(always)]
    pub(super) fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Drops the rest of the cause.
    #[cold]
    pub(super) fn cut_short(&mut self, fault: Fault) {
        if !std::mem::replace(&mut self.is_cut, true) {
            self.notes.push(Note::Fault(fault, None));
        }
    }

    /// Counts work, and says whether the cause may go on.
    #[inline(always)]
    pub fn count_work(&mut self, work: u64) -> bool {
        self.work += work.min(MAX_WORK + 1);
        if self.work > MAX_WORK {
            self.cut_short(Fault::TooMuchWork);
        }
        !self.is_cut
    }

    /// Counts effort. The amount must not depend on what is cached, or the cache could move a fault.
    #[inline(always)]
    pub fn count_effort(&mut self, effort: usize) {
        self.effort += effort as u64;
        if self.effort > MAX_EFFORT {
            self.cut_short(Fault::TooMuchWork);
        }
    }

    #[inline]
    pub(super) fn effort(&self) -> u64 {
        self.effort
    }

    /// Counts as this cause's own what another scratch spent on a copy of the world, and takes over the first fault it met.
    pub(super) fn absorb_copy(&mut self, copy: &Self) {
        self.count_work(copy.work);
        self.count_effort((copy.effort + 8 * copy.total_cost) as usize);
        if let Some((fault, span)) = copy.first_fault.or(copy.noted_fault()) {
            self.note(Note::Fault(fault, span));
        }
    }

    /// Gives the first fault that the running line has met outside a stat.
    pub(super) fn noted_fault(&self) -> Option<(Fault, Option<Span>)> {
        self.notes.iter().find_map(|note| if let Note::Fault(fault, span) = *note { Some((fault, span)) } else { None })
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Counts the cost of something that is neither work nor effort.
    #[inline(always)]
    pub(super) fn count_cost(&mut self, cost: u64) {
        self.total_cost += cost;
    }

    /// Counts the members of a list that is to be kept.
    #[inline]
    pub(super) fn count_kept(&mut self, members: usize) {
        self.count_effort(8 * members);
        self.count_cost(KEPT_MEMBER_COST * members as u64);
    }

    /// Counts the cost of passing over a list, which may be long enough to use up a budget within one cause.
    #[inline(always)]
    pub(super) fn count_scan(&mut self, items: usize) {
        if items >= SCANNED_IN_COST {
            self.total_cost += (items / SCANNED_IN_COST) as u64;
            if self.is_over_budget() {
                self.cut_short(Fault::TooMuchWork);
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_over_budget(&self) -> bool {
        self.max_cost.is_some_and(|max| self.total_cost > max)
    }

    #[inline]
    pub(super) fn cost_of_cause(&self) -> u64 {
        CAUSE_COST + self.work.min(MAX_WORK) + self.effort / EFFORT_IN_COST
    }

    /// Adds the cause's work and effort to the total cost, and starts both afresh.
    #[inline]
    pub(super) fn end_cause(&mut self) {
        debug_assert!(self.listed_rules.is_empty(), "a phase outlived its cause");
        debug_assert!(self.units.is_empty() && self.ranked.is_empty(), "a group outlived its cause");
        debug_assert!(self.instances.is_empty(), "a list of instances outlived its cause");
        debug_assert!(self.parts.is_empty(), "a hit's parts outlived it");
        debug_assert!(self.notes.is_empty(), "a fault was not journalled");
        self.total_cost += self.cost_of_cause();
        (self.work, self.effort, self.is_cut) = (0, 0, false);
        self.added_tags.clear();
    }
}
