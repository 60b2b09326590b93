//! This module checks and lowers effects, with their modifiers and rules.

use super::each::Layered;
use super::environment::{Aim, EffectSignature, SymbolKind, without_repeats};
use super::inherit::{Inheritable, Inherited, Slot};
use super::lower::{Context, Lowering, fold};
use crate::catalog::{
    Beat, Effect, EffectId, EffectLet, EventKind, EventName, Hearing, LocalId, Modified, ModifiedAbilities, Modifier,
    ModifierKind, Name, NameType, Phase, Role, Rule, Stacking, TagId, TagSet, TagsExpr, Trigger, Type, Unary, Variable,
};
use crate::syntax::spelling::one_of;
use crate::syntax::tree::{self, EffectLine, ExprKind, Filter, Operation, Operator, Policy};
use crate::syntax::{Diagnostic, Span};

impl Inheritable for EffectLine {
    const KIND: SymbolKind = SymbolKind::Effect;

    fn slot(&self) -> Slot<'_> {
        match self {
            Self::Says(_) => Slot::Replaces(("says", "")),
            Self::Stack { .. } => Slot::Replaces(("stack", "")),
            Self::Lasts(_) => Slot::Replaces(("lasts", "")),
            Self::Let(binding) => Slot::Replaces(("let", &binding.name.text)),
            _ => Slot::Adds,
        }
    }
}

impl Lowering<'_> {
    /// Lowers what is evaluated at each application. It comes first, because any body may apply any effect.
    pub(super) fn effect_header(
        &mut self,
        declared: &Layered<EffectLine>,
        lines: &[Inherited<EffectLine>],
    ) -> (Effect, EffectSignature) {
        let mut signature = EffectSignature::default();
        let mut effect = Effect {
            name: declared.name.clone(),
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
            presentation: self.presentation(declared),
        };
        let lets = lines.iter().filter_map(|it| match (&it.line.kind, &it.origin.kind) {
            (EffectLine::Let(binding), EffectLine::Let(origin)) => Some((binding, origin.name.span, it)),
            _ => None,
        });
        self.hide(lets.clone().map(|(binding, ..)| &binding.name), "an effect's `let` lines are evaluated in order");
        self.context = Context { has_instance: false, ..Context::effect("an effect's `let`") };
        for (index, (binding, declaration, Inherited { line, rows, .. })) in lets.enumerate() {
            self.rows.clone_from(rows);
            let outer = self.begin_reads();
            let (value, value_type) = self.bound_value(binding);
            let value = self.traced_value(outer, line.span, value);
            self.bind(&binding.name, declaration, value_type, Variable::Local(LocalId(index as u32)));
            let name = Name { text: binding.name.text.as_str().into(), span: binding.name.span };
            signature.let_indexes.insert(name.text.clone(), index);
            signature.lets.push((Name { span: declaration, ..name.clone() }, value_type));
            effect.lets.extend(value.map(|value| EffectLet { name, value }));
        }
        for Inherited { line, rows, .. } in lines {
            self.rows.clone_from(rows);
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
        signature.takes_stacks = effect.takes_stacks();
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
        for Inherited { line, rows, .. } in lines {
            self.rows.clone_from(rows);
            self.context = Context::effect("an effect");
            match &line.kind {
                EffectLine::Stack { .. } | EffectLine::Lasts(_) | EffectLine::Let(_) => {}
                EffectLine::Tags(names) => tags.extend(self.constant_names::<TagId>(names, NameType::Tag)),
                EffectLine::Says(pieces) => {
                    self.context = Context { aim: Some(Aim::Units), ..Context::effect("`says`").describing(None) };
                    effect.presentation.description = Some(self.description(Vec::new(), pieces, line.span));
                }
                EffectLine::Grants(names) => effect.grants.append(&mut self.constant_names(names, NameType::Ability)),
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
        let (subject, is_cooldown) = self.modified(modifier);
        let is_time =
            is_cooldown && matches!(modifier.operation, Operation::Add | Operation::Subtract | Operation::Override);
        let value = self.traced_number(span, |it| if is_time { it.duration(written) } else { it.number(written) });
        if matches!(modifier.operation, Operation::Increase | Operation::Reduce) {
            self.warn_of_bare_percentage(written);
        }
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
        let strongest = modifier.strongest.as_ref().and_then(|tag| self.constant_name(tag, NameType::Tag)?);
        let when = modifier.when.as_ref().map(|when| self.traced_test(span, when));
        Some(Modifier { effect, subject: subject?, kind, value, strongest, when, span })
    }

    /// Gives what a modifier changes, and whether that is cooldowns.
    fn modified(&mut self, modifier: &tree::Modifier) -> (Option<Modified>, bool) {
        let tree::Modifier { subject, pool, ability, having, lacking, .. } = modifier;
        let stat =
            self.environment.find(SymbolKind::Stat, &subject.text).filter(|symbol| symbol.kind == SymbolKind::Stat);
        let is_cooldown = subject.text == "cooldown" && stat.is_none();
        if pool.is_none() && subject.text == "cost" && stat.is_none() {
            let error = Diagnostic::error(subject.span, "a modifier of costs names its pool");
            return (self.fail(error.hint("write the pool after `cost`, as in `cost Mana - 1`")), false);
        } else if pool.is_none() && !is_cooldown {
            if let Some((stat, first)) = stat.zip(ability.iter().chain(having).chain(lacking).next()) {
                let error =
                    Diagnostic::error(first.span, "this line changes the stat `cooldown`, so it picks no abilities");
                self.report(
                    error.label(self.environment.name(stat).span, "rename this stat to change abilities' cooldowns"),
                );
            }
            return (self.id(subject, SymbolKind::Stat).map(Modified::Stat), false);
        }
        let pool = pool.as_ref().map(|pool| self.id(pool, SymbolKind::Pool));
        let ability = ability.as_ref().and_then(|ability| self.named(ability, NameType::Ability));
        let (having, lacking) = (self.tested_tags(having), self.tested_tags(lacking));
        let abilities = ModifiedAbilities { pool: pool.flatten(), ability, having, lacking };
        (Some(Modified::Abilities(Box::new(abilities))), is_cooldown)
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
        let game_event = if let Some((_, Some(EventName::Custom(event)))) = event { Some(event) } else { None };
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

        self.context = Context { event: Some((phase, kind)), game_event, ..Context::effect("a rule") };
        if phase == Phase::Blocks {
            self.context = Context { may_roll: false, place: "`blocks`", ..self.context };
        }
        let (hearing, [having, lacking], again) =
            self.within(Context { may_roll: false, place: "a filter", ..self.context }, |lowering| {
                let within = filter.within.as_ref().map(|range| lowering.traced_operand(range));
                let hearing = filter.side.map(|side| Hearing { side: lowering.side(side, span), within });
                let (tags, again) = lowering.tags_and_again(filter, phase);
                (hearing, tags, again)
            });
        let stage = filter.stage.as_ref().and_then(|stage| self.id(stage, SymbolKind::Stage));
        let outer = self.begin_reads();
        let when = filter.when.as_ref().map(|when| self.condition(when));
        let when = self.traced_when(outer, span, when);
        let body = self.body(body);
        let (kind, name) = event?;
        // A rule about `none` could meet nothing.
        let name = match (&filter.subject, kind.subject_type()) {
            (Some(subject), Some(NameType::Ability)) => {
                Some(EventName::Ability(self.constant_name(subject, NameType::Ability)??))
            }
            (Some(subject), Some(name_type)) => Some(EventName::Effect(self.constant_name(subject, name_type)??)),
            _ => name,
        };
        let trigger = Trigger { phase, kind, role: if filter.is_by { Role::By } else { Role::Of } };
        Some(Rule {
            effect,
            trigger,
            name,
            hearing,
            having,
            lacking,
            stage,
            again,
            when,
            is_filtered: false,
            body,
            span,
        })
    }

    /// Lowers a filter's `having` and `lacking`, and its `again`. Where a tag has that name, the word and its count may be
    /// two more tags.
    fn tags_and_again(&mut self, filter: &Filter, phase: Phase) -> ([TagsExpr; 2], u32) {
        let mut lists = [&filter.having, &filter.lacking].map(|list| list.iter().collect::<Vec<_>>());
        let last_list = lists.iter_mut().rfind(|list| !list.is_empty()).filter(|_| filter.stage.is_none());
        let again = match (&filter.again, last_list) {
            (Some((word, count)), Some(list)) if self.is_tag("again") && count.dotted_name().is_some() => {
                list.extend([word, count]);
                None
            }
            (Some((word, _)), _) if phase == Phase::Blocks => {
                self.fail(Diagnostic::error(word.span, "a `blocks` line runs nothing, so it has no `again`"))
            }
            (again, _) => again.as_ref().and_then(|(_, count)| {
                self.within(Context::constant("`again`"), |it| {
                    it.whole_constant(count, "the count after `again`", 0, u32::MAX.into())
                })
            }),
        };
        (lists.map(|list| self.tested_tags(list)), again.unwrap_or(0) as u32)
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
