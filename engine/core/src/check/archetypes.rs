//! This module checks and lowers stats, pools, archetypes and behaviours.

use super::declare::{PoolLine, StatLine};
use super::each::Layered;
use super::environment::{Aim, SymbolKind, without_repeats};
use super::inherit::{Inheritable, Inherited, Slot};
use super::lower::{Context, Lowering};
use crate::catalog::{
    Archetype, Behaviour, BehaviourLine, Formula, Name, NameType, NumberExpr, Pool, Stat, TagId, TagSet, Type, UnitExpr,
};
use crate::number::Number;
use crate::syntax::tree::{self, ArchetypeLine, Binding, Builtin, ExprKind, SyntaxLine};
use crate::syntax::{Diagnostic, Span};

impl Inheritable for ArchetypeLine {
    const KIND: SymbolKind = SymbolKind::Archetype;

    fn slot(&self) -> Slot<'_> {
        match self {
            Self::Base(base) => Slot::Replaces(("base", &base.name.text)),
            Self::Says(_) => Slot::Replaces(("says", "")),
            Self::Runs(_) => Slot::Replaces(("runs", "")),
            Self::Body(_) => Slot::Replaces(("body", "")),
            Self::Tags(_) | Self::Full(_) | Self::Has(_) | Self::Grants(_) => Slot::Adds,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn stat(&mut self, name: &Name, line: &StatLine) -> Stat {
        self.context = Context::unit("a stat");
        let [base, min, max] = line.parts.map(|part| Some(self.formula(part?, Type::Number, line.span)));
        let constant = |limit: &Option<Formula>| match limit.as_ref()?.value {
            NumberExpr::Constant(value) => Some(value),
            _ => None,
        };
        if let (Some(low), Some(high), Some(written)) = (constant(&min), constant(&max), line.parts[1])
            && low > high
            && !self.findings.has_errors()
        {
            self.report(Diagnostic::error(written.span, format!("this `min` is above the `max` of {high}")));
        }
        Stat { name: name.clone(), base, min, max }
    }

    pub(super) fn pool(&mut self, name: &Name, line: &PoolLine) -> Pool {
        let max = self.pool_maximum(line).unwrap_or(NumberExpr::Constant(Number::ZERO));
        let min = self.pool_minimum(name, line).unwrap_or_default();
        Pool { name: name.clone(), min, max, whole: line.whole, keeps_ratio: line.keeps_ratio }
    }

    fn pool_minimum(&mut self, name: &Name, line: &PoolLine) -> Option<Number> {
        self.context = Context::constant("a pool's minimum");
        let (written, damage) = (line.min?, self.environment.damage.flatten());
        let min = self.constant_number(written)?;
        let problem = match () {
            () if min > Number::ZERO => "a pool's minimum is 0 or less",
            () if line.keeps_ratio => "a pool that `keeps ratio` has no `min`",
            () if self.environment.find(SymbolKind::Pool, &name.text).map(|pool| pool.id()) == damage => {
                "the damage pool has no `min`, since a unit dies at 0"
            }
            () => return Some(if line.whole { -Number::whole((-min).count()) } else { min }),
        };
        self.fail(Diagnostic::error(written.span, problem))
    }

    /// Lowers a pool's `max`, which must be a stat or a constant.
    fn pool_maximum(&mut self, line: &PoolLine) -> Option<NumberExpr> {
        self.context = Context::constant("a pool's maximum");
        match &*line.max.kind {
            ExprKind::Name(name) if self.environment.routines.formulas.find(&name.text).is_none() => {
                let symbol = self.symbol(name, &[SymbolKind::Stat, SymbolKind::Constant])?;
                if symbol.kind == SymbolKind::Stat {
                    return Some(NumberExpr::Stat(UnitExpr::Holder, symbol.id()));
                }
            }
            ExprKind::Field(unit, name) if matches!(*unit.kind, ExprKind::Builtin(Builtin::Holder)) => {
                let error = Diagnostic::error(line.max.span, "a pool's maximum is a stat's bare name, or a number");
                return self.fail(error.suggest(&name.text));
            }
            _ => {}
        }
        let max = self.constant_number(line.max)?;
        if max < Number::ZERO {
            return self.fail(Diagnostic::error(line.max.span, "a pool's maximum cannot be below 0"));
        }
        Some(NumberExpr::Constant(max))
    }

    /// Lowers an archetype from its own and its inherited lines.
    pub(super) fn archetype(
        &mut self,
        declared: &Layered<ArchetypeLine>,
        lines: &[Inherited<ArchetypeLine>],
    ) -> Archetype {
        let mut tags: Vec<TagId> = Vec::new();
        let mut archetype = Archetype {
            name: declared.name.clone(),
            tags: TagSet::default(),
            bases: Vec::new(),
            fields: Vec::new(),
            full: Vec::new(),
            innate: Vec::new(),
            grants: Vec::new(),
            behaviour: None,
            radius: None,
            presentation: self.presentation(declared),
        };
        for Inherited { line, rows, .. } in lines {
            self.rows.clone_from(rows);
            match &line.kind {
                ArchetypeLine::Tags(names) => tags.extend(self.constant_names::<TagId>(names, NameType::Tag)),
                ArchetypeLine::Says(pieces) => {
                    self.context = Context { aim: Some(Aim::Units), ..Context::unit("`says`").describing(None) };
                    archetype.presentation.description = Some(self.description(Vec::new(), pieces, line.span));
                }
                ArchetypeLine::Base(base) => _ = self.base(&mut archetype, base, line.span),
                ArchetypeLine::Full(names) => self.extend_ids(&mut archetype.full, names, SymbolKind::Pool),
                ArchetypeLine::Has(names) => archetype.innate.append(&mut self.constant_names(names, NameType::Effect)),
                ArchetypeLine::Grants(names) => {
                    archetype.grants.append(&mut self.constant_names(names, NameType::Ability))
                }
                ArchetypeLine::Runs(name) => {
                    archetype.behaviour = self.constant_name(name, NameType::Behaviour).flatten()
                }
                ArchetypeLine::Body(radius) => {
                    self.context = Context::unit("`body`");
                    archetype.radius = Some(self.formula(radius, Type::Number, line.span));
                }
            }
        }
        archetype.bases.sort_by_key(|(stat, _)| *stat);
        Archetype {
            tags: self.environment.tag_set(tags),
            full: without_repeats(archetype.full),
            grants: without_repeats(archetype.grants),
            ..archetype
        }
    }

    /// Lowers a `base` line: a stat's live base, or the constant that a field starts at.
    fn base(&mut self, archetype: &mut Archetype, base: &Binding, span: Span) -> Option<()> {
        let found = self.environment.find(SymbolKind::Stat, &base.name.text);
        let Some(symbol) = found.filter(|symbol| matches!(symbol.kind, SymbolKind::Field | SymbolKind::Link)) else {
            self.context = Context::unit("a stat");
            let formula = Formula { value: self.traced_number(span, |it| it.number(&base.value)), span };
            archetype.bases.push((self.id(&base.name, SymbolKind::Stat)?, formula));
            return Some(());
        };
        self.refer(base.name.span, symbol);
        self.context = Context::constant("a field's `base`");
        if symbol.kind == SymbolKind::Link {
            return self.constant(&base.value, Some(Type::Unit)).map(drop);
        }
        let field_type = self.environment.fields[symbol.id()].as_ref()?.value_type();
        archetype.fields.push((symbol.id(), self.constant(&base.value, Some(field_type))?));
        Some(())
    }

    pub(super) fn behaviour(&mut self, name: &Name, lines: &[SyntaxLine<tree::BehaviourLine>]) -> Behaviour {
        self.context = Context { may_roll: true, ..Context::unit("a behaviour") };
        let lower = |line: &SyntaxLine<tree::BehaviourLine>| {
            let outer = self.begin_reads();
            let when = line.kind.when.as_ref().map(|when| self.condition(when));
            let (action, _) = self.in_new_body(|lowering| lowering.action(&line.kind.action, line.span));
            Some(BehaviourLine { when: self.traced_when(outer, line.span, when), action: action?, span: line.span })
        };
        Behaviour { name: name.clone(), lines: lines.iter().filter_map(lower).collect() }
    }
}
