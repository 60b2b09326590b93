//! The playground's worker. The page links only [`protocol`].

pub mod protocol;
