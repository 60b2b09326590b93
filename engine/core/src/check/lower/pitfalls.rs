//! This module warns of text that is good, but seldom means what its writer meant.

use super::{Lowering, fold};
use crate::catalog::{Binary, Choice, EventKind, GroupExpr, NumberExpr, Unary, UnitExpr};
use crate::number::Number;
use crate::syntax::tree::{Expr, ExprKind, Operator};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    /// Warns of `110/180/250`, as wikis write the ranks of a skill. It is given the two sides of the last division.
    /// Durations cannot be divided so, and for them it is an error.
    pub(super) fn warn_of_ranks(&mut self, left: &Expr, right: &Expr) -> Option<()> {
        let span = left.span.to(right.span);
        let (written, after) =
            (self.sources.text(span), self.sources.text(Span { start: span.end, end: span.end + 1, ..span }));
        let is_number = |rank: &str| {
            rank.starts_with(|c: char| c.is_ascii_digit())
                && rank.chars().all(|c| c.is_ascii_alphanumeric() || ".%".contains(c))
        };
        if after != "/" && written.matches('/').nth(1).is_some() && written.split('/').all(is_number) {
            let list = format!("[{}][1]", written.replace('/', ", "));
            let are_durations = written.split('/').all(|rank| rank.ends_with(['s', 't']));
            let message = "this divides each number by the next";
            let found =
                if are_durations { Diagnostic::error(span, message) } else { Diagnostic::warning(span, message) };
            self.report(
                found.suggest(&list).hint("for ranks, write them as a list, with the rank in place of the `1`"),
            );
            return (!are_durations).then_some(());
        }
        Some(())
    }

    /// Warns of `increased 20`.
    pub fn warn_of_bare_percentage(&mut self, share: &Expr) {
        if let ExprKind::Number(value) = *share.kind
            && value >= Number::whole(2)
            && !self.sources.text(share.span).contains('%')
        {
            let percent = value.times(Number::whole(100)).unwrap_or(Number::MAX);
            self.report(Diagnostic::warning(share.span, format!("this is {percent}%")).suggest(&format!("{value}%")));
        }
    }

    /// Warns of a `pow` whose power may not be whole.
    pub(super) fn warn_of_rounded_power(&mut self, [base, exponent]: [&Expr; 2], power: &NumberExpr, span: Span) {
        let message = match fold::constant(power) {
            _ if self.is_whole(power) => return,
            Some(power) => format!("`pow` takes a count, so this is {}", power.count()),
            None => "`pow` takes a count, so this is rounded down".to_owned(),
        };
        let [base, exponent_text] = [base, exponent].map(|operand| self.bracketed(operand));
        let power = format!("({base} ^ {exponent_text})");
        let warning =
            Diagnostic::warning(exponent.span, message).hint(format!("`{base} ^ {exponent_text}` takes any power"));
        self.report(warning.fix("Change to `^`", span, power));
    }

    /// Warns of `floor(300 * (2 / 6))`, where the quotient is rounded before it is multiplied.
    pub(super) fn warn_of_early_division(&mut self, product: &Expr) {
        let ExprKind::Binary(Operator::Multiply, left, right) = &*product.kind else { return };
        for (quotient, factor) in [(right, left), (left, right)] {
            if let Some([above, below]) = self.inexact_division(quotient) {
                let meant = format!("{} * {above} / {below}", self.bracketed(factor));
                let warning = Diagnostic::warning(
                    product.span,
                    "the quotient is rounded to six places first, so this can be one too few",
                );
                return self.report(warning.suggest(&meant));
            }
        }
    }

    /// Warns of `scale 1 / 3` on a hit into a `whole` pool, for the same reason.
    pub(super) fn warn_of_inexact_scale(&mut self, factor: &Expr, lowered: &NumberExpr, line: Span) {
        let is_hit = matches!(self.context.event, Some((_, Some(EventKind::Damage | EventKind::Heal))));
        if is_hit
            && fold::constant(lowered).is_some()
            && self.environment.damage.flatten().is_some_and(|pool| self.environment.whole_pools[pool])
            && let Some([above, below]) = self.inexact_division(factor)
        {
            let meant = format!("amount event.amount * {above} / {below}");
            let warning = Diagnostic::warning(
                factor.span,
                "this is rounded to six places first, so the `whole` pool can take one too few",
            );
            self.report(warning.hint(format!("`{meant}` divides last")).fix("Divide last", line, meant));
        }
    }

    /// Warns of a selector of many units where a link takes one.
    pub(super) fn warn_of_many_for_one(&mut self, written: &Expr, unit: &UnitExpr) {
        if let UnitExpr::First(group) = unit
            && let GroupExpr::Select(selector) = &**group
            && selector
                .nearest
                .as_ref()
                .is_none_or(|count| fold::constant(count).is_some_and(|count| count.count() > 1))
        {
            let warning = Diagnostic::warning(written.span, "a link holds one unit, so this keeps only the first")
                .hint("to keep them all, declare it as `field NAME: group`; for one, say `nearest 1`");
            let start = Span { end: written.span.start, ..written.span };
            let is_bare = selector.nearest.is_none() && !written.in_brackets;
            self.report(if is_bare { warning.fix("Add `nearest 1`", start, "nearest 1 ") } else { warning });
        }
    }

    /// Warns of `vary hp over 10-50`.
    pub fn warn_of_dash_as_range(&mut self, value: &Expr) {
        if let ExprKind::Binary(Operator::Subtract, from, to) = &*value.kind
            && let (ExprKind::Number(low), ExprKind::Number(high)) = (&*from.kind, &*to.kind)
            && !value.in_brackets
            && low < high
        {
            let warning = Diagnostic::warning(value.span, format!("this is one value, {}", low.saturating_sub(*high)));
            let (from, to) = (self.sources.text(from.span), self.sources.text(to.span));
            let is_whole = [low, high].iter().all(|end| **end == Number::whole(end.count()));
            self.report(warning.suggest(&if is_whole {
                format!("range({from}, {to})")
            } else {
                format!("{from}, {to}")
            }));
        }
    }

    /// Warns of a `by` that is worked out to less than a tick. A literal has been warned of already.
    pub(super) fn warn_of_part_of_a_tick(&mut self, written: &Expr, ticks: &NumberExpr) {
        if let Some(ticks) = fold::constant(ticks).filter(|ticks| *ticks > Number::ZERO && *ticks < Number::ONE)
            && !matches!(*written.kind, ExprKind::Duration(..))
        {
            let warning =
                Diagnostic::warning(written.span, format!("this is {ticks} of a tick, and counts as a whole one"));
            self.report(warning.hint("time moves in whole ticks; a higher `rate` makes them shorter").fix(
                "Change to `1t`",
                written.span,
                "1t",
            ));
        }
    }

    /// Gives the text of the two sides of a division, unless its result is sure to be exact.
    fn inexact_division(&self, expr: &Expr) -> Option<[String; 2]> {
        let ExprKind::Binary(Operator::Divide, above, below) = &*expr.kind else { return None };
        let literal = |expr: &Expr| if let ExprKind::Number(value) = *expr.kind { Some(value) } else { None };
        let is_exact = literal(below).is_some_and(|below| {
            let above = literal(above).unwrap_or(Number::ONE);
            below == Number::ZERO || above.wide() * i128::from(Number::SCALE) % below.wide() == 0
        });
        (!is_exact).then(|| [above, below].map(|side| self.bracketed(side)))
    }

    /// Gives an expression's text, in brackets if it has an operator outside any.
    fn bracketed(&self, expr: &Expr) -> String {
        let text = self.sources.text(expr.span);
        let is_loose = matches!(*expr.kind, ExprKind::Binary(..) | ExprKind::Negate(_)) && !expr.in_brackets;
        if is_loose { format!("({text})") } else { text.to_owned() }
    }

    /// Says whether a number is whole by its very form.
    fn is_whole(&self, number: &NumberExpr) -> bool {
        use NumberExpr as N;
        match number {
            N::Constant(value) => *value == Number::whole(value.count()),
            N::SelfStacks | N::Stacks(..) | N::Charges(..) | N::Count(_) | N::Roll(_) => true,
            N::Unary(Unary::Floor | Unary::Ceil | Unary::Round, _) => true,
            N::Unary(Unary::Negate | Unary::Abs, operand) => self.is_whole(operand),
            N::Binary(operator, sides) => *operator != Binary::Divide && sides.iter().all(|side| self.is_whole(side)),
            N::Pool(_, pool) => self.environment.whole_pools[*pool],
            N::Choice(choice) => match &**choice {
                Choice::If(_, yes, no) => self.is_whole(yes) && self.is_whole(no),
                Choice::Pick(_, options) => options.iter().all(|option| self.is_whole(option)),
            },
            _ => false,
        }
    }
}
