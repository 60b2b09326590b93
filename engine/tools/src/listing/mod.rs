//! The pipeline listing shows every rule that a change to one pool can meet, in running order.

mod origins;
mod phrase;
mod text;

use std::sync::Arc;

use ledger_core::catalog::{Action, Alteration, Catalog, EventKind, EventName, Phase, PoolId, Rule, Sink};
use ledger_core::syntax::Span;
use origins::EffectOrigins;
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
    pub effect: Arc<str>,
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
    let origins = EffectOrigins::new(catalog);
    let met = catalog.rules.values().filter(|rule| meets(catalog, pool, rule));
    let mut rules: Vec<_> = met.map(|rule| list(catalog, &origins, rule)).collect();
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

fn list(catalog: &Catalog, origins: &EffectOrigins, rule: &Rule) -> ListedRule {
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
        effect: catalog.effects[rule.effect].name.text.clone(),
        event: match rule.name {
            Some(EventName::Custom(event)) => catalog.events[event].name.text.clone(),
            _ => rule.trigger.kind.name().into(),
        },
        head: phrase::after_first_word(&catalog.sources, rule.span),
        span: rule.span,
        path: catalog.sources.path(rule.span).to_owned(),
        line: catalog.sources.line(rule.span),
        does: match part {
            Part::Blocks => "refuses it as Blocked: no rule runs".to_owned(),
            _ => phrase::body(&catalog.sources, &rule.body),
        },
        held_by: origins.held_by[rule.effect].clone(),
        applied_by: origins.applied_by[rule.effect].clone(),
    }
}
