//! Brings loaded instances into line with their effects' stacking policies.

use std::cmp::Reverse;

use super::losses::LossReason;
use super::refit::Refit;
use crate::catalog::Stacking;
use crate::number::Number;
use crate::world::run::Run;
use crate::world::state::{Instance, InstanceId, UnitRef};

impl Run<'_> {
    /// Merges, splits and drops a unit's instances, until its effects' policies allow what is left. No block or rule runs.
    pub(super) fn restack(&mut self, unit: UnitRef, refit: &mut Refit) {
        let peers_key = |id| {
            let instance = self.state.instance(id);
            (instance.effect, instance.source.filter(|_| self.catalog.effects[instance.effect].per_source))
        };
        let mut held: Vec<_> = self.state.unit(unit).instances.iter().map(|&(_, id)| (peers_key(id), id)).collect();
        // The first of each set of peers is the last to go: an innate one, then the one with most time left, then the newest.
        held.sort_by_key(|&(key, id)| {
            let instance = self.state.instance(id);
            (key, Reverse((instance.innate, instance.expiry_tick.unwrap_or(u64::MAX), instance.age)))
        });
        for peers in held.chunk_by(|a, b| a.0 == b.0) {
            let ((effect, source), _) = peers[0];
            let is_edited = refit.edited_stacking.contains(&effect);
            // Under `per source`, instances whose sources have despawned all read as from no one, and may be many.
            let may_be_unrelated = self.catalog.effects[effect].per_source && source.is_none() && !is_edited;
            let ids: Vec<InstanceId> = peers.iter().map(|peer| peer.1).collect();
            for peers in ids.chunks(if may_be_unrelated { 1 } else { ids.len() }) {
                self.restack_peers(peers, is_edited, refit);
            }
        }
    }

    /// Restacks the instances that one application would be weighed against.
    fn restack_peers(&mut self, peers: &[InstanceId], is_edited: bool, refit: &mut Refit) {
        let effect = &self.catalog.effects[self.state.instance(peers[0]).effect];
        let held = peers.iter().fold(0, |sum: i64, &id| sum.saturating_add(self.state.instance(id).stacks));
        let allowed = held.min(match &effect.stacking {
            // A cap that is a formula may have fallen below the stacks in play, which the rules allow.
            Stacking::Add(Some(cap)) | Stacking::Separate(Some(cap)) if is_edited || cap.is_constant() => {
                self.before_instance(peers[0], |run, frame| run.formula(cap, frame)).count().max(0)
            }
            Stacking::Add(_) | Stacking::Separate(_) => Number::MAX.count(),
            Stacking::Refresh | Stacking::Ignore | Stacking::Extend(_) => 1,
        });
        let kept = if matches!(effect.stacking, Stacking::Separate(_)) {
            peers.iter().fold(0, |kept, &id| kept + self.split(id, allowed - kept))
        } else {
            peers[1..].iter().for_each(|&id| self.set_stacks(id, 0));
            self.set_stacks(peers[0], allowed);
            if matches!(effect.stacking, Stacking::Add(_)) {
                refit.losses.add(LossReason::Merged, &effect.name.text, peers.len() as u64 - 1);
            }
            allowed
        };
        refit.losses.add(LossReason::Stacks, &effect.name.text, held.abs_diff(kept));
    }

    /// Makes each of an instance's stacks an instance of its own, up to `max` of them. Returns how many there are.
    fn split(&mut self, id: InstanceId, max: i64) -> i64 {
        let wanted = self.state.instance(id).stacks.min(max);
        let mut made = wanted.min(1);
        self.set_stacks(id, made);
        while made < wanted && self.state.has_room_for_instance(self.state.instance(id).holder) {
            let copy = Instance { age: self.state.take_age(), innate: false, ..self.state.instance(id).clone() };
            if self.state.unit(copy.holder).dead && !self.catalog.effects[copy.effect].persists {
                break;
            }
            self.state.attach(self.catalog, copy);
            made += 1;
        }
        made
    }

    /// Sets an instance's stacks. With none, it is taken off.
    fn set_stacks(&mut self, id: InstanceId, stacks: i64) {
        if stacks == 0 {
            self.state.detach(self.catalog, id);
        } else {
            self.state.edit_instance(self.catalog, id, |instance| instance.stacks = stacks);
        }
    }
}
