//! This module lowers `says` lines, and what reads them.

use super::conversions::as_dynamic;
use super::{Lowering, fold};
use crate::catalog::{Description, DynamicExpr, NameType, NumberExpr, Piece, Presentation, Type, UnitExpr, ValueExpr};
use crate::check::each::Layered;
use crate::check::environment::SymbolKind;
use crate::syntax::tree::{self, Expr, ExprKind, Name};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    /// Gives what is shown of a declaration, as yet without its description.
    pub fn presentation<T>(&self, declared: &Layered<T>) -> Presentation {
        let row = declared
            .row()
            .and_then(|binding| self.environment.tables[binding.table].rows.list.get(binding.row? as usize));
        Presentation { key: row.map(|row| row.key.clone()), description: None }
    }

    pub fn description(&mut self, lets: Vec<ValueExpr>, pieces: &[tree::Piece], span: Span) -> Box<Description> {
        let lower = |piece: &tree::Piece| match piece {
            tree::Piece::Text(text) => Some(Piece::Text(text.clone())),
            tree::Piece::Value { value, is_percentage } => self.shown_value(value, *is_percentage),
        };
        Box::new(Description { lets, pieces: pieces.iter().filter_map(lower).collect(), span })
    }

    fn shown_value(&mut self, written: &Expr, is_percentage: bool) -> Option<Piece> {
        let value = self.value(written)?;
        let found = self.environment.describe(value.value_type());
        let error = match value.value_type().member() {
            Type::Number => return Some(Piece::Value { value, is_percentage }),
            _ if is_percentage => {
                Diagnostic::error(written.span, format!("only a number is shown as a percentage, and this is {found}"))
            }
            Type::Duration | Type::Text | Type::Name(_) => return Some(Piece::Value { value, is_percentage }),
            _ => Diagnostic::error(written.span, format!("a description cannot show {found}"))
                .hint("it shows numbers, durations, texts, names and lists of those"),
        };
        self.fail(error)
    }

    /// Lowers `cost POOL`, which is 0 in any description but an ability's.
    pub(super) fn described_cost(&mut self, pool: &Name) -> Option<ValueExpr> {
        let pool = self.id(pool, SymbolKind::Pool)?;
        Some(ValueExpr::Number(
            self.context.described.flatten().map_or(fold::ZERO, |ability| NumberExpr::OfAbility(ability, Some(pool))),
        ))
    }

    /// Lowers `says(u, NAME [, WHO])`.
    pub(super) fn says(&mut self, unit: &Expr, name: &Expr, target: Option<&Expr>) -> Option<ValueExpr> {
        let (unit, target) = (self.unit(unit), target.map_or(UnitExpr::None, |target| self.unit(target)));
        let can_say =
            |name_type: &NameType| matches!(name_type, NameType::Ability | NameType::Effect | NameType::Archetype);
        let types: Vec<_> = match &*name.kind {
            ExprKind::Name(bare) => self.declared_types(&bare.text).filter(can_say).collect(),
            _ => Vec::new(),
        };
        let value = self.value_for(name, if let [only] = types[..] { Some(Type::Name(only)) } else { None })?;
        let value = match value.value_type() {
            Type::Name(row @ NameType::Row(_)) => {
                let declared = self.type_declared_from(row, name.span)?;
                self.namesake(value, row, declared)
            }
            Type::Name(name_type) if can_say(&name_type) => value,
            found => {
                let found = self.environment.describe(found);
                return self.fail(Diagnostic::error(
                    name.span,
                    format!("expected an ability, an effect or an archetype, found {found}"),
                ));
            }
        };
        Some(ValueExpr::typed(Type::Text, DynamicExpr::Says(Box::new((unit, as_dynamic(Some(value)), target)))))
    }
}
