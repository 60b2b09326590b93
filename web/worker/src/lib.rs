//! The playground's worker. The page links only [`protocol`] and the messages of [`lab`].

mod assist;
mod judge;
pub mod lab;
mod problems;
pub mod protocol;
mod session;
mod trial_marks;

pub use session::Session;
