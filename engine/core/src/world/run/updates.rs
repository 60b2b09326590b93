//! Turns the writes of a cause into [updates](crate::journal::Update), for a game that records events.

use super::Run;
use crate::journal::{Cause, Updated};
use crate::world::state::{Aspect, InstanceId, UnitRef};

impl Run<'_> {
    /// Journals what each aspect that the cause wrote to has become. The slots of what it ended must not be freed yet.
    #[inline(always)]
    pub(super) fn report_changes(&mut self) {
        if self.state.changes.list.len() | self.state.changes.casts.len() != 0 {
            self.write_updates();
        }
    }

    /// Does the same for a write that needed no cause of its own.
    pub(super) fn report_changes_outside_cause(&mut self, cause: Cause) {
        if self.state.changes.are_noted {
            self.journal.begin_cause(self.state.now, None, cause);
            self.write_updates();
        }
    }

    /// Journals the whole state of every unit.
    pub fn report_whole_state(&mut self, cause: Cause) {
        if !self.state.changes.are_noted {
            return;
        }
        for id in self.state.units_oldest_first() {
            self.journal.begin_cause(self.state.now, None, cause);
            self.state.note_reset(self.catalog, id);
            self.write_updates();
        }
    }

    #[inline(never)]
    fn write_updates(&mut self) {
        if !self.state.changes.casts.is_empty() {
            for (unit, update) in self.state.changes.casts.drain(..) {
                self.journal.note_update(unit.number, update);
            }
        }
        let mut changes = std::mem::take(&mut self.state.changes.list);
        if changes.len() > 1 {
            changes.sort_unstable();
            changes.dedup_by(|next, kept| next == kept || (*next, kept.1) == ((kept.0, Aspect::Step), Aspect::Jump));
        }
        for (unit, aspect) in changes.drain(..) {
            if self.state.exists(unit)
                && let Some(value) = self.value_of(unit, aspect)
            {
                self.journal.note_update(unit.number, value);
            }
        }
        self.state.changes.list = changes;
    }

    #[inline(always)]
    fn value_of(&self, id: UnitRef, aspect: Aspect) -> Option<Updated> {
        let (catalog, state, unit) = (self.catalog, &*self.state, self.state.unit(id));
        Some(match aspect {
            Aspect::Reset => Updated::Reset { archetype: unit.archetype, dead: unit.dead },
            Aspect::Jump | Aspect::Step => Updated::Place {
                position: unit.position,
                facing: unit.facing.degrees(),
                has_jumped: aspect == Aspect::Jump,
            },
            Aspect::Motion => Updated::Motion(state.motion_state(id).map(Box::new)),
            Aspect::Pool(pool) => {
                let level = state.pools.get(id, pool);
                Updated::Pool { pool, value: level.value, max: level.max }
            }
            Aspect::Link(link) => Updated::Link(link, state.live(*state.links.get(id, link)).map(|to| to.number)),
            Aspect::Field(field) => Updated::Field(field, state.export(catalog, state.fields.get(id, field))),
            Aspect::Instance(age, slot) => match state.instance(InstanceId(slot)) {
                instance if state.is_held(InstanceId(slot)) => Updated::Instance(state.instance_state(instance)),
                instance => Updated::InstanceEnded { age, effect: instance.effect },
            },
            Aspect::Pause => Updated::Pause(unit.pauses > 0),
            Aspect::Cast => Updated::CastWaiting(state.cast_state(id)?),
            Aspect::Charges(ability) => Updated::Charges(ability, state.charge_state(catalog, id, ability)),
        })
    }
}
