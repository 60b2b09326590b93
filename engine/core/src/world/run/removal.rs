//! Ending effects.

use super::Run;
use crate::catalog::{EffectId, EventKind, EventName, TagId};
use crate::journal::{Outcome, Record};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Origin};
use crate::world::state::{Instance, InstanceId, UnitRef};

impl Run<'_> {
    /// Removes that many stacks, or all, from the oldest instance first.
    pub fn remove(&mut self, unit: UnitRef, effect: EffectId, stacks: Option<i64>, origin: Origin) -> Outcome {
        let Some(mut wanted) = stacks else {
            return self.remove_where(unit, origin, |instance| instance.effect == effect);
        };
        self.for_each_instance(
            unit,
            |instance| instance.effect == effect,
            |run, id| {
                let held = run.state.instance(id).stacks;
                let removed = wanted.min(held).max(0);
                wanted -= removed;
                if removed == held {
                    run.remove_instance(id, false, origin);
                } else if removed > 0 {
                    let left = held - removed;
                    run.state.edit_instance(run.catalog, id, |instance| instance.stacks = left);
                    run.note(origin, || Record::StacksRemoved { unit: unit.number, effect, removed, left });
                }
            },
        )
    }

    pub fn remove_tagged(&mut self, unit: UnitRef, tag: TagId, origin: Origin) -> Outcome {
        let effects = &self.catalog.effects;
        self.remove_where(unit, origin, |instance| effects[instance.effect].tags.contains(tag))
    }

    pub(in crate::world) fn remove_where(
        &mut self,
        unit: UnitRef,
        origin: Origin,
        test: impl Fn(&Instance) -> bool,
    ) -> Outcome {
        self.for_each_instance(unit, test, |run, id| {
            run.remove_instance(id, false, origin);
        })
    }

    /// Lists the instances first, and skips those gone by their turn. `already` if there were none.
    pub(in crate::world) fn for_each_instance(
        &mut self,
        unit: UnitRef,
        test: impl Fn(&Instance) -> bool,
        mut visit: impl FnMut(&mut Self, InstanceId),
    ) -> Outcome {
        let (start, held) = (self.scratch.instances.len(), &self.state.unit(unit).instances);
        self.scratch.count_effort(held.len());
        self.scratch.instances.extend(held.iter().map(|held| held.1).filter(|&id| test(self.state.instance(id))));
        let end = self.scratch.instances.len();
        for index in start..end {
            let id = self.scratch.instances[index];
            if self.state.is_held(id) {
                visit(self, id);
            }
        }
        self.scratch.instances.truncate(start);
        if end > start { Outcome::Done } else { Outcome::Already }
    }

    pub(super) fn remove_instance(&mut self, id: InstanceId, expired: bool, origin: Origin) -> Outcome {
        let Instance { effect: effect_id, holder, source, stacks, .. } = *self.state.instance(id);
        let effect = &self.catalog.effects[effect_id];
        let sender = self.sender(self.state.live(source), &effect.tags.0, origin);
        let event = Event::new(
            EventKind::Remove,
            Some(EventName::Effect(effect_id)),
            Some(holder),
            sender,
            Number::whole(stacks),
        );
        event.delta.set(-event.original);
        self.journalled(&event, |run| {
            run.scratch.count_effort(run.state.unit(holder).instances.len() / 32);
            run.scratch.count_scan(run.state.unit(holder).listed());
            if run.catalog.plans.effect_plans[effect_id].overhears {
                run.scratch.count_effort(run.state.overhearing.count() / 64);
            }
            run.state.detach(run.catalog, id);
            let frame = Frame::inside(id, holder);
            if expired {
                run.run_bodies(&effect.expire, None, &frame);
            }
            run.run_bodies(&effect.end, None, &frame);
            run.after(&event)
        })
    }
}
