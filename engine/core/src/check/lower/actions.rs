//! This module lowers the actions that are done to units, and to `let` names.

use rustc_hash::FxHashMap;

use super::context::Owner;
use super::conversions::{as_number, as_text, describe};
use super::lookup::FIELD_KINDS;
use super::operators::quantity;
use super::values::read;
use super::{BUILT_IN_EVENTS, Lowering, fold};
use crate::catalog::{
    AbilityFilter, Action, AimExpr, Alteration, Application, Binary, Edit, EffectId, GroupExpr, Make, Movement,
    NumberExpr, PoolId, Sending, Setting, TagId, Type, UnitExpr, ValueExpr, Variable, Verb,
};
use crate::check::environment::{Aim, SymbolKind};
use crate::check::findings::Reference;
use crate::number::Number;
use crate::syntax::tree::{self, Binding, Builtin, Expr, ExprKind, Name, Which};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    /// Lowers an action, or gives `None` if it has an error.
    pub fn action(&mut self, action: &tree::Action, span: Span) -> Option<Action> {
        use tree::Action as Written;
        self.probe(span);
        match action {
            Written::Hit { heals, amount, tags, to, from } => {
                let pool = self.damage_pool(span);
                if !heals
                    && from.is_none()
                    && self.context.owner == Owner::Effect
                    && matches!(*to.kind, ExprKind::Builtin(Builtin::Holder))
                {
                    self.report(credits_the_victim(span));
                }
                self.on(to, |lowering| {
                    let (number, tags) = (lowering.number(amount), lowering.tags(tags));
                    lowering.warn_if_rounded_away(pool, &number, amount.span);
                    let sending = lowering.sending(number, tags, from);
                    Some(if *heals { Verb::Heal(sending) } else { Verb::Deal(sending) })
                })
            }
            Written::Raise { event, amount, tags, on, from } => {
                self.on(on, |lowering| lowering.raise(event, amount.as_ref(), tags, from))
            }
            Written::Apply { stacks, effect, to, from, time, with } => self.on(to, |lowering| {
                let id = lowering.id(effect, SymbolKind::Effect);
                let stacks = stacks.as_ref().map(|stacks| lowering.stacks_to_apply(id, effect, stacks));
                let (source, duration) = (lowering.source(from), time.as_ref().map(|time| lowering.duration(time)));
                let values = lowering.arguments(id, effect, with);
                Some(Verb::Apply(Box::new(Application { effect: id?, stacks, source, duration, values })))
            }),
            Written::Remove { stacks, which, from } => self.on(from, |lowering| {
                let stacks = stacks.as_ref().map(|stacks| lowering.number(stacks));
                Some(match which {
                    Which::Named(effect) => Verb::Remove { effect: lowering.id(effect, SymbolKind::Effect)?, stacks },
                    Which::Tagged(tag) => Verb::RemoveTagged(lowering.tag(tag)?),
                })
            }),
            Written::RemoveSelf => self.knows(Builtin::This, span).then_some(Action::RemoveSelf),
            Written::Set { adds, name, value, on, from } => {
                let edit = if *adds { Edit::Add } else { Edit::Set };
                match self.variable(name) {
                    Some(variable) => self.assign(variable, edit, value, on.as_ref().or(from.as_ref())),
                    None => self.on_or_holder(on, span, |lowering| lowering.set_field(name, edit, value, from)),
                }
            }
            Written::Act { who, ability, at } => self.on(who, |lowering| lowering.act(ability, at)),
            Written::Recharge { which, by, on } => self.on_or_holder(on, span, |lowering| {
                let by = by.as_ref().map(|time| lowering.duration(time));
                let which = match which {
                    Which::Named(ability) => AbilityFilter::Named(lowering.id(ability, SymbolKind::Ability)?),
                    Which::Tagged(tag) => AbilityFilter::Tagged(lowering.tag(tag)?),
                };
                Some(Verb::Recharge { which, by })
            }),
            Written::Revive { who, with } => self.on(who, |lowering| {
                let (pool, amount) = (lowering.damage_pool(span), lowering.number(with));
                lowering.warn_if_rounded_away(pool, &amount, with.span);
                Some(Verb::Revive(amount))
            }),
            Written::Cue { text, on, with } => self.on_or_holder(on, span, |lowering| {
                lowering.refuse_repeats(with);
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
            Written::Tag(tag) => Some(Action::Alter(Alteration::Tag(self.environment.tag_set([self.tag(tag)?])))),
            // These are not actions of the world, and `statement` lowers them itself.
            Written::Missing
            | Written::Let(..)
            | Written::If(..)
            | Written::For { .. }
            | Written::Repeat { .. }
            | Written::Stop
            | Written::Wait { .. }
            | Written::Advance { .. }
            | Written::Save
            | Written::Seed(..)
            | Written::Rolls(..)
            | Written::Expect { .. }
            | Written::Vary { .. }
            | Written::Measure(..)
            | Written::Overall(..) => None,
        }
    }

    /// Lowers a verb that is done to each unit of a group.
    fn on(&mut self, who: &Expr, verb: impl FnOnce(&mut Self) -> Option<Verb>) -> Option<Action> {
        Some(Action::On(self.group(who), self.with_it(verb)?))
    }

    /// Does as `on` does, where the line may leave out the holder.
    fn on_or_holder(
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

    fn source(&mut self, from: &Option<Expr>) -> UnitExpr {
        match from {
            Some(from) => self.unit(from),
            None if self.context.has_holder() => UnitExpr::Holder,
            None => UnitExpr::None,
        }
    }

    fn sending(&mut self, amount: NumberExpr, tags: Vec<TagId>, from: &Option<Expr>) -> Sending {
        Sending { amount, tags: self.environment.tag_set(tags), source: self.source(from) }
    }

    fn damage_pool(&mut self, line: Span) -> Option<PoolId> {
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

    fn raise(&mut self, event: &Name, amount: Option<&Expr>, tags: &[Name], from: &Option<Expr>) -> Option<Verb> {
        let first_tag =
            amount.and_then(dotted_name).filter(|name| self.environment.find(SymbolKind::Tag, &name.text).is_some());
        let amount = amount.filter(|_| first_tag.is_none()).map_or(fold::ZERO, |amount| self.number(amount));
        let tags = first_tag.iter().chain(tags).filter_map(|tag| self.tag(tag)).collect();
        let sending = self.sending(amount, tags, from);
        if BUILT_IN_EVENTS.iter().any(|kind| kind.name() == event.text) {
            let error = Diagnostic::error(event.span, format!("`{}` is raised by the engine alone", event.text));
            return self.fail(error.hint("`raise` is for events that the catalog declares with `event`"));
        }
        Some(Verb::Raise(self.id(event, SymbolKind::Event)?, sending))
    }

    fn stacks_to_apply(&mut self, effect: Option<EffectId>, name: &Name, stacks: &Expr) -> NumberExpr {
        if effect.is_some_and(|effect| !self.environment.effects[effect].takes_stacks) {
            let error = Diagnostic::error(stacks.span, format!("`{}` does not stack, so it takes no count", name.text));
            self.report(error.hint("give it `stack add` or `stack separate`"));
        }
        self.number(stacks)
    }

    /// Lowers what follows the `with` of an `apply`.
    fn arguments(&mut self, effect: Option<EffectId>, effect_name: &Name, with: &[Binding]) -> Vec<(u32, ValueExpr)> {
        self.refuse_repeats(with);
        if let Some(probe) = self.probe(effect_name.span) {
            probe.applied = effect;
        }
        let signature = effect.map(|effect| &self.environment.effects[effect]);
        let lower = |Binding { name, value: written }: &Binding| {
            let (value, signature) = (self.value(written), signature?);
            let Some(&index) = signature.let_indexes.get(name.text.as_str()) else {
                let error = Diagnostic::error(name.span, format!("`{}` has no `let {}`", effect_name.text, name.text));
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
            Some((index as u32, self.coerce(value?, written, value_type?)?))
        };
        with.iter().filter_map(lower).collect()
    }

    fn refuse_repeats(&mut self, with: &[Binding]) {
        let mut seen = FxHashMap::default();
        for Binding { name, .. } in with {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report(
                    Diagnostic::error(name.span, format!("`{}` is given twice", name.text)).label(first, "first here"),
                );
            }
        }
    }

    /// Lowers `set` or `add` on a `let`.
    fn assign(
        &mut self,
        (variable, held): (Variable, Option<Type>),
        edit: Edit,
        value: &Expr,
        unit: Option<&Expr>,
    ) -> Option<Action> {
        if let Some(unit) = unit {
            self.report(Diagnostic::error(unit.span, "a `let` belongs to no unit, so it takes no `on` or `from`"));
        }
        let Some(held) = held else { return self.value(value).and(None) };
        Some(match (edit, held) {
            (Edit::Set, _) => Action::Assign(variable, self.typed(value, held)?),
            (Edit::Add, Type::Group) => Action::Append(variable, self.group(value)),
            (Edit::Add, Type::Number | Type::Duration) => {
                let (old, more) = (as_number(Some(read(variable, held))), as_number(self.typed(value, held)));
                Action::Assign(variable, quantity(held, fold::binary(Binary::Add, old, more)))
            }
            (Edit::Add, _) => {
                let error = Diagnostic::error(value.span, format!("nothing can be added to {}", describe(held)));
                return self
                    .fail(error.hint("`add` works on a number, a duration or a group; `set` replaces any value"));
            }
        })
    }

    /// Lowers `set` or `add` on a stat, a pool or a link.
    fn set_field(&mut self, name: &Name, edit: Edit, value: &Expr, from: &Option<Expr>) -> Option<Verb> {
        let source = self.source(from);
        let kinds = [SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Link, SymbolKind::Variable];
        Some(match self.setting(name, value, &kinds)? {
            Setting::Base(stat, value) => Verb::SetStat { stat, edit, value },
            Setting::Pool(pool, value) => Verb::SetPool { pool, edit, value, source },
            Setting::Link(link, value) if edit == Edit::Set => Verb::SetLink { link, value },
            Setting::Link(..) => {
                return self.fail(Diagnostic::error(name.span, "a link can be `set`, but not added to"));
            }
        })
    }

    fn setting(&mut self, name: &Name, value: &Expr, kinds: &[SymbolKind]) -> Option<Setting> {
        let Some(symbol) = self.symbol(name, kinds) else { return self.value(value).and(None) };
        Some(match symbol.kind {
            SymbolKind::Stat => Setting::Base(symbol.id(), self.number(value)),
            SymbolKind::Link => Setting::Link(symbol.id(), self.unit(value)),
            _ => {
                let amount = self.number(value);
                self.warn_if_rounded_away(Some(symbol.id()), &amount, value.span);
                Setting::Pool(symbol.id(), amount)
            }
        })
    }

    fn act(&mut self, ability: &Name, at: &[Expr]) -> Option<Verb> {
        let Some(ability) = self.id(ability, SymbolKind::Ability) else {
            at.iter().for_each(|target| drop(self.value(target)));
            return None;
        };
        let aim = match (self.environment.aims[ability], at) {
            (Aim::Point, [point]) => AimExpr::Point(self.place(point)),
            _ => AimExpr::Units(at.iter().map(|target| self.group(target)).collect()),
        };
        Some(Verb::Act { ability, aim })
    }

    fn make(&mut self, name: &Name, archetype: &Name, with: &[Binding], at: Option<&Expr>) -> Option<Action> {
        self.refuse_repeats(with);
        let archetype = self.id(archetype, SymbolKind::Archetype);
        let settings = with.iter().filter_map(|it| self.setting(&it.name, &it.value, &FIELD_KINDS)).collect();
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

fn credits_the_victim(line: Span) -> Diagnostic {
    Diagnostic::warning(line, "with no `from`, this damage is credited to its victim")
        .hint("add `from source` to credit whoever applied the effect, or `from holder` if that is meant")
        .fix("Add `from source`", Span { start: line.end, ..line }, " from source")
}

/// Gives `Element.Fire`, where it was read as a field of a name.
fn dotted_name(expr: &Expr) -> Option<Name> {
    let text = match &*expr.kind {
        ExprKind::Name(name) => name.text.clone(),
        ExprKind::Field(before, name) => format!("{}.{}", dotted_name(before)?.text, name.text),
        _ => return None,
    };
    (text.len() as u32 == expr.span.end - expr.span.start).then_some(Name { text, span: expr.span })
}
