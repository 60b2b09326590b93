//! This module lowers calls of formulas, matrices and actions.
//!
//! A formula or an action is lowered afresh for each call. What it may do depends on where it is called, and the passes
//! that look for cycles and for what a stat reads then need know nothing of calls.

use std::sync::Arc;

use super::context::Owner;
use super::{Context, Lowering};
use crate::catalog::{
    Action, Body, Call, Code, DynamicExpr, HostAction, Invocation, LocalId, Matrix, Type, UnitExpr, Value, ValueExpr,
    Variable,
};
use crate::check::environment::SymbolKind;
use crate::check::findings::Reference;
use crate::check::routines::{RoutineEntry, RoutineList, Routines, Signature};
use crate::syntax::tree::{Block, Expr, FormulaBody, Name, Routine, TypedName};
use crate::syntax::{Diagnostic, Span};

/// No call is lowered this deep in expressions, blocks and other calls. All that walks the result recurses.
const MAX_NESTING: u32 = 128;
/// A call counts as this many copied tokens besides its text, since it takes as much memory.
const TOKENS_A_CALL: u64 = 16;

/// This is a formula or an action that a line calls.
pub struct Callee<'a, B> {
    pub entry: &'a RoutineEntry<B>,
    /// This says whether it is the play file's own.
    pub is_own: bool,
}

/// These are the values of a call's parameters, each with its name.
type Arguments = Vec<(Arc<str>, ValueExpr)>;

impl<'a> Lowering<'a> {
    pub(super) fn find_formula(&self, name: &str) -> Option<Callee<'a, FormulaBody>> {
        self.find_routine(name, |routines| &routines.formulas)
    }

    fn find_routine<B>(&self, name: &str, list: fn(&Routines) -> &RoutineList<B>) -> Option<Callee<'a, B>> {
        let own = self.own.and_then(|own| list(own).find(name)).map(|entry| Callee { entry, is_own: true });
        own.or_else(|| Some(Callee { entry: list(&self.environment.routines).find(name)?, is_own: false }))
    }

    /// Checks a formula by itself, as if it were called where all is allowed.
    pub fn check_formula(&mut self, formula: &Routine<FormulaBody>) -> Option<Signature> {
        let mistakes = self.findings.mistakes;
        self.context =
            Context { place: "a formula", may_roll: true, may_preview: true, may_tally: true, ..self.context.called() };
        let parameters = self.parameters(&formula.parameters);
        for (index, (written, parameter)) in (0..).zip(formula.parameters.iter().zip(&parameters)) {
            self.bind(
                &written.name,
                written.name.span,
                parameter.as_ref().map(|it| it.0),
                Variable::Local(LocalId(index)),
            );
        }
        let result = self.formula_body(formula).map(|(_, result)| result.value_type());
        let signature = Signature { parameters: parameters.into_iter().collect::<Option<_>>()?, result: Some(result?) };
        (self.findings.mistakes == mistakes).then_some(signature)
    }

    /// Checks an action by itself.
    pub fn check_action(&mut self, action: &Routine<Block>) -> Option<Signature> {
        let mistakes = self.findings.mistakes;
        (self.context, self.may_measure) = (Context { may_roll: true, in_body: true, ..self.context }, true);
        let parameters = self.parameters(&action.parameters);
        for (written, parameter) in action.parameters.iter().zip(&parameters) {
            self.declare_local(&written.name, written.name.span, parameter.as_ref().map(|it| it.0));
        }
        self.block(&action.body);
        let signature = Signature { parameters: parameters.into_iter().collect::<Option<_>>()?, result: None };
        (self.findings.mistakes == mistakes).then_some(signature)
    }

    fn parameters(&mut self, written: &[TypedName]) -> Vec<Option<(Type, Option<Value>)>> {
        self.refuse_repeated_names(written);
        written.iter().map(|parameter| self.typed_name(parameter)).collect()
    }

    /// Lowers a formula's `let` lines and its expression, once its parameters are in scope.
    fn formula_body(&mut self, formula: &Routine<FormulaBody>) -> Option<(Arguments, ValueExpr)> {
        let outer = self.begin_reads();
        let lower = |(index, binding): (usize, &crate::syntax::tree::Binding)| {
            self.trace_part(binding.name.span.to(binding.value.span));
            let (value, value_type) = self.bound_value(binding);
            let local = LocalId((formula.parameters.len() + index) as u32);
            self.bind(&binding.name, binding.name.span, value_type, Variable::Local(local));
            self.alias_newest(value.as_ref());
            Some((binding.name.text.as_str().into(), value?))
        };
        let lets: Vec<_> = formula.body.lets.iter().enumerate().map(lower).collect();
        let result = self.value(&formula.body.result);
        let result = self.traced_value(outer, formula.body.result.span, result);
        Some((lets.into_iter().collect::<Option<_>>()?, result?))
    }

    /// Has the newest name stand for `holder` or for a constant name, if that is its value. A stat that reads it is then
    /// known to read its own unit, or that one effect.
    fn alias_newest(&mut self, value: Option<&ValueExpr>) {
        if let Some(value @ (ValueExpr::Unit(UnitExpr::Holder) | ValueExpr::Dynamic(_, DynamicExpr::Constant(_)))) =
            value
        {
            self.scope.alias_newest(value.clone());
        }
    }

    pub(super) fn call_formula(
        &mut self,
        callee: &Callee<'a, FormulaBody>,
        name: &Name,
        written: &[Expr],
        span: Span,
    ) -> Option<ValueExpr> {
        let (formula, mut arguments) =
            (&callee.entry.written, self.arguments_for(callee, SymbolKind::Formula, name, written, span)?);
        arguments.shrink_to_fit();
        let (lets, result) = self.inside(callee, span, self.context.called(), |lowering| {
            for (index, (written, (_, value))) in (0..).zip(formula.parameters.iter().zip(&arguments)) {
                lowering.bind(
                    &written.name,
                    written.name.span,
                    Some(value.value_type()),
                    Variable::Local(LocalId(index)),
                );
                lowering.alias_newest(Some(value));
            }
            lowering.formula_body(formula)
        })?;
        let (value_type, name) = (result.value_type(), name.text.as_str().into());
        let call = Call { name, span: formula.name.span, arguments, lets, result };
        Some(ValueExpr::typed(value_type, DynamicExpr::Call(Box::new(call))))
    }

    pub(super) fn call_matrix(&mut self, matrix: &Arc<Matrix>, written: &[Expr], span: Span) -> Option<ValueExpr> {
        let [row, column] = written else {
            self.probe_arguments(written, matrix.argument_types, span);
            return self
                .fail(Diagnostic::error(span, format!("`{}` is a matrix, so it takes two values", matrix.name)));
        };
        let (row, column) = (self.typed(row, matrix.argument_types[0]), self.typed(column, matrix.argument_types[1]));
        let read = DynamicExpr::Matrix(matrix.clone(), Box::new([row?, column?]));
        Some(self.traced_cell(ValueExpr::typed(matrix.default.value_type(), read)))
    }

    /// Lowers a `do`. That of a catalog's action is one action. That of a play file's own is its lines, which are added to
    /// the body as steps, so this gives nothing for it.
    pub(super) fn call_action(&mut self, name: &Name, written: &[Expr], span: Span) -> Option<Action> {
        let Some(callee) = self.find_routine(&name.text, |routines| &routines.actions) else {
            written.iter().for_each(|argument| drop(self.value(argument)));
            let own: Vec<_> =
                self.own.iter().flat_map(|own| &own.actions.entries).map(|it| it.written.name.text.as_str()).collect();
            return self.unknown(name, &[SymbolKind::Action], &own);
        };
        let (action, arguments) =
            (&callee.entry.written, self.arguments_for(&callee, SymbolKind::Action, name, written, span)?);
        let context = Context { in_body: self.context.owner != Owner::Overall, ..self.context.called() };
        let types: Vec<_> = arguments.iter().map(|(_, value)| value.value_type()).collect();
        let parameters = action.parameters.iter().map(|parameter| &parameter.name).zip(types);
        if callee.is_own {
            return self.inside(&callee, span, context, |lowering| {
                for ((name, value_type), local) in parameters.zip(lowering.builder.open_action(arguments, span)) {
                    lowering.bind(name, name.span, Some(value_type), Variable::Local(local));
                }
                lowering.block(&action.body);
                lowering.builder.close();
                None
            });
        }
        let body = self.action_body(&callee, parameters.map(|(_, value_type)| value_type), span, context)?;
        let arguments = arguments.into_iter().map(|(_, value)| value).collect();
        Some(Action::Do(Box::new(Invocation { name: name.text.as_str().into(), arguments, body })))
    }

    /// Lowers one of the catalog's actions for a game to run. It gives `None` for one that needs a holder.
    pub fn host_action(&mut self, entry: &RoutineEntry<Block>) -> Option<HostAction> {
        let (mistakes, name) = (self.findings.mistakes, &entry.written.name);
        let parameters = entry.signature.as_ref()?.parameters.clone();
        let (callee, context) = (Callee { entry, is_own: false }, Context { in_body: true, ..self.context.called() });
        let body = self.action_body(&callee, parameters.iter().map(|parameter| parameter.0), name.span, context)?;
        let name = crate::catalog::Name { text: name.text.as_str().into(), span: name.span };
        (self.findings.mistakes == mistakes).then_some(HostAction { name, parameters, body })
    }

    /// Lowers one of the catalog's actions as a body of its own, whose first locals have these types.
    fn action_body(
        &mut self,
        callee: &Callee<Block>,
        types: impl Iterator<Item = Type>,
        call: Span,
        context: Context,
    ) -> Option<Body> {
        let (action, outer) = (&callee.entry.written, std::mem::take(&mut self.builder));
        let lowered = self.inside(callee, call, context, |lowering| {
            for (TypedName { name, .. }, value_type) in action.parameters.iter().zip(types) {
                lowering.declare_local(name, name.span, Some(value_type));
            }
            lowering.block(&action.body);
            Some(())
        });
        let mut body = std::mem::replace(&mut self.builder, outer).finish();
        body.code = Code::new(None, &body);
        lowered.map(|()| body)
    }

    /// Lowers a call's arguments, with the defaults of those left out.
    fn arguments_for<B>(
        &mut self,
        callee: &Callee<B>,
        kind: SymbolKind,
        name: &Name,
        written: &[Expr],
        span: Span,
    ) -> Option<Arguments> {
        let RoutineEntry { written: routine, signature } = callee.entry;
        let value_type = signature.as_ref().and_then(|signature| signature.result);
        self.findings.references.push(Reference { span: name.span, declaration: routine.name.span, kind, value_type });
        self.probe(span);
        let Some(Signature { parameters, .. }) = signature else {
            return self.unchecked(name);
        };
        let fewest = parameters.iter().rposition(|(_, default)| default.is_none()).map_or(0, |last| last + 1);
        if !(fewest..=parameters.len()).contains(&written.len()) {
            self.probe_arguments(written, parameters.iter().map(|(value_type, _)| *value_type), span);
            let names: Vec<_> = routine.parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
            let form =
                if names.is_empty() { name.text.clone() } else { format!("{}({})", name.text, names.join(", ")) };
            let error = self.wrong_count(&form, written, written.len() > fewest, span);
            return self.fail(error.label(routine.name.span, "declared here"));
        }
        if written.is_empty() && self.sources.text(span).ends_with(')') {
            let brackets = Span { start: name.span.end, ..span };
            self.report(Diagnostic::error(brackets, "a call with no arguments has no brackets").fix(
                "Remove them",
                brackets,
                "",
            ));
        }
        let lower = |(index, (parameter, (value_type, default))): (usize, (&TypedName, &(Type, Option<Value>)))| {
            let value = written
                .get(index)
                .map_or_else(|| default.clone().map(ValueExpr::constant), |it| self.typed(it, *value_type));
            Some((parameter.name.text.as_str().into(), value?))
        };
        let arguments: Vec<_> = routine.parameters.iter().zip(parameters).enumerate().map(lower).collect();
        arguments.into_iter().collect()
    }

    /// Lowers the arguments so far of a call that is being typed, so that an editor learns what is in reach in them.
    fn probe_arguments(&mut self, written: &[Expr], types: impl IntoIterator<Item = Type>, call: Span) {
        if self.probe(call).is_some() {
            written.iter().zip(types).for_each(|(argument, wanted)| drop(self.value_for(argument, Some(wanted))));
        }
    }

    /// Gives up on a name whose declaration has an error, or is still being worked out.
    pub(super) fn unchecked<T>(&mut self, name: &Name) -> Option<T> {
        self.findings.mistakes += 1;
        let error = Diagnostic::error(name.span, format!("`{}` is not yet known here", name.text));
        if self.is_excused() { None } else { self.fail(error) }
    }

    /// Lowers a callee's text for a call, with none of the caller's names in reach.
    fn inside<B, T>(
        &mut self,
        callee: &Callee<B>,
        call: Span,
        context: Context,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.nesting >= MAX_NESTING {
            return self
                .fail(Diagnostic::error(call, format!("calls and what is in them nest more than {MAX_NESTING} deep")));
        }
        self.findings
            .may_copy(u64::from(callee.entry.written.tokens) + TOKENS_A_CALL, self.call.unwrap_or(call))
            .then_some(())?;
        let (references, lines, own, outer_call) =
            (self.findings.references.len(), self.outline.len(), self.own, self.call);
        let (scope, rows) = (std::mem::take(&mut self.scope), self.rows.take());
        (self.own, self.call) = (own.filter(|_| callee.is_own), outer_call.or(Some(call)));
        let lowered = self.within(context, lower);
        (self.scope, self.rows, self.own, self.call) = (scope, rows, own, outer_call);
        self.findings.references.truncate(references);
        self.outline.truncate(lines);
        lowered
    }
}
