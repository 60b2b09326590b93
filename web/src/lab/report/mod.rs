//! This module draws one measure of a trial: across all its combinations, and in full for the chosen one.

mod across;
mod damage;
mod distribution;
mod series;
mod solve;
mod table;
mod weights;

use ledger_tools::play::{CombinationReport, MeasureReport, MeasureUnit, TrialEnding, TrialReport};

use super::Lab;
use super::dom::{Node, html};
use super::figures::{change, measure_chooser};
use super::state::State;
use crate::state::Run;

/// This is a trial's report, with the measure and the combination that are chosen in it.
pub struct ReportView<'a> {
    lab: Lab,
    /// The report's spans point into this run's text, and `is_current` says whether the editors still hold that.
    run: &'a Run,
    is_current: bool,
    trial: &'a TrialReport,
    pinned: Option<&'a TrialReport>,
    chosen: usize,
    measure: usize,
    unit: MeasureUnit,
}

impl<'a> ReportView<'a> {
    /// Gives `None` if the trial was too large to run.
    pub fn new(
        lab: Lab,
        state: &State,
        run: &'a Run,
        trial: &'a TrialReport,
        pinned: Option<&'a TrialReport>,
    ) -> Option<Self> {
        if trial.ending == TrialEnding::TooLarge {
            return None;
        }
        let chosen = state.combination.min(trial.combinations.len().checked_sub(1)?);
        let measures = &trial.combinations[chosen].measures;
        let measure = state.measure.min(measures.len().saturating_sub(1));
        let unit = measures.get(measure).map_or(MeasureUnit::Number, |measure| measure.unit);
        let pinned = pinned.filter(|&pinned| !std::ptr::eq(pinned, trial));
        let is_current = state.current_outcome(state.shown).is_some();
        Some(Self { lab, run, is_current, trial, pinned, chosen, measure, unit })
    }

    pub fn draw(&self, body: &Node) {
        let measures = &self.trial.combinations[self.chosen].measures;
        body.add(measure_chooser(self.lab, measures.iter().map(|measure| measure.name.as_str()), self.measure));
        let name = measures.get(self.measure).map_or("", |measure| &measure.name);
        let (across, curves) = (html("div", "lab-across"), html("div", "lab-curves"));
        [self.solve(), self.weights(), self.series()].into_iter().flatten().for_each(|figure| across.add(figure));
        if self.trial.combinations.len() > 1 {
            // A trial that was stopped lacks its later combinations.
            if self.trial.ending == TrialEnding::Complete {
                let lines = (0..self.trial.varies.len()).filter_map(|vary| self.curve(vary, name));
                self.heat_map(name)
                    .map(|map| map.with("class", "lab-map"))
                    .into_iter()
                    .chain(lines)
                    .for_each(|chart| curves.add(chart));
            }
            across.add(curves);
            across.add(self.table(name));
        }
        body.add(across);
        body.add(html("div", "lab-detail").child(self.distribution(name)).child(self.damage()));
    }

    /// Gives the chosen measure in a combination, if any run recorded it.
    fn now(&self, combination: usize) -> Option<&'a MeasureReport> {
        self.trial.combinations[combination].measures.get(self.measure).filter(|measure| measure.count > 0)
    }

    /// Gives the same measure as it was pinned. It is matched by name and value, since the edit may have changed the `vary` and `measure` lines too.
    fn then(&self, combination: usize) -> Option<&'a MeasureReport> {
        let now = self.now(combination)?;
        let mut measures = self.pinned_report(combination)?.measures.iter();
        measures.find(|then| then.name == now.name && then.unit == now.unit && then.count > 0)
    }

    fn pinned_report(&self, combination: usize) -> Option<&'a CombinationReport> {
        let is_same = |report: &&CombinationReport| report.varied == self.trial.combinations[combination].varied;
        // Its own place is tried first, since an edit seldom moves it and there may be thousands.
        let pinned = &self.pinned?.combinations;
        pinned.get(combination).into_iter().chain(pinned).find(is_same)
    }

    fn change(&self, combination: usize) -> Option<Node> {
        Some(change(self.now(combination)?.mean, self.then(combination)?.mean, self.unit))
    }
}
