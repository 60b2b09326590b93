//! An event while it runs. It never outlives its action, so it lives on the stack.

use std::cell::Cell;

use super::parts::TagList;
use super::state::{State, UnitRef};
use crate::catalog::{AbilityId, EffectId, EventField, EventKind, EventName, Phase, Role, Rule, TagId, Trigger};
use crate::number::{Number, Point};
use crate::syntax::Span;

/// The source line behind something. A host's command has none.
pub type Origin<'a> = Option<&'a Span>;

/// An event that is under way. Rules share it with the expressions that read it, so what they may change is in cells.
pub struct Event<'a> {
    pub kind: EventKind,
    pub name: Option<EventName>,
    /// The bits of the triggers that it matches.
    triggers: u64,
    pub target: Cell<Option<UnitRef>>,
    pub source: Option<UnitRef>,
    written_tags: &'a [TagId],
    pub added_tags: Cell<u32>,
    /// Whether its parts have replaced the tags that were written on it, so that the added ones are all it has.
    is_retagged: Cell<bool>,
    /// One past its place in the stack of parts, or 0 if it has none.
    pub parts: Cell<u32>,
    /// The ability whose body raised it.
    pub ability: Option<AbilityId>,
    /// The effect whose rule or block raised it.
    pub effect: Option<EffectId>,
    /// The point that an `Activate` or a `Land` is aimed at.
    pub point: Option<&'a Point>,
    pub origin: Origin<'a>,
    pub original: Number,
    /// While a rule runs, this is the sum of only the parts that it sees.
    pub amount: Cell<Number>,
    pub absorbed: Cell<Number>,
    pub delta: Cell<Number>,
    /// How much of the delta belongs to parts that the running rule does not see.
    pub unseen_delta: Cell<Number>,
    /// The time of a timed `Apply`.
    pub duration: Cell<Option<Number>>,
    /// Where the values of an `Apply`, or of an event of the game's own, start among the locals.
    pub values: Cell<usize>,
    pub is_redirected: bool,
    /// A rule has ended the phase.
    pub prevented: Cell<bool>,
}

/// An event's tags, each with those above it.
#[derive(Clone, Copy, Default)]
pub struct Tags<'a> {
    pub written: &'a [TagId],
    /// One past the newest of those that rules added, in [`AddedTags`]; 0 for none.
    pub added: u32,
}

/// The tags that rules have added in this cause, as lists linked from newest to oldest, so that adding allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct AddedTags(Vec<(TagId, u32)>);

impl AddedTags {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds tags to an event, and returns its new [`Tags::added`].
    #[inline(never)]
    pub fn add(&mut self, mut tags: Tags, added: &[TagId]) -> u32 {
        for &tag in added {
            if !self.contains(tags, tag) {
                self.0.push((tag, tags.added));
                tags.added = self.0.len() as u32;
            }
        }
        tags.added
    }

    #[inline(always)]
    #[expect(clippy::manual_contains, reason = "`contains` is tuned for long lists, and an event has few tags")]
    pub fn contains(&self, tags: Tags, tag: TagId) -> bool {
        tags.written.iter().any(|&own| own == tag) || (tags.added != 0 && self.has_added(tags.added, tag))
    }

    #[inline(never)]
    fn has_added(&self, added: u32, tag: TagId) -> bool {
        self.list(added).any(|own| own == tag)
    }

    /// Gives all of an event's tags.
    pub fn all(&self, tags: Tags) -> TagList {
        tags.written.iter().copied().chain(self.list(tags.added)).collect()
    }

    pub fn list(&self, added: u32) -> impl Iterator<Item = TagId> {
        let entry = |link: u32| self.0.get((link as usize).wrapping_sub(1));
        std::iter::successors(entry(added), move |(_, older)| entry(*older)).map(|(tag, _)| *tag)
    }
}

impl<'a> Event<'a> {
    #[inline(always)]
    pub fn new(
        kind: EventKind,
        name: Option<EventName>,
        target: Option<UnitRef>,
        from: Sender<'a>,
        amount: Number,
    ) -> Self {
        let amount = amount.max(Number::ZERO);
        Self {
            kind,
            name,
            triggers: Trigger::matched_by(kind),
            target: Cell::new(target),
            source: from.source,
            written_tags: from.tags.written,
            added_tags: Cell::new(from.tags.added),
            is_retagged: Cell::default(),
            parts: Cell::default(),
            ability: from.ability,
            effect: from.effect,
            point: None,
            origin: from.origin,
            original: amount,
            amount: Cell::new(amount),
            absorbed: Cell::default(),
            delta: Cell::default(),
            unseen_delta: Cell::default(),
            duration: Cell::default(),
            values: Cell::default(),
            is_redirected: false,
            prevented: Cell::default(),
        }
    }

    /// Gives its source, tags and line, for what follows from it.
    #[inline]
    pub fn sender(&self) -> Sender<'a> {
        Sender {
            source: self.source,
            tags: self.tags(),
            ability: self.ability,
            effect: self.effect,
            origin: self.origin,
        }
    }

    #[inline]
    pub fn tags(&self) -> Tags<'a> {
        Tags { written: if self.is_retagged.get() { &[] } else { self.written_tags }, added: self.added_tags.get() }
    }

    /// Replaces all its tags with a list in [`AddedTags`].
    pub fn retag(&self, added: u32) {
        self.is_retagged.set(true);
        self.added_tags.set(added);
    }

    /// Gives the unit that it is `of`, or the one that it is `by`.
    #[inline]
    pub fn subject(&self, role: Role) -> Option<UnitRef> {
        if role == Role::Of { self.target.get() } else { self.source }
    }

    /// Whether it is the preview of a hit on no one, which only its source's own rules meet.
    pub fn is_private(&self) -> bool {
        matches!(self.kind, EventKind::Damage | EventKind::Heal) && self.target.get().is_none()
    }

    #[inline(always)]
    pub fn has_parts(&self) -> bool {
        self.parts.get() != 0
    }

    #[inline(always)]
    pub fn field(&self, field: EventField) -> Number {
        match field {
            EventField::Amount => self.amount.get(),
            EventField::Original => self.original,
            EventField::Absorbed => self.absorbed.get(),
            EventField::Applied => self.delta.get().abs().saturating_sub(self.unseen_delta.get()),
            EventField::Duration => self.duration.get().unwrap_or_default(),
            EventField::Delta => self.delta.get(),
        }
    }

    /// Whether it passes a rule's name, and the tags of its `having` and `lacking` that are no paths.
    #[inline(always)]
    pub fn passes(&self, rule: &Rule, added: &AddedTags) -> bool {
        rule.name.is_none_or(|name| self.name == Some(name))
            && rule.having.fixed.0.iter().all(|&tag| added.contains(self.tags(), tag))
            && !rule.lacking.fixed.0.iter().any(|&tag| added.contains(self.tags(), tag))
    }

    /// Marks the event as the child of a `redirect`, which meets no `before ... by` rule.
    pub fn redirected(self) -> Self {
        let before_by = Trigger::every_in(Phase::Before) & !Trigger::EVERY_OF;
        Self { is_redirected: true, triggers: self.triggers & !before_by, ..self }
    }

    /// Finds the triggers of this event for which its target holds an `of` rule, or its source a `by` rule, or
    /// any unit a rule that hears others.
    #[inline(always)]
    pub fn listeners(&self, state: &State) -> Listeners {
        let held = |unit: Option<UnitRef>| unit.map_or(0, |unit| state.unit(unit).hooks.triggers());
        let (of, by) = (held(self.target.get()) & Trigger::EVERY_OF, held(self.source) & !Trigger::EVERY_OF);
        Listeners((of | by | state.overhearing.triggers()) & self.triggers)
    }
}

/// A set of trigger bits for which an event's two units hold rules. It is stale once any rule has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listeners(u64);

impl Listeners {
    /// Keeps those of one phase.
    #[inline(always)]
    pub fn in_phase(self, phase: Phase) -> Self {
        Self(self.0 & Trigger::every_in(phase))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether any is among these trigger bits.
    #[inline(always)]
    pub fn any_in(self, triggers: u64) -> bool {
        self.0 & triggers != 0
    }

    /// Whether there are any in the phases before the event takes effect.
    #[inline(always)]
    pub fn may_refuse(self) -> bool {
        self.0 & !Trigger::every_in(Phase::After) != 0
    }

    /// Gives the triggers for which the target holds a rule, or the source does.
    #[inline(always)]
    pub fn of_role(self, role: Role) -> u64 {
        self.0 & Trigger::EVERY_OF << role as u32
    }
}

/// Where an event comes from.
#[derive(Clone, Copy, Default)]
pub struct Sender<'a> {
    pub source: Option<UnitRef>,
    pub tags: Tags<'a>,
    pub ability: Option<AbilityId>,
    pub effect: Option<EffectId>,
    pub origin: Origin<'a>,
}

impl<'a> Sender<'a> {
    #[inline]
    pub fn new(source: Option<UnitRef>, written: &'a [TagId], origin: Origin<'a>) -> Self {
        Self { source, tags: Tags { written, added: 0 }, ability: None, effect: None, origin }
    }
}
