//! The data that crosses from the worker to the page.
//!
//! Exact numbers are text, since JavaScript cannot hold them. What is only drawn is a small integer. What the page keeps
//! from one run to the next, such as the selected unit, goes by name, since an edit can change every number.

mod edits;
mod frame;
mod lanes;
mod log;
mod meters;
mod position;
mod query;
mod text;
mod why;

pub use edits::{Repairs, Splice, WriteMode};
pub use frame::{
    AbilityView, Aim, EffectView, FULL, FieldView, Frame, ListView, Overhead, OverheadKind, PAGE_UNITS, PoolView,
    SelectedUnit, StatPart, StatView, StepKind, StepView, Timer, UnitOverheads, UnitView,
};
pub use lanes::{Lane, LaneKind, Lanes, LanesWindow, Level, StepMark};
pub use log::{Account, LogFilter, LogFormat, LogKind, LogRow, LogSlice};
pub use meters::{Grouping, Meter, MeterRow, MeterTable, Meters, MetersQuery, RECAP_SECONDS};
pub use position::{Anchor, Position, STEP_WIDTH, Seek};
pub use query::{Answer, Described, DescribedKind, Point, Query, Summary, UnitSelection, UnitSummary};
pub use text::{rounded, seconds, time};
pub use why::{Readout, ReadoutKind, Subject, Why, WhyKind, WhyRow};
