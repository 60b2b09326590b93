//! This module checks and lowers stats, pools, archetypes and behaviours.

use super::declare::{PoolLine, StatLine};
use super::environment::{SymbolKind, without_repeats};
use super::inherit::{Inheritable, Inherited, Slot};
use super::lower::{Context, Lowering};
use crate::catalog::{Archetype, Behaviour, BehaviourLine, Formula, Name, NumberExpr, Stat, TagSet, Type, UnitExpr};
use crate::number::Number;
use crate::syntax::Diagnostic;
use crate::syntax::tree::{self, ArchetypeLine, Builtin, ExprKind, SyntaxLine};

impl Inheritable for ArchetypeLine {
    const KIND: SymbolKind = SymbolKind::Archetype;
    const ALLOWED: &str = "an archetype may add any line";

    fn slot(&self) -> Slot<'_> {
        match self {
            Self::Base(base) => Slot::Overrides(("base", &base.name.text)),
            Self::Runs(_) => Slot::Overrides(("runs", "")),
            Self::Body(_) => Slot::Overrides(("body", "")),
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

    /// Lowers a pool's `max`, which must be a stat or a constant.
    pub(super) fn pool_maximum(&mut self, line: &PoolLine) -> Option<NumberExpr> {
        self.context = Context::constant("a pool's maximum");
        match &*line.max.kind {
            ExprKind::Name(name) => {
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
    pub(super) fn archetype(&mut self, name: &Name, lines: &[Inherited<ArchetypeLine>]) -> Archetype {
        let mut tags = Vec::new();
        let mut archetype = Archetype {
            name: name.clone(),
            tags: TagSet::default(),
            bases: Vec::new(),
            full: Vec::new(),
            innate: Vec::new(),
            grants: Vec::new(),
            behaviour: None,
            radius: None,
        };
        for Inherited { line, .. } in lines {
            match &line.kind {
                ArchetypeLine::Tags(names) => tags.extend(self.tags(names)),
                ArchetypeLine::Base(base) => {
                    self.context = Context::unit("a stat");
                    let formula = self.formula(&base.value, Type::Number, line.span);
                    archetype.bases.extend(self.id(&base.name, SymbolKind::Stat).map(|stat| (stat, formula)));
                }
                ArchetypeLine::Full(names) => self.extend_ids(&mut archetype.full, names, SymbolKind::Pool),
                ArchetypeLine::Has(names) => self.extend_ids(&mut archetype.innate, names, SymbolKind::Effect),
                ArchetypeLine::Grants(names) => self.extend_ids(&mut archetype.grants, names, SymbolKind::Ability),
                ArchetypeLine::Runs(name) => archetype.behaviour = self.id(name, SymbolKind::Behaviour),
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

    pub(super) fn behaviour(&mut self, name: &Name, lines: &[SyntaxLine<tree::BehaviourLine>]) -> Behaviour {
        self.context = Context { may_roll: true, ..Context::unit("a behaviour") };
        let lower = |line: &SyntaxLine<tree::BehaviourLine>| {
            let when = line.kind.when.as_ref().map(|when| self.condition(when));
            let (action, _) = self.in_new_body(|lowering| lowering.action(&line.kind.action, line.span));
            Some(BehaviourLine { when, action: action?, span: line.span })
        };
        Behaviour { name: name.clone(), lines: lines.iter().filter_map(lower).collect() }
    }
}
