//! This module lowers the actions that are done to units, and to `let` names.

use super::conversions::{as_group, as_text};
use super::{Lowering, fold};
use crate::catalog::{
    AbilityFilter, Action, AimExpr, Alteration, Application, EffectId, GroupExpr, Make, Movement, NameType, Named,
    NumberExpr, PoolId, Type, UnitExpr, ValueEdit, ValueExpr, Verb,
};
use crate::check::environment::{Aim, SymbolKind};
use crate::check::findings::Reference;
use crate::number::Number;
use crate::syntax::tree::{self, Binding, Builtin, Expr, Name, Path, Which};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    /// Lowers an action, or gives `None` if it has an error.
    pub fn action(&mut self, action: &tree::Action, span: Span) -> Option<Action> {
        use tree::Action as Written;
        self.probe(span);
        if self.context.is_overall() && !matches!(action, Written::Do { .. } | Written::Missing) {
            return self.fail(Diagnostic::error(span, "in `overall` the runs are over, so nothing can be done"));
        }
        match action {
            Written::Hit(hit) => self.hit(hit, span),
            Written::Raise { event, amount, tags, on, from, with } => {
                self.on(on, |lowering| lowering.raise(event, (amount.as_ref(), tags), from, with))
            }
            Written::Apply { stacks, effect: path, to, from, time, with } => self.on(to, |lowering| {
                let effect = lowering.named(path, NameType::Effect);
                // Only an effect that is written by its own name takes `with`, or is sure to stack or not.
                let written = lowering.plain_name(path, NameType::Effect);
                let known = effect.as_ref().and_then(Named::fixed).zip(written.as_ref());
                let stacks = stacks.as_ref().map(|stacks| lowering.stacks_to_apply(known, stacks));
                let (source, duration) = (lowering.source(from), time.as_ref().map(|time| lowering.duration(time)));
                if let Some(first) = with.first().filter(|_| written.is_none()) {
                    lowering.report(Diagnostic::error(
                        first.name.span,
                        "an effect that is given by a path takes no `with`",
                    ));
                }
                let values = lowering.arguments(known, with);
                Some(Verb::Apply(Box::new(Application { effect: effect?, stacks, source, duration, values })))
            }),
            Written::Remove { stacks, which, from } => self.on(from, |lowering| {
                let stacks = stacks.as_ref().map(|stacks| lowering.number(stacks));
                Some(match which {
                    Which::Named(effect) => Verb::Remove { effect: lowering.named(effect, NameType::Effect)?, stacks },
                    Which::Tagged(tag) => Verb::RemoveTagged(lowering.named(tag, NameType::Tag)?),
                })
            }),
            Written::RemoveSelf => self.knows(Builtin::This, span).then_some(Action::RemoveSelf),
            Written::Extend { effect, by, on } => self.on_or_holder(on, span, |lowering| {
                let by = lowering.time_to_move_by(by);
                Some(Verb::Extend(lowering.named(effect, NameType::Effect)?, by))
            }),
            Written::Set { adds, name, value, on, from } => self.edit((set_or_add(*adds), name, value), on, from, span),
            Written::SetEventValue { adds, name, value } => self.edit_event_value(set_or_add(*adds), name, value, span),
            Written::Take { value, from, on } => self.edit((ValueEdit::Take, from, value), on, &None, span),
            Written::Do { action, arguments } => self.call_action(action, arguments, span),
            Written::Act { is_trigger, who, ability, at } => self.on(who, |lowering| {
                let ability = lowering.named(ability, NameType::Ability);
                let (aim, ability) = (lowering.aim(ability.as_ref().and_then(Named::fixed), at), ability?);
                Some(if *is_trigger { Verb::Trigger { ability, aim } } else { Verb::Act { ability, aim } })
            }),
            Written::Recharge { which, by, on } => self.on_or_holder(on, span, |lowering| {
                let by = by.as_ref().map(|time| lowering.time_to_move_by(time));
                let which = match which {
                    Which::Named(ability) => AbilityFilter::Named(lowering.named(ability, NameType::Ability)?),
                    Which::Tagged(tag) => AbilityFilter::Tagged(lowering.named(tag, NameType::Tag)?),
                };
                Some(Verb::Recharge { which, by })
            }),
            Written::Face { who, toward } => self.on(who, |lowering| {
                lowering.require_facing("face", span);
                Some(Verb::Face(lowering.place(toward)))
            }),
            Written::Revive { who, with } => self.on(who, |lowering| {
                let (pool, amount) = (lowering.damage_pool(span), lowering.number(with));
                lowering.warn_if_rounded_away(pool, &amount, with.span);
                Some(Verb::Revive(amount))
            }),
            Written::Cue { text, on, with } => self.on_or_holder(on, span, |lowering| {
                lowering.refuse_repeats(with.iter().map(|binding| &binding.name));
                let text = as_text(lowering.typed(text, Type::Text));
                let values =
                    with.iter().filter_map(|it| Some((it.name.text.as_str().into(), lowering.value(&it.value)?)));
                Some(Verb::Cue { text, values: values.collect() })
            }),
            Written::Make { name, archetype, with, at } => self.make(name, archetype, with, at.as_ref()),
            Written::Interrupt(who) => self.on(who, |_| Some(Verb::Interrupt)),
            Written::Despawn(who) => self.on(who, |_| Some(Verb::Despawn)),
            Written::Halt(who) => self.on(who, |_| Some(Verb::Halt)),
            Written::Place { who, at } => self.on(who, |lowering| Some(Verb::Place(lowering.place(at)))),
            Written::Move { who, to, over, height } => self.on(who, |lowering| {
                let (to, duration) = (lowering.place(to), lowering.duration(over));
                Some(Verb::Move(Box::new(Movement {
                    to,
                    duration,
                    height: height.as_ref().map(|it| lowering.number(it)),
                })))
            }),
            Written::Chase { who, speed } => {
                if !self.context.has_holder() {
                    let error = Diagnostic::error(span, "`chase` moves the holder, and a play has none");
                    self.report(error.hint("use `move` or `place`, or give the unit a behaviour"));
                }
                Some(Action::Chase { toward: self.place(who), speed: self.number(speed) })
            }
            Written::Prevent => Some(Action::Alter(Alteration::Prevent)),
            Written::Scale(factor) => Some(Action::Alter(self.scale(factor, span))),
            Written::Amount(amount) => Some(Action::Alter(self.replace_amount(amount, span))),
            Written::Absorb { into, up_to } => self.absorb(into, up_to.as_ref(), span).map(Action::Alter),
            Written::Redirect { amount, to } => Some(Action::Alter(self.redirect(amount.as_ref(), to, span))),
            Written::Lasts(time) => Some(Action::Alter(self.replace_time(time, span))),
            Written::Tag(tag) => Some(Action::Alter(Alteration::Tag(self.carried_tags([tag])))),
            Written::Increase { reduces, share } => Some(Action::Alter(self.increase(*reduces, share, span))),
            Written::Extra(part) => Some(Action::Alter(self.extra(part, span))),
            Written::Convert { share, from, to } => self.conversion(share, from, to, span).map(Action::Alter),
            // These are not actions of the world, and `statement` lowers them itself.
            Written::Missing
            | Written::Let(..)
            | Written::If(..)
            | Written::For { .. }
            | Written::Repeat { .. }
            | Written::While { .. }
            | Written::Stop
            | Written::Land
            | Written::Wait { .. }
            | Written::Advance { .. }
            | Written::Save
            | Written::Load(_)
            | Written::Seed(..)
            | Written::Rolls(..)
            | Written::Expect { .. }
            | Written::Vary { .. }
            | Written::Measure { .. }
            | Written::Solve(_)
            | Written::Weigh { .. }
            | Written::Overall(..) => None,
        }
    }

    /// Lowers a verb that is done to each unit of a group.
    pub(super) fn on(&mut self, who: &Expr, verb: impl FnOnce(&mut Self) -> Option<Verb>) -> Option<Action> {
        Some(Action::On(self.group(who), self.with_it(verb)?))
    }

    /// Does as `on` does, where the line may leave out the holder.
    pub(super) fn on_or_holder(
        &mut self,
        who: &Option<Expr>,
        line: Span,
        verb: impl FnOnce(&mut Self) -> Option<Verb>,
    ) -> Option<Action> {
        if let Some(who) = who {
            return self.on(who, verb);
        }
        let verb = self.with_it(verb)?;
        if !self.context.has_holder() {
            let error = Diagnostic::error(line, "in a play, this needs `on` and a unit");
            return self.fail(error.hint("there is no `holder` here"));
        }
        Some(Action::On(GroupExpr::One(UnitExpr::Holder), verb))
    }

    pub(super) fn source(&mut self, from: &Option<Expr>) -> UnitExpr {
        match from {
            Some(from) => self.unit(from),
            None if self.context.has_holder() => UnitExpr::Holder,
            None => UnitExpr::None,
        }
    }

    pub(super) fn damage_pool(&mut self, line: Span) -> Option<PoolId> {
        if self.environment.damage.is_none() && !self.environment.has_missing_file {
            let error = Diagnostic::error(line, "the catalog has no `damage` line, so this has no pool to change");
            self.report(error.hint("name the pool with a line such as `damage Health`"));
        }
        self.environment.damage?
    }

    pub fn warn_if_rounded_away(&mut self, pool: Option<PoolId>, amount: &NumberExpr, span: Span) {
        if let Some(pool) = pool.filter(|&pool| self.environment.whole_pools[pool])
            && let Some(amount) = fold::constant(amount)
            && amount != Number::ZERO
            && amount.round() == Ok(Number::ZERO)
        {
            let name = &self.environment.names(SymbolKind::Pool)[pool.0 as usize];
            let warning = Diagnostic::warning(span, format!("`{name}` rounds this {amount} to 0"));
            self.report(warning.label(name.span, "it is a `whole` pool"));
        }
    }

    /// Lowers the `by` of a `recharge` or an `extend`.
    fn time_to_move_by(&mut self, written: &Expr) -> NumberExpr {
        let ticks = self.duration(written);
        self.warn_of_part_of_a_tick(written, &ticks);
        ticks
    }

    fn stacks_to_apply(&mut self, effect: Option<(EffectId, &Name)>, stacks: &Expr) -> NumberExpr {
        if let Some((_, name)) = effect.filter(|&(effect, _)| !self.environment.effects[effect].takes_stacks) {
            let error = Diagnostic::error(stacks.span, format!("`{}` does not stack, so it takes no count", name.text));
            self.report(error.hint("give it `stack add` or `stack separate`"));
        }
        self.number(stacks)
    }

    /// Lowers what follows the `with` of an `apply`.
    fn arguments(&mut self, effect: Option<(EffectId, &Name)>, with: &[Binding]) -> Vec<(u32, ValueExpr)> {
        self.refuse_repeats(with.iter().map(|binding| &binding.name));
        if let Some((probe, (effect, _))) = effect.and_then(|(_, name)| self.probe(name.span)).zip(effect) {
            probe.applied = Some(effect);
        }
        let lower = |Binding { name, value, .. }: &Binding| match effect
            .and_then(|(effect, _)| self.effect_let(effect, name))
        {
            Some((index, Some(value_type))) => Some((index, self.typed(value, value_type)?)),
            _ => self.value(value).and(None),
        };
        with.iter().filter_map(lower).collect()
    }

    /// Finds a `let` of an effect. Its type is absent if its value has an error.
    pub(super) fn effect_let(&mut self, effect: EffectId, name: &Name) -> Option<(u32, Option<Type>)> {
        let signature = &self.environment.effects[effect];
        let Some(&index) = signature.let_indexes.get(name.text.as_str()) else {
            let effect = self.environment.name_of(NameType::Effect, effect.0);
            let error = Diagnostic::error(name.span, format!("`{effect}` has no `let {}`", name.text));
            let meant = self.findings.closest(&name.text, signature.lets.iter().map(|(name, _)| &*name.text));
            return self.fail(meant.into_iter().fold(error, Diagnostic::suggest));
        };
        let (declaration, value_type) = (signature.lets[index].0.span, signature.lets[index].1);
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Variable,
            value_type,
        });
        Some((index as u32, value_type))
    }

    /// Lowers what follows the `at` of an `act`. If the ability is not known until it runs, a point is told by its type.
    fn aim(&mut self, ability: Option<crate::catalog::AbilityId>, at: &[Expr]) -> AimExpr {
        match (ability.map(|ability| self.environment.aims[ability]), at) {
            (Some(Aim::Point), [point]) => AimExpr::Point(self.place(point)),
            (None, [only]) => match self.value_for(only, Some(Type::Group)) {
                place @ Some(ValueExpr::Point(_) | ValueExpr::Number(_)) => AimExpr::Point(self.as_place(place, only)),
                units => AimExpr::Units(vec![as_group(units.and_then(|units| self.coerce(units, only, Type::Group)))]),
            },
            _ => AimExpr::Units(at.iter().map(|target| self.group(target)).collect()),
        }
    }

    fn make(&mut self, name: &Name, archetype: &Path, with: &[Binding], at: Option<&Expr>) -> Option<Action> {
        self.refuse_repeats(with.iter().map(|binding| &binding.name));
        let archetype = self.named(archetype, NameType::Archetype);
        let settings = with.iter().filter_map(|it| self.opening_value(&it.name, &it.value)).collect();
        let at = at.map(|place| self.place(place));
        let local = self.declare_local(name, name.span, Some(Type::Unit));
        Some(Action::Make(Box::new(Make {
            name: name.text.as_str().into(),
            local,
            archetype: archetype?,
            settings,
            at,
        })))
    }
}

fn set_or_add(adds: bool) -> ValueEdit {
    if adds { ValueEdit::Add } else { ValueEdit::Set }
}
