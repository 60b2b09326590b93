//! Finds declarations by name, for saves and hosts.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    AbilityId, ActionId, ArchetypeId, BehaviourId, Catalog, Declarations, EffectId, EventId, FieldId, Id, LinkId, Name,
    NameType, PoolId, Presentation, StatId, Table, TableId, TagId,
};

/// The id of each declaration, by its name.
#[derive(Debug)]
pub struct Names {
    pub stats: Index<StatId>,
    pub pools: Index<PoolId>,
    pub links: Index<LinkId>,
    pub fields: Index<FieldId>,
    pub tags: Index<TagId>,
    /// The tag just above each.
    pub tag_parents: Table<TagId, Option<TagId>>,
    pub events: Index<EventId>,
    pub effects: Index<EffectId>,
    pub abilities: Index<AbilityId>,
    pub archetypes: Index<ArchetypeId>,
    pub behaviours: Index<BehaviourId>,
    pub tables: Index<TableId>,
    pub host_actions: Index<ActionId>,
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
            fields: index(&declared.fields, |field| &field.name),
            events: index(&declared.events, |event| &event.name),
            behaviours: index(&declared.behaviours, |behaviour| &behaviour.name),
            tables: index(&declared.tables, |table| &table.name),
            host_actions: index(&declared.host_actions, |action| &action.name),
            effects: index(&declared.effects, |effect| &effect.name),
            abilities: index(&declared.abilities, |ability| &ability.name),
            archetypes: index(&declared.archetypes, |archetype| &archetype.name),
        }
    }

    /// Gives the tag, and then each above it.
    pub fn tag_and_ancestors(&self, tag: TagId) -> impl Iterator<Item = TagId> {
        std::iter::successors(Some(tag), |&tag| self.tag_parents[tag])
    }
}

impl Catalog {
    /// Gives the name of the declaration or the row that a value stands for.
    pub fn name_of(&self, name_type: NameType, index: u32) -> &Name {
        match name_type {
            NameType::Tag => &self.tags[TagId(index)],
            NameType::Effect => &self.effects[EffectId(index)].name,
            NameType::Ability => &self.abilities[AbilityId(index)].name,
            NameType::Archetype => &self.archetypes[ArchetypeId(index)].name,
            NameType::Behaviour => &self.behaviours[BehaviourId(index)].name,
            NameType::Row(table) => &self.tables[table].rows.list[index as usize].name,
        }
    }

    /// Finds the declaration or the row of this name.
    pub fn find_name(&self, name_type: NameType, name: &str) -> Option<u32> {
        match name_type {
            NameType::Tag => self.names.tags.get(name).map(|id| id.0),
            NameType::Effect => self.names.effects.get(name).map(|id| id.0),
            NameType::Ability => self.names.abilities.get(name).map(|id| id.0),
            NameType::Archetype => self.names.archetypes.get(name).map(|id| id.0),
            NameType::Behaviour => self.names.behaviours.get(name).map(|id| id.0),
            NameType::Row(table) => self.tables[table].rows.by_name.get(name).copied(),
        }
    }

    /// Gives what a person is shown of an effect, an ability or an archetype.
    pub fn presentation(&self, name_type: NameType, index: u32) -> Option<&Presentation> {
        match name_type {
            NameType::Effect => Some(&self.effects[EffectId(index)].presentation),
            NameType::Ability => Some(&self.abilities[AbilityId(index)].presentation),
            NameType::Archetype => Some(&self.archetypes[ArchetypeId(index)].presentation),
            NameType::Tag | NameType::Behaviour | NameType::Row(_) => None,
        }
    }

    /// Gives a name as a description shows it: a row, or what was declared from one, by its key.
    pub fn shown_name(&self, name_type: NameType, index: u32) -> &Arc<str> {
        let key = match name_type {
            NameType::Row(table) => Some(&self.tables[table].rows.list[index as usize].key),
            _ => self.presentation(name_type, index).and_then(|presentation| presentation.key.as_ref()),
        };
        key.unwrap_or(&self.name_of(name_type, index).text)
    }
}

fn index<I: Id, T>(table: &Table<I, T>, name: fn(&T) -> &Name) -> Index<I> {
    table.iter().map(|(id, item)| (name(item).text.clone(), id)).collect()
}
