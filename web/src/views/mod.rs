//! What the playground shows of a run. Each view draws the answers of the worker's timeline and holds no rules.

mod arena;
mod drawing;
mod glyph;
mod inquiry;
mod latest;
mod log;
mod playhead;
mod readouts;
mod sandbox;
mod scrubber;
pub mod text;
mod why;

pub use arena::Arena;
pub use log::Log;
pub use playhead::Playhead;
pub use readouts::Readouts;
pub use sandbox::Sandbox;
pub use scrubber::Scrubber;
pub use why::Why;

/// Sets up what the views share. Call it once, after the `App` is provided.
pub fn provide() {
    inquiry::Inquiry::provide();
    Playhead::provide();
    sandbox::Take::provide();
}
