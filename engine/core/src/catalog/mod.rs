//! The compiled rules: immutable, and shared between worlds and threads.
//!
//! The checker guarantees that every id is in its table, that every variable has the type it is read as, and that each
//! expression and action stands only where the language allows it.

mod action;
mod body;
mod code;
mod declarations;
mod dynamic;
mod expression;
mod feeds;
mod fingerprint;
mod ids;
mod layers;
mod names;
mod plans;
mod rule;
mod script;
mod search;
mod tables;
mod tally;
mod trace;
mod trial;
mod types;
mod value;
mod visit;

use std::ops::Deref;

pub use action::{
    AbilityFilter, Action, AimExpr, Alteration, Application, Edit, Invocation, Make, Movement, Sending, SendingParts,
    Setting, Sink, ValueEdit, Verb,
};
pub use body::{Body, BodyBuilder, Line, Local, Operation, Wait};
pub use code::{Branch, Code, Instruction, Party};
pub use declarations::{
    Ability, Archetype, Beat, Behaviour, BehaviourLine, Declarations, Description, Effect, EffectLet, Formula,
    GameEvent, HostAction, Modified, ModifiedAbilities, Modifier, ModifierKind, Name, Piece, Pool, Presentation,
    Requirement, Stacking, Stat, TagSet, Targeting, TypedName, UnitTargeting,
};
pub use dynamic::{Call, DynamicExpr, ListOperation, Named, TagsExpr};
pub use expression::{
    Axis, Binary, Choice, Comparison, Condition, Equality, EventField, GroupExpr, Least, Maths, NumberExpr, PointExpr,
    Relation, Selector, Side, Statistic, TextExpr, Unary, UnitExpr, UnitState, ValueExpr, Variable,
};
pub use feeds::Feeds;
pub use ids::{
    AbilityId, ActionId, ArchetypeId, BehaviourId, EffectId, EventId, FieldId, Id, LinkId, LocalId, MeasureId,
    ModifierId, PoolId, RuleId, StageId, StatId, Table, TableId, TagId,
};
pub use names::Names;
pub use plans::{AbilityPlan, EffectPlan, FieldPlan, MAX_STAT_DEPTH, Plans, PoolPlan, StatPlan};
pub use rule::{EventKind, EventName, Hearing, Phase, Role, Rule, Trigger};
pub use script::{EventPattern, Expectation, Happening, REFUSALS, Refusal, Script, Step};
pub use search::{Binder, Guard, Leaf, LeafKind, Search, SearchLine, Seek};
pub use tables::{Cell, Column, DataTable, Heading, Matrix, Row, Rows};
pub use tally::{TalliesRead, Tally};
pub use trace::{Marker, PointKind, Trace, TraceNote, TracePoint, TracePoints, Traced};
pub use trial::{Grid, Input, Measure, Notation, Sample, Site, Solve, Trial, Vary, Weigh};
pub use types::{MemberType, NameType, Type};
pub use value::{Group, List, MAX_LIST_MEMBERS, UnitNumber, UnitRef, Value};
pub use visit::Node;

/// Everything declared (through `Deref`), and what follows from it.
#[derive(Debug)]
pub struct Catalog {
    declared: Declarations,
    /// In running order: by stage, then those with no stage; ties in catalog order.
    pub rules: Table<RuleId, Rule>,
    pub modifiers: Table<ModifierId, Modifier>,
    pub plans: Plans,
    pub names: Names,
}

impl Catalog {
    /// Takes rules and modifiers in catalog order. Those that a variant inherits stand where the variant does.
    pub fn new(mut declared: Declarations, mut rules: Vec<Rule>, mut modifiers: Vec<Modifier>) -> Self {
        for rule in &mut rules {
            rule.body.code = Code::new(rule.when.as_ref().map(|when| (when, rule.span)), &rule.body);
            rule.is_filtered = rule.has_filter();
        }
        declared.bodies_mut().for_each(|body| body.code = Code::new(None, body));
        rules.sort_by_key(|rule| (rule.stage.is_none(), rule.stage));
        modifiers.sort_by_key(Modifier::stat);
        let (rules, modifiers) = (rules.into_iter().collect(), modifiers.into_iter().collect());
        let plans = Plans::new(&declared, &rules, &modifiers);
        Self { names: Names::new(&declared), declared, rules, modifiers, plans }
    }

    /// The line that gives a stat's base on a unit of this archetype, unless `set` or `with` has replaced it.
    #[inline]
    pub fn base_formula(&self, archetype: ArchetypeId, stat: StatId) -> Option<&Formula> {
        let bases = &self.archetypes[archetype].bases;
        let own = bases.binary_search_by_key(&stat, |base| base.0).ok().map(|index| &bases[index].1);
        own.or(self.stats[stat].base.as_ref())
    }

    pub fn event_name(&self, name: EventName) -> &Name {
        match name {
            EventName::Pool(pool) => &self.pools[pool].name,
            EventName::Ability(ability) => &self.abilities[ability].name,
            EventName::Effect(effect) => &self.effects[effect].name,
            EventName::Custom(event) => &self.events[event].name,
        }
    }
}

impl Deref for Catalog {
    type Target = Declarations;

    #[inline]
    fn deref(&self) -> &Declarations {
        &self.declared
    }
}
