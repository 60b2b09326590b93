//! Descriptions and previews. Both are worked out on a copy of the world, in which every draw is 0.5.

use super::dice::Dice;
use super::eval::{Eval, Frame};
use super::run::{Applying, Run};
use super::scratch::Scratch;
use super::state::{Aim, Instance, State};
use crate::catalog::{AbilityId, Description, EffectId, NameType, Piece, Targeting, UnitExpr, UnitRef, Value, Verb};
use crate::journal::{Datum, Journal, Level};
use crate::number::{ArithmeticFault, Number};

/// This is a piece of a description, as it is shown.
pub struct Said {
    pub text: String,
    /// This is the value that the text shows, unless it is the line's own words.
    pub value: Option<Datum>,
}

impl Eval<'_> {
    /// Gives the amount that a `deal` or a `heal` would have after its `before` rules.
    #[inline(never)]
    pub(super) fn preview(&mut self, to: &UnitExpr, verb: &Verb, ability: Option<AbilityId>, frame: &Frame) -> Number {
        let foresee = |run: &mut Run| {
            let target = run.eval().unit(to, frame);
            run.foresee(target, verb, ability, &Frame { it: target, ..*frame })
        };
        self.on_copy(foresee).flatten().unwrap_or_default()
    }

    /// Gives the text of the `says` line of an ability, an effect or an archetype, as a unit would see it.
    pub fn describe(&mut self, unit: UnitRef, name: &Value, target: Option<UnitRef>) -> Option<String> {
        Some(self.describe_in_pieces(unit, name, target)?.into_iter().map(|piece| piece.text).collect())
    }

    /// Gives the same text, with each of its values apart.
    pub fn describe_in_pieces(&mut self, unit: UnitRef, name: &Value, target: Option<UnitRef>) -> Option<Vec<Said>> {
        let (catalog, &Value::Name(name_type, Some(index))) = (self.catalog, name) else { return None };
        let description = catalog.presentation(name_type, index)?.description.as_deref()?;
        let wants_point = name_type == NameType::Ability
            && matches!(catalog.abilities[AbilityId(index)].targeting, Targeting::Point { .. });
        let aim = match target {
            Some(target) if wants_point => Aim { point: Some(self.state.unit(target).position), ..Aim::default() },
            _ => Aim { units: target.into_iter().collect(), point: None },
        };
        let mut frame = Frame { aim: Some(&aim), ..Frame::of(unit) };
        let mut with_instance: Option<State> = None;
        if name_type == NameType::Effect {
            frame.instance = self.state.unit(unit).instances_of(EffectId(index)).next();
            if frame.instance.is_none() {
                let instance = self.fresh_instance(unit, EffectId(index))?;
                frame.instance = Some(with_instance.insert(self.state.clone()).add_unheld(instance));
            }
        }
        let mut scratch = Scratch::with_dice(Dice::fixed());
        let text =
            Eval::new(catalog, with_instance.as_ref().unwrap_or(self.state), &mut scratch).write(description, &frame);
        self.scratch.absorb_copy(&scratch);
        Some(text)
    }

    /// Gives the instance that a unit would have if it applied the effect to itself. If that would leave it none, as when
    /// it is immune, this is the instance that no rule has touched.
    fn fresh_instance(&mut self, unit: UnitRef, effect: EffectId) -> Option<Instance> {
        let frame = &Frame::default();
        let applying =
            Applying { effect, stacks: 1, source: Some(unit), duration: None, values: &[], frame, origin: None };
        self.on_copy(|run| {
            run.apply(unit, &applying);
            let held = run.state.unit(unit).instances_of(effect).next();
            held.map(|id| run.state.instance(id).clone())
        })?
        .or_else(|| self.on_copy(|run| run.untouched_instance(unit, &applying)))
    }

    /// Runs on a copy of the world, at this cause's expense. It does not run if the cause cannot afford the copy.
    fn on_copy<T>(&mut self, run: impl FnOnce(&mut Run) -> T) -> Option<T> {
        let unit_size = 16 + self.catalog.stats.len() + self.catalog.pools.len() + self.catalog.fields.len();
        self.scratch.count_effort(
            256 + self.state.units.len() * unit_size + 8 * self.state.instances.len() + self.scratch.locals.len(),
        );
        if self.scratch.is_cut() {
            return None;
        }
        let (mut state, mut scratch, mut journal) =
            (self.state.clone(), Scratch::with_dice(Dice::fixed()), Journal::default());
        (scratch.locals, scratch.member, journal.level) =
            (self.scratch.locals.clone(), self.scratch.member.clone(), Level::Off);
        scratch.tallies.clone_from(&self.scratch.tallies);
        let result = run(&mut Run::new(self.catalog, &mut state, &mut scratch, &mut journal));
        self.scratch.absorb_copy(&scratch);
        Some(result)
    }

    fn write(&mut self, description: &Description, frame: &Frame) -> Vec<Said> {
        self.at(&description.span, |eval| {
            for value in &description.lets {
                let value = eval.value(value, frame);
                eval.scratch.locals.push(value);
            }
            let mut show = |piece: &Piece| match piece {
                Piece::Text(text) => Said { text: text.clone(), value: None },
                Piece::Value { value, is_percentage } => {
                    let value = eval.kept_value(value, frame);
                    let text = if eval.scratch.is_cut() { String::new() } else { eval.show(&value, *is_percentage) };
                    Said { text, value: Some(eval.state.export(eval.catalog, &value)) }
                }
            };
            description.pieces.iter().map(&mut show).collect()
        })
    }

    fn show(&self, value: &Value, is_percentage: bool) -> String {
        match value {
            Value::Number(number) if is_percentage => format!("{}%", two_decimals(number.wide() * 100, 1)),
            Value::Number(number) => two_decimals(number.wide(), 1).to_string(),
            Value::Duration(ticks) => format!("{}s", two_decimals(ticks.wide(), self.catalog.rate)),
            Value::Text(text) => text.to_string(),
            Value::Name(name_type, Some(index)) => self.catalog.shown_name(*name_type, *index).to_string(),
            Value::List(_, members) => {
                members.iter().map(|member| self.show(member, is_percentage)).collect::<Vec<_>>().join(", ")
            }
            Value::Name(_, None) | Value::Truth(_) | Value::Unit(_) | Value::Group(_) | Value::Point(_) => {
                String::new()
            }
        }
    }
}

/// Divides a count of millionths, and rounds it once to two decimals.
fn two_decimals(millionths: i128, divisor: u32) -> Number {
    const HUNDREDTH: i128 = Number::SCALE as i128 / 100;
    let hundredths = Number::from_ratio(millionths, HUNDREDTH * i128::from(divisor));
    hundredths.and_then(|count| Number::from_wide(count.wide() * HUNDREDTH)).unwrap_or_else(ArithmeticFault::fallback)
}
