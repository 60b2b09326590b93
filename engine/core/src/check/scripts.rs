//! This module checks and lowers plays and trials.

use rustc_hash::FxHashMap;

use super::lower::{Context, Lowering, describe};
use crate::catalog::{Body, Measure, Name, Script, Trial, Type, Vary};
use crate::syntax::Diagnostic;
use crate::syntax::tree::{self, Action, Declaration, Expr, SyntaxLine};

const MAX_RUNS: i64 = 1_000_000_000;
const MAX_COMBINATIONS: usize = 10_000;

impl Lowering<'_> {
    /// Lowers a play or a trial. Any other declaration gives `None`.
    pub(super) fn script(&mut self, line: &SyntaxLine<Declaration>) -> Option<Script> {
        match &line.kind {
            Declaration::Play { title, body } => {
                self.context = Context::play();
                Some(Script { title: title.clone(), span: line.span, body: self.body(body), trial: None })
            }
            Declaration::Trial { title, runs, seed, body } => {
                self.context = Context::constant("a trial's head");
                let runs = self.whole_constant(runs, "the number of runs", 1, MAX_RUNS);
                let seed = seed.as_ref().map_or(Some(0), |seed| self.constant_number(seed).map(|seed| seed.count()));
                let varies = self.varies(body);
                self.context = Context::play();
                let steps = self.with_varies(&varies, body);
                self.context = Context::overall();
                let overall = self.overall_lines(body);
                let overall = self.with_varies(&varies, overall);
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
            let Action::Vary { name, values } = &line.kind else { continue };
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = Diagnostic::error(name.span, format!("`{}` is already varied", name.text));
                self.report(error.label(first, "here"));
            }
            let was_within = combinations <= MAX_COMBINATIONS;
            combinations = combinations.saturating_mul(values.len());
            if was_within && combinations > MAX_COMBINATIONS {
                self.report(Diagnostic::error(
                    line.span,
                    format!("a trial has at most {MAX_COMBINATIONS} combinations"),
                ));
            }
            varies.push((name, self.vary(name, values)));
        }
        varies
    }

    /// Lowers one `vary` line, whose values must be constants of one type.
    fn vary(&mut self, name: &tree::Name, written: &[Expr]) -> Vary {
        let mut vary = Vary { name: name.text.as_str().into(), values: Vec::new() };
        for expr in written {
            let Some(value) = self.constant(expr) else { continue };
            match vary.values.first().map(|(_, first)| first.value_type()) {
                Some(first) if first != value.value_type() => {
                    let message = format!(
                        "expected {} like the first value, found {}",
                        describe(first),
                        describe(value.value_type())
                    );
                    self.report(Diagnostic::error(expr.span, message));
                }
                _ => vary.values.push((self.sources.text(expr.span).to_owned(), value)),
            }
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

    fn with_varies(&mut self, varies: &[(&tree::Name, Vary)], lines: &[SyntaxLine<Action>]) -> Body {
        let lower = |lowering: &mut Self| {
            for (name, vary) in varies {
                lowering.declare_local(name, name.span, vary.values.first().map(|(_, value)| value.value_type()));
            }
            lowering.block(lines);
        };
        self.in_new_body(lower).1
    }
}
