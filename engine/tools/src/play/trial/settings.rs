//! This module numbers a trial's settings, and says what value each gives to each name.
//!
//! The combination changes fastest, then the step of the `solve` grid, and then the raised name. So in a trial with only
//! `vary` lines, a setting's number is its combination's. The checker's limits keep every number within 32 bits.

use ledger_core::catalog::{Trial, Value, Vary};
use ledger_core::check::Override;
use ledger_core::number::Number;

/// A setting gives every name of a trial one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub combination: u32,
    /// This is the place on the `solve` grid, or 0 if there is none.
    pub step: u32,
    /// This is the place of a `weigh` among the trial's.
    pub raised: Option<u32>,
}

/// Counts the combinations, and the steps of the `solve` grid.
pub fn counts(trial: &Trial) -> (u32, u32) {
    let combinations = trial.varies.iter().fold(1_u32, |count, vary| count.saturating_mul(vary.values.len() as u32));
    (combinations, trial.solve.as_ref().map_or(1, |solve| solve.grid.count))
}

impl Setting {
    /// Gives the setting with this number. A number past the last gives one with the last name raised, or with none.
    pub fn numbered(trial: &Trial, number: u32) -> Self {
        let (combinations, steps) = counts(trial);
        let raised = (number / combinations / steps).min(trial.weighs.len() as u32).checked_sub(1);
        Self { combination: number % combinations, step: number / combinations % steps, raised }
    }

    pub fn number(self, trial: &Trial) -> u32 {
        let (combinations, steps) = counts(trial);
        (self.raised.map_or(0, |weigh| weigh + 1) * steps + self.step) * combinations + self.combination
    }

    /// Gives each `vary` name with its value, as written.
    pub fn varied(self, trial: &Trial) -> Vec<(String, String)> {
        let pair =
            |(vary, choice): (&Vary, usize)| (trial.inputs[vary.input].name.to_string(), vary.values[choice].0.clone());
        self.choices(trial).map(pair).collect()
    }

    /// Gives the same, and then the solved name and the raised one.
    pub fn described(self, trial: &Trial) -> Vec<(String, String)> {
        let (mut pairs, name) = (self.varied(trial), |input: usize| trial.inputs[input].name.to_string());
        pairs.extend(trial.solve.as_ref().map(|solve| (name(solve.input), solve.grid.text(self.step))));
        if let Some(weigh) = self.raised.map(|weigh| &trial.weighs[weigh as usize]) {
            let (name, step) = (name(weigh.input), weigh.notation.write(weigh.step.abs()));
            let given = pairs.iter().position(|(own, _)| *own == name).map(|index| pairs.remove(index).1);
            let base = given.or(weigh.base.as_ref().map(|base| weigh.notation.write(base.number())));
            let sign = if weigh.step < Number::ZERO { '-' } else { '+' };
            let value = format!("{} {sign} {step}", base.as_ref().unwrap_or(&name));
            pairs.push((name, value));
        }
        pairs
    }

    /// Gives the values of the trial's own names in order, and what is to be changed in its catalog.
    pub fn values(self, trial: &Trial) -> (Vec<Value>, Vec<Override>) {
        let mut given: Vec<Option<Value>> = vec![None; trial.inputs.len()];
        trial.weighs.iter().for_each(|weigh| given[weigh.input].clone_from(&weigh.base));
        self.choices(trial).for_each(|(vary, choice)| given[vary.input] = Some(vary.values[choice].1.clone()));
        trial.solve.iter().for_each(|solve| given[solve.input] = Some(solve.grid.value(self.step)));
        let raised = self.raised.map(|weigh| &trial.weighs[weigh as usize]);
        let (mut own, mut overrides) = (Vec::new(), Vec::new());
        for (index, (input, value)) in trial.inputs.iter().zip(given).enumerate() {
            let raise = raised.filter(|weigh| weigh.input == index).map_or(Number::ZERO, |weigh| weigh.step);
            match (input.site, value) {
                (Some(_), None) if raise == Number::ZERO => {}
                (Some(site), value) => overrides.push(Override { site, value, raise }),
                (None, Some(Value::Number(number))) => own.push(Value::Number(number.saturating_add(raise))),
                (None, Some(Value::Duration(ticks))) => own.push(Value::Duration(ticks.saturating_add(raise))),
                (None, value) => own.push(value.unwrap_or_default()),
            }
        }
        (own, overrides)
    }

    /// Gives each `vary` with the index of its value. The last changes fastest.
    fn choices(self, trial: &Trial) -> impl Iterator<Item = (&Vary, usize)> {
        let mut stride = counts(trial).0 as usize;
        trial.varies.iter().map(move |vary| {
            stride = (stride / vary.values.len()).max(1);
            (vary, self.combination as usize / stride % vary.values.len())
        })
    }
}
