//! A world's life: making it, moving its time, and keeping and bringing back its state.

use std::collections::VecDeque;
use std::fmt;

use ledger_core::journal::{Level, MAX_KEPT_ENTRIES};
use ledger_core::world::limits::MAX_TICK;
use ledger_core::world::{self, Dice, LoadError, LoadReport, State, UnitRef};

use crate::event::describe;
use crate::{Catalog, Error, Event, Unit};

/// Units, effects and time, under one [`Catalog`].
///
/// The same catalog, seed and commands give the same world on every platform. Reading never changes it.
#[derive(Clone)]
pub struct World {
    pub(crate) inner: world::World,
    pub(crate) catalog: Catalog,
    /// The events that come before the journal's: those not yet drained when the rules were reloaded.
    earlier_events: VecDeque<Event>,
}

/// A world's state at one moment, for rollback. To keep one beyond this process, use [`World::save`].
#[derive(Clone)]
pub struct Snapshot {
    catalog: Catalog,
    state: State,
    dice: Dice,
}

impl World {
    /// An empty world at tick 0, recording events.
    pub fn new(catalog: &Catalog, seed: u64) -> Self {
        Self::around(world::World::new(catalog.compiled.clone(), seed, Level::Outcomes), catalog)
    }

    /// The rules that it runs.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The ticks since it began.
    #[inline]
    pub fn now(&self) -> u64 {
        self.inner.state.now
    }

    /// Runs this many ticks. Those in which nothing is due cost nothing.
    #[inline]
    pub fn advance(&mut self, ticks: u64) -> Result<(), Error> {
        if ticks > MAX_TICK - self.now() {
            return Err(Error::EndOfTime);
        }
        self.inner.advance_to(self.now() + ticks);
        Ok(())
    }

    /// Takes what has happened since this was last called, in order.
    ///
    /// A world that is never drained forgets its oldest events, and so does not grow without bound. If any were
    /// forgotten, the first is [`Event::Lost`].
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        if self.inner.journal.has_gaps && self.earlier_events.front() != Some(&Event::Lost {}) {
            self.earlier_events.push_front(Event::Lost {});
        }
        Drain { world: self, next: 0 }
    }

    /// Turns the recording of events on or off. Nothing else changes, but a world runs faster without.
    pub fn set_recording(&mut self, on: bool) {
        self.inner.set_level(if on { Level::Outcomes } else { Level::Off });
    }

    /// The state as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            catalog: self.catalog.clone(),
            state: self.inner.state.clone(),
            dice: self.inner.scratch.dice.clone(),
        }
    }

    /// Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten: they no longer happened.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if snapshot.catalog.identity != self.catalog.identity {
            return Err(Error::OtherCatalog);
        }
        self.inner.state.clone_from(&snapshot.state);
        self.inner.scratch.dice.clone_from(&snapshot.dice);
        self.inner.journal.clear();
        self.earlier_events.clear();
        Ok(())
    }

    /// A hash of the state, to tell whether two worlds have drifted apart. Compare it within one release.
    pub fn checksum(&self) -> u64 {
        self.inner.checksum()
    }

    /// The state as bytes that every later release loads, under this catalog or an edited one.
    pub fn save(&self) -> Vec<u8> {
        self.inner.save()
    }

    /// A world from a save, recording events, and what it lost if the catalog has been edited since.
    pub fn load(catalog: &Catalog, save: &[u8]) -> Result<(Self, LoadReport), LoadError> {
        let (inner, report) = world::World::load(catalog.compiled.clone(), save, Level::Outcomes)?;
        Ok((Self::around(inner, catalog), report))
    }

    /// Goes on under edited rules, as if saved and loaded. On an error the world is untouched.
    ///
    /// Units keep their handles. Look names up again in the new catalog; events from before carry the old one's.
    pub fn reload(&mut self, catalog: &Catalog) -> Result<LoadReport, LoadError> {
        let (inner, report) = world::World::load(catalog.compiled.clone(), &self.save(), self.inner.journal.level)?;
        let mut earlier_events: VecDeque<Event> = self.drain_events().collect();
        if earlier_events.len() > MAX_KEPT_ENTRIES {
            earlier_events.drain(..earlier_events.len() - MAX_KEPT_ENTRIES);
            earlier_events[0] = Event::Lost {};
        }
        *self = Self { earlier_events, ..Self::around(inner, catalog) };
        Ok(report)
    }

    fn around(inner: world::World, catalog: &Catalog) -> Self {
        Self { inner, catalog: catalog.clone(), earlier_events: VecDeque::new() }
    }

    #[inline]
    pub(crate) fn find(&self, unit: Unit) -> Result<UnitRef, Error> {
        match self.inner.state.find(unit.0) {
            Some(found) => Ok(found),
            None => Err(Error::NoSuchUnit(unit)),
        }
    }

    #[inline]
    pub(crate) fn find_if_any(&self, unit: Option<Unit>) -> Result<Option<UnitRef>, Error> {
        unit.map(|unit| self.find(unit)).transpose()
    }
}

/// Reads the journal in place, and clears it when dropped.
struct Drain<'a> {
    world: &'a mut World,
    next: usize,
}

impl Iterator for Drain<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        if !self.world.earlier_events.is_empty() {
            return self.world.earlier_events.pop_front();
        }
        loop {
            let entry = self.world.inner.journal.entries().get(self.next)?;
            self.next += 1;
            if let event @ Some(_) = describe(&self.world.catalog, entry) {
                return event;
            }
        }
    }
}

impl Drop for Drain<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.world.earlier_events.is_empty() {
            self.world.earlier_events.clear();
        }
        self.world.inner.journal.clear();
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("now", &self.now()).field("catalog", &self.catalog).finish_non_exhaustive()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("now", &self.state.now).field("catalog", &self.catalog).finish_non_exhaustive()
    }
}
