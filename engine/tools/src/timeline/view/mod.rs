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

pub use frame::*;
pub use lanes::*;
pub use log::*;
pub use position::*;
pub use query::*;
pub use time::*;
pub use why::*;
