//! This module runs the passes over a catalog's declarations, in the order that they need each other.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declare::{Declared, declare};
use super::each::{self, KeptRows, Layered};
use super::environment::{Environment, SymbolKind};
use super::findings::Findings;
use super::inherit::{Inherited, inherit};
use super::load::{Loaded, Texts};
use super::lower::{Context, Lowering, Tracing};
use super::parsing::SharedLine;
use super::recompile::Override;
use super::tables::{self, AllCells};
use super::{abilities, constants, dependencies, fixed, lints};
use crate::catalog::{
    ActionId, Catalog, Declarations, Effect, EffectId, GameEvent, HostAction, Id, Modifier, Name, Rule, Table, Trace,
    TypedName, Value,
};
use crate::syntax::{FileId, Sources, Span};

/// This is a catalog's text with all that checking it found, and the compiled catalog if it has no errors.
pub struct CheckedCatalog {
    pub texts: Texts,
    pub environment: Environment,
    pub findings: Findings,
    pub catalog: Option<Arc<Catalog>>,
    pub parsed: Arc<ParsedCatalog>,
}

/// This is all that a catalog is compiled from.
pub struct ParsedCatalog {
    sources: Sources,
    lines: Vec<SharedLine>,
    sheets: FxHashMap<Span, FileId>,
    has_missing_file: bool,
    trace: Option<Arc<Trace>>,
    /// This says whether all that is wanted is what is in reach at a cursor. No catalog is then compiled.
    is_probed: bool,
}

pub fn assemble(loaded: Loaded, trace: Option<Arc<Trace>>) -> CheckedCatalog {
    let Loaded { texts, declarations: lines, findings, sheets, has_missing_file, is_probed } = loaded;
    let parsed =
        Arc::new(ParsedCatalog { sources: texts.sources.clone(), lines, sheets, has_missing_file, trace, is_probed });
    let (environment, mut findings, catalog) = check_parsed(&parsed, findings, &[]);
    if let Some(catalog) = &catalog {
        lints::warn(catalog, &environment, &mut findings);
    }
    CheckedCatalog { texts, environment, findings, catalog, parsed }
}

/// Runs every pass that can find an error, and gives the compiled catalog if none did.
pub fn check_parsed(
    parsed: &ParsedCatalog,
    mut findings: Findings,
    overrides: &[Override],
) -> (Environment, Findings, Option<Arc<Catalog>>) {
    let ParsedCatalog { sources, lines, sheets, has_missing_file, trace, is_probed } = parsed;
    let cells = tables::read_all(lines, sheets, sources, &mut findings);
    let mut passes = Passes::new(sources, *has_missing_file, findings);
    passes.is_probed = *is_probed;
    passes.environment.tracing = trace.clone().map(Tracing::new);
    // The `where` of an `each` reads constants and cells, and those may name what it declares. So they are first worked out
    // as if it kept every row.
    let mut kept = KeptRows::default();
    if each::heads(lines).any(|(_, each)| each.filter.is_some()) {
        let mut provisional = Passes::new(sources, *has_missing_file, Findings::default());
        provisional.declare(lines, (&cells, &kept), &[]);
        kept = provisional.check_each_heads(lines);
    }
    let declared = passes.declare(lines, (&cells, &kept), overrides);
    passes.check_each_heads(lines);
    passes.environment.fixed = fixed::find(lines, &declared, &passes.environment, &passes.findings);
    let (declarations, rules, modifiers) = passes.lower(&declared);

    let Passes { mut environment, mut findings, .. } = passes;
    if !is_probed {
        dependencies::check(&declarations, &modifiers, &mut findings);
    }
    environment.has_errors = findings.has_errors();
    let catalog =
        (!findings.has_errors() && !is_probed).then(|| Arc::new(Catalog::new(declarations, rules, modifiers)));
    (environment, findings, catalog)
}

/// This says which part of a declaration a pass lowers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// Other declarations depend on this.
    Header,
    /// Nothing depends on this, so a probe needs it only in the cursor's file.
    Rest,
}

/// This is what the passes share.
struct Passes<'a> {
    sources: &'a Sources,
    environment: Environment,
    findings: Findings,
    is_probed: bool,
}

impl<'a> Passes<'a> {
    fn new(sources: &'a Sources, has_missing_file: bool, findings: Findings) -> Self {
        let mut passes = Self { sources, environment: Environment::default(), findings, is_probed: false };
        passes.environment.has_missing_file = has_missing_file;
        passes
    }

    fn lowering(&mut self) -> Lowering<'_> {
        Lowering::new(self.sources, &self.environment, &mut self.findings, Context::constant("a declaration"))
    }

    /// Declares every name, and works out all that is constant.
    fn declare<'t>(
        &mut self,
        lines: &'t [SharedLine],
        (cells, kept): (&'t AllCells, &KeptRows),
        overrides: &[Override],
    ) -> Declared<'t> {
        let declared = declare(lines, (cells, kept), &mut self.environment, &mut self.findings);
        self.environment.damage = declared.damage.map(|pool| self.lowering().id(pool, SymbolKind::Pool));
        self.environment.allegiance = declared.allegiance.map(|link| self.lowering().id(link, SymbolKind::Link));
        constants::evaluate(&declared, overrides, self.sources, &mut self.environment, &mut self.findings);
        declared
    }

    fn check_each_heads(&mut self, lines: &[SharedLine]) -> KeptRows {
        let kept_rows = |(name, each): (_, &crate::syntax::tree::Each)| {
            let rows = self.lowering().kept_rows(name, each)?;
            Some((each.filter.as_ref()?.span, rows))
        };
        each::heads(lines).filter_map(kept_rows).collect()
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

    /// Lowers each archetype, effect or ability from all its lines, with a scope of its own.
    fn each_layered<I: Id, T, U>(
        &mut self,
        part: Part,
        (declared, lines): (&[Layered<T>], &[Vec<Inherited<T>>]),
        mut lower: impl FnMut(&mut Lowering, I, &Layered<T>, &[Inherited<T>]) -> U,
    ) -> Vec<U> {
        let lower = |(index, (layered, lines)): (usize, (_, &Vec<Inherited<T>>))| {
            let is_near_cursor = || lines.iter().any(|it| self.findings.is_in_watched_file(it.line.span));
            if self.is_probed && part == Part::Rest && !is_near_cursor() {
                return None;
            }
            let has_rows = Layered::row(layered).is_some() || lines.iter().any(|line| line.rows.is_some());
            Some(self.lowering().for_rows(has_rows, |lowering| lower(lowering, I::from_index(index), layered, lines)))
        };
        declared.iter().zip(lines).enumerate().filter_map(lower).collect()
    }

    /// Keeps those that have a name, leaving out what was lowered only to check an `each` with no rows.
    fn named<I: Id, U>(&self, kind: SymbolKind, lowered: Vec<U>) -> Table<I, U> {
        lowered.into_iter().take(self.environment.names(kind).len()).collect()
    }

    /// Lowers every declaration, and gives the effects' rules and modifiers beside them.
    fn lower(&mut self, declared: &Declared) -> (Declarations, Vec<Rule>, Vec<Modifier>) {
        declared.unit_fields.iter().for_each(|field| _ = self.lowering().default_of(field));
        self.environment.events =
            self.each(SymbolKind::Event, &declared.events, |lowering, _, values| lowering.event_values(values));
        let archetypes = inherit(&declared.archetypes, &mut self.lowering());
        let abilities = inherit(&declared.abilities, &mut self.lowering());
        self.environment.aims = abilities.iter().map(|lines| abilities::aim(lines)).collect();
        let (effects, rules, modifiers) = self.effects_and_actions(declared);
        let abilities = self.each_layered(Part::Rest, (&declared.abilities, &abilities), |lowering, id, it, lines| {
            lowering.ability(id, it, lines)
        });
        let archetypes = self.each_layered(
            Part::Rest,
            (&declared.archetypes, &archetypes),
            |lowering, _: crate::catalog::ArchetypeId, it, lines| lowering.archetype(it, lines),
        );
        let stats = self.each(SymbolKind::Stat, &declared.stats, |lowering, name, line| lowering.stat(name, line));
        let pools = self.each(SymbolKind::Pool, &declared.pools, |lowering, name, line| lowering.pool(name, line));
        let behaviours = self.each(SymbolKind::Behaviour, &declared.behaviours, |lowering, name, it| {
            lowering.behaviour(name, &it.lines)
        });
        self.lowering().check_totals();

        let environment = &self.environment;
        let typed_name = |name: &Name, default: &Option<Value>| TypedName {
            name: name.clone(),
            default: default.clone().unwrap_or_default(),
        };
        let event = |(name, values): (&Name, &Vec<_>)| GameEvent {
            name: name.clone(),
            values: values.iter().map(|(name, default)| typed_name(name, default)).collect(),
        };
        let declarations = Declarations {
            sources: self.sources.clone(),
            rate: environment.rate,
            stats,
            pools,
            damage: environment.damage.flatten(),
            links: environment.names(SymbolKind::Link).iter().cloned().collect(),
            allegiance: environment.allegiance.flatten(),
            fields: environment
                .names(SymbolKind::Field)
                .iter()
                .zip(environment.fields.values())
                .map(|(name, default)| typed_name(name, default))
                .collect(),
            tables: environment.tables.values().filter_map(|entry| entry.table.clone()).collect(),
            stages: environment.names(SymbolKind::Stage).iter().cloned().collect(),
            tags: environment.names(SymbolKind::Tag).iter().cloned().collect(),
            events: environment.names(SymbolKind::Event).iter().zip(environment.events.values()).map(event).collect(),
            effects,
            abilities: self.named(SymbolKind::Ability, abilities),
            archetypes: self.named(SymbolKind::Archetype, archetypes),
            behaviours,
            host_actions: self.host_actions(),
            reads_facing: environment.reads_facing.get(),
            trace: environment.tracing.as_ref().map(|tracing| tracing.trace.clone()),
        };
        (declarations, rules, modifiers)
    }

    /// Lowers the actions that a game can run. That an action needs a holder is no mistake, so what this finds is dropped.
    fn host_actions(&self) -> Table<ActionId, HostAction> {
        let mut findings = Findings::default();
        // A traced catalog runs in no game, and must declare no point twice.
        let is_wanted = self.environment.tracing.is_none() && !self.findings.has_errors();
        let entries = self.environment.routines.actions.entries.iter().filter(|_| is_wanted);
        let lower =
            |entry| Lowering::new(self.sources, &self.environment, &mut findings, Context::play()).host_action(entry);
        entries.filter_map(lower).collect()
    }

    /// Lowers the effects. Their headers come first, since an action may apply any effect; and then the actions are checked,
    /// since an effect's blocks may do any.
    fn effects_and_actions(&mut self, declared: &Declared) -> (Table<EffectId, Effect>, Vec<Rule>, Vec<Modifier>) {
        let lines = inherit(&declared.effects, &mut self.lowering());
        let headers =
            self.each_layered(Part::Header, (&declared.effects, &lines), |lowering, _: EffectId, it, lines| {
                lowering.effect_header(it, lines)
            });
        let (mut effects, signatures): (Vec<_>, Vec<_>) = headers.into_iter().unzip();
        self.environment.effects = signatures.into_iter().collect();
        for index in self.environment.routines.actions.in_calling_order(&mut self.findings) {
            let action = self.environment.routines.actions.entries[index].written.clone();
            let mut lowering = self.lowering();
            lowering.context = Context::unit("an action");
            self.environment.routines.actions.entries[index].signature = lowering.check_action(&action);
        }
        let (mut rules, mut modifiers) = (Vec::new(), Vec::new());
        self.each_layered(Part::Rest, (&declared.effects, &lines), |lowering, id: EffectId, _, lines| {
            lowering.effect_lines((id, &mut effects[id.index()]), lines, &mut rules, &mut modifiers);
        });
        let effects: Table<EffectId, Effect> = self.named(SymbolKind::Effect, effects);
        rules.retain(|rule| rule.effect.index() < effects.len());
        modifiers.retain(|modifier| modifier.effect.index() < effects.len());
        (effects, rules, modifiers)
    }
}
