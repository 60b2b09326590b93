//! Takes a world's numbers apart, for a person to read.

use super::eval::{Frame, Terms};
use super::state::UnitRef;
use super::{Eval, World};
use crate::catalog::{AbilityId, Formula, Modifier, ModifierKind, Node, StatId, Targeting};
use crate::journal::Entry;
use crate::number::Number;
use crate::syntax::Span;

/// A stat's value, and all that it is made of.
#[derive(Clone, Debug)]
pub struct StatParts<'a> {
    pub value: Number,
    /// With what `add` has put on top.
    pub base: Number,
    /// The line that gives the base. Absent if there is none, or `set` or `with` has replaced it.
    pub base_span: Option<Span>,
    /// In catalog order.
    pub modifiers: Vec<ModifierPart<'a>>,
    pub min: Option<Number>,
    pub max: Option<Number>,
}

/// One modifier of a stat, with its value and whether it counts.
#[derive(Clone, Copy, Debug)]
pub struct ModifierPart<'a> {
    pub modifier: &'a Modifier,

    pub value: Number,
    pub standing: Standing,
}

/// Whether a modifier counts, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Counts,
    WhenFalse,
    /// A stronger one has its `strongest` tag.
    Outdone,
    /// An override rules the stat.
    Overridden,
}

/// An ability's charges, cooldown and range on one unit.
#[derive(Clone, Copy, Debug)]
pub struct AbilityState {
    pub ability: AbilityId,
    pub charges: i64,
    pub charge_limit: i64,
    /// Until the next charge returns.
    pub ticks_left: u64,
    /// What the `cooldown` line gives now, after modifiers, in ticks.
    pub cooldown: Number,
    pub range: Option<Number>,
}

impl World {
    pub fn stat_parts(&self, unit: UnitRef, stat: StatId) -> StatParts<'_> {
        let mut scratch = super::Scratch::default();
        let mut eval = Eval::new(&self.catalog, &self.state, &mut scratch);
        let mut terms = Terms::new();
        eval.for_each_term(unit, stat, |term| terms.push(term));
        eval.keep_strongest(&mut terms);
        let ruling = eval.ruling_override(&terms).map(std::ptr::from_ref);
        let mut active = terms.iter().peekable();
        let parts = self.state.unit(unit).modifiers_of(stat).iter().map(|held| {
            let modifier = &self.catalog.modifiers[held.modifier];
            let Some(term) =
                active.next_if(|term| term.instance == held.instance && std::ptr::eq(term.modifier, modifier))
            else {
                let value = self.look(|eval| eval.number(&modifier.value, &Frame::inside(held.instance, unit)));
                return ModifierPart { modifier, value, standing: Standing::WhenFalse };
            };
            let standing = match ruling {
                Some(ruling) if !std::ptr::eq(ruling, term) => Standing::Overridden,
                _ if term.counts => Standing::Counts,
                _ => Standing::Outdone,
            };
            ModifierPart { modifier, value: term.value, standing }
        });
        let modifiers = parts.collect();
        let is_replaced = self.state.unit(unit).bases.iter().any(|base| base.stat == stat && base.replaced.is_some());
        let declared = &self.catalog.stats[stat];
        StatParts {
            value: eval.stat(unit, stat),
            base: eval.base(unit, stat),
            base_span: eval.base_formula(unit, stat).filter(|_| !is_replaced).map(|formula| formula.span),
            modifiers,
            min: self.look_at(declared.min.as_ref(), unit),
            max: self.look_at(declared.max.as_ref(), unit),
        }
    }

    /// Gives what a stat's base reads, and then what each of its modifiers does, in the order of [`World::stat_parts`].
    /// Each is a tree of entries under one cause, or is empty.
    pub fn stat_explanations(&self, unit: UnitRef, stat: StatId) -> impl Iterator<Item = Vec<Entry>> {
        let state = self.state.unit(unit);
        let is_replaced = state.bases.iter().any(|base| base.stat == stat && base.replaced.is_some());
        let base = self.catalog.base_formula(state.archetype, stat).filter(|_| !is_replaced);
        let of_base = base.map(|base| self.explanation(Node::Number(&base.value), &Frame::of(unit), &base.span));
        let of_modifiers = state.modifiers_of(stat).iter().map(move |held| {
            let modifier = &self.catalog.modifiers[held.modifier];
            self.explanation(Node::Number(&modifier.value), &Frame::inside(held.instance, unit), &modifier.span)
        });
        std::iter::once(of_base.unwrap_or_default()).chain(of_modifiers)
    }

    /// The abilities that anything grants the unit, in catalog order.
    pub fn granted_abilities(&self, unit: UnitRef) -> Vec<AbilityId> {
        self.look(|eval| eval.granted_abilities(unit))
    }

    pub fn ability_state(&self, unit: UnitRef, ability: AbilityId) -> AbilityState {
        let declared = &self.catalog.abilities[ability];
        let range = match &declared.targeting {
            Targeting::None => None,
            Targeting::Units(targeting) => targeting.within.as_ref(),
            Targeting::Point { within } => within.as_ref().map(|range| &range.value),
        };
        self.look(|eval| AbilityState {
            ability,
            charges: eval.charges_in_hand(unit, ability),
            charge_limit: eval.charge_limit(unit, ability),
            ticks_left: self
                .state
                .unit(unit)
                .recharging(ability)
                .map_or(0, |next| next.due_tick.saturating_sub(self.state.now)),
            cooldown: eval.cooldown(unit, ability),
            range: range.map(|range| eval.number(range, &Frame::of(unit))),
        })
    }

    fn look_at(&self, formula: Option<&Formula>, unit: UnitRef) -> Option<Number> {
        formula.map(|formula| self.look(|eval| eval.number(&formula.value, &Frame::of(unit))))
    }
}

impl std::fmt::Display for ModifierPart<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (is_negative, size) = (self.value < Number::ZERO, self.value.abs());
        let percent = size.times(Number::whole(100)).unwrap_or(Number::MAX);
        match self.modifier.kind {
            ModifierKind::Add => write!(f, "{} {size}", if is_negative { "-" } else { "+" }),
            ModifierKind::Increase => write!(f, "{} {percent}%", if is_negative { "reduced" } else { "increased" }),
            ModifierKind::Multiply => write!(f, "x {}", self.value),
            ModifierKind::Override => write!(f, "= {}", self.value),
        }
    }
}
