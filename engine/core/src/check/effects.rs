//! This module checks and lowers effects, with their modifiers and rules.

use super::environment::{EffectSignature, SymbolKind, without_repeats};
use super::inherit::{Inheritable, Inherited, Slot};
use super::lower::{Context, Lowering, fold};
use crate::catalog::{
    Beat, Effect, EffectId, EffectLet, EventKind, LocalId, Modifier, ModifierKind, Name, Phase, Role, Rule, Stacking,
    TagSet, Trigger, Type, Unary, Variable,
};
use crate::syntax::spelling::one_of;
use crate::syntax::tree::{self, EffectLine, ExprKind, Filter, Operation, Operator, Policy};
use crate::syntax::{Diagnostic, Span};

impl Inheritable for EffectLine {
    const KIND: SymbolKind = SymbolKind::Effect;
    const ALLOWED: &str =
        "an effect's variant may add `tags`, and replace `stack`, `lasts` and its parent's `let` lines";

    fn slot(&self) -> Slot<'_> {
        match self {
            Self::Tags(_) => Slot::Adds,
            Self::Stack { .. } => Slot::Overrides(("stack", "")),
            Self::Lasts(_) => Slot::Overrides(("lasts", "")),
            Self::Let(binding) => Slot::Replaces(("let", &binding.name.text), false),
            _ => Slot::Own,
        }
    }
}

impl Lowering<'_> {
    /// Lowers what is evaluated at each application. It comes first, because any body may apply any effect.
    pub(super) fn effect_header(&mut self, name: &Name, lines: &[Inherited<EffectLine>]) -> (Effect, EffectSignature) {
        let mut signature = EffectSignature::default();
        let mut effect = Effect {
            name: name.clone(),
            tags: TagSet::default(),
            stacking: Stacking::Refresh,
            per_source: false,
            lets: Vec::new(),
            lasts: None,
            beats: Vec::new(),
            start: Vec::new(),
            expire: Vec::new(),
            end: Vec::new(),
            grants: Vec::new(),
            persists: false,
            pauses: false,
        };
        let lets = lines.iter().filter_map(|it| match (&it.line.kind, &it.origin.kind) {
            (EffectLine::Let(binding), EffectLine::Let(origin)) => Some((binding, origin.name.span)),
            _ => None,
        });
        self.hide(lets.clone().map(|(binding, _)| &binding.name), "an effect's `let` lines are evaluated in order");
        self.context = Context { has_instance: false, ..Context::effect("an effect's `let`") };
        for (index, (binding, declaration)) in lets.enumerate() {
            let value = self.value(&binding.value);
            let value_type = value.as_ref().map(|value| value.value_type());
            self.bind(&binding.name, declaration, value_type, Variable::Local(LocalId(index as u32)));
            let name = Name { text: binding.name.text.as_str().into(), span: binding.name.span };
            signature.let_indexes.insert(name.text.clone(), index);
            signature.lets.push((Name { span: declaration, ..name.clone() }, value_type));
            effect.lets.extend(value.map(|value| EffectLet { name, value }));
        }
        for Inherited { line, .. } in lines {
            match &line.kind {
                EffectLine::Lasts(time) => {
                    self.context.place = "`lasts`";
                    effect.lasts = Some(self.formula(time, Type::Duration, line.span));
                }
                EffectLine::Stack { policy, max, per_source } => {
                    self.context.place = "`stack`";
                    let cap_type = if *policy == Policy::Extend { Type::Duration } else { Type::Number };
                    let max = max.as_ref().map(|max| self.formula(max, cap_type, line.span));
                    effect.per_source = *per_source;
                    effect.stacking = match policy {
                        Policy::Refresh => Stacking::Refresh,
                        Policy::Ignore => Stacking::Ignore,
                        Policy::Add => Stacking::Add(max),
                        Policy::Extend => Stacking::Extend(max),
                        Policy::Separate => Stacking::Separate(max),
                    };
                }
                _ => {}
            }
        }
        signature.takes_stacks = matches!(effect.stacking, Stacking::Add(_) | Stacking::Separate(_));
        (effect, signature)
    }

    /// Lowers all the rest of an effect.
    pub(super) fn effect_lines(
        &mut self,
        (id, effect): (EffectId, &mut Effect),
        lines: &[Inherited<EffectLine>],
        rules: &mut Vec<Rule>,
        modifiers: &mut Vec<Modifier>,
    ) {
        for (index, (name, value_type)) in self.environment.effects[id].lets.iter().enumerate() {
            self.bring_into_scope(name.clone(), *value_type, Variable::Effect(index as u32));
        }
        let mut tags = Vec::new();
        for Inherited { line, .. } in lines {
            self.context = Context::effect("an effect");
            match &line.kind {
                EffectLine::Stack { .. } | EffectLine::Lasts(_) | EffectLine::Let(_) => {}
                EffectLine::Tags(names) => tags.extend(self.tags(names)),
                EffectLine::Grants(names) => self.extend_ids(&mut effect.grants, names, SymbolKind::Ability),
                EffectLine::Persists => effect.persists = true,
                EffectLine::Pauses => effect.pauses = true,
                EffectLine::Modifier(modifier) => modifiers.extend(self.modifier(id, modifier, line.span)),
                EffectLine::Every { period, restart, body } => {
                    let period = self.formula(period, Type::Duration, line.span);
                    effect.beats.push(Beat { period, restart: *restart, body: self.body(body) });
                }
                EffectLine::Start(body) => effect.start.push(self.body(body)),
                EffectLine::Expire(body) => effect.expire.push(self.body(body)),
                EffectLine::End(body) => effect.end.push(self.body(body)),
                EffectLine::Blocks(filter) => rules.extend(self.rule(id, Phase::Blocks, filter, &[], line.span)),
                EffectLine::Rule { is_before, filter, body } => {
                    let phase = if *is_before { Phase::Before } else { Phase::After };
                    rules.extend(self.rule(id, phase, filter, body, line.span));
                }
            }
        }
        effect.tags = self.environment.tag_set(tags);
        effect.grants = without_repeats(std::mem::take(&mut effect.grants));
    }

    fn modifier(&mut self, effect: EffectId, modifier: &tree::Modifier, span: Span) -> Option<Modifier> {
        self.context = Context { may_roll: false, ..Context::effect("a modifier") };
        let written = &modifier.value;
        let is_sum = matches!(*written.kind, ExprKind::Binary(Operator::Add | Operator::Subtract, ..));
        if modifier.operation == Operation::Subtract && is_sum && !written.in_brackets {
            let text = format!("({})", self.sources.text(written.span));
            let warning = Diagnostic::warning(written.span, "the whole of this sum is taken away");
            self.report(warning.hint(format!("if that is meant, write `- {text}`")).fix(
                "Add brackets",
                written.span,
                text,
            ));
        }
        let value = self.number(written);
        let (kind, value) = match modifier.operation {
            Operation::Add => (ModifierKind::Add, value),
            Operation::Subtract => (ModifierKind::Add, fold::unary(Unary::Negate, value)),
            Operation::Increase => (ModifierKind::Increase, value),
            Operation::Reduce => (ModifierKind::Increase, fold::unary(Unary::Negate, value)),
            Operation::Multiply => (ModifierKind::Multiply, value),
            Operation::Override => (ModifierKind::Override, value),
        };
        if let Some(tag) = modifier.strongest.as_ref().filter(|_| kind == ModifierKind::Override) {
            let warning = Diagnostic::warning(tag.span, "`strongest` does nothing on an override");
            self.report(warning.hint("of several overrides, the newest wins"));
        }
        let strongest = modifier.strongest.as_ref().and_then(|tag| self.tag(tag));
        let when = modifier.when.as_ref().map(|when| self.condition(when));
        Some(Modifier { effect, stat: self.id(&modifier.stat, SymbolKind::Stat)?, kind, value, strongest, when, span })
    }

    /// Lowers a `before`, `after` or `blocks` line, with its body.
    fn rule(
        &mut self,
        effect: EffectId,
        phase: Phase,
        filter: &Filter,
        body: &[tree::SyntaxLine<tree::Action>],
        span: Span,
    ) -> Option<Rule> {
        use EventKind::{Activate, Apply, Change, Collide, Damage, Heal, Remove};
        let event = self.event(&filter.event, filter.subject.as_ref());
        let kind = event.map(|(kind, _)| kind);
        let error = |message: String| Diagnostic::error(filter.event.span, message);
        match (phase, kind) {
            (Phase::Before, Some(Change)) => {
                self.report(
                    error("`Change` has only `after` rules".into())
                        .hint("only damage and healing pass through `before` rules"),
                );
            }
            (Phase::Before, Some(kind @ (Remove | Collide))) => {
                self.report(error(format!("`{}` has only `after` rules", kind.name())))
            }
            (Phase::Blocks, Some(kind)) if !matches!(kind, Activate | Apply | Damage | Heal) => {
                self.report(error("only `Activate`, `Apply`, `Damage` and `Heal` can be blocked".into()));
            }
            (Phase::Before, Some(Damage)) if filter.stage.is_none() => self.warn_of_no_stage(span),
            _ => {}
        }

        self.context = Context { event: Some((phase, kind)), ..Context::effect("a rule") };
        if phase == Phase::Blocks {
            self.context = Context { may_roll: false, place: "`blocks`", ..self.context };
        }
        let (having, lacking) = (self.tags(&filter.having), self.tags(&filter.lacking));
        let stage = filter.stage.as_ref().and_then(|stage| self.id(stage, SymbolKind::Stage));
        let when = filter.when.as_ref().map(|when| self.condition(when));
        let body = self.body(body);
        let (kind, name) = event?;
        let trigger = Trigger { phase, kind, role: if filter.is_by { Role::By } else { Role::Of } };
        Some(Rule { effect, trigger, name, having, lacking, stage, when, body, span })
    }

    fn warn_of_no_stage(&mut self, head: Span) {
        let stages = self.environment.names(SymbolKind::Stage);
        if !stages.is_empty() {
            let shown: Vec<&str> = stages.iter().take(12).map(|stage| &*stage.text).collect();
            let warning = Diagnostic::warning(head, "this rule has no stage, so it runs after every rule that has one");
            self.report(warning.hint(format!("give it one with `at`: {}", one_of(&shown))));
        }
    }
}
