//! This module says where in a play file a link opens, and how each format writes that as numbers.

use super::LinkError;
use crate::timeline::view::Position;

/// A moment is a place in one run of one play or trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// The play or trial is counted from 0 in its file.
    pub play: u32,
    /// With no position, the playground chooses one.
    pub position: Option<Position>,
    /// A trial's combination and run are counted from 0. Both are 0 for a play.
    pub combination: u32,
    pub run: u32,
}

/// A format's number is the one in a link's mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// It holds the play and the step. Step 0 lets the playground choose.
    First = 1,
    /// It holds the play, the step, the ticks, the combination and the run. Step 0 is the empty world.
    Second = 2,
}

impl Format {
    /// Gives the count of numbers in a moment.
    pub(super) fn number_count(self) -> usize {
        match self {
            Self::First => 2,
            Self::Second => 5,
        }
    }
}

impl Moment {
    /// Gives the moment that the first format of links and of drafts means by a play and a step.
    pub fn at_step(play: u32, step: u32) -> Self {
        Self { play, position: (step > 0).then_some(Position::after(step)), ..Self::default() }
    }

    /// Gives the oldest format that can hold this moment, and its numbers in that format.
    pub(super) fn to_numbers(self) -> (Format, Vec<u64>) {
        let Position { step, ticks } = self.position.unwrap_or_default();
        let format = if self == Self::at_step(self.play, step) { Format::First } else { Format::Second };
        let numbers = [self.play.into(), step.into(), ticks.unwrap_or(0), self.combination.into(), self.run.into()];
        (format, numbers[..format.number_count()].to_vec())
    }

    pub(super) fn from_numbers(numbers: &[u64]) -> Result<Self, LinkError> {
        let small = |number: u64| u32::try_from(number).map_err(|_| LinkError::Damaged);
        match *numbers {
            [play, step] => Ok(Self::at_step(small(play)?, small(step)?)),
            [play, step, ticks, combination, run] => Ok(Self {
                play: small(play)?,
                position: Some(Position { step: small(step)?, ticks: (ticks > 0).then_some(ticks) }),
                combination: small(combination)?,
                run: small(run)?,
            }),
            _ => Err(LinkError::Damaged),
        }
    }
}
