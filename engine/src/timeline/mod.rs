//! One run of a play that can be looked at anywhere: checkpoints plus replay, answered as plain data.

pub mod view;
