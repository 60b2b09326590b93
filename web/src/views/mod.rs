//! Holds what the playground shows of a run. Each view draws the answers of the worker's timeline and holds no rules.

mod arena;
mod baseline;
mod controls;
mod dom;
mod latest;
mod log;
mod meters;
mod playhead;
mod readouts;
mod sandbox;
mod scrubber;
mod selection;
pub mod text;
mod tooltip;
mod why;

pub use arena::Arena;
pub use controls::toggle_button;
pub use log::Log;
pub use meters::Meters;
pub use playhead::Playhead;
pub use readouts::Readouts;
pub use sandbox::Sandbox;
pub use scrubber::Scrubber;
pub use tooltip::Tooltip;
pub use why::Why;

/// Sets up what the views share. Call it once, after the `App` is provided.
pub fn provide() {
    selection::Selection::provide();
    baseline::Baseline::provide();
    Playhead::provide();
    sandbox::StepWriter::provide();
}
