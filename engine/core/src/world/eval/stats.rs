//! A stat's value, from its base and the modifiers now held.

use smallvec::SmallVec;

use super::reads::Subject;
use super::{Eval, Frame};
use crate::catalog::{AbilityId, Formula, Modifier, ModifierKind, NumberExpr, StatId};
use crate::number::Number;
use crate::syntax::Span;
use crate::world::scratch::Note;
use crate::world::state::{HeldModifier, InstanceId, UnitRef};

/// A modifier whose condition holds.
#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    pub modifier: &'a Modifier,
    pub instance: InstanceId,
    pub value: Number,
    /// False if a stronger one with its tag is there.
    pub counts: bool,
}

/// The modifiers of one stat whose conditions hold.
pub type Terms<'a> = SmallVec<[Term<'a>; 4]>;

/// The two sums in a stat, in millionths that may not fit a number.
#[derive(Clone, Copy)]
pub struct Sums {
    /// The base, and all that is added to it.
    added: i128,
    /// One, and all the increases.
    factor: i128,
}

impl From<Number> for Sums {
    fn from(base: Number) -> Self {
        Self { added: base.wide(), factor: Number::ONE.wide() }
    }
}

impl Sums {
    /// Adds a term to the sum of its kind. Returns whether there is one.
    #[inline(always)]
    fn take(&mut self, term: &Term) -> bool {
        match term.modifier.kind {
            ModifierKind::Add => self.added += term.value.wide(),
            ModifierKind::Increase => self.factor += term.value.wide(),
            ModifierKind::Multiply | ModifierKind::Override => return false,
        }
        true
    }
}

impl<'a> Eval<'a> {
    /// Works out a stat from its base, its modifiers and its limits.
    #[inline(always)]
    pub(super) fn fresh_stat(&mut self, unit: UnitRef, stat: StatId) -> Number {
        let earlier = self.scratch.notes.len();
        self.scratch.count_cost(1);
        self.scratch.count_scan(4 * self.state.unit(unit).modifiers.len());
        let base = self.base(unit, stat);
        let (mut sums, mut others) = (Sums::from(base), Terms::new());
        self.for_each_term(unit, stat, |term| {
            if term.modifier.strongest.is_some() || !sums.take(&term) {
                others.push(term);
            }
        });
        let mut value = self.combine(sums, &mut others);
        let declared = &self.catalog.stats[stat];
        if let Some(min) = &declared.min {
            value = value.max(self.formula(min, unit));
        }
        if let Some(max) = &declared.max {
            value = value.min(self.formula(max, unit));
        }
        self.place_faults(earlier, &declared.name.span);
        value
    }

    /// How many charges the ability has when full.
    #[inline]
    pub fn charge_limit(&mut self, unit: UnitRef, ability: AbilityId) -> i64 {
        let limit = match &self.catalog.abilities[ability].charges {
            None => return 1,
            Some(Formula { value: NumberExpr::Constant(limit), .. }) => *limit,
            Some(formula) => {
                self.track(Subject::Charges(unit.slot, ability), false, |eval| eval.formula(formula, unit)).0
            }
        };
        limit.count().clamp(0, u32::MAX.into())
    }

    /// The base, with what `add` has put on top.
    #[inline(always)]
    pub fn base(&mut self, unit: UnitRef, stat: StatId) -> Number {
        let edited = self.state.unit(unit).bases.iter().find(|base| base.stat == stat);
        let base = match edited.and_then(|base| base.replaced) {
            Some(replaced) => replaced,
            None => self.base_formula(unit, stat).map_or(Number::ZERO, |formula| self.formula(formula, unit)),
        };
        edited.map_or(base, |edited| self.checked(base.plus(edited.added)))
    }

    #[inline(always)]
    pub fn base_formula(&self, unit: UnitRef, stat: StatId) -> Option<&'a Formula> {
        self.catalog.base_formula(self.state.unit(unit).archetype, stat)
    }

    /// Evaluates the modifiers of a stat whose conditions hold, and hands on each.
    #[inline(always)]
    pub fn for_each_term(&mut self, unit: UnitRef, stat: StatId, mut take: impl FnMut(Term<'a>)) {
        for held in self.state.unit(unit).modifiers_of(stat) {
            let modifier = &self.catalog.modifiers[held.modifier];
            let value = match (&modifier.value, &modifier.when) {
                (NumberExpr::Constant(value), None) if self.state.muted.is_none() => Some(*value),
                _ => self.modifier_value(unit, held),
            };
            if let Some(value) = value {
                take(Term { modifier, instance: held.instance, value, counts: true });
            }
        }
    }

    /// Evaluates a modifier, unless it is muted or its condition is false.
    #[inline(never)]
    fn modifier_value(&mut self, unit: UnitRef, held: &HeldModifier) -> Option<Number> {
        let (modifier, earlier) = (&self.catalog.modifiers[held.modifier], self.scratch.notes.len());
        if self.catalog.plans.volatile_modifiers[held.modifier] {
            self.mark_uncacheable();
            self.scratch.count_effort(1);
        }
        let frame = Frame::inside(held.instance, unit);
        let counts = self.state.muted != Some(held.instance) && self.allows(modifier.when.as_ref(), &frame);
        let value = counts.then(|| self.number(&modifier.value, &frame));
        self.place_faults(earlier, &modifier.span);
        value
    }

    /// Leaves counting only the strongest of each kind of modifier with one `strongest` tag.
    #[inline(never)]
    pub fn keep_strongest(&self, terms: &mut [Term]) {
        let strength = |term: &Term| {
            let neutral = if term.modifier.kind == ModifierKind::Multiply { Number::ONE } else { Number::ZERO };
            ((term.value.wide() - neutral.wide()).abs(), std::cmp::Reverse(self.state.instance(term.instance).age))
        };
        let mut leaders: SmallVec<[usize; 4]> = SmallVec::new();
        for index in 0..terms.len() {
            let Modifier { kind, strongest, .. } = *terms[index].modifier;
            if strongest.is_none() || kind == ModifierKind::Override {
                continue;
            }
            let is_rival = |other: &Modifier| other.kind == kind && other.strongest == strongest;
            match leaders.iter_mut().find(|leader| is_rival(terms[**leader].modifier)) {
                None => leaders.push(index),
                Some(leader) if strength(&terms[index]) > strength(&terms[*leader]) => {
                    terms[std::mem::replace(leader, index)].counts = false;
                }
                Some(_) => terms[index].counts = false,
            }
        }
    }

    /// The override of the newest instance.
    pub fn ruling_override<'t>(&self, terms: &'t [Term<'a>]) -> Option<&'t Term<'a>> {
        let overrides = terms.iter().filter(|term| term.modifier.kind == ModifierKind::Override);
        overrides.max_by_key(|term| self.state.instance(term.instance).age)
    }

    /// Applies some more terms to the sums, and gives the value, in the language's order.
    #[inline(always)]
    pub(super) fn combine(&mut self, mut sums: Sums, terms: &mut [Term<'a>]) -> Number {
        if terms.iter().any(|term| term.modifier.kind != ModifierKind::Multiply || term.modifier.strongest.is_some()) {
            if let Some(ruling) = self.ruling_override(terms) {
                return ruling.value;
            }
            self.keep_strongest(terms);
            terms.iter_mut().for_each(|term| term.counts = term.counts && !sums.take(term));
        }
        let (sum, factor) = (self.checked(Number::from_wide(sums.added)), self.checked(Number::from_wide(sums.factor)));
        let multipliers = terms.iter().filter(|term| term.counts);
        multipliers.fold(self.checked(sum.times(factor)), |value, term| self.checked(value.times(term.value)))
    }

    #[inline(always)]
    fn formula(&mut self, formula: &Formula, unit: UnitRef) -> Number {
        let earlier = self.scratch.notes.len();
        let value = self.number(&formula.value, &Frame::of(unit));
        self.place_faults(earlier, &formula.span);
        value
    }

    /// Gives this line to the faults just met. The `earlier` notes belong to the lines that led here.
    #[inline(always)]
    fn place_faults(&mut self, earlier: usize, span: &Span) {
        if self.scratch.notes.len() > earlier {
            self.place_new_faults(earlier, span);
        }
    }

    #[cold]
    fn place_new_faults(&mut self, earlier: usize, span: &Span) {
        for note in self.scratch.notes.iter_mut().skip(earlier) {
            if let Note::StatFault(_, place @ None) = note {
                *place = Some(*span);
            }
        }
    }
}
