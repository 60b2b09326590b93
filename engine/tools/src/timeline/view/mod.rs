//! What crosses from the worker to the page.
//!
//! Exact numbers are text, since JavaScript cannot hold them. What is only drawn is a small integer.

mod frame;
mod lanes;
mod log;
mod position;
mod query;
mod time;
mod why;

pub use frame::{
    AbilityView, Aim, EffectView, FULL, Frame, OVERHEAD_MS, Overhead, OverheadKind, PAGE_UNITS, PoolView, StatPart,
    StatView, StepKind, StepView, Timer, UnitView,
};
pub use lanes::{Lane, LaneKind, Lanes, LanesWindow, Level, StepMark};
pub use log::{Account, LogFilter, LogFormat, LogKind, LogRow, LogSlice};
pub use position::{Anchor, Position, STEP_WIDTH, Seek};
pub use query::{Answer, Point, Query, Splice, Summary, UnitSummary};
pub use time::{seconds, time};
pub use why::{Subject, Why, WhyKind, WhyRow};
