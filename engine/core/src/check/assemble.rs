//! This module runs the passes over a catalog's declarations, in the order that they need each other.

use std::sync::Arc;

use super::declare::{Declared, declare};
use super::environment::{Environment, SymbolKind};
use super::findings::Findings;
use super::inherit::inherit;
use super::load::{Loaded, Texts};
use super::lower::{Context, Lowering};
use super::{abilities, constants, dependencies, lints};
use crate::catalog::{Catalog, Declarations, Effect, EffectId, Id, Modifier, Name, NumberExpr, Pool, Rule, Table};
use crate::number::Number;
use crate::syntax::Sources;

/// This is a catalog's text with all that checking it found, and the compiled catalog if it has no errors.
pub struct CheckedCatalog {
    pub texts: Texts,
    pub environment: Environment,
    pub findings: Findings,
    pub catalog: Option<Arc<Catalog>>,
}

pub fn assemble(loaded: Loaded) -> CheckedCatalog {
    let Loaded { texts, declarations: lines, findings, has_missing_file } = loaded;
    let mut passes = Passes { sources: &texts.sources, environment: Environment::default(), findings };
    passes.environment.has_missing_file = has_missing_file;
    let declared = declare(&lines, &mut passes.environment, &mut passes.findings);
    constants::evaluate(&declared, &texts.sources, &mut passes.environment, &mut passes.findings);
    let (declarations, rules, modifiers) = passes.lower(&declared);

    let Passes { environment, mut findings, .. } = passes;
    dependencies::check(&declarations, &modifiers, &mut findings);
    let catalog = (!findings.has_errors()).then(|| Arc::new(Catalog::new(declarations, rules, modifiers)));
    if let Some(catalog) = &catalog {
        lints::warn(catalog, &environment, &mut findings);
    }
    CheckedCatalog { texts, environment, findings, catalog }
}

/// This is what the passes share.
struct Passes<'a> {
    sources: &'a Sources,
    environment: Environment,
    findings: Findings,
}

impl Passes<'_> {
    fn lowering(&mut self) -> Lowering<'_> {
        Lowering::new(self.sources, &self.environment, &mut self.findings, Context::constant("a declaration"))
    }

    /// Lowers each item of one kind, with a scope of its own.
    fn each<I: Id, T, U>(
        &mut self,
        kind: SymbolKind,
        items: &[T],
        mut lower: impl FnMut(&mut Lowering, &Name, &T) -> U,
    ) -> Table<I, U> {
        let lower = |(index, item)| {
            let mut lowering = self.lowering();
            let name = &lowering.environment.names(kind)[index];
            lower(&mut lowering, name, item)
        };
        items.iter().enumerate().map(lower).collect()
    }

    /// Lowers every declaration, and gives the effects' rules and modifiers beside them.
    fn lower(&mut self, declared: &Declared) -> (Declarations, Vec<Rule>, Vec<Modifier>) {
        self.environment.damage = declared.damage.map(|pool| self.lowering().id(pool, SymbolKind::Pool));
        self.environment.allegiance = declared.allegiance.map(|link| self.lowering().id(link, SymbolKind::Link));
        let archetypes = inherit(&declared.archetypes, &mut self.lowering());
        let abilities = inherit(&declared.abilities, &mut self.lowering());
        self.environment.aims = abilities.iter().map(|lines| abilities::aim(lines)).collect();
        let (effects, rules, modifiers) = self.effects(declared);

        let declarations = Declarations {
            sources: self.sources.clone(),
            rate: self.environment.rate,
            stats: self.each(SymbolKind::Stat, &declared.stats, |lowering, name, line| lowering.stat(name, line)),
            pools: self.each(SymbolKind::Pool, &declared.pools, |lowering, name, line| Pool {
                name: name.clone(),
                max: lowering.pool_maximum(line).unwrap_or(NumberExpr::Constant(Number::ZERO)),
                whole: line.whole,
                keeps_ratio: line.keeps_ratio,
            }),
            damage: self.environment.damage.flatten(),
            links: self.environment.names(SymbolKind::Link).iter().cloned().collect(),
            allegiance: self.environment.allegiance.flatten(),
            stages: self.environment.names(SymbolKind::Stage).iter().cloned().collect(),
            tags: self.environment.names(SymbolKind::Tag).iter().cloned().collect(),
            events: self.environment.names(SymbolKind::Event).iter().cloned().collect(),
            effects,
            abilities: self
                .each(SymbolKind::Ability, &abilities, |lowering, name, lines| lowering.ability(name, lines)),
            archetypes: self
                .each(SymbolKind::Archetype, &archetypes, |lowering, name, lines| lowering.archetype(name, lines)),
            behaviours: self.each(SymbolKind::Behaviour, &declared.behaviours, |lowering, name, it| {
                lowering.behaviour(name, &it.lines)
            }),
        };
        (declarations, rules, modifiers)
    }

    fn effects(&mut self, declared: &Declared) -> (Table<EffectId, Effect>, Vec<Rule>, Vec<Modifier>) {
        let lines = inherit(&declared.effects, &mut self.lowering());
        let mut signatures = Table::default();
        let mut effects: Table<EffectId, Effect> = self.each(SymbolKind::Effect, &lines, |lowering, name, lines| {
            let (effect, signature) = lowering.effect_header(name, lines);
            signatures.push(signature);
            effect
        });
        self.environment.effects = signatures;
        let (mut rules, mut modifiers) = (Vec::new(), Vec::new());
        for (id, lines) in effects.ids().zip(&lines) {
            self.lowering().effect_lines((id, &mut effects[id]), lines, &mut rules, &mut modifiers);
        }
        (effects, rules, modifiers)
    }
}
