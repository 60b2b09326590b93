//! This module works out which writes can move a pool's maximum, a body's radius or the range at which a rule hears.

use super::plans::{can_read_any_effect, is_volatile, reads_time_or_space};
use super::{
    Condition, Declarations, DynamicExpr, Named, Node, NumberExpr, Plans, Rule, RuleId, StatId, Table, UnitExpr,
    Variable,
};

/// This says what can depend on a stat, a pool, a field or an effect, on any unit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Feeds {
    /// A bound is a maximum or a radius. A write that can move one has the unit's pools settle.
    pub bound: bool,
    /// A reach is a radius, or the range at which a rule hears. The index of a crowd keeps those.
    pub reach: bool,
}

impl Feeds {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bound | self.reach
    }
}

/// These are the expressions that each stat is worked out from.
type Inputs<'a> = Table<StatId, Vec<Node<'a>>>;

impl Plans {
    pub(super) fn mark_feeds(&mut self, declared: &Declarations, rules: &Table<RuleId, Rule>, inputs: &Inputs) {
        let radii =
            || declared.archetypes.values().map(|archetype| Some(Node::Number(&archetype.radius.as_ref()?.value)));
        let ranges = || rules.values().map(|rule| rule.range().map(Node::Number));
        let untracked = untracked_stats(inputs);
        let is_tracked = |node: &Node| {
            !node.any(|part| {
                is_untracked(part) || matches!(part, Node::Number(NumberExpr::Stat(_, stat)) if untracked[*stat])
            })
        };
        self.tracked_radii = radii().map(|radius| radius.is_none_or(|radius| is_tracked(&radius))).collect();
        self.ranged_rules = ranges().map(|range| range.is_some_and(|range| is_tracked(&range))).collect();
        self.stats_read_time |= self.tracked_radii.values().any(|is_tracked| !is_tracked);

        let maxima = declared.pools.values().map(|pool| Node::Number(&pool.max));
        self.mark(inputs, maxima.chain(radii().flatten()).collect(), |feeds| &mut feeds.bound);
        self.mark(inputs, radii().chain(ranges()).flatten().filter(is_tracked).collect(), |feeds| &mut feeds.reach);
        for effect in self.effect_plans.values_mut() {
            effect.feeds.reach |= effect.rules.iter().any(|&rule| self.ranged_rules[rule]);
        }
    }

    /// Sets one flag on all that some expressions read, however indirectly.
    fn mark<'a>(&mut self, inputs: &Inputs<'a>, mut pending: Vec<Node<'a>>, flag: fn(&mut Feeds) -> &mut bool) {
        let is_new = |feeds: &mut Feeds| !std::mem::replace(flag(feeds), true);
        let mut reads_any_effect = false;
        while let Some(node) = pending.pop() {
            node.walk(&mut |part| {
                reads_any_effect |= can_read_any_effect(part);
                match part {
                    Node::Number(NumberExpr::Stat(_, stat)) => {
                        if is_new(&mut self.stat_plans[*stat].feeds) {
                            pending.extend(&inputs[*stat]);
                        }
                    }
                    Node::Number(NumberExpr::Pool(_, pool)) => *flag(&mut self.pool_plans[*pool].feeds) = true,
                    Node::Dynamic(DynamicExpr::Field(_, field)) => *flag(&mut self.field_plans[*field].feeds) = true,
                    Node::Number(NumberExpr::Stacks(_, Named::Fixed(effect)) | NumberExpr::Total(_, effect, _))
                    | Node::Condition(Condition::Has(_, Named::Fixed(effect))) => {
                        *flag(&mut self.effect_plans[*effect].feeds) = true
                    }
                    Node::Condition(Condition::Is(..) | Condition::InState(..)) => *flag(&mut self.state_feeds) = true,
                    _ => *flag(&mut self.state_feeds) |= is_volatile(part),
                }
            });
        }
        for effect in self.effect_plans.values_mut() {
            let modifies = effect.modifiers.iter().any(|&(stat, _)| *flag(&mut self.stat_plans[stat].feeds));
            *flag(&mut effect.feeds) |= reads_any_effect || modifies;
        }
    }
}

/// Finds the stats that can change with no write to any unit that they read.
fn untracked_stats(inputs: &Inputs) -> Table<StatId, bool> {
    let mut readers: Table<StatId, Vec<StatId>> = inputs.ids().map(|_| Vec::new()).collect();
    let mut pending = Vec::new();
    for (stat, node) in inputs.iter().flat_map(|(stat, nodes)| nodes.iter().map(move |node| (stat, node))) {
        node.walk(&mut |part| match part {
            Node::Number(NumberExpr::Stat(_, read)) => readers[*read].push(stat),
            _ => pending.extend(is_untracked(part).then_some(stat)),
        });
    }
    let mut untracked: Table<StatId, bool> = inputs.ids().map(|_| false).collect();
    while let Some(stat) = pending.pop() {
        if !std::mem::replace(&mut untracked[stat], true) {
            pending.extend(&readers[stat]);
        }
    }
    untracked
}

/// Says whether the node itself reads time, space, a roll or an event.
fn is_untracked(node: Node) -> bool {
    reads_time_or_space(node)
        || node.rolls()
        || matches!(node.variable(), Some(Variable::Event(_)))
        || matches!(
            node,
            Node::Number(NumberExpr::Event(_) | NumberExpr::Preview(_) | NumberExpr::OfAbility(..))
                | Node::Unit(UnitExpr::EventTarget | UnitExpr::EventSource)
                | Node::Condition(Condition::EventIs(_))
                | Node::Dynamic(
                    DynamicExpr::EventAbility
                        | DynamicExpr::EventEffect
                        | DynamicExpr::EventPoint
                        | DynamicExpr::Says(_)
                )
        )
}
