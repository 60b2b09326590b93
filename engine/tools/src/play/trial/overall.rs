//! This module runs a trial's `overall` block on the statistics of one combination.
//!
//! A measure that no run recorded has no statistics but `recorded`. A line that needs one, itself or through a `let`, is therefore
//! never evaluated: an `expect` fails, and so does an `if`, since it would decide which expectations are tested. As
//! everywhere, `and`, `or`, `if()` and `pick()` need only the parts that decide them.

use std::sync::Arc;

use ledger_core::catalog::{
    Choice, Condition, Expectation, GroupExpr, Line, LocalId, MeasureId, Node, NumberExpr, Operation, PointExpr,
    Sample, Statistic, Step, Table, TextExpr, Trial, UnitExpr, Variable,
};
use ledger_core::syntax::Span;
use ledger_core::world::{Eval, Frame, World};
use rustc_hash::FxHashMap;

use super::plan::Prepared;
use crate::play::{Failure, Report, StepKind, Stop, Until};

/// This is what is known of each measure.
type Samples = Table<MeasureId, Sample>;

/// This is a measure that no run recorded or, with the place of a `weigh`, that no pair of its runs did.
type Missing = (MeasureId, Option<usize>);

/// This is what came of an `overall` block.
#[derive(Default)]
pub struct OverallResult {
    /// These are in the order of their lines.
    pub failures: Vec<Failure>,
    /// These `expect` lines were reached, and passed.
    pub passed: Vec<Span>,
}

/// This finds the expressions that rest on a measure that no run recorded.
struct Unrecorded<'a> {
    samples: &'a Samples,
    /// Each of these `let` names rests on such a measure.
    locals: FxHashMap<LocalId, Missing>,
}

/// Runs the block for one combination.
pub fn run(prepared: &Prepared, samples: Samples) -> OverallResult {
    let (samples, lines) = (Arc::new(samples), &prepared.trial().overall.lines);
    let mut runner = prepared.overall_runner(samples.clone());
    let mut unrecorded = Unrecorded { samples: &samples, locals: FxHashMap::default() };
    let mut passed = Vec::new();
    loop {
        let index = runner.next_line();
        if let Some((line, measure)) =
            lines.get(index).and_then(|line| Some((line, unrecorded.in_line(line, runner.world())?)))
        {
            if let Operation::Let(local, _) = line.operation {
                unrecorded.locals.insert(local, measure);
            }
            runner.skip_line(line, failure(line, measure, prepared.trial()), end_of_statement(lines, index));
            continue;
        }
        match runner.run(Until { work: 0, step_end: true, tick: None }, &mut |_, _, _| {}) {
            Stop::Finished => break,
            Stop::StepEnded => {
                let expect = runner.step().filter(|step| step.kind == StepKind::Expect && step.passed);
                passed.extend(expect.map(|step| step.span));
            }
            Stop::Yielded | Stop::AtTick => {}
        }
    }
    let Report { failures, .. } = runner.report().clone();
    OverallResult { failures, passed }
}

impl Unrecorded<'_> {
    /// Finds the first such measure that a line rests on.
    fn in_line(&self, line: &Line, world: &World) -> Option<Missing> {
        match &line.operation {
            Operation::Let(_, value) => self.in_expression(value.into(), world),
            Operation::If { condition, .. } => self.in_expression(Node::Condition(condition), world),
            Operation::Step(step) if let Step::Expect { expectation, .. } = step.as_ref() => match expectation {
                Expectation::Holds(condition) => self.in_expression(Node::Condition(condition), world),
                Expectation::Near { comparison, tolerance } => comparison
                    .sides
                    .iter()
                    .chain([tolerance])
                    .find_map(|side| self.in_expression(Node::Number(side), world)),
                // The checker allows none of these in `overall`.
                Expectation::Done
                | Expectation::Already
                | Expectation::Refused { .. }
                | Expectation::Events(_)
                | Expectation::Fault => None,
            },
            _ => None,
        }
    }

    fn in_expression(&self, expression: Node, world: &World) -> Option<Missing> {
        match expression {
            Node::Condition(both @ (Condition::And(pair) | Condition::Or(pair))) => {
                let needs_second = || {
                    self.evaluate(world, |eval, frame| eval.holds(&pair[0], frame)) == matches!(both, Condition::And(_))
                };
                let in_part = |part| self.in_expression(Node::Condition(part), world);
                in_part(&pair[0]).or_else(|| needs_second().then(|| in_part(&pair[1]))?)
            }
            Node::Number(NumberExpr::Choice(choice)) => self.in_choice(choice, Node::Number, world),
            Node::Condition(Condition::Choice(choice)) => self.in_choice(choice, Node::Condition, world),
            _ => {
                let mut found = self.in_node(expression);
                expression.parts(&mut |part| found = found.or_else(|| self.in_expression(part, world)));
                found
            }
        }
    }

    fn in_choice<'e, T>(&self, choice: &'e Choice<T>, node: fn(&'e T) -> Node<'e>, world: &World) -> Option<Missing> {
        let chooser = match choice {
            Choice::If(condition, ..) => Node::Condition(condition),
            Choice::Pick(index, _) => Node::Number(index),
        };
        let chosen = || node(self.evaluate(world, |eval, frame| eval.choose(choice, frame)));
        self.in_expression(chooser, world).or_else(|| self.in_expression(chosen(), world))
    }

    /// Evaluates with the block's `let` values and statistics, so that the run cannot tell.
    fn evaluate<T>(&self, world: &World, evaluate: impl FnOnce(&mut Eval, &Frame) -> T) -> T {
        world.look(|eval| {
            eval.scratch.locals.clone_from(&world.scratch.locals);
            eval.scratch.samples.clone_from(&world.scratch.samples);
            evaluate(eval, &Frame::default())
        })
    }

    fn in_node(&self, node: Node) -> Option<Missing> {
        match node {
            Node::Number(&NumberExpr::Statistic(measure, ref statistic)) => match **statistic {
                Statistic::Recorded => None,
                _ if self.samples[measure].sorted.is_empty() => Some((measure, None)),
                Statistic::Change(weigh) => {
                    self.samples[measure].changes[weigh].is_none().then_some((measure, Some(weigh)))
                }
                _ => None,
            },
            Node::Number(NumberExpr::Variable(Variable::Local(local)))
            | Node::Condition(Condition::Variable(Variable::Local(local)))
            | Node::Text(TextExpr::Variable(Variable::Local(local)))
            | Node::Unit(UnitExpr::Variable(Variable::Local(local)))
            | Node::Group(GroupExpr::Variable(Variable::Local(local)))
            | Node::Point(PointExpr::Variable(Variable::Local(local))) => self.locals.get(local).copied(),
            _ => None,
        }
    }
}

/// Gives the failure of a line that rests on an unrecorded measure. A `let` has none: the lines that read it fail.
fn failure(line: &Line, (measure, weigh): Missing, trial: &Trial) -> Option<Failure> {
    let (consequence, note) = match &line.operation {
        Operation::Step(step) if let Step::Expect { note, .. } = step.as_ref() => {
            ("it has no statistics", note.clone())
        }
        Operation::If { .. } => ("this `if` cannot choose what to expect", None),
        _ => return None,
    };
    let measure = &trial.measures[measure].name;
    let message = match weigh.map(|weigh| &trial.inputs[trial.weighs[weigh].input].name) {
        Some(name) => format!("no run recorded `{measure}` both with `{name}` raised and without, so {consequence}"),
        None => format!("no run recorded `{measure}`, so {consequence}"),
    };
    Some(Failure { span: line.span, message, note, ..Failure::default() })
}

/// Gives the index of the line after a statement, which for an `if` is after its last `else` block.
fn end_of_statement(lines: &[Line], index: usize) -> usize {
    let Operation::If { otherwise, .. } = lines[index].operation else { return index + 1 };
    if let Operation::Jump(end) = lines[otherwise - 1].operation { end.max(otherwise) } else { otherwise }
}
