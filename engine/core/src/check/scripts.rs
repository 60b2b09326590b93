//! This module checks and lowers plays and trials.

use std::sync::Arc;

use super::environment::Environment;
use super::findings::Findings;
use super::inputs::SolvedInput;
use super::lower::{Context, Lowering};
use super::parsing::SharedLine;
use super::routines::Routines;
use crate::catalog::{Body, Input, Measure, MeasureId, Name, Script, Trial, Type, Value, Variable};
use crate::syntax::tree::{self, Action, Declaration, SyntaxLine};
use crate::syntax::{Diagnostic, Sources};

const MAX_RUNS: i64 = 1_000_000_000;

/// Lowers the plays and the trials of a file, each after the `setup` above it.
pub fn lower_all(
    lines: &[SharedLine],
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

/// Lowers one trial against a catalog that has overrides. Its head and its grid stay as they were. It is given no `vary`
/// lines, since it stands for one of their combinations.
pub fn lower_again(
    script: &Script,
    lines: &[SharedLine],
    sources: &Sources,
    (environment, own): (&Environment, &Routines),
    findings: &mut Findings,
) -> Option<Script> {
    let index = lines.iter().position(|line| line.span == script.span)?;
    let setup = lines[..index].iter().rev().find_map(|line| match &line.kind {
        Declaration::Setup(block) => Some(&block[..]),
        _ => None,
    });
    let mut lowering = Lowering::new(sources, environment, findings, Context::play()).with_own(own);
    let Trial { runs, seed, inputs, solve, weighs, .. } = script.trial.as_ref()?;
    let (inputs, weighs) = (inputs.clone(), weighs.clone());
    let mut trial = Trial { runs: *runs, seed: *seed, inputs, weighs, ..Trial::default() };
    for input in &mut trial.inputs {
        if let Some(site) = input.site {
            input.value = Some(lowering.value_at(site)?.0);
        }
    }
    lowering.weighed = trial.weighs.iter().map(|weigh| trial.inputs[weigh.input].clone()).collect();
    let solved = solve.as_ref().map(|solve| (solve.input, solve.grid));
    lowering.trial(&lines[index], setup.unwrap_or_default(), trial, solved)
}

impl Lowering<'_> {
    /// Lowers a play, a trial or a search. Any other declaration gives `None`.
    fn script(&mut self, line: &SyntaxLine<Declaration>, setup: &[SyntaxLine<Action>]) -> Option<Script> {
        match &line.kind {
            Declaration::Play { title, body } => Some(Script {
                title: title.clone(),
                span: line.span,
                body: self.test_body(&[], setup, body),
                tallies: std::mem::take(&mut self.tallies),
                trial: None,
                search: None,
            }),
            Declaration::Search(written) => self.search(written, line.span, setup),
            Declaration::Trial { runs, seed, body, .. } => {
                self.context = Context::constant("a trial's head");
                let runs = self.whole_constant(runs, "the number of runs", 1, MAX_RUNS);
                let seed = seed.as_ref().map_or(Some(0), |seed| self.constant_number(seed).map(|seed| seed.count()));
                let mut trial =
                    Trial { runs: runs.unwrap_or(1) as u32, seed: seed.unwrap_or(0) as u64, ..Trial::default() };
                let solved = self.inputs(body, &mut trial);
                self.trial(line, setup, trial, solved)
            }
            _ => None,
        }
    }

    /// Lowers the rest of a trial, given its head and the values of its inputs.
    fn trial(
        &mut self,
        line: &SyntaxLine<Declaration>,
        setup: &[SyntaxLine<Action>],
        mut trial: Trial,
        solved: Option<SolvedInput>,
    ) -> Option<Script> {
        let Declaration::Trial { title, body: lines, .. } = &line.kind else { return None };
        (self.context, self.may_measure) = (Context::play(), true);
        let body = self.test_body(&trial.inputs, setup, lines);
        self.context = Context::overall();
        let overall = self.overall_lines(lines);
        (trial.solve, trial.overall) = self.in_new_body(|lowering| {
            lowering.open_test(&trial.inputs, &[]);
            let solve = lowering.solve_goal(lines, solved);
            lowering.block(overall);
            solve
        });
        let measure = |(index, (name, value_type)): (u32, &(Name, Option<Type>))| {
            let is_series = self.series.contains(&MeasureId(index));
            Some(Measure { name: name.text.clone(), value_type: (*value_type)?, is_series })
        };
        trial.measures = (0..).zip(&self.measures).map(measure).collect::<Option<_>>()?;
        let tallies = std::mem::take(&mut self.tallies);
        Some(Script { title: title.clone(), span: line.span, body, tallies, search: None, trial: Some(trial) })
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

    /// Lowers a test's lines after those of its `setup`.
    fn test_body(&mut self, inputs: &[Input], setup: &[SyntaxLine<Action>], lines: &[SyntaxLine<Action>]) -> Body {
        let lower = |lowering: &mut Self| {
            lowering.open_test(inputs, setup);
            lowering.block(lines);
        };
        self.in_new_body(lower).1
    }

    /// Lowers a `setup`. The trial's own names are the body's first locals, but come into scope only after it.
    fn open_test(&mut self, inputs: &[Input], setup: &[SyntaxLine<Action>]) {
        let mut own = Vec::new();
        for input in inputs.iter().filter(|input| input.site.is_none()) {
            let name = tree::Name { text: input.name.to_string(), span: input.span };
            let value_type = input.value.as_ref().map(Value::value_type);
            own.push((self.reserve_local(&name, value_type), name, value_type));
        }
        self.hide(own.iter().map(|(_, name, _)| name), "a `setup` does not see a trial's `vary` names");
        self.setup(setup);
        for (local, name, value_type) in own {
            self.bind(&name, name.span, value_type, Variable::Local(local));
        }
    }
}
