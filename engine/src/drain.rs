//! Hands a world's events to its game.

use ledger_core::journal::{self, Level};

use crate::event::{describe_entry, describe_update};
use crate::{Cause, Event, World};

impl World {
    /// Takes what has happened since this was last called, in order.
    ///
    /// A world that is never drained forgets its oldest events, and so does not grow without bound. If any were
    /// forgotten, the first is [`Event::Lost`].
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        if self.inner.journal.has_gaps {
            self.note_loss();
        }
        let journal = &self.inner.journal;
        let count = self.earlier_events.len() + journal.entries().len() + journal.updates().len();
        Drain { world: self, is_empty: count == 0, left: count, next_entry: 0, next_update: 0 }
    }

    /// Replaces the contents of a list with what [`drain_events`](Self::drain_events) gives, so that the loop over them
    /// can read and command the world.
    pub fn drain_events_into(&mut self, events: &mut Vec<Event>) {
        events.clear();
        events.extend(self.drain_events());
    }

    /// Turns the recording of events on or off. Nothing else changes, but a world runs faster without.
    pub fn set_recording(&mut self, on: bool) {
        self.inner.set_level(if on { Level::Outcomes } else { Level::Off });
        self.inner.state.changes.are_noted = on;
    }

    /// Raises an [`Event::Reset`] for each unit, with the updates that give all its state. Call it to start a model that is
    /// fed only by events afresh: after a load, a restore or an [`Event::Lost`].
    pub fn resend_state(&mut self) {
        self.inner.run().report_whole_state(journal::Cause::Command);
    }

    /// Has the next drain start with an [`Event::Lost`].
    #[cold]
    pub(crate) fn note_loss(&mut self) {
        if !matches!(self.earlier_events.front(), Some(Event::Lost { .. })) {
            let journal = &self.inner.journal;
            let ticks = [
                self.earlier_events.front().map(Event::tick),
                journal.entries().first().map(|entry| entry.tick),
                journal.updates().first().map(|update| update.tick),
            ];
            let tick = ticks.into_iter().flatten().min().unwrap_or(self.now());
            self.earlier_events.push_front(Event::Lost { tick, cause: Cause::Command });
        }
    }
}

/// Reads the journal's entries and updates in place as one list, and clears them when dropped.
struct Drain<'a> {
    world: &'a mut World,
    /// This says whether there was nothing to drain, as on most ticks of a small world.
    is_empty: bool,
    /// This counts the earlier events, the entries and the updates that are still to be read.
    left: usize,
    next_entry: usize,
    next_update: usize,
}

impl Iterator for Drain<'_> {
    type Item = Event;

    #[inline(always)]
    fn next(&mut self) -> Option<Event> {
        if self.left == 0 { None } else { self.next_event() }
    }
}

impl Drain<'_> {
    /// Reads on to the next event. Some item must be left.
    #[inline]
    fn next_event(&mut self) -> Option<Event> {
        loop {
            let event = self.read_one();
            if event.is_some() || self.left == 0 {
                return event;
            }
            // Forgetting a `None`, where a drop would do, lets the compiler build each event in place and not copy it.
            std::mem::forget(event);
        }
    }

    /// Reads one item, and gives its event if it has one.
    #[inline]
    fn read_one(&mut self) -> Option<Event> {
        self.left -= 1;
        if !self.world.earlier_events.is_empty() {
            return self.world.earlier_events.pop_front();
        }
        let (journal, catalog) = (&mut self.world.inner.journal, &self.world.catalog);
        if let Some(update) = journal.updates().get(self.next_update)
            && update.entries_before.min(journal.entries().len()) <= self.next_entry
        {
            self.next_update += 1;
            return Some(describe_update(catalog.identity, update));
        }
        self.next_entry += 1;
        describe_entry(catalog, &mut journal.entries_mut()[self.next_entry - 1..])
    }
}

impl Drop for Drain<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.is_empty {
            self.world.earlier_events.clear();
            self.world.inner.journal.clear();
        }
    }
}
