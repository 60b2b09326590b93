//! This module holds everything that a catalog's lines, and its plays, can refer to.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::catalog::{AbilityId, EffectId, Id, LinkId, Name, PoolId, Table, TagId, TagSet, Type, ValueExpr};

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
    /// This is named by `let`, `make`, `for` or `vary`.
    Variable,
    Measure,
}

impl SymbolKind {
    /// These are the kinds that are declared at the margin.
    pub const DECLARED: [Self; 11] = [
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
    ];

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
    names: [Vec<Name>; 13],
    symbols: [FxHashMap<Arc<str>, Symbol>; 13],
    /// This says whether a file is missing, so that an unknown name is no news.
    pub(super) has_missing_file: bool,
    pub rate: u32,
    /// These are the constants' values. One that has an error is absent.
    pub constants: Vec<Option<ValueExpr>>,
    pub(super) tag_parents: Table<TagId, Option<TagId>>,
    pub(super) whole_pools: Table<PoolId, bool>,
    /// The outer option is whether there is such a line, the inner whether it names a pool.
    pub(super) damage: Option<Option<PoolId>>,
    pub(super) allegiance: Option<Option<LinkId>>,
    pub effects: Table<EffectId, EffectSignature>,
    pub(super) aims: Table<AbilityId, Aim>,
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
