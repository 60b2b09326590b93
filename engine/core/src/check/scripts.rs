//! This module checks and lowers plays and trials.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::environment::Environment;
use super::findings::Findings;
use super::lower::{Context, Lowering};
use super::routines::Routines;
use crate::catalog::{Body, Measure, Name, Script, Trial, Type, Value, Variable, Vary};
use crate::syntax::tree::{self, Action, Declaration, Expr, ExprKind, SyntaxLine, TypeName};
use crate::syntax::{Diagnostic, Sources};

const MAX_RUNS: i64 = 1_000_000_000;
const MAX_COMBINATIONS: usize = 10_000;

/// Lowers the plays and the trials of a file, each after the `setup` above it.
pub fn lower_all(
    lines: &[SyntaxLine<Declaration>],
    sources: &Sources,
    (environment, own): (&Environment, &Routines),
    findings: &mut Findings,
) -> Vec<Arc<Script>> {
    let (mut scripts, mut setup): (_, &[_]) = (Vec::new(), &[]);
    for line in lines {
        let mut lowering = Lowering::new(sources, environment, findings, Context::play()).with_own(own);
        if let Declaration::Setup(block) = &line.kind {
            // It is checked by itself too, since no test may come below it.
            lowering.body(block);
            setup = block;
        } else {
            scripts.extend(lowering.script(line, setup).map(Arc::new));
        }
    }
    Lowering::new(sources, environment, findings, Context::play()).check_totals();
    scripts
}

impl Lowering<'_> {
    /// Lowers a play or a trial. Any other declaration gives `None`.
    fn script(&mut self, line: &SyntaxLine<Declaration>, setup: &[SyntaxLine<Action>]) -> Option<Script> {
        match &line.kind {
            Declaration::Play { title, body } => Some(Script {
                title: title.clone(),
                span: line.span,
                body: self.test_body(&[], setup, body),
                trial: None,
            }),
            Declaration::Trial { title, runs, seed, body } => {
                self.context = Context::constant("a trial's head");
                let runs = self.whole_constant(runs, "the number of runs", 1, MAX_RUNS);
                let seed = seed.as_ref().map_or(Some(0), |seed| self.constant_number(seed).map(|seed| seed.count()));
                let varies = self.varies(body);
                (self.context, self.may_measure) = (Context::play(), true);
                let steps = self.test_body(&varies, setup, body);
                self.context = Context::overall();
                let overall = self.overall_lines(body);
                let overall = self.test_body(&varies, &[], overall);
                let measure = |(name, value_type): &(Name, Option<Type>)| {
                    Some(Measure { name: name.text.clone(), value_type: (*value_type)? })
                };
                let trial = Trial {
                    runs: runs? as u32,
                    seed: seed? as u64,
                    varies: varies.into_iter().map(|(_, vary)| vary).collect(),
                    measures: self.measures.iter().map(measure).collect::<Option<_>>()?,
                    overall,
                };
                Some(Script { title: title.clone(), span: line.span, body: steps, trial: Some(trial) })
            }
            _ => None,
        }
    }

    /// Lowers a trial's `vary` lines. Each holds for the whole trial, wherever it stands.
    fn varies<'t>(&mut self, lines: &'t [SyntaxLine<Action>]) -> Vec<(&'t tree::Name, Vary)> {
        self.context = Context::constant("`vary`");
        let mut seen = FxHashMap::default();
        let (mut varies, mut combinations) = (Vec::new(), 1usize);
        for line in lines {
            let Action::Vary { name, written_type, values } = &line.kind else { continue };
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = Diagnostic::error(name.span, format!("`{}` is already varied", name.text));
                self.report(error.label(first, "here"));
            }
            let vary = self.vary(name, written_type.as_ref(), values);
            let was_within = combinations <= MAX_COMBINATIONS;
            combinations = combinations.saturating_mul(vary.values.len());
            if was_within && combinations > MAX_COMBINATIONS {
                self.report(Diagnostic::error(
                    line.span,
                    format!("a trial has at most {MAX_COMBINATIONS} combinations"),
                ));
            }
            varies.push((name, vary));
        }
        varies
    }

    /// Lowers one `vary` line, whose values must be constants of one type. A list gives each of its members, unless the
    /// line's type is a list.
    fn vary(&mut self, name: &tree::Name, written_type: Option<&TypeName>, written: &[Expr]) -> Vary {
        let mut vary = Vary { name: name.text.as_str().into(), values: Vec::new() };
        let given = written_type.and_then(|written| self.written_type(written));
        let (mistakes, takes_lists) = (self.findings.mistakes, given.is_some_and(Type::is_list));
        let members = written.iter().flat_map(|expr| match &*expr.kind {
            ExprKind::List(members) if !takes_lists => &members[..],
            _ => std::slice::from_ref(expr),
        });
        for expr in members {
            self.warn_of_dash_as_range(expr);
            let wanted = given.or(vary.values.first().map(|(_, first)| first.value_type()));
            let Some(value) = self.value_for(expr, wanted) else { continue };
            let is_spread = value.value_type().is_list() && !takes_lists;
            let wanted = wanted.map_or(value.value_type(), |wanted| if is_spread { wanted.list() } else { wanted });
            if given.is_none() && wanted != value.value_type() {
                let [first, found] = [wanted, value.value_type()].map(|it| self.environment.describe(it.member()));
                self.report(Diagnostic::error(
                    expr.span,
                    format!("expected {first} like the first value, found {found}"),
                ));
                continue;
            }
            match self.coerce(value, expr, wanted).and_then(|value| self.evaluate(&value, None, expr.span)) {
                Some(list) if is_spread => {
                    let room = (MAX_COMBINATIONS + 1).saturating_sub(vary.values.len());
                    let label = |member: &Value| (self.environment.show(member), member.clone());
                    vary.values.extend(list.members().iter().take(room).map(label));
                }
                value => vary.values.extend(value.map(|value| (self.sources.text(expr.span).to_owned(), value))),
            }
        }
        if vary.values.is_empty() && self.findings.mistakes == mistakes && !self.is_excused() {
            self.report(Diagnostic::error(name.span, format!("there are no values to vary `{}` over", name.text)));
        }
        vary
    }

    fn overall_lines<'t>(&mut self, lines: &'t [SyntaxLine<Action>]) -> &'t [SyntaxLine<Action>] {
        let mut blocks = lines.iter().filter_map(|line| match &line.kind {
            Action::Overall(block) => Some((line.span, block)),
            _ => None,
        });
        let Some((first, block)) = blocks.next() else { return &[] };
        for (span, _) in blocks {
            self.report(Diagnostic::error(span, "a trial has only one `overall`").label(first, "the first is here"));
        }
        block
    }

    /// Lowers a test's lines after those of its `setup`. The `vary` names are its first locals, but the `setup` does not see
    /// them.
    fn test_body(
        &mut self,
        varies: &[(&tree::Name, Vary)],
        setup: &[SyntaxLine<Action>],
        lines: &[SyntaxLine<Action>],
    ) -> Body {
        let lower = |lowering: &mut Self| {
            let types: Vec<_> =
                varies.iter().map(|(_, vary)| vary.values.first().map(|(_, value)| value.value_type())).collect();
            let locals: Vec<_> = varies
                .iter()
                .zip(&types)
                .map(|((name, _), value_type)| lowering.reserve_local(name, *value_type))
                .collect();
            lowering.hide(varies.iter().map(|(name, _)| *name), "a `setup` does not see a trial's `vary` names");
            lowering.setup(setup);
            for (((name, _), value_type), local) in varies.iter().zip(types).zip(locals) {
                lowering.bind(name, name.span, value_type, Variable::Local(local));
            }
            lowering.block(lines);
        };
        self.in_new_body(lower).1
    }
}
