//! This module reads a `solve`'s statistic at each step that it runs, and reports on what it found.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_core::catalog::{Notation, NumberExpr, Solve, Statistic, Type};
use ledger_core::number::{Confidence, Number, statistics};

use super::bisection::{self, Crossing, Next, Reading};
use super::plan::Prepared;
use super::runs::Runs;
use super::settings::Setting;
use super::summary::Scale;
use super::{CombinationReport, MeasureUnit, Solution, SolvePoint, SolveReport, TrialPlan};
use crate::play::Failure;

/// A solver holds the steps that have been run for one combination.
#[derive(Debug, Default)]
pub struct Solver {
    readings: BTreeMap<u32, Reading>,
    points: BTreeMap<u32, Result<SolvePoint, Box<Failure>>>,
}

impl Solver {
    pub fn next(&self, solve: &Solve) -> Next {
        bisection::next(&self.readings, solve.grid.count)
    }

    /// Takes the runs of one step.
    pub fn add(&mut self, plan: &TrialPlan, setting: Setting, runs: &Runs) {
        let (reading, point) = match plan.prepare(setting, &mut 0).and_then(|prepared| read(&prepared, runs)) {
            Ok((reading, point)) => (reading, Ok(point)),
            Err(failure) => (Reading { gap: None, holds_goal: false }, Err(failure)),
        };
        self.readings.insert(setting.step, reading);
        self.points.insert(setting.step, point);
    }

    /// Reports on the steps that were run, and on the crossing if one was found.
    pub fn report(&self, plan: &TrialPlan, solve: &Solve) -> SolveReport {
        let points: Vec<SolvePoint> = self.points.values().flatten().cloned().collect();
        let place = |step: u32| self.points.range(..step).filter(|(_, point)| point.is_ok()).count();
        let solution = |Crossing { neighbours, taken, plausible }| {
            let gaps = neighbours.map(|step| self.readings[&step].gap.unwrap_or(0).abs());
            let [low, high] = neighbours.map(|step| points[place(step)].value);
            let part = Number::from_ratio(gaps[0] * i128::from(Number::SCALE), gaps[0] + gaps[1]).unwrap_or_default();
            let crossing = low.saturating_add(high.saturating_sub(low).times(part).unwrap_or_default());
            Solution { taken: place(taken), crossing, plausible: plausible.map(|steps| steps.map(place)) }
        };
        let solution = if let Next::Found(crossing) = self.next(solve) { Some(solution(crossing)) } else { None };
        let input = &plan.trial.inputs[solve.input];
        SolveReport {
            name: input.name.to_string(),
            unit: grid_scale(plan, solve).unit,
            statistic: plan.text(solve.statistic_span).to_owned(),
            statistic_unit: statistic_scale(plan, solve).unit,
            value_span: input.value_span,
            points,
            solution,
        }
    }

    /// Reports on a combination for which no crossing can be found.
    pub fn refusal(&self, plan: &TrialPlan, solve: &Solve, combination: u32) -> CombinationReport {
        let name = &plan.trial.inputs[solve.input].name;
        let step = if let Next::Unreadable(step) = self.next(solve) { step } else { 0 };
        let failure = match [step, solve.grid.count - 1].map(|step| self.points.get(&step)) {
            [Some(Err(failure)), _] => {
                let message = format!("at {name} = {}, {}", solve.grid.text(step), failure.message);
                Failure { message, ..Failure::clone(failure) }
            }
            ends => {
                let (statistic, unit) = (plan.text(solve.statistic_span), statistic_scale(plan, solve).unit);
                let ends: Vec<&SolvePoint> = ends.into_iter().flatten().flatten().collect();
                let goal = ends.first().map(|end| unit.show(end.goal)).unwrap_or_default();
                let found = ends.iter().map(|end| format!("{} at {name} = {}", unit.show(end.statistic), end.text));
                let found = found.collect::<Vec<_>>().join(", and ");
                Failure {
                    span: solve.span,
                    message: format!("the ends of the grid do not enclose {goal}: {statistic} is {found}"),
                    expected: Some(format!("{statistic} on either side of {goal}")),
                    actual: Some(found),
                    ..Failure::default()
                }
            }
        };
        let setting = Setting { combination, step, raised: None };
        CombinationReport { solve: Some(self.report(plan, solve)), ..plan.refusal(setting, failure) }
    }
}

/// Works out the statistic and the goal for the runs of one step, as `overall` would.
fn read(prepared: &Prepared, runs: &Runs) -> Result<(Reading, SolvePoint), Box<Failure>> {
    let (plan, step) = (prepared.plan, prepared.setting.step);
    let solve = prepared.trial().solve.as_ref().ok_or_else(Box::<Failure>::default)?;
    let fail = |message: String| Box::new(Failure { span: solve.span, message, ..Failure::default() });
    let (samples, measure) = (Arc::new(runs.samples(plan, &[])), &plan.trial.measures[solve.measure]);
    let (sorted, count) = (&samples[solve.measure].sorted, runs.count() as usize);
    if sorted.is_empty() && !matches!(solve.statistic, Statistic::Recorded) {
        return Err(fail(format!("no run recorded `{}`, so it has no statistics", measure.name)));
    }
    let mut runner = prepared.overall_runner(samples.clone());
    let statistic = runner.evaluate(&NumberExpr::Statistic(solve.measure, Box::new(solve.statistic.clone())));
    let (goal, scale, confidence) =
        (runner.evaluate(&solve.goal), statistic_scale(plan, solve), &Confidence::NINETY_FIVE);
    let of_percentile = |share: Number| statistics::percentile_interval(sorted, share, confidence);
    let interval = match &solve.statistic {
        Statistic::Recorded if count > 1 => {
            let shares = statistics::share_interval(sorted.len(), count, confidence);
            Some(shares.map(|share| share.times(Number::whole(count as i64)).unwrap_or(Number::MAX)))
        }
        _ if sorted.len() < 2 => None,
        Statistic::Mean => Some(scale.interval(sorted)),
        Statistic::Median => Some(of_percentile(Number::from_millionths(Number::SCALE / 2))),
        Statistic::Percentile(share) => Some(of_percentile(runner.evaluate(share))),
        Statistic::Lowest | Statistic::Highest | Statistic::Deviation | Statistic::Recorded | Statistic::Change(_) => {
            None
        }
    };
    if let Some((fault, _)) = runner.world().scratch.first_fault {
        return Err(fail(format!("fault: {fault}")));
    }
    let holds_goal = interval.is_some_and(|[low, high]| (low..=high).contains(&goal));
    let point = SolvePoint {
        setting: prepared.setting.number(&plan.trial),
        text: solve.grid.text(step),
        value: grid_scale(plan, solve).in_unit(solve.grid.number(step)),
        statistic: scale.in_unit(statistic),
        interval: interval.map(|ends| ends.map(|end| scale.in_unit(end))),
        goal: scale.in_unit(goal),
        failed_runs: runs.failed_runs(),
    };
    Ok((Reading { gap: Some(statistic.wide() - goal.wide()), holds_goal }, point))
}

fn grid_scale(plan: &TrialPlan, solve: &Solve) -> Scale {
    let mut scale = Scale::new(solve.grid.value(0).value_type(), plan.catalog().rate);
    if solve.grid.notation == Notation::Percent {
        scale.unit = MeasureUnit::Share;
    }
    scale
}

fn statistic_scale(plan: &TrialPlan, solve: &Solve) -> Scale {
    let is_count = matches!(solve.statistic, Statistic::Recorded);
    Scale::new(if is_count { Type::Number } else { plan.trial.measures[solve.measure].value_type }, plan.catalog().rate)
}
