//! This module lowers what follows a dot: what a unit, a point, a row, an instance or an event has.

use super::conversions::{as_dynamic, as_point, as_unit};
use super::lookup::FIELD_KINDS;
use super::values::read;
use super::{Context, Lowering, fold};
use crate::catalog::{
    Axis, DynamicExpr, EventField, EventKind, NameType, NumberExpr, PointExpr, TableId, Type, UnitExpr, Value,
    ValueExpr, Variable,
};
use crate::check::declare::{PLACE_FIELDS, UNIT_FIELDS};
use crate::check::environment::{Symbol, SymbolKind};
use crate::check::findings::{Receiver, Reference};
use crate::syntax::spelling::one_of;
use crate::syntax::tree::{Builtin, Expr, ExprKind, Name};
use crate::syntax::{Diagnostic, Span};

/// Gives the names of all that an event has without declaring it.
pub fn event_fields<'a>() -> impl Iterator<Item = &'a str> {
    ["target", "source"]
        .into_iter()
        .chain(Context::EVENT_NUMBERS.map(|(word, _)| word))
        .chain(["ability", "point", "effect"])
}

impl Lowering<'_> {
    /// Lowers a field after a dot, such as `holder.Health`.
    pub(super) fn field(&mut self, receiver: &Expr, name: &Name) -> Option<ValueExpr> {
        if let ExprKind::Builtin(builtin @ (Builtin::This | Builtin::Event)) = *receiver.kind {
            self.knows(builtin, receiver.span).then_some(())?;
            return if builtin == Builtin::This { self.instance_field(name) } else { self.event_field(name) };
        }
        if let Some(table) = self.table_named(receiver) {
            self.value(receiver);
            return self.row(table, name);
        }
        let value = self.value(receiver)?;
        let found = value.value_type();
        if let Type::Name(NameType::Row(table)) = found {
            return self.cell(as_dynamic(Some(value)), table, name);
        }
        if !matches!(found, Type::Unit | Type::Group | Type::Point) {
            let error =
                Diagnostic::error(name.span, format!("{} has no `.{}`", self.environment.describe(found), name.text));
            return self.fail(match found {
                Type::List(_) => error.hint("pick one member first, as in `[1]`"),
                Type::Name(_) => error
                    .hint(format!("to read its row of a table, write `Table[{}]`", self.sources.text(receiver.span))),
                _ => error,
            });
        }
        self.note_receiver(name, if found == Type::Point { Receiver::Point } else { Receiver::Unit });
        let axis = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)].into_iter().find(|(word, _)| *word == name.text);
        if axis.is_some() || name.text == "position" {
            let point = as_point(self.coerce(value, receiver, Type::Point));
            return Some(match axis {
                Some((_, axis)) => ValueExpr::Number(fold::number(NumberExpr::Coordinate(axis, Box::new(point)))),
                None => ValueExpr::Point(point),
            });
        } else if found == Type::Point {
            return self.no_such_field("a point", name, &["x", "y", "z"]);
        }
        let unit = as_unit(self.coerce(value, receiver, Type::Unit));
        if name.text == "home" {
            return Some(ValueExpr::Point(PointExpr::Home(unit)));
        }
        let of_unit = |name_type, dynamic| Some(ValueExpr::Dynamic(name_type, dynamic));
        match name.text.as_str() {
            _ if self.unit_field(&name.text).is_some() => {}
            "facing" => {
                self.environment.reads_facing.set(true);
                return Some(ValueExpr::Number(NumberExpr::Facing(unit)));
            }
            "archetype" => return of_unit(Type::Name(NameType::Archetype), DynamicExpr::Archetype(unit)),
            "abilities" => return of_unit(Type::Name(NameType::Ability).list(), DynamicExpr::Abilities(unit)),
            "effects" => return of_unit(Type::Name(NameType::Effect).list(), DynamicExpr::Effects(unit)),
            _ => {}
        }
        let symbol = self.symbol_or(name, &FIELD_KINDS, &[&PLACE_FIELDS[..], &UNIT_FIELDS].concat())?;
        Some(match symbol.kind {
            SymbolKind::Stat => ValueExpr::Number(NumberExpr::Stat(unit, symbol.id())),
            SymbolKind::Pool => ValueExpr::Number(NumberExpr::Pool(unit, symbol.id())),
            SymbolKind::Field => {
                ValueExpr::typed(self.field_type(symbol, name)?, DynamicExpr::Field(unit, symbol.id()))
            }
            _ => ValueExpr::Unit(UnitExpr::Link(Box::new(unit), symbol.id())),
        })
    }

    /// Finds the stat, pool, link or field of this name.
    pub(super) fn unit_field(&self, name: &str) -> Option<Symbol> {
        self.environment.find(SymbolKind::Stat, name).filter(|symbol| FIELD_KINDS.contains(&symbol.kind))
    }

    pub(super) fn field_type(&mut self, field: Symbol, name: &Name) -> Option<Type> {
        self.environment.fields[field.id()].as_ref().map(Value::value_type).or_else(|| self.unchecked(name))
    }

    /// Reports a use of facing in a catalog where something else has that name.
    pub(super) fn require_facing(&mut self, word: &str, span: Span) {
        self.environment.reads_facing.set(true);
        if let Some(symbol) = self.unit_field("facing") {
            let error = Diagnostic::error(
                span,
                format!("`{word}` cannot be used beside {} named `facing`", symbol.kind.described()),
            );
            self.report(error.label(
                self.environment.name(symbol).span,
                "rename this, so that it does not hide which way a unit faces",
            ));
        }
    }

    /// Gives the table that is all of an expression.
    pub(super) fn table_named(&self, expr: &Expr) -> Option<TableId> {
        let ExprKind::Name(name) = &*expr.kind else { return None };
        self.environment.find(SymbolKind::Table, &name.text).filter(|it| it.kind == SymbolKind::Table).map(Symbol::id)
    }

    /// Lowers `Table.Row`.
    fn row(&mut self, table: TableId, name: &Name) -> Option<ValueExpr> {
        self.note_receiver(name, Receiver::Table(table));
        let (environment, name_type) = (self.environment, NameType::Row(table));
        let Some(row) = environment.find_name(name_type, &name.text) else {
            let title = environment.type_name(Type::Name(name_type));
            let error = Diagnostic::error(name.span, format!("`{title}` has no row `{}`", name.text));
            let is_column =
                environment.tables[table].table.iter().flat_map(|it| &it.columns).any(|it| *it.name.text == name.text);
            return match self.findings.closest(&name.text, environment.names_of(name_type).map(|row| &*row.text)) {
                _ if environment.has_missing_file => None,
                _ if is_column => self
                    .fail(error.hint(format!("that is a column: pick a row first, as in `{title}[1].{}`", name.text))),
                meant => self.fail(meant.into_iter().fold(error, Diagnostic::suggest)),
            };
        };
        let (declaration, value_type) = (environment.name_of(name_type, row).span, Some(Type::Name(name_type)));
        self.findings.references.push(Reference { span: name.span, declaration, kind: SymbolKind::Row, value_type });
        Some(ValueExpr::constant(Value::Name(name_type, Some(row))))
    }

    /// Lowers `row.Column`.
    fn cell(&mut self, row: DynamicExpr, table: TableId, name: &Name) -> Option<ValueExpr> {
        self.note_receiver(name, Receiver::Row(table));
        let Some(table) = &self.environment.tables[table].table else { return self.unchecked(name) };
        let Some(index) = table.columns.iter().position(|column| *column.name.text == name.text) else {
            let columns: Vec<_> = table.columns.iter().take(40).map(|column| &*column.name.text).collect();
            return self.no_such_field(&format!("`{}`", table.name), name, &columns);
        };
        let (declaration, value_type) = (table.columns[index].name.span, table.columns[index].value_type);
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Column,
            value_type: Some(value_type),
        });
        let read = DynamicExpr::Cell(Box::new(row), table.clone(), index as u32);
        Some(self.traced_cell(ValueExpr::typed(value_type, read)))
    }

    /// Finds a value that the rule's event declares. Its type is absent if its declaration has an error.
    pub(super) fn event_value(&mut self, name: &Name) -> Option<(Variable, Option<Type>)> {
        self.note_receiver(name, Receiver::Event);
        self.value_of_event(self.context.game_event?, name)
            .map(|(index, value_type)| (Variable::Event(index), value_type))
    }

    pub(super) fn value_of_event(
        &mut self,
        event: crate::catalog::EventId,
        name: &Name,
    ) -> Option<(u32, Option<Type>)> {
        let (index, (own, default)) =
            (0..).zip(&self.environment.events[event]).find(|(_, (own, _))| *own.text == name.text)?;
        let value_type = default.as_ref().map(Value::value_type);
        self.findings.references.push(Reference {
            span: name.span,
            declaration: own.span,
            kind: SymbolKind::Variable,
            value_type,
        });
        Some((index, value_type))
    }

    fn note_receiver(&mut self, field: &Name, receiver: Receiver) {
        if let Some(probe) = self.probe(field.span).filter(|_| field.text.is_empty()) {
            probe.receiver = Some(receiver);
        }
    }

    fn instance_field(&mut self, name: &Name) -> Option<ValueExpr> {
        self.note_receiver(name, Receiver::Instance);
        match name.text.as_str() {
            "stacks" => Some(ValueExpr::Number(NumberExpr::SelfStacks)),
            "remaining" => Some(ValueExpr::Duration(NumberExpr::SelfRemaining)),
            field if self.environment.find(SymbolKind::Stat, field).is_some() => {
                let error =
                    Diagnostic::error(name.span, format!("`self` is the effect's instance, which has no `{field}`"));
                self.fail(error.hint(format!("the unit's is `holder.{field}`")))
            }
            _ => self.no_such_field("`self`", name, &["stacks", "remaining"]),
        }
    }

    fn event_field(&mut self, name: &Name) -> Option<ValueExpr> {
        if let Some((variable, value_type)) = self.event_value(name) {
            return Some(read(variable, value_type?));
        }
        let subject_type = self.context.event.and_then(|(_, kind)| kind).map(EventKind::subject_type);
        let lacks = |wanted| subject_type.is_some_and(|subject_type| subject_type != Some(wanted));
        match (name.text.as_str(), Context::EVENT_NUMBERS.iter().find(|(word, _)| *word == name.text)) {
            ("target", _) => Some(ValueExpr::Unit(UnitExpr::EventTarget)),
            ("source", _) => Some(ValueExpr::Unit(UnitExpr::EventSource)),
            ("ability", _) => Some(ValueExpr::Dynamic(Type::Name(NameType::Ability), DynamicExpr::EventAbility)),
            ("point", _) if lacks(NameType::Ability) => {
                self.fail(Diagnostic::error(name.span, "only an `Activate` and a `Land` have a `point`"))
            }
            ("point", _) => Some(ValueExpr::typed(Type::Point, DynamicExpr::EventPoint)),
            ("effect", _) if lacks(NameType::Effect) => {
                self.fail(Diagnostic::error(name.span, "only an `Apply` and a `Remove` have an `effect`"))
            }
            ("effect", _) => Some(ValueExpr::Dynamic(Type::Name(NameType::Effect), DynamicExpr::EventEffect)),
            (_, Some(&(_, field))) => match self.context.lacks_field(field) {
                Some(reason) => self.fail(Diagnostic::error(name.span, reason)),
                None if field == EventField::Duration => Some(ValueExpr::Duration(NumberExpr::Event(field))),
                None => Some(ValueExpr::Number(NumberExpr::Event(field))),
            },
            (_, None) => {
                let environment = self.environment;
                let own = self.context.game_event.into_iter().flat_map(|event| &environment.events[event]).take(40);
                let fields: Vec<_> = own.map(|(own, _)| &*own.text).chain(event_fields()).collect();
                self.no_such_field("`event`", name, &fields)
            }
        }
    }

    pub(super) fn no_such_field<T>(&mut self, owner: &str, name: &Name, fields: &[&str]) -> Option<T> {
        let error = Diagnostic::error(name.span, format!("{owner} has no `{}`", name.text));
        let error = match self.findings.closest(&name.text, fields.iter().copied()) {
            Some(meant) => error.suggest(meant),
            None => error.hint(format!("expected {}", one_of(fields))),
        };
        self.fail(error)
    }
}
