//! The playground's worker. The page links only [`protocol`].

mod assist;
mod judge;
mod problems;
pub mod protocol;
mod session;

pub use session::Session;
