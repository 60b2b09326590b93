//! What the fuzz targets share: the form of an input, and the first inputs.

mod project;
mod seeds;

pub use project::{Project, play_briefly};
pub use seeds::{examples, one_play_each, sow};
