//! This module lowers lists, and the forms that work on them.

use super::conversions::{as_group, as_unit, widen};
use super::operators::quantity;
use super::{Lowering, fold};
use crate::catalog::{Condition, DynamicExpr, GroupExpr, Least, ListOperation, NameType, NumberExpr, Type, ValueExpr};
use crate::syntax::tree::{Expr, ExprKind};
use crate::syntax::{Diagnostic, Span};

fn of_list(result: Type, list: ValueExpr, operation: ListOperation) -> ValueExpr {
    ValueExpr::typed(result, DynamicExpr::OfList(Box::new((list, operation))))
}

impl Lowering<'_> {
    /// Lowers a list or a group. A unit stands for a group of one.
    pub(super) fn list(&mut self, expr: &Expr, wanted: Option<Type>) -> Option<ValueExpr> {
        let value = self.value_for(expr, wanted)?;
        self.as_list(value, expr)
    }

    fn as_list(&mut self, value: ValueExpr, expr: &Expr) -> Option<ValueExpr> {
        match value.value_type() {
            Type::List(_) => Some(value),
            Type::Unit | Type::Group => self.coerce(value, expr, Type::Group),
            found => self.fail(Diagnostic::error(
                expr.span,
                format!("expected a list or a group, found {}", self.environment.describe(found)),
            )),
        }
    }

    /// Lowers `[a, b, c]`.
    pub(super) fn written_list(&mut self, members: &[Expr], wanted: Option<Type>, span: Span) -> Option<ValueExpr> {
        let wanted_member = wanted.map(Type::member);
        let values = self.values(members, wanted_member);
        if let Some((nested, _)) =
            values.iter().find(|(_, value)| matches!(value, Some(ValueExpr::Dynamic(Type::List(_), _))))
        {
            return self.fail(Diagnostic::error(nested.span, "lists do not nest").hint("`+` joins two lists"));
        }
        let types = values.iter().filter_map(|(_, value)| Some(value.as_ref()?.value_type().member()));
        let member_type = match (types.reduce(widen), wanted_member) {
            (Some(found), Some(wanted)) if widen(found, wanted) == wanted && found != Type::Number => wanted,
            (Some(found), _) => found,
            (None, _) if !members.is_empty() => return None,
            (None, Some(wanted)) => wanted,
            (None, None) => {
                let error = Diagnostic::error(span, "nothing here says what this list is of");
                return self.fail(error.hint("give the type, as in `let struck: group = []`"));
            }
        };
        let members = self.coerce_all(values, member_type)?;
        let list = ValueExpr::typed(member_type.list(), DynamicExpr::List(member_type.list(), members));
        Some(self.try_evaluate(&list).map_or(list, ValueExpr::constant))
    }

    /// Lowers `L[N]`, or `Table[name]`.
    pub(super) fn index(&mut self, list: &Expr, place: &Expr) -> Option<ValueExpr> {
        let table = self.table_named(list);
        let lowered = self.list(list, None);
        if let (Some(table), ExprKind::Name(name)) = (table, &*place.kind)
            && self.own_value(&name.text).is_none()
            && let Some(name_type) = self.declared_types(&name.text).last()
        {
            // It finds the same row whichever of the things of that name is meant.
            let name = self.declared_name(name, name_type)?;
            return Some(self.namesake(name, name_type, NameType::Row(table)));
        }
        if let (Some(table), ExprKind::Text(key)) = (table, &*place.kind) {
            let rows = &self.environment.tables[table].rows.list;
            let error = Diagnostic::error(place.span, "a row is picked by its name, not by a text");
            return self.fail(match (0..).zip(rows).find(|(_, row)| *row.key == **key) {
                Some((row, _)) => {
                    let name = &self.environment.name_of(NameType::Row(table), row).text;
                    let brackets = Span { start: list.span.end, end: place.span.end + 1, ..place.span };
                    error.fix(format!("Change to `.{name}`"), brackets, format!(".{name}"))
                }
                None => error,
            });
        }
        let is_constant = matches!(&*list.kind, ExprKind::Name(name) if self.scope.type_of(&name.text).is_none());
        let (value, list) = (self.value_for(place, table.is_none().then_some(Type::Number))?, lowered?);
        if let (Some(table), Type::Name(name_type)) = (table, value.value_type()) {
            return Some(self.namesake(value, name_type, NameType::Row(table)));
        }
        let number = super::conversions::as_number(Some(self.coerce(value, place, Type::Number)?));
        if fold::constant(&number).is_some_and(|number| number.count() == 0) {
            self.report(Diagnostic::warning(place.span, "a list's members are counted from 1").suggest("1"));
        } else if let ExprKind::Number(written) = *place.kind
            && let Some(count) = self.try_evaluate(&list).filter(|_| is_constant).map(|list| list.members().len())
            && written.count() > count as i64
        {
            self.report(Diagnostic::warning(place.span, format!("the list ends at {count}, so this is a fault")));
        }
        Some(of_list(list.value_type().member(), list, ListOperation::At(number)))
    }

    /// Lowers `L where COND`.
    pub(super) fn filtered(
        &mut self,
        list: &Expr,
        condition: &Expr,
        wanted: Option<Type>,
        span: Span,
    ) -> Option<ValueExpr> {
        if matches!(&*list.kind, ExprKind::Name(name) if name.text == "anything" && self.own_value("anything").is_none())
        {
            return self.anything(Some(condition), span);
        }
        // A table's rows keep their cells for the condition, whatever they are then to stand for.
        let list = self.list(list, wanted.filter(|_| matches!(*list.kind, ExprKind::List(_))))?;
        let condition = self.with_member(list.value_type().member(), |lowering| lowering.condition(condition));
        Some(of_list(list.value_type(), list, ListOperation::Where(condition)))
    }

    /// Lowers `L + M`, given its two sides.
    pub(super) fn join(&mut self, sides: Vec<(&Expr, Option<ValueExpr>)>) -> Option<ValueExpr> {
        let types: Vec<_> =
            sides.iter().map(|(_, value)| value.as_ref().map(ValueExpr::value_type)).collect::<Option<_>>()?;
        if let Some(((member, _), _)) = sides.iter().zip(&types).find(|(_, value_type)| !value_type.is_list()) {
            let error = Diagnostic::error(member.span, "`+` joins two lists, and this is one member");
            return self.fail(error.suggest(&format!("[{}]", self.sources.text(member.span))));
        }
        let list_type = types.into_iter().reduce(widen)?;
        let [first, second] = self.coerce_all(sides, list_type)?.try_into().ok()?;
        Some(of_list(list_type, first, ListOperation::Join(second)))
    }

    /// Lowers `v in L`.
    pub(super) fn contains(&mut self, member: &Expr, list: &Expr) -> Option<ValueExpr> {
        Some(match self.member_and_list(member, list)? {
            (member @ ValueExpr::Unit(_), list) => {
                ValueExpr::Truth(Condition::In(as_unit(Some(member)), Box::new(as_group(Some(list)))))
            }
            (member, list) => of_list(Type::Truth, list, ListOperation::Contains(member)),
        })
    }

    /// Lowers a value and a list to look for it in. Each wants the other's type.
    fn member_and_list(&mut self, member: &Expr, list: &Expr) -> Option<(ValueExpr, ValueExpr)> {
        let (value, values) = if self.vagueness(member) < self.vagueness(list) {
            let value = self.value(member);
            let values = self.list(list, value.as_ref().map(|value| value.value_type().list()));
            (value, values)
        } else {
            let values = self.list(list, None);
            (self.value_for(member, values.as_ref().map(|values| values.value_type().member())), values)
        };
        let (value, values) = (value?, values?);
        let member_type = match (values.value_type().member(), value.value_type()) {
            (row @ Type::Name(_), name @ Type::Name(_)) => widen(row, name),
            (member_type, _) => member_type,
        };
        Some((self.coerce(value, member, member_type)?, self.coerce(values, list, member_type.list())?))
    }

    /// Lowers a call of a function on lists, which has the right number of arguments.
    pub(super) fn list_function(
        &mut self,
        function: &str,
        arguments: &[Expr],
        wanted: Option<Type>,
    ) -> Option<ValueExpr> {
        let hint = |list: &Expr| wanted.map(Type::list).filter(|_| matches!(*list.kind, ExprKind::List(_)));
        Some(match (function, arguments) {
            ("range", [from, to]) => ValueExpr::typed(
                Type::Number.list(),
                DynamicExpr::Range(Box::new([self.number(from), self.number(to)])),
            ),
            ("count", [list]) => match self.list(list, None)? {
                ValueExpr::Group(group) => ValueExpr::Number(NumberExpr::Count(Box::new(group))),
                list => of_list(Type::Number, list, ListOperation::Count),
            },
            ("index", [member, list]) => {
                let (member, list) = self.member_and_list(member, list)?;
                of_list(Type::Number, list, ListOperation::IndexOf(member))
            }
            ("first", [count, list]) => {
                let (count, list) = (self.number(count), self.list(list, hint(list))?);
                of_list(list.value_type(), list, ListOperation::First(count))
            }
            ("least" | "most", [count, list, key]) => {
                let (count, list) = (self.number(count), self.list(list, hint(list))?);
                let (_, key) = self.with_member(list.value_type().member(), |lowering| lowering.quantity(key))?;
                match list {
                    ValueExpr::Group(group) if function == "least" => {
                        ValueExpr::Group(GroupExpr::Least(Box::new(Least { count, group, key })))
                    }
                    list => of_list(
                        list.value_type(),
                        list,
                        ListOperation::Sorted { count, key, is_descending: function == "most" },
                    ),
                }
            }
            ("sum" | "product", [written, term @ ..]) => {
                let list = self.list(written, Some(Type::Number.list()).filter(|_| term.is_empty()))?;
                let (term_type, term) = self.term(&list, written, term.first())?;
                if function == "product" && term_type == Type::Duration {
                    return self.fail(Diagnostic::error(written.span, "a duration cannot be multiplied by a duration"));
                }
                let operation = if function == "sum" { ListOperation::Sum(term) } else { ListOperation::Product(term) };
                quantity(term_type, NumberExpr::Dynamic(Box::new(DynamicExpr::OfList(Box::new((list, operation))))))
            }
            ("choose", [list, weight @ ..]) => {
                let list = self.list(list, hint(list))?;
                let member_type = list.value_type().member();
                let weight =
                    weight.first().map(|weight| self.with_member(member_type, |lowering| lowering.number(weight)));
                of_list(
                    member_type,
                    list,
                    ListOperation::Choose(weight.unwrap_or(NumberExpr::Constant(crate::number::Number::ONE))),
                )
            }
            (_, arguments) => {
                let list = self.list(arguments.first()?, hint(arguments.first()?))?;
                of_list(list.value_type(), list, ListOperation::Shuffled)
            }
        })
    }

    /// Lowers what a `sum` or a `product` takes of each member, which is the member itself if nothing is written.
    fn term(&mut self, list: &ValueExpr, written: &Expr, term: Option<&Expr>) -> Option<(Type, NumberExpr)> {
        match (list.value_type().member(), term) {
            (member_type, Some(term)) => self.with_member(member_type, |lowering| lowering.quantity(term)),
            (member_type @ (Type::Number | Type::Duration), None) => {
                Some((member_type, NumberExpr::Dynamic(Box::new(DynamicExpr::Member))))
            }
            (member_type, None) => {
                let message = format!("each member is {}, which is no number", self.environment.describe(member_type));
                self.fail(
                    Diagnostic::error(written.span, message)
                        .hint("say what to take of each, as in `sum(allies, it.Power)`"),
                )
            }
        }
    }

    /// Lowers what is added to a list or taken from it, as a list of its type. It may be written as one member.
    pub(super) fn members_for(&mut self, expr: &Expr, list_type: Type) -> Option<ValueExpr> {
        let value = self.value_for(expr, Some(list_type.member()))?;
        if value.value_type().is_list() || list_type == Type::Group {
            return self.coerce(value, expr, list_type);
        }
        let list = ValueExpr::Dynamic(
            list_type,
            DynamicExpr::List(list_type, vec![self.coerce(value, expr, list_type.member())?]),
        );
        Some(self.try_evaluate(&list).map_or(list, ValueExpr::constant))
    }
}
