//! The playground's worker. The page links only [`protocol`] and the messages of [`lab`] and [`study`].

mod assist;
pub mod channel;
mod coverage;
mod file_tester;
pub mod lab;
mod marks;
pub mod preview;
mod problems;
mod project_tester;
pub mod protocol;
mod session;
pub mod study;

pub use session::Session;
