//! This module lowers what a test can ask of its own past: a unit's tallies, and the statistics of a trial's measures.

use super::operators::quantity;
use super::{Lowering, fold};
use crate::catalog::{MeasureId, NameType, NumberExpr, Statistic, Tally, Type, ValueExpr};
use crate::check::environment::SymbolKind;
use crate::check::findings::Reference;
use crate::number::Number;
use crate::syntax::Diagnostic;
use crate::syntax::tree::{Expr, ExprKind};

impl Lowering<'_> {
    /// Lowers a tally, such as `dealt(hero)`, and notes that the script reads it.
    pub(super) fn tally(&mut self, function: &str, arguments: &[Expr]) -> Option<ValueExpr> {
        let unit = self.unit(&arguments[0]);
        let tally = match function {
            "dealt" => Tally::Dealt,
            "taken" => Tally::Taken,
            "healed" => Tally::Healed,
            "uses" => Tally::Uses(self.named(&arguments[1], NameType::Ability)?),
            _ => Tally::Uptime(self.named(&arguments[1], NameType::Effect)?),
        };
        self.tallies.add(&tally);
        Some(ValueExpr::Number(NumberExpr::Tally(unit, Box::new(tally))))
    }

    /// Lowers a statistic of a measure, such as `mean(ttk)`.
    pub(super) fn statistic(&mut self, function: &str, arguments: &[Expr]) -> Option<ValueExpr> {
        let statistic = match function {
            "mean" => Some(Statistic::Mean),
            "lowest" => Some(Statistic::Lowest),
            "highest" => Some(Statistic::Highest),
            "median" => Some(Statistic::Median),
            "deviation" => Some(Statistic::Deviation),
            "recorded" => Some(Statistic::Recorded),
            "change" => self.weigh_of(&arguments[1]).map(Statistic::Change),
            _ => Some(Statistic::Percentile(self.share(&arguments[1]))),
        };
        self.probe(arguments[0].span);
        let ExprKind::Name(name) = &*arguments[0].kind else {
            return self.fail(Diagnostic::error(arguments[0].span, "expected the name of a `measure`"));
        };
        let Some(&index) = self.measure_indexes.get(name.text.as_str()) else {
            let error = Diagnostic::error(name.span, format!("this trial does not measure `{}`", name.text));
            let meant = self.findings.closest(&name.text, self.measures.iter().map(|(name, _)| &*name.text));
            let error = meant.into_iter().fold(error, Diagnostic::suggest);
            return self.fail(error);
        };
        let (declaration, value_type) = (self.measures[index].0.span, self.measures[index].1);
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Measure,
            value_type,
        });
        let value_type = if function == "recorded" { Type::Number } else { value_type? };
        Some(quantity(value_type, NumberExpr::Statistic(MeasureId(index as u32), Box::new(statistic?))))
    }

    /// Finds the `weigh` line of the name in a `change`.
    fn weigh_of(&mut self, path: &Expr) -> Option<usize> {
        self.probe(path.span);
        let (site, text) = (self.site(path)?, self.sources.text(path.span));
        if let ExprKind::Name(name) = &*path.kind {
            self.variable(name);
        }
        let found = self.weighed.iter().position(|it| it.site == site && (site.is_some() || *it.name == *text));
        found.or_else(|| {
            let error = Diagnostic::error(path.span, format!("this trial does not weigh `{text}`"));
            let error = match self.findings.closest(text, self.weighed.iter().map(|input| &*input.name)) {
                Some(meant) => error.suggest(meant),
                None => error.hint(format!("add a line such as `weigh {text} by 1`")),
            };
            self.fail(error)
        })
    }

    fn share(&mut self, expr: &Expr) -> NumberExpr {
        let share = self.number(expr);
        if let Some(value) = fold::constant(&share).filter(|value| !(Number::ZERO..=Number::ONE).contains(value)) {
            let error = Diagnostic::error(expr.span, "a percentile is from 0% to 100%");
            self.report(if (1..=100).contains(&value.count()) { error.suggest(&format!("{value}%")) } else { error });
        }
        share
    }
}
