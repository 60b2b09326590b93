//! This module decides which settings a trial runs, a round at a time, and makes its reports from their runs.
//!
//! A trial with a `solve` first has a round for each halving, in which every combination takes its next step. In the last
//! round each combination runs with nothing raised, and then with each `weigh` name raised.

use ledger_core::catalog::Id as _;

use super::bisection::Next;
use super::runs::Runs;
use super::settings::Setting;
use super::solving::Solver;
use super::summary::Scale;
use super::{CombinationReport, Difference, RunFailure, Samples, TrialPlan, Weight};

/// An agenda holds all that a trial has found so far, and what it has yet to run.
#[derive(Debug)]
pub struct Agenda {
    stage: Stage,
    /// There is one for each combination that is still to be reported, if the trial has a `solve`.
    solvers: Vec<Solver>,
    /// There is a place for each combination that is to be reported. Those after a stopped run have none.
    reports: Vec<Option<CombinationReport>>,
    weighing: Option<Weighing>,
    pub samples: Vec<Samples>,
    /// A limit has stopped a run.
    pub is_stopped: bool,
}

/// This says what the round under way is for.
#[derive(Debug)]
enum Stage {
    Solving,
    Reporting,
    /// These settings are to be run for their values alone. The list is empty once their round has begun.
    Sampling(Vec<Setting>),
}

/// This is a combination whose runs with nothing raised have been made.
#[derive(Debug)]
struct Weighing {
    base: Runs,
    /// For each `weigh` so far, this has the difference that it made to each measure.
    differences: Vec<Vec<Option<Difference>>>,
    /// These are of the first raised name that had any, and then of one that was stopped.
    failures: Vec<RunFailure>,
}

impl Agenda {
    pub fn new(plan: &TrialPlan) -> Self {
        let solvers = (0..plan.combinations()).filter(|_| plan.solves()).map(|_| Solver::default()).collect();
        let reports = vec![None; plan.combinations()];
        Self { stage: Stage::Solving, solvers, reports, weighing: None, samples: Vec::new(), is_stopped: false }
    }

    pub fn sampling(plan: &TrialPlan, settings: Vec<Setting>) -> Self {
        Self { stage: Stage::Sampling(settings), solvers: Vec::new(), reports: Vec::new(), ..Self::new(plan) }
    }

    /// Gives the settings of the next round, or none if the trial is over.
    pub fn next_round(&mut self, plan: &TrialPlan) -> Vec<Setting> {
        match &mut self.stage {
            Stage::Reporting => return Vec::new(),
            Stage::Sampling(settings) => return std::mem::take(settings),
            Stage::Solving => {}
        }
        let (mut halving, mut last) = (Vec::new(), Vec::new());
        for (combination, report) in (0..).zip(&mut self.reports).filter(|(_, report)| report.is_none()) {
            let at = |step: u32| Setting { combination, step, raised: None };
            let mut taken = 0;
            if let Some((solve, solver)) = plan.trial.solve.as_ref().zip(self.solvers.get(combination as usize)) {
                match solver.next(solve) {
                    Next::Found(crossing) => taken = crossing.taken,
                    Next::Run(steps) => {
                        halving.extend(steps.into_iter().map(at));
                        continue;
                    }
                    Next::NotEnclosed | Next::Unreadable(_) => {
                        *report = Some(solver.refusal(plan, solve, combination));
                        continue;
                    }
                }
            }
            let raised = (0..plan.trial.weighs.len() as u32).map(Some);
            last.extend([None].into_iter().chain(raised).map(|raised| Setting { raised, ..at(taken) }));
        }
        if halving.is_empty() {
            self.stage = Stage::Reporting;
            return last;
        }
        halving
    }

    /// Guesses how many settings the rounds after this one will run, given how many rounds have begun.
    pub fn settings_to_come(&self, plan: &TrialPlan, rounds: u32) -> u64 {
        let (Stage::Solving, Some(solve)) = (&self.stage, &plan.trial.solve) else { return 0 };
        let halvings = (solve.grid.count.ilog2() * 3 / 2 + 2).saturating_sub(rounds);
        self.reports.len() as u64 * (u64::from(halvings) + 1 + plan.trial.weighs.len() as u64)
    }

    /// Says whether a setting's damage would be reported.
    pub fn shows_damage(&self, setting: Setting) -> bool {
        matches!(self.stage, Stage::Reporting) && setting.raised.is_none()
    }

    /// Takes all the runs of the round's next setting. If the last of them was stopped, the round ends there.
    pub fn add(&mut self, plan: &TrialPlan, setting: Setting, runs: Runs) {
        let (combination, is_stopped) = (setting.combination as usize, runs.is_stopped());
        match self.stage {
            Stage::Sampling(_) => self.samples.push(samples(plan, setting, &runs)),
            Stage::Solving if !is_stopped => self.solvers[combination].add(plan, setting, &runs),
            Stage::Solving | Stage::Reporting => {
                if let Some(mut report) = self.weigh(plan, setting, runs) {
                    let solved = self.solvers.get(combination).zip(plan.trial.solve.as_ref());
                    report.solve = solved.map(|(solver, solve)| solver.report(plan, solve));
                    self.reports[combination] = Some(report);
                }
            }
        }
        if is_stopped {
            self.is_stopped = true;
            self.reports.truncate(combination + 1);
        }
    }

    /// Has the trial fail without running.
    pub fn refuse(&mut self, plan: &TrialPlan, message: String) {
        self.samples = vec![Samples::new(plan, &Runs::default(), Some(plan.failure(message.clone())))];
        self.reports = vec![Some(plan.refusal(Setting::default(), plan.failure(message)))];
    }

    pub fn into_reports(self) -> Vec<CombinationReport> {
        self.reports.into_iter().map_while(|report| report).collect()
    }

    /// Adds a setting to its combination, and reports on that if this is its last.
    fn weigh(&mut self, plan: &TrialPlan, setting: Setting, runs: Runs) -> Option<CombinationReport> {
        let is_stopped = runs.is_stopped();
        match self.weighing.as_mut().filter(|_| setting.raised.is_some()) {
            Some(weighing) => weighing.add_raised(plan, setting, &runs),
            None => self.weighing = Some(Weighing { base: runs, differences: Vec::new(), failures: Vec::new() }),
        }
        let weighing = self.weighing.take_if(|it| is_stopped || it.differences.len() == plan.trial.weighs.len())?;
        Some(weighing.report(plan, Setting { raised: None, ..setting }, is_stopped))
    }
}

impl Weighing {
    fn add_raised(&mut self, plan: &TrialPlan, setting: Setting, runs: &Runs) {
        self.differences.push(self.base.differences(runs, plan));
        let has_failed = self.base.failed_runs() > 0 || !self.failures.is_empty();
        if has_failed && !runs.is_stopped() {
            return;
        }
        let mut failures = match plan.prepare(setting, &mut 0) {
            Ok(prepared) => runs.failures(&prepared),
            Err(failure) => vec![RunFailure { setting: setting.number(&plan.trial), run: None, failure: *failure }],
        };
        if let Some((name, value)) = setting.described(&plan.trial).pop() {
            failures.iter_mut().for_each(|it| it.failure.message.insert_str(0, &format!("with {name} = {value}, ")));
        }
        self.failures.extend(failures);
    }

    /// Reports on the combination. `overall` is written for all of its runs, so it is not tested if one was stopped.
    fn report(self, plan: &TrialPlan, setting: Setting, is_stopped: bool) -> CombinationReport {
        let prepared = match plan.prepare(setting, &mut 0) {
            Ok(prepared) => prepared,
            Err(failure) => return plan.refusal(setting, *failure),
        };
        let mut report = self.base.report(&prepared, (!is_stopped).then_some(&self.differences[..]));
        let of_runs = report.failures.iter().take_while(|failure| failure.run.is_some()).count();
        report.failures.splice(of_runs..of_runs, self.failures);
        for (id, measure) in plan.trial.measures.ids().zip(&mut report.measures) {
            let scale = Scale::new(plan.trial.measures[id].value_type, plan.catalog().rate);
            for (index, (weigh, differences)) in (0..).zip(plan.trial.weighs.iter().zip(&self.differences)) {
                measure.weights.push(Weight {
                    name: plan.trial.inputs[weigh.input].name.to_string(),
                    setting: Setting { raised: Some(index), ..setting }.number(&plan.trial),
                    base: prepared
                        .value(weigh.input)
                        .map(|base| weigh.notation.write(base.number()))
                        .unwrap_or_default(),
                    step: weigh.notation.write(weigh.step),
                    difference: differences[id.index()].map(|difference| difference.in_unit(scale)),
                });
            }
            measure.weights.sort_by_key(|weight| std::cmp::Reverse(weight.difference.map(|it| it.mean.abs())));
        }
        report
    }
}

fn samples(plan: &TrialPlan, setting: Setting, runs: &Runs) -> Samples {
    match plan.prepare(setting, &mut 0) {
        Ok(prepared) if runs.is_stopped() => {
            Samples::new(plan, runs, runs.failures(&prepared).pop().map(|it| it.failure))
        }
        Ok(_) => Samples::new(plan, runs, None),
        Err(failure) => Samples::new(plan, &Runs::default(), Some(*failure)),
    }
}
