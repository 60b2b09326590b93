//! Places in a run, and ways to reach them.

use serde::{Deserialize, Serialize};

/// The width of a step that takes no time, on the axis that the scrubber and the lanes share.
pub const STEP_WIDTH: u64 = 4096;

/// A place in a run. Any value is valid: it is brought within the run when used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The step, counted from 1; 0 is the empty world before the first step.
    pub step: u32,
    /// How many ticks of an `advance` have passed. `None` is the end of the step.
    pub ticks: Option<u64>,
}

impl Position {
    pub const START: Self = Self::after(0);
    pub const END: Self = Self::after(u32::MAX);

    pub const fn after(step: u32) -> Self {
        Self { step, ticks: None }
    }

    /// Gives a key that is smaller for earlier places.
    pub fn key(self) -> (u32, u64) {
        (self.step, self.ticks.unwrap_or(u64::MAX))
    }
}

/// A position with enough of its surroundings to be found again once the play has been edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    pub position: Position,
    /// Hashes of the text of the step and of the two on each side of it.
    pub context: [u32; 5],
}

/// A move of the playhead. One that finds nothing stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seek {
    To(Position),
    Anchor(Anchor),
    /// The nearest position to a point on the axis.
    Axis(u64),
    /// What playback shows after so many milliseconds.
    Clock(u64),
    /// The step on the line that holds this byte of the play's file; in a loop or an action, its next turn.
    Line(u32),
    Steps(i32),
    /// A move by ticks inside an `advance`, and by steps elsewhere.
    Ticks(i32),
    NextEvent,
    PreviousEvent,
    /// The next step that fails, or the first after the last.
    NextFailure,
    /// Where a run is best first seen: its first failure, or else its first hit.
    Opening,
}
