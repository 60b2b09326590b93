//! This module holds everything that a catalog's lines, and its plays, can refer to.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::fixed::Fixed;
use super::lower::Tracing;
use super::routines::Routines;
use crate::catalog::{
    AbilityId, Catalog, DataTable, Declarations, EffectId, EventId, FieldId, Id, LinkId, Matrix, Name, NameType,
    PoolId, Rows, Table, TableId, TagId, TagSet, Type, Value,
};
use crate::journal::Level;
use crate::number::Number;
use crate::syntax::Span;
use crate::world::World;

/// This says what a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SymbolKind {
    Stat,
    Pool,
    Link,
    Constant,
    Tag,
    Stage,
    Effect,
    Ability,
    Archetype,
    Behaviour,
    Event,
    /// This is named by `let`, `make`, `for`, `vary` or `each`; or is a parameter, or a value of an event.
    Variable,
    Measure,
    Field,
    Formula,
    Action,
    Table,
    Matrix,
    Row,
    Column,
}

impl SymbolKind {
    /// These are the kinds that are declared at the margin.
    pub const DECLARED: [Self; 16] = [
        Self::Stat,
        Self::Pool,
        Self::Link,
        Self::Constant,
        Self::Tag,
        Self::Stage,
        Self::Effect,
        Self::Ability,
        Self::Archetype,
        Self::Behaviour,
        Self::Event,
        Self::Field,
        Self::Formula,
        Self::Action,
        Self::Table,
        Self::Matrix,
    ];
    const COUNT: usize = Self::Column as usize + 1;

    /// Gives the kind of what a value of this type names.
    pub fn of(name_type: NameType) -> Self {
        match name_type {
            NameType::Tag => Self::Tag,
            NameType::Effect => Self::Effect,
            NameType::Ability => Self::Ability,
            NameType::Archetype => Self::Archetype,
            NameType::Behaviour => Self::Behaviour,
            NameType::Row(_) => Self::Row,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Stat => "stat",
            Self::Pool => "pool",
            Self::Link => "link",
            Self::Constant => "constant",
            Self::Tag => "tag",
            Self::Stage => "stage",
            Self::Effect => "effect",
            Self::Ability => "ability",
            Self::Archetype => "archetype",
            Self::Behaviour => "behaviour",
            Self::Event => "event",
            Self::Variable => "variable",
            Self::Measure => "measure",
            Self::Field => "field",
            Self::Formula => "formula",
            Self::Action => "action",
            Self::Table => "table",
            Self::Matrix => "matrix",
            Self::Row => "row",
            Self::Column => "column",
        }
    }

    pub(super) fn described(self) -> String {
        let article = if self.name().starts_with(['a', 'e']) { "an" } else { "a" };
        format!("{article} {}", self.name())
    }

    /// Gives the first of the kinds that share this one's names.
    fn namespace(self) -> Self {
        match self {
            Self::Pool | Self::Link | Self::Constant | Self::Variable => Self::Stat,
            Self::Field | Self::Formula | Self::Table | Self::Matrix => Self::Stat,
            own => own,
        }
    }
}

/// A symbol is a declared name: its kind, and its place among those of that kind.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub kind: SymbolKind,
    pub index: usize,
}

impl Symbol {
    pub fn id<I: Id>(self) -> I {
        I::from_index(self.index)
    }
}

/// This is what `apply` needs to know of an effect.
#[derive(Default)]
pub struct EffectSignature {
    pub takes_stacks: bool,
    /// These are its `let` names, each with its type unless its value has an error. A variant's name has its parent's
    /// span.
    pub lets: Vec<(Name, Option<Type>)>,
    pub let_indexes: FxHashMap<Arc<str>, usize>,
}

/// This is what an ability's `target` line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Nothing,
    Units,
    Point,
}

/// An environment holds every declared name, and what other lines need to know of each.
#[derive(Default)]
pub struct Environment {
    names: [Vec<Name>; SymbolKind::COUNT],
    symbols: [FxHashMap<Arc<str>, Symbol>; SymbolKind::COUNT],
    /// This says whether a file is missing, so that an unknown name is no news.
    pub(super) has_missing_file: bool,
    /// This says whether the catalog has errors, once it has been checked, so that a play need not report their echoes.
    pub(super) has_errors: bool,
    pub rate: u32,
    /// These are the constants' values. One that has an error is absent, as it is in the next three lists.
    pub constants: Vec<Option<Value>>,
    /// These are the fields' defaults.
    pub fields: Table<FieldId, Option<Value>>,
    pub matrices: Vec<Option<Arc<Matrix>>>,
    /// These are the names and the defaults of the values that each event carries.
    pub events: Table<EventId, Vec<(Name, Option<Value>)>>,
    pub tables: Table<TableId, TableEntry>,
    /// This says where each constant's value is written.
    pub(super) constant_spans: Vec<Span>,
    /// This is what no trial may vary.
    pub(super) fixed: Fixed,
    pub routines: Routines,
    pub(super) tag_parents: Table<TagId, Option<TagId>>,
    pub(super) whole_pools: Table<PoolId, bool>,
    /// The outer option is whether there is such a line, the inner whether it names a pool.
    pub(super) damage: Option<Option<PoolId>>,
    pub(super) allegiance: Option<Option<LinkId>>,
    pub effects: Table<EffectId, EffectSignature>,
    pub(super) aims: Table<AbilityId, Aim>,
    /// This says whether any line so far reads which way a unit faces.
    pub(super) reads_facing: Cell<bool>,
    /// This is present if the catalog is compiled with markers.
    pub(super) tracing: Option<Tracing>,
    namesakes: RefCell<FxHashMap<[NameType; 2], Namesakes>>,
    empty_world: OnceCell<World>,
}

/// This gives, for each name of one type, the index of the same name among those of another.
type Namesakes = Arc<[Option<u32>]>;

/// This is what is known of a table. Its rows have their names before its cells are read.
pub struct TableEntry {
    pub rows: Arc<Rows>,
    /// This is the table as a value: the list of its rows.
    pub list: Value,
    /// These are the types of what an `each` declares from it.
    pub declares: Vec<NameType>,
    /// This is absent until its cells have been read, and if its head has an error.
    pub table: Option<Arc<DataTable>>,
}

impl Environment {
    /// Looks in the namespace of a kind, so what it finds may be of another.
    pub fn find(&self, kind: SymbolKind, name: &str) -> Option<Symbol> {
        self.symbols[kind.namespace() as usize].get(name).copied()
    }

    pub fn names(&self, kind: SymbolKind) -> &[Name] {
        &self.names[kind as usize]
    }

    pub fn name(&self, symbol: Symbol) -> &Name {
        &self.names(symbol.kind)[symbol.index]
    }

    pub(super) fn add(&mut self, kind: SymbolKind, name: Name) -> Symbol {
        let symbol = Symbol { kind, index: self.names(kind).len() };
        self.symbols[kind.namespace() as usize].insert(name.text.clone(), symbol);
        self.names[kind as usize].push(name);
        symbol
    }

    /// Gives the names of all the declarations or rows of one type.
    pub fn names_of(&self, name_type: NameType) -> Box<dyn Iterator<Item = &Name> + '_> {
        match name_type {
            NameType::Row(table) => Box::new(self.tables[table].rows.list.iter().map(|row| &row.name)),
            _ => Box::new(self.names(SymbolKind::of(name_type)).iter()),
        }
    }

    pub fn name_of(&self, name_type: NameType, index: u32) -> &Name {
        match name_type {
            NameType::Row(table) => &self.tables[table].rows.list[index as usize].name,
            _ => &self.names(SymbolKind::of(name_type))[index as usize],
        }
    }

    /// Finds the declaration or the row of this name.
    pub fn find_name(&self, name_type: NameType, name: &str) -> Option<u32> {
        match name_type {
            NameType::Row(table) => self.tables[table].rows.by_name.get(name).copied(),
            _ => self.find(SymbolKind::of(name_type), name).map(|symbol| symbol.index as u32),
        }
    }

    pub(super) fn namesakes(&self, from: NameType, to: NameType) -> Namesakes {
        let find_all = || self.names_of(from).map(|name| self.find_name(to, &name.text)).collect();
        self.namesakes.borrow_mut().entry([from, to]).or_insert_with(find_all).clone()
    }

    /// Gives a world that has only the tags, in which constants are evaluated.
    pub(super) fn empty_world(&self) -> &World {
        self.empty_world.get_or_init(|| {
            let tags = self.names(SymbolKind::Tag).iter().cloned().collect();
            let trace = self.tracing.as_ref().map(|tracing| tracing.reads.clone());
            let declarations = Declarations { tags, rate: 1, trace, ..Declarations::default() };
            let catalog = Catalog::new(declarations, Vec::new(), Vec::new());
            World::new(Arc::new(catalog), 0, Level::Off)
        })
    }

    /// Gives a type as it is written.
    pub fn type_name(&self, value_type: Type) -> String {
        match value_type {
            Type::List(_) => format!("list of {}", self.type_name(value_type.member())),
            Type::Name(NameType::Row(table)) => self.names(SymbolKind::Table)[table.index()].to_string(),
            _ => super::TYPES.iter().find(|(_, own)| *own == value_type).map_or("", |(word, _)| word).to_owned(),
        }
    }

    /// Names a type for a message, with its article.
    pub fn describe(&self, value_type: Type) -> String {
        match value_type {
            Type::Text => "text".to_owned(),
            Type::Name(NameType::Row(_)) => format!("a row of `{}`", self.type_name(value_type)),
            Type::Name(name_type) => SymbolKind::of(name_type).described(),
            Type::List(_) => format!("a `{}`", self.type_name(value_type)),
            _ => format!("a {}", self.type_name(value_type)),
        }
    }

    /// Gives a constant as it could be written.
    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Duration(ticks) => {
                let rate = Number::whole(self.rate.into());
                let seconds =
                    ticks.over(rate).ok().filter(|seconds| self.rate > 1 && seconds.times(rate) == Ok(*ticks));
                seconds.map_or_else(|| format!("{ticks}t"), |seconds| format!("{seconds}s"))
            }
            Value::Truth(truth) => truth.to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::Point(Some(point)) => point.to_string(),
            Value::Unit(_) | Value::Point(None) | Value::Name(_, None) => "none".to_owned(),
            Value::Name(name_type, Some(index)) => match (name_type, self.name_of(*name_type, *index)) {
                (NameType::Row(_), name) if name.text.starts_with(|first: char| first.is_ascii_digit()) => {
                    format!("{}[{name}]", self.type_name(value.value_type()))
                }
                (NameType::Row(_), name) => format!("{}.{name}", self.type_name(value.value_type())),
                (_, name) => name.to_string(),
            },
            Value::Group(_) | Value::List(..) => {
                format!("[{}]", value.members().iter().map(|member| self.show(member)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Gives the tag, and then each above it.
    pub(super) fn tag_and_ancestors(&self, tag: TagId) -> impl Iterator<Item = TagId> {
        std::iter::successors(Some(tag), |&tag| self.tag_parents[tag])
    }

    pub(super) fn tag_set(&self, tags: impl IntoIterator<Item = TagId>) -> TagSet {
        TagSet(without_repeats(tags.into_iter().flat_map(|tag| self.tag_and_ancestors(tag))).into())
    }
}

pub fn without_repeats<I: Id>(ids: impl IntoIterator<Item = I>) -> Vec<I> {
    let mut seen = FxHashSet::default();
    ids.into_iter().filter(|id| seen.insert(id.index())).collect()
}
