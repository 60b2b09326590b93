//! Finds declarations by name, for saves and hosts.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{AbilityId, ArchetypeId, Declarations, EffectId, EventId, Id, LinkId, Name, PoolId, StatId, Table, TagId};

/// The id of each declaration, by its name.
#[derive(Debug)]
pub struct Names {
    pub stats: Index<StatId>,
    pub pools: Index<PoolId>,
    pub links: Index<LinkId>,
    pub tags: Index<TagId>,
    /// The tag just above each.
    pub tag_parents: Table<TagId, Option<TagId>>,
    pub events: Index<EventId>,
    pub effects: Index<EffectId>,
    pub abilities: Index<AbilityId>,
    pub archetypes: Index<ArchetypeId>,
}

type Index<I> = FxHashMap<Arc<str>, I>;

impl Names {
    pub fn new(declared: &Declarations) -> Self {
        let tags = index(&declared.tags, |name| name);
        let parent = |tag: &Name| tags.get(tag.text.rsplit_once('.')?.0).copied();
        Self {
            stats: index(&declared.stats, |stat| &stat.name),
            pools: index(&declared.pools, |pool| &pool.name),
            links: index(&declared.links, |name| name),
            tag_parents: declared.tags.values().map(parent).collect(),
            tags,
            events: index(&declared.events, |name| name),
            effects: index(&declared.effects, |effect| &effect.name),
            abilities: index(&declared.abilities, |ability| &ability.name),
            archetypes: index(&declared.archetypes, |archetype| &archetype.name),
        }
    }
}

fn index<I: Id, T>(table: &Table<I, T>, name: fn(&T) -> &Name) -> Index<I> {
    table.iter().map(|(id, item)| (name(item).text.clone(), id)).collect()
}
