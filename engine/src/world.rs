//! A world's life: making it, moving its time, and keeping and bringing back its state.

use std::collections::VecDeque;
use std::fmt;

use ledger_core::journal::{self, Level, MAX_KEPT_ENTRIES};
use ledger_core::world::limits::MAX_TICK;
use ledger_core::world::{self, Dice, LoadError, LoadReport, State, UnitRef};

use crate::capture::Recorder;
use crate::{Catalog, Cause, Error, Event, Unit};

/// Units, effects and time, under one [`Catalog`].
///
/// The same catalog, seed and commands give the same world on every platform. Reading never changes it.
#[derive(Clone)]
pub struct World {
    pub(crate) inner: world::World,
    pub(crate) catalog: Catalog,
    /// The events that come before the journal's: those not yet drained when the rules were reloaded.
    pub(crate) earlier_events: VecDeque<Event>,
    pub(crate) recorder: Option<Box<Recorder>>,
}

/// A world's state at one moment, for rollback. To keep one beyond this process, use [`World::save`].
#[derive(Clone)]
pub struct Snapshot {
    catalog: Catalog,
    state: State,
    dice: Dice,
    recorder: Option<Box<Recorder>>,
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
        let last_tick = self.now() + ticks;
        match &mut self.recorder {
            Some(recorder) => recorder.advance(&mut self.inner, last_tick),
            None => self.inner.advance_to(last_tick),
        }
        Ok(())
    }

    /// The state as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            catalog: self.catalog.clone(),
            state: self.inner.state.clone(),
            dice: self.inner.scratch.dice.clone(),
            recorder: self.recorder.clone(),
        }
    }

    /// Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten: they no longer happened.
    /// A capture goes back too.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if snapshot.catalog.identity != self.catalog.identity {
            return Err(Error::OtherCatalog);
        }
        self.inner.state.clone_from(&snapshot.state);
        self.inner.scratch.dice.clone_from(&snapshot.dice);
        self.inner.state.changes.are_noted = self.inner.journal.is_on();
        self.inner.journal.clear();
        self.earlier_events.clear();
        if let Some(recorder) = &mut self.recorder {
            let ticks = recorder.ticks;
            **recorder = snapshot.recorder.as_deref().cloned().unwrap_or_else(|| Recorder::new(ticks));
            recorder.ticks = ticks;
        }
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
    /// Units keep their handles. Look names up again in the new catalog; events from before carry the old one's. Each
    /// unit then has an [`Event::Reset`], or an [`Event::Despawned`] if its archetype is gone.
    pub fn reload(&mut self, catalog: &Catalog) -> Result<LoadReport, LoadError> {
        let (inner, report) = world::World::load(catalog.compiled.clone(), &self.save(), self.inner.journal.level)?;
        let mut next = Self::around(inner, catalog);
        next.earlier_events.extend(self.drain_events());
        let is_dropped =
            |unit: &Unit| self.archetype(*unit).and_then(|it| catalog.archetype(self.catalog.name(it)?)).is_err();
        let dropped = self.units().filter(|unit| self.inner.journal.is_on() && is_dropped(unit));
        next.earlier_events.extend(dropped.map(|unit| Event::Despawned { unit, tick: self.now(), cause: Cause::Load }));
        if let Some(surplus @ 1..) = next.earlier_events.len().checked_sub(MAX_KEPT_ENTRIES) {
            next.earlier_events.drain(..=surplus);
            next.note_loss();
        }
        next.inner.run().report_whole_state(journal::Cause::Load);
        next.set_capture(self.recorder.as_ref().map_or(0, |recorder| recorder.ticks));
        *self = next;
        Ok(report)
    }

    /// Some units as a save, with their effects, values and cooldowns, to be carried to another world by
    /// [`load_units`](Self::load_units). They stay in this one until they are despawned.
    pub fn save_units(&self, units: &[Unit]) -> Result<Vec<u8>, Error> {
        let numbers = units.iter().map(|&unit| Ok(self.find(unit)?.number));
        Ok(self.inner.save_units(&numbers.collect::<Result<Vec<_>, Error>>()?))
    }

    /// Adds every unit of a save to this world, where it stood. Gives each unit's old handle and its new one, oldest
    /// first, and what was lost. On an error the world is untouched.
    ///
    /// Links and values that name one of those units are kept, and those that name any other become `none`. A motion is
    /// dropped, and a cast is interrupted.
    pub fn load_units(&mut self, save: &[u8]) -> Result<(Vec<(Unit, Unit)>, LoadReport), LoadError> {
        let (pairs, report) = self.inner.load_units(save)?;
        self.recorder.iter_mut().for_each(|recorder| recorder.restart());
        Ok((pairs.into_iter().map(|[old, new]| (Unit(old), Unit(new))).collect(), report))
    }

    fn around(mut inner: world::World, catalog: &Catalog) -> Self {
        inner.state.changes.are_noted = inner.journal.is_on();
        Self { inner, catalog: catalog.clone(), earlier_events: VecDeque::new(), recorder: None }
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
