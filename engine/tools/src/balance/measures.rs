//! This module runs one trial under old rules and under new, on the same seeds, and says how each measure differs.

use std::cmp::Reverse;

use ledger_core::check::{Compilation, Files, check};
use ledger_core::number::{ArithmeticFault, Confidence, Number};
use ledger_core::syntax::FileText;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Drive;
use crate::play::{Difference, MeasureUnit, TrialDriver, TrialOptions, TrialPlan};

/// This is what a change of rules did to one trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrialComparison {
    pub measures: Vec<MeasureDifference>,
    /// This says why some of its combinations could not be compared.
    pub problem: Option<String>,
}

/// This is what it did to one measure in one combination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureDifference {
    /// These are the `vary` names and the solved one, each with its value.
    pub varied: Vec<(String, String)>,
    pub name: String,
    pub unit: MeasureUnit,
    /// This has a 95% interval. It is absent if no pair of runs recorded the measure.
    pub difference: Option<Difference>,
}

impl MeasureDifference {
    /// Gives the change as a share of the old mean, unless that is 0.
    pub fn relative(&self) -> Option<Number> {
        let Difference { before, mean, .. } = self.difference.filter(|it| it.before != Number::ZERO)?;
        Some(mean.over(before.abs()).unwrap_or_else(ArithmeticFault::fallback))
    }

    /// Gives a key that sorts the largest relative change first. Any change from 0 is larger than all others.
    pub fn rank(&self) -> Reverse<Option<Number>> {
        let from_zero = |it: Difference| if it.mean == Number::ZERO { Number::ZERO } else { Number::MAX };
        Reverse(self.relative().map(Number::abs).or(self.difference.map(from_zero)))
    }

    /// Says whether luck is not ruled out: the interval holds 0, or there is none.
    pub fn is_unclear(&self) -> bool {
        self.difference.is_none_or(|difference| !difference.is_clear())
    }
}

/// Compiles a play file's text as if it stood at a path among other files, and so against their rules.
pub fn check_in_place(path: &str, text: &str, files: &dyn Files) -> Compilation {
    /// These are some files, with one text in place of whatever is at its path.
    struct WithText<'a>(&'a str, &'a str, &'a dyn Files);

    impl Files for WithText<'_> {
        fn read(&self, path: &str) -> Result<FileText, String> {
            if path == self.0 { Ok(self.1.to_owned().into()) } else { self.2.read(path) }
        }

        fn identity(&self, path: &str) -> String {
            self.2.identity(path)
        }
    }

    check(path, &WithText(path, text, files))
}

/// Compares two plans of one trial, in these settings of the new one. Combinations are matched by their values, since a
/// `vary` over a table may have other rows in each.
pub fn compare_trial(
    [old, new]: [&TrialPlan; 2],
    settings: &[usize],
    options: TrialOptions,
    drive: Drive,
) -> TrialComparison {
    let old_combinations: FxHashMap<_, _> =
        (0..old.combinations()).map(|number| (old.varied(number), number)).collect();
    let in_old = |setting: usize| {
        let (step, combination) = (setting / new.combinations(), setting % new.combinations());
        let found = step * old.combinations() + old_combinations.get(&new.varied(combination))?;
        (old.varied(found) == new.varied(setting)).then_some(found)
    };
    let (mut comparison, confidence) = (TrialComparison::default(), Confidence::NINETY_FIVE);
    let options = TrialOptions { runs: options.runs.or(Some(new.runs())), ..options };
    // One setting is sampled at a time, so that this keeps no more values than the trial itself may.
    let sample = |plan: &TrialPlan, setting: usize, side: &str| {
        let samples = drive(TrialDriver::sampling(plan.clone(), options, &[setting])).finish_sampling().pop();
        let samples = samples.ok_or("no run was made")?;
        match &samples.cut_short {
            Some(failure) => Err(format!("under the {side} rules, {}", failure.message)),
            None => Ok(samples),
        }
    };
    for &setting in settings {
        let Some(old_setting) = in_old(setting) else {
            comparison.problem = Some("the old rules lack some of its combinations".to_owned());
            continue;
        };
        match sample(old, old_setting, "old").and_then(|before| Ok((before, sample(new, setting, "new")?))) {
            Ok((before, after)) => {
                let changes = before.changes_to(&after, &confidence).into_iter();
                comparison.measures.extend(changes.map(|it| MeasureDifference {
                    varied: new.varied(setting),
                    name: it.name,
                    unit: it.unit,
                    difference: it.difference,
                }));
            }
            Err(problem) => return TrialComparison { problem: Some(problem), ..comparison },
        }
    }
    comparison
}
