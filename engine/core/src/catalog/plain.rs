//! The commonest stats, rules and behaviour lines, in a form that is quicker to run than their trees.
//!
//! A plain one does only the arithmetic of a [`Chain`]. The world tries it, and on a fault starts afresh with the tree.

use super::{
    AbilityId, Action, AimExpr, Alteration, ArchetypeId, Behaviour, BehaviourId, BehaviourLine, Chain, ChainTest,
    Declarations, EventKind, Formula, GroupExpr, Id, Line, MAX_STAT_DEPTH, Modifier, ModifierId, NumberExpr, Operation,
    Phase, Plans, PoolId, Rule, RuleId, Sending, Sink, StatId, Table, TagSet, UnitExpr, Verb,
};
use crate::number::Number;
use crate::syntax::Span;

/// Each entry is absent where the declaration is not plain.
#[derive(Debug)]
pub struct PlainForms {
    pub stats: Table<StatId, Option<PlainStat>>,
    pub modifiers: Table<ModifierId, Option<PlainModifier>>,
    pub rules: Table<RuleId, Option<PlainRule>>,
    pub behaviours: Table<BehaviourId, Vec<PlainChoice>>,
}

#[derive(Debug)]
pub struct PlainStat {
    pub base: Chain,
    /// Those of the archetypes that have their own, in order.
    pub own_bases: Vec<(ArchetypeId, Chain)>,
    pub has_modifiers: bool,
    pub min: Option<Chain>,
    pub max: Option<Chain>,
}

#[derive(Debug)]
pub struct PlainModifier {
    pub when: Option<ChainTest>,
    pub value: Chain,
}

/// A rule of one line.
#[derive(Debug)]
pub struct PlainRule {
    /// Whether it has a name, `having` or `lacking`.
    pub is_filtered: bool,
    pub when: Option<ChainTest>,
    pub deed: Deed,
}

#[derive(Debug)]
#[repr(u8)]
pub enum Deed {
    Prevent,
    Scale(Chain),
    Amount(Chain),
    Absorb(PoolId, Span),
    /// Damage or healing from the holder.
    Send {
        kind: EventKind,
        to: Party,
        amount: Chain,
        tags: TagSet,
        line: Span,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Party {
    Holder,
    EventTarget,
    EventSource,
}

/// What can be told quickly of one line of a behaviour.
#[derive(Debug)]
pub struct PlainChoice {
    pub when: Option<ChainTest>,
    /// The line has the holder act this ability of one charge, and nothing can roll or fault before that is tested.
    pub acts: Option<AbilityId>,
}

impl PlainForms {
    pub fn new(
        declared: &Declarations,
        rules: &Table<RuleId, Rule>,
        modifiers: &Table<ModifierId, Modifier>,
        plans: &Plans,
    ) -> Self {
        let blocks_may_roll = rules.values().any(|rule| {
            (rule.trigger.phase, rule.trigger.kind) == (Phase::Blocks, EventKind::Activate) && rule.when.is_some()
        });
        let choice = |line: &BehaviourLine| PlainChoice {
            when: line.when.as_ref().and_then(ChainTest::new),
            acts: simply_acted(declared, &line.action).filter(|_| !blocks_may_roll),
        };
        let is_apart = |pool: PoolId| declared.damage != Some(pool) && !plans.pool_plans[pool].feeds_bound;
        let choices = |behaviour: &Behaviour| behaviour.lines.iter().map(choice).collect();
        Self {
            stats: stats(declared, modifiers, plans),
            modifiers: modifiers.values().map(modifier).collect(),
            rules: rules.values().map(|own| rule(own, is_apart)).collect(),
            behaviours: declared.behaviours.values().map(choices).collect(),
        }
    }
}

impl PlainStat {
    #[inline]
    pub fn base_of(&self, archetype: ArchetypeId) -> &Chain {
        let own = self.own_bases.binary_search_by_key(&archetype, |own| own.0);
        own.map_or(&self.base, |index| &self.own_bases[index].1)
    }
}

/// The plain form of a part that may be left out. Absent only if the part is there and is not plain.
fn optional<T, P>(part: &Option<T>, plain: impl FnOnce(&T) -> Option<P>) -> Option<Option<P>> {
    part.as_ref().map_or(Some(None), |part| plain(part).map(Some))
}

fn stats(
    declared: &Declarations,
    modifiers: &Table<ModifierId, Modifier>,
    plans: &Plans,
) -> Table<StatId, Option<PlainStat>> {
    let formula = |formula: &Formula| Chain::new(&formula.value);
    let mut stats: Vec<Option<PlainStat>> = (declared.stats.iter())
        .map(|(id, stat)| {
            let base = Chain::new(stat.base.as_ref().map_or(&NumberExpr::Constant(Number::ZERO), |base| &base.value))?;
            let (min, max) = (optional(&stat.min, formula)?, optional(&stat.max, formula)?);
            let plain = PlainStat { base, own_bases: Vec::new(), has_modifiers: false, min, max };
            Some(plain).filter(|_| plans.stat_plans[id].height <= MAX_STAT_DEPTH)
        })
        .collect();
    for modifier in modifiers.values() {
        stats[modifier.stat.index()].iter_mut().for_each(|plain| plain.has_modifiers = true);
    }
    for (id, archetype) in declared.archetypes.iter() {
        for (stat, base) in &archetype.bases {
            match (&mut stats[stat.index()], formula(base)) {
                (Some(plain), Some(base)) => plain.own_bases.push((id, base)),
                (plain, _) => *plain = None,
            }
        }
    }
    stats.into_iter().collect()
}

fn modifier(modifier: &Modifier) -> Option<PlainModifier> {
    let plain = PlainModifier { when: optional(&modifier.when, ChainTest::new)?, value: Chain::new(&modifier.value)? };
    modifier.strongest.is_none().then_some(plain)
}

/// `is_apart` says of a pool that moving it can neither kill nor move a maximum.
fn rule(rule: &Rule, is_apart: impl Fn(PoolId) -> bool) -> Option<PlainRule> {
    let [Line { operation: Operation::Action(action), span, .. }] = rule.body.lines.as_slice() else { return None };
    let deed = match action {
        Action::Alter(Alteration::Prevent) => Deed::Prevent,
        Action::Alter(Alteration::Scale(factor)) => Deed::Scale(Chain::new(factor)?),
        Action::Alter(Alteration::Amount(amount)) => Deed::Amount(Chain::new(amount)?),
        Action::Alter(Alteration::Absorb { into: Sink::Pool(pool), up_to: None }) if is_apart(*pool) => {
            Deed::Absorb(*pool, *span)
        }
        Action::On(GroupExpr::One(to), Verb::Deal(sending)) => send(EventKind::Damage, to, sending, *span)?,
        Action::On(GroupExpr::One(to), Verb::Heal(sending)) => send(EventKind::Heal, to, sending, *span)?,
        _ => return None,
    };
    let is_filtered = rule.name.is_some() || !rule.having.is_empty() || !rule.lacking.is_empty();
    Some(PlainRule { is_filtered, when: optional(&rule.when, ChainTest::new)?, deed })
}

fn send(kind: EventKind, to: &UnitExpr, sending: &Sending, line: Span) -> Option<Deed> {
    let to = match (to, &sending.source) {
        (UnitExpr::Holder, UnitExpr::Holder) => Party::Holder,
        (UnitExpr::EventTarget, UnitExpr::Holder) => Party::EventTarget,
        (UnitExpr::EventSource, UnitExpr::Holder) => Party::EventSource,
        _ => return None,
    };
    Some(Deed::Send { kind, to, amount: Chain::new(&sending.amount)?, tags: sending.tags.clone(), line })
}

fn simply_acted(declared: &Declarations, action: &Action) -> Option<AbilityId> {
    let Action::On(GroupExpr::One(UnitExpr::Holder), Verb::Act { ability, aim: AimExpr::Units(aim) }) = action else {
        return None;
    };
    let is_constant = |group: &GroupExpr| matches!(group, GroupExpr::Select(selector) if selector.is_constant());
    (declared.abilities[*ability].charges.is_none() && aim.iter().all(is_constant)).then_some(*ability)
}
