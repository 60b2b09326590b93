//! The pipeline listing shows every rule that a change to one pool can meet, in running order.

mod candidates;
mod origins;
mod phrase;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use ledger_core::catalog::{
    Action, Alteration, Catalog, EffectId, EventKind, EventName, Phase, PoolId, Rule, Sink, Table, TableId,
};
use ledger_core::syntax::Span;
use origins::EffectOrigins;
use rustc_hash::FxHashMap;
use serde::Serialize;
pub use text::{LineKind, ListingLine};

/// This is the listing for one pool. It displays as text.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub pool: Arc<str>,
    pub rules: Vec<ListedRule>,
    pub missing_layers: Vec<ListedMissingLayer>,
}

/// This is one rule of a listing.
#[derive(Clone, Debug)]
pub struct ListedRule {
    pub part: Part,
    pub stage: Option<Arc<str>>,
    /// This is the effect's name or, for a rule that an `each` gives to several, `each of 3 rows of Items`.
    pub effect: Arc<str>,
    /// These are the effects that have the rule, in running order.
    pub effects: Vec<Arc<str>>,
    pub event: Arc<str>,
    /// This is the rule's first line, less its first word: `Damage of holder at Ward`.
    pub head: String,
    pub span: Span,
    pub path: String,
    pub line: u32,
    /// This is its body as a phrase: `absorbs from it into Shield`.
    pub does: String,
    /// These are the archetypes that have the effect from the start.
    pub held_by: Arc<[Arc<str>]>,
    /// These are the abilities, effects and behaviours that apply the effect.
    pub applied_by: Arc<[Arc<str>]>,
    /// These are the others that may apply it, by a path whose value is known only as the game runs.
    pub may_be_applied_by: Arc<[Arc<str>]>,
}

/// These are the parts of a change's way, in running order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Blocks,
    Before,
    After,
    BeforeDeath,
    AfterDeath,
}

/// This says that `archetype` fills `pool` but lacks `effect`, by which `holder` absorbs into it.
#[derive(Clone, Debug)]
pub struct ListedMissingLayer {
    pub archetype: Arc<str>,
    pub pool: Arc<str>,
    pub effect: Arc<str>,
    pub holder: Arc<str>,
    /// This is the name of the archetype that lacks it.
    pub span: Span,
}

/// Lists the rules for a pool, or gives `None` if the catalog has no pool of that name.
pub fn pipeline(catalog: &Catalog, pool_name: &str) -> Option<Pipeline> {
    let (pool, declared) = catalog.pools.iter().find(|(_, pool)| *pool.name.text == *pool_name)?;
    let mut origins = EffectOrigins::new(catalog);
    let met = catalog.rules.values().filter(|rule| meets(catalog, pool, rule));
    let mut rules: Vec<_> = gather(catalog, met).iter().map(|rule| list(catalog, &mut origins, rule)).collect();
    // The sort is stable, and within a part the catalog's order is the running order.
    rules.sort_by_key(|rule| rule.part);

    let missing_layers = catalog.missing_layers().into_iter().map(|missing| ListedMissingLayer {
        archetype: catalog.archetypes[missing.archetype].name.text.clone(),
        pool: catalog.pools[missing.pool].name.text.clone(),
        effect: catalog.effects[missing.effect].name.text.clone(),
        holder: catalog.archetypes[missing.holder].name.text.clone(),
        span: catalog.archetypes[missing.archetype].name.span,
    });
    Some(Pipeline { pool: declared.name.text.clone(), rules, missing_layers: missing_layers.collect() })
}

/// Gives the pools that have a listing: the damage pool, then the others as declared.
pub fn pool_names(catalog: &Catalog) -> Vec<&str> {
    let others = catalog.pools.ids().filter(|&pool| Some(pool) != catalog.damage);
    catalog.damage.into_iter().chain(others).map(|pool| &*catalog.pools[pool].name.text).collect()
}

fn meets(catalog: &Catalog, pool: PoolId, rule: &Rule) -> bool {
    let hears = match rule.trigger.kind {
        EventKind::Change => rule.name.is_none_or(|name| name == EventName::Pool(pool)),
        EventKind::Damage | EventKind::Heal | EventKind::Death => catalog.damage == Some(pool),
        _ => false,
    };
    let absorbs =
        |action: &Action| matches!(action, Action::Alter(Alteration::Absorb { into, .. }) if *into == Sink::Pool(pool));
    hears || rule.body.actions().any(|(action, _)| absorbs(action))
}

/// This is a rule as it is written once, with every effect that an `each` gives it to.
struct SharedRule<'a> {
    rule: &'a Rule,
    effects: Vec<EffectId>,
    table: Option<TableId>,
}

/// Makes one of the copies that an `each` has made of a rule, in the place of the first.
fn gather<'a>(catalog: &Catalog, rules: impl Iterator<Item = &'a Rule>) -> Vec<SharedRule<'a>> {
    let keys: FxHashMap<Span, TableId> = catalog
        .tables
        .iter()
        .flat_map(|(id, table)| table.rows.list.iter().map(move |row| (row.name.span, id)))
        .collect();
    // The effects of one `each` are neighbours, so each has its table and the first of its run.
    let mut run: Option<(TableId, EffectId)> = None;
    let runs: Table<EffectId, _> = catalog
        .effects
        .iter()
        .map(|(id, effect)| {
            run = keys.get(&effect.name.span).map(|&table| run.filter(|run| run.0 == table).unwrap_or((table, id)));
            run
        })
        .collect();
    let (mut shared, mut indexes) = (Vec::new(), FxHashMap::default());
    for rule in rules {
        let (table, first) = runs[rule.effect].unzip();
        let index = *indexes.entry((rule.span, first.unwrap_or(rule.effect))).or_insert(shared.len());
        if index == shared.len() {
            shared.push(SharedRule { rule, effects: Vec::new(), table });
        }
        shared[index].effects.push(rule.effect);
    }
    shared
}

fn list(
    catalog: &Catalog,
    origins: &mut EffectOrigins,
    SharedRule { rule, effects, table }: &SharedRule,
) -> ListedRule {
    let names: Vec<_> = effects.iter().map(|&effect| catalog.effects[effect].name.text.clone()).collect();
    let picks_tags =
        [&rule.having, &rule.lacking].iter().any(|tags| !tags.fixed.0.is_empty() || !tags.paths.is_empty());
    let sees_some_parts = picks_tags && rule.trigger.kind == EventKind::Damage && origins.has_hits_of_parts;
    let [held_by, applied_by, may_be_applied_by] = origins.of(effects);
    let part = match (rule.trigger.phase, rule.trigger.kind) {
        (Phase::Blocks, _) => Part::Blocks,
        (Phase::Before, EventKind::Death) => Part::BeforeDeath,
        (Phase::After, EventKind::Death) => Part::AfterDeath,
        (Phase::Before, _) => Part::Before,
        (Phase::After, _) => Part::After,
    };
    ListedRule {
        part,
        stage: rule.stage.map(|stage| catalog.stages[stage].text.clone()),
        effect: match table.filter(|_| names.len() > 1) {
            Some(table) => format!("each of {} rows of {}", names.len(), catalog.tables[table].name).into(),
            None => catalog.effects[rule.effect].name.text.clone(),
        },
        effects: names,
        event: match rule.name {
            Some(EventName::Custom(event)) => catalog.events[event].name.text.clone(),
            _ => rule.trigger.kind.name().into(),
        },
        head: phrase::after_first_word(&catalog.sources, rule.span),
        span: rule.span,
        path: catalog.sources.path(rule.span).to_owned(),
        line: catalog.sources.line(rule.span),
        does: match part {
            Part::Blocks if sees_some_parts => {
                "drops the parts that it sees, and if none is left refuses it as Blocked".to_owned()
            }
            Part::Blocks => "refuses it as Blocked: no rule runs".to_owned(),
            _ => phrase::body(&catalog.sources, &rule.body, sees_some_parts),
        },
        held_by,
        applied_by,
        may_be_applied_by,
    }
}
