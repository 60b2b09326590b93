//! What the world needs to know about a catalog beyond its text: who reads what, and so what a write makes stale.

use super::{
    AbilityId, Action, AimExpr, Behaviour, BehaviourId, Condition, Declarations, EffectId, EventKind, GroupExpr,
    Modifier, ModifierId, Node, NumberExpr, Phase, PointExpr, PoolId, Rule, RuleId, StatId, Table, UnitExpr, UnitState,
    Verb,
};

/// How deep stat reads may nest.
pub const MAX_STAT_DEPTH: u32 = 64;
/// Up to this many units, looking at them all is quicker than the spatial grid.
const MAX_UNITS_WITHOUT_GRID: usize = 64;

/// The facts that are worked out once for a catalog, so that a world need not find them as it runs.
#[derive(Debug, Default)]
pub struct Plans {
    pub stat_plans: Table<StatId, StatPlan>,
    pub pool_plans: Table<PoolId, PoolPlan>,
    pub effect_plans: Table<EffectId, EffectPlan>,
    /// Whether each ability has a `wait`, and so makes its holder busy.
    pub waits: Table<AbilityId, bool>,
    /// Whether each modifier reads more than its holder's own state, so that its stat cannot be cached while it is held.
    pub volatile_modifiers: Table<ModifierId, bool>,
    /// For each line of each behaviour, the ability that it is sure to be refused while that ability recharges.
    pub behaviour_abilities: Table<BehaviourId, Vec<Option<AbilityId>>>,
    /// The stats that read their holder's tags or whether it is dead.
    pub state_readers: Vec<StatId>,
    /// Whether any stat, radius or count of charges can change with time alone.
    pub stats_read_time: bool,
    /// Whether a maximum or a radius can read a link, a tag, or whether a unit is dead or gone.
    pub bounds_read_state: bool,
    /// Whether a radius can change with no write that `feeds_bound` would notice.
    pub radii_are_volatile: bool,
    /// The size of crowd above which a world uses its grid. It is data so that a test can run a play both ways.
    pub max_units_without_grid: usize,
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
    /// Whether a pool's maximum or a body's radius can depend on it.
    pub feeds_bound: bool,
}

/// What depends on one pool.
#[derive(Clone, Debug, Default)]
pub struct PoolPlan {
    /// A copy of [`Pool::whole`](super::Pool::whole), so that a hit looks in one place.
    pub is_whole: bool,
    pub readers: Vec<StatId>,
    pub feeds_bound: bool,
}

/// What an instance of one effect brings to its holder.
#[derive(Clone, Debug, Default)]
pub struct EffectPlan {
    pub rules: Vec<RuleId>,
    pub modifiers: Vec<ModifierId>,
    /// The stats that may change when a unit gains, loses or alters an instance.
    pub touches: Vec<StatId>,
    pub feeds_bound: bool,
}

impl Plans {
    pub fn new(declared: &Declarations, rules: &Table<RuleId, Rule>, modifiers: &Table<ModifierId, Modifier>) -> Self {
        let mut plans = Self {
            stat_plans: declared.stats.ids().map(|_| StatPlan::default()).collect(),
            pool_plans: declared
                .pools
                .values()
                .map(|pool| PoolPlan { is_whole: pool.whole, ..PoolPlan::default() })
                .collect(),
            effect_plans: declared.effects.ids().map(|_| EffectPlan::default()).collect(),
            waits: declared.abilities.values().map(|ability| ability.body.waits().next().is_some()).collect(),
            behaviour_abilities: behaviour_abilities(declared, rules),
            max_units_without_grid: MAX_UNITS_WITHOUT_GRID,
            ..Self::default()
        };
        for (id, rule) in rules.iter() {
            plans.effect_plans[rule.effect].rules.push(id);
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
            inputs[modifier.stat].extend(nodes);
            plans.effect_plans[modifier.effect].modifiers.push(id);
        }

        for (stat, nodes) in inputs.iter() {
            nodes.iter().for_each(|node| node.walk(&mut |part| plans.note_reader(stat, part)));
        }
        for modifier in modifiers.values() {
            push_new(&mut plans.effect_plans[modifier.effect].touches, modifier.stat);
        }
        let charges = declared.abilities.values().filter_map(|ability| ability.charges.as_ref());
        plans.stats_read_time |= charges.into_iter().any(|formula| Node::Number(&formula.value).any(Node::reads_time));
        plans.measure_heights();
        plans.mark_bounds(declared, &inputs);
        for modifier in modifiers.values() {
            plans.effect_plans[modifier.effect].feeds_bound |= plans.stat_plans[modifier.stat].feeds_bound;
        }
        plans
    }

    fn note_reader(&mut self, reader: StatId, part: Node) {
        self.stats_read_time |= part.reads_time();
        let readers = match part {
            Node::Number(NumberExpr::Stat(UnitExpr::Holder, stat)) => &mut self.stat_plans[*stat].readers,
            Node::Number(NumberExpr::Pool(UnitExpr::Holder, pool)) => &mut self.pool_plans[*pool].readers,
            Node::Number(NumberExpr::Stacks(UnitExpr::Holder, effect))
            | Node::Condition(Condition::Has(UnitExpr::Holder, effect)) => &mut self.effect_plans[*effect].touches,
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

    fn mark_bounds(&mut self, declared: &Declarations, inputs: &Table<StatId, Vec<Node>>) {
        let maxima = declared.pools.values().map(|pool| &pool.max);
        let radii = declared.archetypes.values().filter_map(|archetype| Some(&archetype.radius.as_ref()?.value));
        let mut pending: Vec<Node> = maxima.chain(radii).map(Node::Number).collect();
        while let Some(node) = pending.pop() {
            node.walk(&mut |part| {
                // A maximum reads neither time nor space, so only a radius can have led here.
                self.radii_are_volatile |= reads_time_or_space(part);
                match part {
                    Node::Number(NumberExpr::Stat(_, stat)) if !self.stat_plans[*stat].feeds_bound => {
                        self.stat_plans[*stat].feeds_bound = true;
                        pending.extend(&inputs[*stat]);
                    }
                    Node::Number(NumberExpr::Pool(_, pool)) => self.pool_plans[*pool].feeds_bound = true,
                    Node::Number(NumberExpr::Stacks(_, effect)) | Node::Condition(Condition::Has(_, effect)) => {
                        self.effect_plans[*effect].feeds_bound = true;
                    }
                    Node::Condition(Condition::Is(..) | Condition::InState(..)) => self.bounds_read_state = true,
                    _ => self.bounds_read_state |= is_volatile(part),
                }
            });
        }
        self.stats_read_time |= self.radii_are_volatile;
    }
}

/// Finds the lines that have the holder act an ability of one charge, where nothing can roll or fault before that
/// charge is tested. Picking targets is most of the cost of such a line, and the world spares itself that.
fn behaviour_abilities(
    declared: &Declarations,
    rules: &Table<RuleId, Rule>,
) -> Table<BehaviourId, Vec<Option<AbilityId>>> {
    let blocks_may_fault = rules.values().any(|rule| {
        (rule.trigger.phase, rule.trigger.kind) == (Phase::Blocks, EventKind::Activate) && rule.when.is_some()
    });
    let is_constant = |group: &GroupExpr| matches!(group, GroupExpr::Select(selector) if selector.is_constant());
    let acted = |action: &Action| {
        let Action::On(GroupExpr::One(UnitExpr::Holder), Verb::Act { ability, aim: AimExpr::Units(aim) }) = action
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

fn reads_time_or_space(node: Node) -> bool {
    node.reads_time()
        || matches!(
            node,
            Node::Number(NumberExpr::Charges(..))
                | Node::Condition(Condition::InState(_, UnitState::Busy | UnitState::Moving))
                | Node::Point(PointExpr::Position(_))
                | Node::Group(GroupExpr::Select(_))
        )
}

/// Whether the node can change with no write to the holder: it reads time, space or another unit.
fn is_volatile(node: Node) -> bool {
    match node {
        Node::Unit(unit) => !matches!(unit, UnitExpr::Holder | UnitExpr::None),
        Node::Group(_) => true,
        _ => reads_time_or_space(node),
    }
}
