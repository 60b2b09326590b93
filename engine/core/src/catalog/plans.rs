//! What the world needs to know about a catalog beyond its text: who reads what, and so what a write makes stale.

use super::{
    Ability, AbilityId, Action, AimExpr, ArchetypeId, Behaviour, BehaviourId, Condition, Declarations, DynamicExpr,
    EffectId, EventKind, Feeds, FieldId, GroupExpr, Modifier, ModifierId, Named, Node, NumberExpr, Phase, PointExpr,
    PoolId, Rule, RuleId, StatId, Table, UnitExpr, UnitState, Verb,
};
use crate::number::Number;

/// How deep stat reads may nest.
pub const MAX_STAT_DEPTH: u32 = 64;
/// Up to this many units, looking at them all is quicker than the spatial index.
const MAX_UNITS_WITHOUT_INDEX: usize = 64;

/// The facts that are worked out once for a catalog, so that a world need not find them as it runs.
#[derive(Debug, Default)]
pub struct Plans {
    pub stat_plans: Table<StatId, StatPlan>,
    pub pool_plans: Table<PoolId, PoolPlan>,
    pub effect_plans: Table<EffectId, EffectPlan>,
    pub field_plans: Table<FieldId, FieldPlan>,
    pub ability_plans: Table<AbilityId, AbilityPlan>,
    /// Whether any rule hears `Land`.
    pub hears_land: bool,
    /// Whether any modifier changes a cost or a cooldown.
    pub modifies_abilities: bool,
    /// Whether each modifier reads more than its holder's own state, so that its stat cannot be cached while it is held.
    pub volatile_modifiers: Table<ModifierId, bool>,
    /// For each line of each behaviour, the ability that it is sure to be refused while that ability recharges.
    pub behaviour_abilities: Table<BehaviourId, Vec<Option<AbilityId>>>,
    /// The stats that read their holder's tags or whether it is dead.
    pub state_readers: Vec<StatId>,
    /// Whether any stat, radius or count of charges can change with time alone.
    pub stats_read_time: bool,
    /// This is what can read a link, a tag, or whether a unit is dead or gone.
    pub state_feeds: Feeds,
    /// This says of each archetype whether its radius changes only by a write that [`Feeds::reach`] marks.
    pub tracked_radii: Table<ArchetypeId, bool>,
    /// This says of each rule whether it hears other units within such a range.
    pub ranged_rules: Table<RuleId, bool>,
    /// The size of crowd above which a world uses its index. It is data so that a test can run a play both ways.
    pub max_units_without_index: usize,
}

/// What depends on one stat, and whether it can be cached.
#[derive(Clone, Debug, Default)]
pub struct StatPlan {
    /// The stats that read this one on their own holder.
    pub readers: Vec<StatId>,
    /// How deep reads nest from here, this one included, through the holder alone.
    pub height: u32,
    /// Whether some base, or a limit, reads more than the holder's own state.
    pub volatile: bool,

    pub feeds: Feeds,
}

/// What depends on one pool.
#[derive(Clone, Debug, Default)]
pub struct PoolPlan {
    /// A copy of [`Pool::whole`](super::Pool::whole), so that a hit looks in one place.
    pub is_whole: bool,
    /// A copy of [`Pool::min`](super::Pool::min), likewise.
    pub min: Number,
    pub readers: Vec<StatId>,
    pub feeds: Feeds,
}

/// What depends on one field.
#[derive(Clone, Debug, Default)]
pub struct FieldPlan {
    pub readers: Vec<StatId>,
    pub feeds: Feeds,
}

/// Where one ability waits and lands.
#[derive(Clone, Copy, Debug)]
pub struct AbilityPlan {
    /// Whether it has a `wait`, and so makes its holder busy.
    pub waits: bool,
    /// The index of its first `land` line.
    pub first_land: Option<usize>,
    /// Whether it has a `wait` that a `trigger` does not skip.
    pub waits_if_triggered: bool,
}

impl AbilityPlan {
    fn new(ability: &Ability) -> Self {
        let (last_wait, first_land) = (ability.body.waits().last().map(|(line, _)| line), ability.body.first_land());
        Self { waits: last_wait.is_some(), first_land, waits_if_triggered: last_wait > first_land }
    }
}

/// What an instance of one effect brings to its holder.
#[derive(Clone, Debug, Default)]
pub struct EffectPlan {
    pub rules: Vec<RuleId>,
    /// The modifiers of stats, each with its stat.
    pub modifiers: Vec<(StatId, ModifierId)>,
    /// The modifiers of costs and cooldowns.
    pub ability_modifiers: Vec<ModifierId>,
    /// Whether any of its rules hears other units' events.
    pub overhears: bool,
    /// The stats that may change when a unit gains, loses or alters an instance.
    pub touches: Vec<StatId>,
    pub feeds: Feeds,
}

impl Plans {
    pub fn new(declared: &Declarations, rules: &Table<RuleId, Rule>, modifiers: &Table<ModifierId, Modifier>) -> Self {
        let mut plans = Self {
            stat_plans: declared.stats.ids().map(|_| StatPlan::default()).collect(),
            pool_plans: declared
                .pools
                .values()
                .map(|pool| PoolPlan { is_whole: pool.whole, min: pool.min, ..PoolPlan::default() })
                .collect(),
            effect_plans: declared.effects.ids().map(|_| EffectPlan::default()).collect(),
            field_plans: declared.fields.ids().map(|_| FieldPlan::default()).collect(),
            ability_plans: declared.abilities.values().map(AbilityPlan::new).collect(),
            behaviour_abilities: behaviour_abilities(declared, rules),
            max_units_without_index: MAX_UNITS_WITHOUT_INDEX,
            ..Self::default()
        };
        for (id, rule) in rules.iter() {
            plans.effect_plans[rule.effect].rules.push(id);
            plans.effect_plans[rule.effect].overhears |= rule.hearing.is_some();
            plans.hears_land |= rule.trigger.kind == EventKind::Land;
        }

        let mut inputs: Table<StatId, Vec<Node>> = declared.stats.ids().map(|_| Vec::new()).collect();
        let own = declared.stats.iter().flat_map(|(id, stat)| {
            [&stat.base, &stat.min, &stat.max].into_iter().flatten().map(move |formula| (id, formula))
        });
        let bases = declared.archetypes.values().flat_map(|archetype| &archetype.bases);
        for (stat, formula) in own.chain(bases.map(|(stat, formula)| (*stat, formula))) {
            let node = Node::Number(&formula.value);
            plans.stat_plans[stat].volatile |= node.any(is_volatile);
            inputs[stat].push(node);
        }
        for (id, modifier) in modifiers.iter() {
            let nodes = modifier.when.iter().map(Node::Condition).chain([Node::Number(&modifier.value)]);
            plans.volatile_modifiers.push(nodes.clone().any(|node| node.any(is_volatile)));
            let effect = &mut plans.effect_plans[modifier.effect];
            if let Some(stat) = modifier.stat() {
                inputs[stat].extend(nodes);
                effect.modifiers.push((stat, id));
                push_new(&mut effect.touches, stat);
            } else {
                effect.ability_modifiers.push(id);
                plans.modifies_abilities = true;
            }
        }

        for (stat, nodes) in inputs.iter() {
            nodes.iter().for_each(|node| node.walk(&mut |part| plans.note_reader(stat, part)));
        }
        let charges = declared.abilities.values().filter_map(|ability| ability.charges.as_ref());
        plans.stats_read_time |= charges.into_iter().any(|formula| Node::Number(&formula.value).any(Node::reads_time));
        plans.measure_heights();
        plans.mark_feeds(declared, rules, &inputs);
        plans
    }

    fn note_reader(&mut self, reader: StatId, part: Node) {
        self.stats_read_time |= part.reads_time();
        let readers = match part {
            Node::Number(NumberExpr::Stat(UnitExpr::Holder, stat)) => &mut self.stat_plans[*stat].readers,
            Node::Number(NumberExpr::Pool(UnitExpr::Holder, pool)) => &mut self.pool_plans[*pool].readers,
            Node::Dynamic(DynamicExpr::Field(UnitExpr::Holder, field)) => &mut self.field_plans[*field].readers,
            Node::Number(NumberExpr::Stacks(UnitExpr::Holder, Named::Fixed(effect)))
            | Node::Number(NumberExpr::Total(UnitExpr::Holder, effect, _))
            | Node::Condition(Condition::Has(UnitExpr::Holder, Named::Fixed(effect))) => {
                &mut self.effect_plans[*effect].touches
            }
            Node::Condition(Condition::Is(..) | Condition::InState(..)) => &mut self.state_readers,
            _ => return,
        };
        push_new(readers, reader);
    }

    /// Takes each stat once all that it reads are done, so that a long chain needs no recursion.
    fn measure_heights(&mut self) {
        let mut unread: Table<StatId, u32> = self.stat_plans.ids().map(|_| 0).collect();
        self.stat_plans.values().flat_map(|plan| &plan.readers).for_each(|&reader| unread[reader] += 1);
        let mut below: Table<StatId, u32> = self.stat_plans.ids().map(|_| 0).collect();
        let mut ready: Vec<StatId> = unread.ids().filter(|&stat| unread[stat] == 0).collect();
        // A stat that is never ready is on a cycle; too great a height keeps it out of the cache.
        unread.ids().for_each(|stat| self.stat_plans[stat].height = MAX_STAT_DEPTH + 1);
        while let Some(stat) = ready.pop() {
            let height = below[stat] + 1;
            self.stat_plans[stat].height = height;
            for &reader in &self.stat_plans[stat].readers {
                below[reader] = below[reader].max(height);
                unread[reader] -= 1;
                if unread[reader] == 0 {
                    ready.push(reader);
                }
            }
        }
    }
}

/// Finds the lines that have the holder act an ability of one charge, where nothing can roll or fault before that
/// charge is tested. Picking targets is most of the cost of such a line, and the world spares itself that.
fn behaviour_abilities(
    declared: &Declarations,
    rules: &Table<RuleId, Rule>,
) -> Table<BehaviourId, Vec<Option<AbilityId>>> {
    let blocks_may_fault = rules.values().any(|rule| {
        (rule.trigger.phase, rule.trigger.kind) == (Phase::Blocks, EventKind::Activate)
            && (rule.when.is_some() || rule.has_live_filter())
    });
    let is_constant = |group: &GroupExpr| matches!(group, GroupExpr::Select(selector) if selector.is_constant());
    let acted = |action: &Action| {
        let Action::On(
            GroupExpr::One(UnitExpr::Holder),
            Verb::Act { ability: Named::Fixed(ability), aim: AimExpr::Units(aim) },
        ) = action
        else {
            return None;
        };
        let has_one_charge = declared.abilities[*ability].charges.is_none();
        (has_one_charge && !blocks_may_fault && aim.iter().all(is_constant)).then_some(*ability)
    };
    let lines = |behaviour: &Behaviour| behaviour.lines.iter().map(|line| acted(&line.action)).collect();
    declared.behaviours.values().map(lines).collect()
}

/// Readers are noted one stat at a time, so a repeat is the last item. One that slips by costs only time.
fn push_new(readers: &mut Vec<StatId>, reader: StatId) {
    if readers.last() != Some(&reader) {
        readers.push(reader);
    }
}

pub(super) fn reads_time_or_space(node: Node) -> bool {
    node.reads_time()
        || node.reads_facing()
        || matches!(
            node,
            Node::Number(NumberExpr::Charges(..))
                | Node::Condition(Condition::InState(_, UnitState::Busy | UnitState::Moving))
                | Node::Point(PointExpr::Position(_))
                | Node::Group(GroupExpr::Select(_))
        )
}

/// Whether the node reads effects that it does not name.
pub(super) fn can_read_any_effect(node: Node) -> bool {
    matches!(
        node,
        Node::Number(NumberExpr::Stacks(_, Named::Path(_)))
            | Node::Condition(Condition::Has(_, Named::Path(_)))
            | Node::Dynamic(DynamicExpr::Effects(_) | DynamicExpr::Abilities(_))
    )
}

/// Whether the node can change with no write that names it: it reads time, space, another unit or any effect.
pub(super) fn is_volatile(node: Node) -> bool {
    match node {
        Node::Unit(unit) => !matches!(unit, UnitExpr::Holder | UnitExpr::None),
        Node::Group(_) => true,
        _ => reads_time_or_space(node) || can_read_any_effect(node),
    }
}
