//! This module lowers `set`, `add` and `take`, and the `with` of a `make`.

use super::Lowering;
use super::lookup::FIELD_KINDS;
use crate::catalog::{Action, Edit, Phase, Setting, Type, ValueEdit, ValueExpr, Verb};
use crate::check::environment::SymbolKind;
use crate::syntax::tree::{Builtin, Expr, Name};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    /// Lowers a `set`, an `add` or a `take`, on a `let` or on something that a unit has.
    pub(super) fn edit(
        &mut self,
        (edit, name, value): (ValueEdit, &Name, &Expr),
        on: &Option<Expr>,
        from: &Option<Expr>,
        span: Span,
    ) -> Option<Action> {
        let Some((variable, held)) = self.variable(name) else {
            return self.on_or_holder(on, span, |lowering| lowering.edit_of_unit(edit, name, value, from));
        };
        if let Some(unit) = on.as_ref().or(from.as_ref()) {
            self.report(Diagnostic::error(unit.span, "a `let` belongs to no unit, so it takes no `on` or `from`"));
        }
        Some(Action::Assign(variable, edit, self.operand_of(edit, held, value)?))
    }

    /// Lowers `set event.NAME VALUE`, or `add`.
    pub(super) fn edit_event_value(
        &mut self,
        edit: ValueEdit,
        name: &Name,
        value: &Expr,
        span: Span,
    ) -> Option<Action> {
        self.knows(Builtin::Event, span).then_some(())?;
        let Some((variable, held)) = self.event_value(name) else {
            let error = Diagnostic::error(name.span, "only a value that the event declares can be set");
            return self.fail(if name.text == "amount" {
                error.hint("`amount` and `scale` change its amount")
            } else {
                error
            });
        };
        if !matches!(self.context.event, Some((Phase::Before, _))) {
            self.report(Diagnostic::error(span, "only a `before` rule can change its event"));
        }
        Some(Action::Assign(variable, edit, self.operand_of(edit, held, value)?))
    }

    /// Lowers the value that a `let` or a field of this type is set to, or that is added to it or taken from it.
    fn operand_of(&mut self, edit: ValueEdit, held: Option<Type>, value: &Expr) -> Option<ValueExpr> {
        let held = held?;
        let error = match (edit, held) {
            (ValueEdit::Set, _) | (ValueEdit::Add, Type::Number | Type::Duration) => return self.typed(value, held),
            (_, Type::Group | Type::List(_)) => return self.members_for(value, held),
            (ValueEdit::Add, _) => {
                Diagnostic::error(value.span, format!("nothing can be added to {}", self.environment.describe(held)))
                    .hint("`add` works on a number, a duration, a group or a list; `set` replaces any value")
            }
            (ValueEdit::Take, _) => takes_from_a_list(value.span),
        };
        self.fail(error)
    }

    fn edit_of_unit(&mut self, edit: ValueEdit, name: &Name, value: &Expr, from: &Option<Expr>) -> Option<Verb> {
        let source = self.source(from);
        let kinds = [SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Link, SymbolKind::Field, SymbolKind::Variable];
        let of_number = if edit == ValueEdit::Set { Edit::Set } else { Edit::Add };
        Some(match self.setting(edit, name, value, &kinds)? {
            Setting::Field(field, value) => Verb::SetField(field, edit, value),
            _ if edit == ValueEdit::Take => return self.fail(takes_from_a_list(name.span)),
            Setting::Base(stat, value) => Verb::SetStat { stat, edit: of_number, value },
            Setting::Pool(pool, value) => Verb::SetPool { pool, edit: of_number, value, source },
            Setting::Facing(degrees) => Verb::SetFacing(of_number, degrees),
            Setting::Link(link, value) if edit == ValueEdit::Set => Verb::SetLink { link, value },
            Setting::Link(..) => {
                return self.fail(Diagnostic::error(name.span, "a link can be `set`, but not added to"));
            }
        })
    }

    /// Lowers one `NAME = VALUE` of a `make`.
    pub(super) fn opening_value(&mut self, name: &Name, value: &Expr) -> Option<Setting> {
        self.setting(ValueEdit::Set, name, value, &FIELD_KINDS)
    }

    fn setting(&mut self, edit: ValueEdit, name: &Name, value: &Expr, kinds: &[SymbolKind]) -> Option<Setting> {
        if name.text == "facing" && self.unit_field("facing").is_none() {
            self.environment.reads_facing.set(true);
            return Some(Setting::Facing(self.number(value)));
        } else if self.row_named(&name.text).is_some() {
            return self.fail(Diagnostic::error(
                name.span,
                format!("`{}` is the row of an `each`, which cannot be changed", name.text),
            ));
        }
        let Some(symbol) = self.symbol_or(name, kinds, &["facing"]) else { return self.value(value).and(None) };
        Some(match symbol.kind {
            SymbolKind::Stat => Setting::Base(symbol.id(), self.number(value)),
            SymbolKind::Link => {
                let unit = self.unit(value);
                self.warn_of_many_for_one(value, &unit);
                Setting::Link(symbol.id(), unit)
            }
            SymbolKind::Field => {
                let held = self.field_type(symbol, name);
                Setting::Field(symbol.id(), self.operand_of(edit, held, value)?)
            }
            _ => {
                let amount = self.number(value);
                self.warn_if_rounded_away(Some(symbol.id()), &amount, value.span);
                Setting::Pool(symbol.id(), amount)
            }
        })
    }
}

fn takes_from_a_list(span: Span) -> Diagnostic {
    Diagnostic::error(span, "`take` takes from a list or a group").hint("to take from a number, `add` a negative")
}
