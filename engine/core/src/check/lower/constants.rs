//! This module works out what must be known before anything runs. It uses the world's own evaluator, so that a constant
//! cannot differ from the same text in a rule.

use super::{Context, Lowering};
use crate::catalog::{
    Condition, DynamicExpr, GroupExpr, ListOperation, NameType, Node, NumberExpr, PointExpr, TextExpr, Type, UnitExpr,
    Value, ValueExpr, Variable,
};
use crate::journal::Fault;
use crate::number::Number;
use crate::syntax::tree::{Binding, Expr};
use crate::syntax::{Diagnostic, Span};

/// This says which variables have values, where an expression is tested for being constant.
#[derive(Clone, Copy, Default)]
struct Known {
    locals: bool,
    member: bool,
}

impl Lowering<'_> {
    /// Lowers and works out a value, of this type if one is given.
    pub fn constant(&mut self, expr: &Expr, wanted: Option<Type>) -> Option<Value> {
        let value = match wanted {
            Some(wanted) => self.typed(expr, wanted)?,
            None => self.value(expr)?,
        };
        self.evaluate(&value, None, expr.span)
    }

    pub fn constant_binding(&mut self, binding: &Binding) -> Option<Value> {
        let value = self.bound_value(binding).0?;
        self.evaluate(&value, None, binding.value.span)
    }

    pub fn constant_number(&mut self, expr: &Expr) -> Option<Number> {
        self.constant(expr, Some(Type::Number)).as_ref().map(Value::number)
    }

    pub fn whole_constant(&mut self, expr: &Expr, what: &str, least: i64, most: i64) -> Option<i64> {
        let value = self.constant_number(expr)?;
        if value != Number::whole(value.count()) || !(least..=most).contains(&value.count()) {
            return self.fail(Diagnostic::error(expr.span, format!("{what} is a whole number from {least} to {most}")));
        }
        Some(value.count())
    }

    /// Works out a value that must be a constant, given its one local if it has one.
    pub fn evaluate(&mut self, value: &ValueExpr, local: Option<&Value>, span: Span) -> Option<Value> {
        if !is_constant(value.into(), Known { locals: local.is_some(), member: false }) {
            let error = Diagnostic::error(span, "this cannot be worked out before anything runs");
            return if self.is_excused() { None } else { self.fail(error) };
        }
        self.findings.may_evaluate(0, span).then_some(())?;
        let (result, work) = self.environment.empty_world().evaluate(value, local.map_or(&[], std::slice::from_ref));
        self.findings.may_evaluate(work + 1, span).then_some(())?;
        let message = match result {
            Ok(value) => return Some(value),
            Err(Fault::DivisionByZero) => "this divides by zero".to_owned(),
            Err(Fault::RootOfNegative) => "this takes the square root of a negative number".to_owned(),
            Err(Fault::Overflow) => "this is too large for a number to hold".to_owned(),
            Err(Fault::TooMuchWork) => "this takes too much work".to_owned(),
            Err(fault) => format!("this meets a fault: {fault}"),
        };
        self.fail(Diagnostic::error(span, message))
    }

    /// Gives the value of an expression that happens to be a constant, is quick to work out, and meets no fault.
    pub(super) fn try_evaluate(&self, value: &ValueExpr) -> Option<Value> {
        let walks_a_list = |node: Node| match node {
            Node::Dynamic(DynamicExpr::OfList(of)) => !matches!(of.1, ListOperation::At(_) | ListOperation::Count),
            node => matches!(node, Node::Dynamic(DynamicExpr::Range(_))),
        };
        let is_quick = is_constant(value.into(), Known::default()) && !Node::from(value).any(walks_a_list);
        is_quick.then(|| self.environment.empty_world().evaluate(value, &[]).0.ok())?
    }

    /// Runs where only constants can be read.
    pub(super) fn among_constants<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context::constant("a line that takes constants"), lower)
    }
}

/// Says whether an expression reads nothing of a world, and does not roll.
fn is_constant(node: Node, known: Known) -> bool {
    use {Condition as C, DynamicExpr as D, NumberExpr as N};
    let inner = match node {
        Node::Number(N::Variable(variable))
        | Node::Condition(C::Variable(variable))
        | Node::Text(TextExpr::Variable(variable))
        | Node::Unit(UnitExpr::Variable(variable))
        | Node::Group(GroupExpr::Variable(variable))
        | Node::Point(PointExpr::Variable(variable))
        | Node::Dynamic(D::Variable(variable)) => return known.locals && matches!(variable, Variable::Local(_)),
        Node::Dynamic(D::Member) => return known.member,
        Node::Dynamic(D::Call(call)) => {
            let mut own = call.lets.iter().map(|(_, value)| value).chain([&call.result]);
            return call.arguments.iter().all(|(_, argument)| is_constant(argument.into(), known))
                && own.all(|value| is_constant(value.into(), Known { locals: true, member: false }));
        }
        _ if node.rolls() => return false,
        Node::Dynamic(D::OfList(of)) => {
            let has_member = |part: Node| is_constant(part, Known { member: true, ..known });
            let is_known = |part: Node| is_constant(part, known);
            return is_known(Node::from(&of.0))
                && match &of.1 {
                    ListOperation::Count | ListOperation::Shuffled => true,
                    ListOperation::At(number) | ListOperation::First(number) => is_known(Node::Number(number)),
                    ListOperation::Contains(value) | ListOperation::IndexOf(value) | ListOperation::Join(value) => {
                        is_known(value.into())
                    }
                    ListOperation::Where(condition) => has_member(Node::Condition(condition)),
                    ListOperation::Sorted { count, key, .. } => {
                        is_known(Node::Number(count)) && has_member(Node::Number(key))
                    }
                    ListOperation::Sum(term) | ListOperation::Product(term) | ListOperation::Choose(term) => {
                        has_member(Node::Number(term))
                    }
                };
        }
        Node::Number(N::Constant(_) | N::Unary(..) | N::Binary(..) | N::Power(_) | N::Maths(..) | N::Count(_))
        | Node::Number(N::Coordinate(..) | N::Distance(_) | N::Aside(_) | N::Choice(_) | N::Dynamic(_))
        | Node::Condition(C::Constant(_) | C::Not(_) | C::And(_) | C::Or(_) | C::Compare(_) | C::Same(_))
        | Node::Condition(C::NameIs(NameType::Tag, ..) | C::Choice(_) | C::Dynamic(_))
        | Node::Text(_)
        | Node::Unit(UnitExpr::None | UnitExpr::First(_) | UnitExpr::Choice(_) | UnitExpr::Dynamic(_))
        | Node::Group(GroupExpr::One(_) | GroupExpr::Choice(_) | GroupExpr::Dynamic(_))
        | Node::Point(
            PointExpr::Coordinates(_) | PointExpr::Toward(..) | PointExpr::Choice(_) | PointExpr::Dynamic(_),
        )
        | Node::Dynamic(
            D::Constant(_) | D::Choice(_) | D::Cell(..) | D::Matrix(..) | D::Namesake(..) | D::List(..) | D::Range(_),
        )
        | Node::Dynamic(D::Traced(_)) => known,
        _ => return false,
    };
    let mut all = true;
    node.parts(&mut |part| all = all && is_constant(part, inner));
    all
}
