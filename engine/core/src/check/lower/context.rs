//! This module knows what may be said where.

use crate::catalog::{AbilityId, EventField, EventId, EventKind, Phase, Type};
use crate::check::environment::Aim;
use crate::syntax::tree::Builtin;

/// A context says where an expression stands.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    /// This names the place in messages: "a stat", "`cost`".
    pub place: &'static str,
    pub owner: Owner,
    pub may_roll: bool,
    pub may_preview: bool,
    /// It may read a tally, such as `dealt(u)`.
    pub may_tally: bool,
    /// This is present in a `says` line, and holds the ability if it is one's.
    pub described: Option<Option<AbilityId>>,
    pub in_body: bool,
    /// This is the type of `it`, where there is one.
    pub it: Option<Type>,
    pub has_instance: bool,
    /// This is the phase and the event of the rule that it is in. The kind is absent if the event's name is unknown.
    pub event: Option<(Phase, Option<EventKind>)>,
    /// This is that event, if it is one of the game's own.
    pub game_event: Option<EventId>,
    /// This is what the ability is aimed at, where its targets have been named.
    pub aim: Option<Aim>,
    /// It is in an `expect`. A failed one shows both sides, so its comparisons are not folded.
    pub in_expect: bool,
    /// It is in a formula or an action.
    pub in_routine: bool,
}

/// An owner is the sort of declaration that an expression belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Constant,
    Unit,
    Effect,
    Ability,
    Play,
    Overall,
}

impl Context {
    pub const EVENT_NUMBERS: [(&str, EventField); 6] = [
        ("amount", EventField::Amount),
        ("original", EventField::Original),
        ("absorbed", EventField::Absorbed),
        ("applied", EventField::Applied),
        ("duration", EventField::Duration),
        ("delta", EventField::Delta),
    ];

    pub fn constant(place: &'static str) -> Self {
        Self {
            place,
            owner: Owner::Constant,
            may_roll: false,
            in_body: false,
            it: None,
            may_preview: false,
            may_tally: false,
            described: None,
            game_event: None,
            has_instance: false,
            event: None,
            aim: None,
            in_expect: false,
            in_routine: false,
        }
    }

    pub fn unit(place: &'static str) -> Self {
        Self { owner: Owner::Unit, ..Self::constant(place) }
    }

    pub fn effect(place: &'static str) -> Self {
        Self { owner: Owner::Effect, may_roll: true, has_instance: true, ..Self::constant(place) }
    }

    pub fn ability(place: &'static str) -> Self {
        Self { owner: Owner::Ability, ..Self::constant(place) }
    }

    pub fn play() -> Self {
        Self { owner: Owner::Play, may_roll: true, in_body: true, ..Self::constant("a play") }
    }

    pub fn overall() -> Self {
        Self { owner: Owner::Overall, ..Self::constant("`overall`") }
    }

    /// Gives the context of a `says` line, in which every draw is 0.5.
    pub fn describing(self, ability: Option<AbilityId>) -> Self {
        Self { may_roll: true, may_preview: true, described: Some(ability), ..self }
    }

    /// Gives the context inside a formula or an action that is called from here, where only the holder is left in reach.
    pub fn called(self) -> Self {
        let Self { place, may_roll, may_preview, may_tally, .. } = self;
        Self {
            owner: if self.has_holder() { Owner::Unit } else { self.owner },
            may_roll,
            may_preview,
            may_tally,
            in_routine: true,
            ..Self::constant(place)
        }
    }

    pub fn has_holder(&self) -> bool {
        matches!(self.owner, Owner::Unit | Owner::Effect | Owner::Ability)
    }

    pub fn has_world(&self) -> bool {
        !matches!(self.owner, Owner::Constant | Owner::Overall)
    }

    pub fn is_overall(&self) -> bool {
        self.owner == Owner::Overall
    }

    /// Says why the word means nothing here, if that is so.
    pub fn lacks(&self, builtin: Builtin) -> Option<&'static str> {
        let (is_known, reason) = match builtin {
            Builtin::None | Builtin::True | Builtin::False => return None,
            Builtin::It => (
                self.it.is_some(),
                "`it` is the candidate in a `where` or a `least`, or the unit that an action is done to",
            ),
            _ if self.owner == Owner::Constant => (false, "this is worked out before anything runs"),
            _ if self.owner == Owner::Overall => {
                (false, "the runs are over: `measure` a value, and use a statistic such as `mean`")
            }
            Builtin::Now => return None,
            Builtin::Holder => (self.has_holder(), "name a unit that the play has made"),
            Builtin::Source | Builtin::This | Builtin::Event | Builtin::Target | Builtin::Targets
                if self.in_routine =>
            {
                (false, "a formula or an action does not see its caller's words: pass the value as a parameter")
            }
            Builtin::Source => {
                (matches!(self.owner, Owner::Effect | Owner::Ability), "`source` is who applied an effect")
            }
            Builtin::This if self.owner == Owner::Effect => {
                (self.has_instance, "this is evaluated before there is an instance")
            }
            Builtin::This => (false, "`self` is an effect's instance; a unit's own lines call the unit `holder`"),
            Builtin::Event => (self.event.is_some(), "`event` is what a `before`, `after` or `blocks` line has met"),
            Builtin::Target | Builtin::Targets if self.event.is_some() => {
                (false, "the event's target is `event.target`")
            }
            Builtin::Target | Builtin::Targets => {
                (self.aim.is_some(), "targets are known in an ability's `requires`, `cost`, body and `end`")
            }
            Builtin::Done => (self.in_body, "`done` is the outcome of a body's latest action"),
        };
        (!is_known).then_some(reason)
    }

    /// Says why the event has no such field, if that is so.
    pub fn lacks_field(&self, field: EventField) -> Option<&'static str> {
        let (phase, kind) = self.event?;
        match field {
            EventField::Applied if phase != Phase::After => Some("`event.applied` is known only in an `after` rule"),
            EventField::Duration if kind? != EventKind::Apply => Some("only an `Apply` has a `duration`"),
            EventField::Delta if kind? != EventKind::Change => Some("only a `Change` has a `delta`"),
            _ => None,
        }
    }
}
