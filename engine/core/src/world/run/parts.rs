//! What the phases and the rules of an event do to its [parts](crate::world::parts).

use smallvec::SmallVec;

use super::Run;
use crate::catalog::{Phase, PoolId, Refusal, Rule, TagId};
use crate::journal::{Fault, Record, Verdict};
use crate::number::Number;
use crate::world::event::{Event, Origin, Tags};
use crate::world::limits::MAX_PARTS;
use crate::world::parts::{Part, Parts, TagList, add_tags};

impl Run<'_> {
    /// Gives the event's parts. One that has none becomes a single part, which the running rule sees.
    pub(super) fn parts(&mut self, event: &Event) -> &mut Parts {
        if !event.has_parts() {
            let only = Part::new(event.amount.get(), self.scratch.added_tags.all(event.tags()));
            self.scratch.parts.open(event, TagList::new()).list.push(only);
        }
        self.scratch.parts.of_mut(event)
    }

    /// Gives a new event these parts, and with them its amount and its tags.
    pub(super) fn give_parts(
        &mut self,
        event: &mut Event,
        parts: impl IntoIterator<Item = Part>,
        shared_tags: TagList,
    ) {
        self.scratch.parts.open(event, shared_tags).list.extend(parts);
        self.follow_parts(event);
        event.original = event.amount.get();
    }

    /// Brings the event's amount and tags into line with its parts, after some were added, dropped or tagged.
    pub(super) fn follow_parts(&mut self, event: &Event) {
        let (parts, mut all) = (self.scratch.parts.of(event), TagList::new());
        parts.show(event);
        parts.list.iter().for_each(|part| add_tags(&mut all, part.tags.iter().copied()));
        self.scratch.count_effort(8 * (parts.list.len() + all.len()));
        // The list is read newest first.
        all.reverse();
        event.retag(self.scratch.added_tags.add(Tags::default(), &all));
    }

    /// Gives the amount of the whole event, whichever parts the running rule sees.
    pub(super) fn whole_amount(&self, event: &Event) -> Number {
        if event.has_parts() { self.scratch.parts.of(event).total() } else { event.amount.get() }
    }

    /// Gives each `blocks` line its turn to drop the parts that it sees. The hit is refused if that is all of them.
    #[cold]
    pub(super) fn block_parts(&mut self, event: &Event) -> Result<(), Refusal> {
        let start = self.eval().list_blocks_lines(event);
        let mut lines: SmallVec<[_; 4]> = self.scratch.listed_rules.drain(start..).collect();
        lines.sort_by_key(|held| held.rule);
        let mut result = Ok(());
        for held in lines {
            if result.is_ok() && self.read(event.origin, |eval| eval.is_blocked_by(held, event)) {
                let before = self.whole_amount(event);
                result = self.drop_seen_parts(event).then_some(()).ok_or(Refusal::Blocked);
                self.note_turn(held, Verdict::Blocked, [before, self.whole_amount(event)]);
            }
        }
        self.scratch.parts.of_mut(event).see(event, |_| true);
        result
    }

    /// Applies the increases of the stage before, if this rule begins another.
    pub(super) fn begin_turn_on_parts(&mut self, rule: &Rule, event: &Event) {
        if self.scratch.parts.of(event).stage != rule.stage {
            self.apply_increases(event);
        }
    }

    /// Lets the phase go on after a `prevent`, if the rule did not see every part.
    #[cold]
    pub(super) fn end_turn_on_parts(&mut self, rule: &Rule, event: &Event) {
        self.scratch.parts.of_mut(event).stage = rule.stage;
        if event.prevented.get() && self.drop_seen_parts(event) {
            event.prevented.set(false);
        }
    }

    /// Makes the event whole again, and takes its parts away if it has only one.
    #[cold]
    pub(super) fn end_phase_on_parts(&mut self, phase: Phase, event: &Event) {
        if !event.prevented.get() {
            self.apply_increases(event);
        }
        let parts = self.scratch.parts.of_mut(event);
        parts.see(event, |_| true);
        if phase == Phase::Before && parts.list.len() == 1 {
            self.scratch.parts.close(event);
        }
    }

    /// Shares among the parts the rounded hit, and then how far it moved the pool.
    #[cold]
    pub(super) fn land_parts(&mut self, pool: PoolId, event: &Event) {
        let (parts, is_whole) = (self.scratch.parts.of_mut(event), self.catalog.pools[pool].whole);
        parts.share(event.amount.get(), is_whole, |part, share| part.amount = share);
        parts.share(event.delta.get().abs(), is_whole, |part, share| part.applied = share);
        if self.journal.is_on() && parts.list.len() > 1 {
            for part in &parts.list {
                self.journal.note(event.origin, || Record::Part { tags: part.tags.clone(), amount: part.amount });
            }
        }
    }

    /// Multiplies each part seen.
    #[cold]
    pub(super) fn scale_parts(&mut self, event: &Event, factor: Number) {
        self.scale_each_part(event, |part| if part.is_seen { factor } else { Number::ONE });
    }

    /// Adds a last part, which the running rule does not see.
    pub(super) fn add_part(&mut self, event: &Event, amount: Number, mut tags: TagList) {
        let parts = self.parts(event);
        if parts.list.len() == MAX_PARTS {
            return self.eval().fault(Fault::TooManyParts);
        }
        add_tags(&mut tags, parts.shared_tags.iter().copied());
        parts.list.push(Part { is_seen: false, ..Part::new(amount, tags) });
        self.follow_parts(event);
    }

    /// Moves a share of each part seen that has a tag into a new part, with other tags in that one's place.
    pub(super) fn convert(&mut self, event: &Event, share: Number, from: TagId, to: &[TagId]) {
        let (names, list) = (&self.catalog.names, &mut self.parts(event).list);
        let (mut index, mut is_full) = (0, false);
        while let Some(part) = list.get(index) {
            index += 1;
            if !part.is_seen || !part.tags.contains(&from) {
                continue;
            }
            // A tag that is there only because one below it is goes with that one.
            let is_lowest = |tag: &TagId| !part.tags.iter().any(|&other| names.tag_parents[other] == Some(*tag));
            let kept = part
                .tags
                .iter()
                .copied()
                .filter(is_lowest)
                .filter(|&tag| names.tag_and_ancestors(tag).all(|it| it != from));
            let mut tags = TagList::from_slice(to);
            add_tags(&mut tags, kept.flat_map(|tag| names.tag_and_ancestors(tag)));
            let moved = Part { tags, amount: part.amount.times(share).unwrap_or(part.amount), ..*part };
            if share == Number::ONE {
                list[index - 1] = moved;
            } else if list.len() == MAX_PARTS {
                is_full = true;
            } else {
                list[index - 1].amount = part.amount.saturating_sub(moved.amount);
                list.insert(index, moved);
                index += 1;
            }
        }
        if is_full {
            self.eval().fault(Fault::TooManyParts);
        }
        self.follow_parts(event);
    }

    /// Takes a sum from the parts seen, and gives what each lost as a part of its own.
    pub(super) fn take_from_parts(&mut self, event: &Event, sum: Number) -> SmallVec<[Part; 4]> {
        let mut taken = SmallVec::new();
        self.scratch.parts.of_mut(event).share(sum, false, |part, share| {
            part.amount = part.amount.saturating_sub(share).max(Number::ZERO);
            taken.push(Part::new(share, part.tags.clone()));
        });
        taken
    }

    /// Drops the parts seen, unless that would leave none. Returns whether it did.
    fn drop_seen_parts(&mut self, event: &Event) -> bool {
        let list = &mut self.scratch.parts.of_mut(event).list;
        let leaves_some = list.iter().any(|part| !part.is_seen);
        if leaves_some {
            list.retain(|part| !part.is_seen);
            self.follow_parts(event);
        }
        leaves_some
    }

    fn apply_increases(&mut self, event: &Event) {
        let parts = self.scratch.parts.of(event);
        if parts.list.iter().all(|part| part.increase == Number::ZERO) {
            return;
        }
        let (stage, amount_before) = (parts.stage, parts.total());
        self.scale_each_part(event, |part| Number::ONE.saturating_add(std::mem::take(&mut part.increase)));
        let origin: Origin = stage.map(|stage| &self.catalog.stages[stage].span).or(event.origin);
        self.journal_notes(origin);
        if self.journal.shows_causes() {
            let amount_after = self.whole_amount(event);
            self.note(origin, || Record::Increased { stage, amount_before, amount_after });
        }
    }

    fn scale_each_part(&mut self, event: &Event, factor: impl Fn(&mut Part) -> Number) {
        for index in 0..self.scratch.parts.of(event).list.len() {
            let part = &mut self.scratch.parts.of_mut(event).list[index];
            let scaled = factor(part).times(part.amount);
            self.scratch.parts.of_mut(event).list[index].amount = self.checked(scaled).max(Number::ZERO);
        }
        self.scratch.parts.of(event).show(event);
    }
}
