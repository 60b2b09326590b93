//! What a catalog declares, with inheritance and constants already worked in.

use std::sync::Arc;

use super::{
    AbilityId, Action, ActionId, ArchetypeId, BehaviourId, Body, Condition, DataTable, EffectId, EventId, FieldId,
    LinkId, Named, NumberExpr, PoolId, Side, StageId, StatId, Table, TableId, TagId, TagsExpr, Trace, Type, Value,
    ValueExpr,
};
use crate::number::Number;
use crate::syntax::{Sources, Span};

/// All that a catalog's files declare. Every table is in catalog order.
#[derive(Debug, Default)]
pub struct Declarations {
    pub sources: Sources,
    /// Ticks a second, at least 1.
    pub rate: u32,
    pub stats: Table<StatId, Stat>,
    pub pools: Table<PoolId, Pool>,
    pub damage: Option<PoolId>,
    pub links: Table<LinkId, Name>,
    pub allegiance: Option<LinkId>,
    pub fields: Table<FieldId, TypedName>,
    pub tables: Table<TableId, Arc<DataTable>>,
    pub stages: Table<StageId, Name>,
    /// Names in full, such as `Element.Fire`.
    pub tags: Table<TagId, Name>,
    pub events: Table<EventId, GameEvent>,
    pub effects: Table<EffectId, Effect>,
    pub abilities: Table<AbilityId, Ability>,
    pub archetypes: Table<ArchetypeId, Archetype>,
    pub behaviours: Table<BehaviourId, Behaviour>,
    /// These are the actions that need no holder, and so can be run by a game.
    pub host_actions: Table<ActionId, HostAction>,
    /// Whether any line reads which way a unit faces.
    pub reads_facing: bool,
    /// Where its worlds note what they reach, if it was compiled with markers.
    pub trace: Option<Arc<Trace>>,
}

impl Declarations {
    /// Gives every body of an effect or an ability.
    pub(super) fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let of_effects = self.effects.values_mut().flat_map(|effect| {
            let blocks = [&mut effect.start, &mut effect.expire, &mut effect.end].into_iter().flatten();
            effect.beats.iter_mut().map(|beat| &mut beat.body).chain(blocks)
        });
        of_effects
            .chain(self.abilities.values_mut().flat_map(|ability| ability.end.iter_mut().chain([&mut ability.body])))
    }
}

/// A name, and where it is declared.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(f)
    }
}

/// A field, or a value that an event carries.
#[derive(Clone, Debug)]
pub struct TypedName {
    pub name: Name,
    /// It gives the type too.
    pub default: Value,
}

/// An event of the game's own.
#[derive(Clone, Debug)]
pub struct GameEvent {
    pub name: Name,
    pub values: Vec<TypedName>,
}

/// This is an `action`, compiled as a play would `do` it.
#[derive(Clone, Debug)]
pub struct HostAction {
    pub name: Name,
    /// These are its first locals, each with its type and its default.
    pub parameters: Vec<(Type, Option<Value>)>,
    pub body: Body,
}

/// What a person is shown of an ability, an effect or an archetype.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// The key of the row that it was declared from, as it was typed.
    pub key: Option<Arc<str>>,
    pub description: Option<Box<Description>>,
}

/// A `says` line.
#[derive(Clone, Debug)]
pub struct Description {
    /// The `let` lines that open an ability's body, which are its locals.
    pub lets: Vec<ValueExpr>,
    pub pieces: Vec<Piece>,
    pub span: Span,
}

/// A piece of a description.
#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value { value: ValueExpr, is_percentage: bool },
}

/// Some tags and every tag above them, without repeats.
#[derive(Clone, Debug, Default)]
pub struct TagSet(pub Arc<[TagId]>);

impl TagSet {
    #[inline]
    pub fn contains(&self, tag: TagId) -> bool {
        self.0.contains(&tag)
    }
}

/// An expression outside any body, with its line for a fault to name.
#[derive(Clone, Debug)]
pub struct Formula {
    pub value: NumberExpr,
    pub span: Span,
}

impl Formula {
    pub fn is_constant(&self) -> bool {
        matches!(self.value, NumberExpr::Constant(_))
    }
}

/// A `stat`. None depends on itself through `holder` alone.
#[derive(Clone, Debug)]
pub struct Stat {
    pub name: Name,
    pub base: Option<Formula>,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
}

/// A `pool`.
#[derive(Clone, Debug)]
pub struct Pool {
    pub name: Name,
    /// It is 0 or less, and is whole in a `whole` pool.
    pub min: Number,
    /// A constant or a stat of the holder. It depends on neither time nor space.
    pub max: NumberExpr,
    pub whole: bool,
    pub keeps_ratio: bool,
}

/// An `archetype`, with all that it inherits.
#[derive(Clone, Debug)]
pub struct Archetype {
    pub name: Name,
    pub tags: TagSet,
    /// At most one for each stat, sorted by stat.
    pub bases: Vec<(StatId, Formula)>,
    /// The fields that start at other than their default.
    pub fields: Vec<(FieldId, Value)>,
    pub full: Vec<PoolId>,
    /// The parent's first.
    pub innate: Vec<EffectId>,
    pub grants: Vec<AbilityId>,
    pub behaviour: Option<BehaviourId>,
    pub radius: Option<Formula>,
    pub presentation: Presentation,
}

/// An `effect`, less its rules and modifiers, which the catalog keeps in running order.
#[derive(Clone, Debug)]
pub struct Effect {
    pub name: Name,
    pub tags: TagSet,
    pub stacking: Stacking,
    pub per_source: bool,
    /// Inside these, `lasts` and the cap of `stacking` there is no instance yet: entry `i` is read as local `i`.
    /// Everywhere else it is `Variable::Effect(i)`.
    pub lets: Vec<EffectLet>,
    pub lasts: Option<Formula>,
    pub beats: Vec<Beat>,
    /// Each kind of block runs in source order.
    pub start: Vec<Body>,
    pub expire: Vec<Body>,
    pub end: Vec<Body>,
    pub grants: Vec<AbilityId>,
    pub persists: bool,
    pub pauses: bool,
    pub presentation: Presentation,
}

impl Effect {
    /// Whether an application may be of more than one stack.
    pub fn takes_stacks(&self) -> bool {
        matches!(self.stacking, Stacking::Add(_) | Stacking::Separate(_))
    }
}

/// A `let` at the top level of an effect, whose value each instance keeps.
#[derive(Clone, Debug)]
pub struct EffectLet {
    pub name: Name,
    pub value: ValueExpr,
}

/// An effect's `stack` line. Each policy holds its `max`, if it has one.
#[derive(Clone, Debug)]
pub enum Stacking {
    Refresh,
    Ignore,
    Add(Option<Formula>),
    Extend(Option<Formula>),
    Separate(Option<Formula>),
}

/// An `every` block.
#[derive(Clone, Debug)]
pub struct Beat {
    /// Its span is the `every` line.
    pub period: Formula,
    pub restart: bool,
    pub body: Body,
}

/// A line of an effect that changes a stat, a cost or a cooldown. An effect's variant has its own copy of each.
#[derive(Clone, Debug)]
pub struct Modifier {
    pub effect: EffectId,
    pub subject: Modified,
    pub kind: ModifierKind,
    /// Negated for `-` and `reduced`.
    pub value: NumberExpr,
    pub strongest: Option<TagId>,
    pub when: Option<Condition>,
    pub span: Span,
}

impl Modifier {
    /// Gives the stat that it changes, unless it changes abilities.
    #[inline]
    pub fn stat(&self) -> Option<StatId> {
        if let Modified::Stat(stat) = self.subject { Some(stat) } else { None }
    }
}

/// What a modifier changes.
#[derive(Clone, Debug)]
pub enum Modified {
    Stat(StatId),
    Abilities(Box<ModifiedAbilities>),
}

/// The abilities that a modifier changes, and what of them.
#[derive(Clone, Debug)]
pub struct ModifiedAbilities {
    /// It changes their cost in this pool or, with none, their cooldown.
    pub pool: Option<PoolId>,
    pub ability: Option<Named<AbilityId>>,
    pub having: TagsExpr,
    pub lacking: TagsExpr,
}

/// The step of a stat's formula at which a modifier counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModifierKind {
    Add,
    Increase,
    Multiply,
    Override,
}

/// An `ability`.
#[derive(Clone, Debug)]
pub struct Ability {
    pub name: Name,
    pub tags: TagSet,
    pub targeting: Targeting,
    pub requirements: Vec<Requirement>,
    /// One for each `cost` line.
    pub costs: Vec<(PoolId, Formula)>,
    pub cooldown: Option<Formula>,
    pub charges: Option<Formula>,
    pub body: Body,
    pub end: Vec<Body>,
    /// Tells whether a saved, waiting body may resume under an edited catalog. It is a hash of the body's tokens and
    /// block structure that ignores numbers (their signs and units too), comments and layout. Saves hold it, so how it
    /// is computed is part of their format.
    pub shape: u64,
    pub presentation: Presentation,
}

/// An ability's `target` line.
#[derive(Clone, Debug)]
pub enum Targeting {
    None,
    Units(Box<UnitTargeting>),
    Point { within: Option<Formula> },
}

/// A `target` line that names units.
#[derive(Clone, Debug)]
pub struct UnitTargeting {
    pub up_to: bool,
    pub count: NumberExpr,
    pub dead: bool,
    pub side: Side,
    pub within: Option<NumberExpr>,
    pub filter: Option<Condition>,
    pub span: Span,
}

/// A `requires` line.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub condition: Condition,
    /// Empty where there is no `else`.
    pub text: Arc<str>,
    pub span: Span,
}

/// A `behaviour`.
#[derive(Clone, Debug)]
pub struct Behaviour {
    pub name: Name,
    pub lines: Vec<BehaviourLine>,
}

/// One action of a behaviour, with its `when`.
#[derive(Clone, Debug)]
pub struct BehaviourLine {
    pub when: Option<Condition>,
    /// A `make` here puts its unit in local 0.
    pub action: Action,
    pub span: Span,
}
