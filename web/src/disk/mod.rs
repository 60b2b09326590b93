//! This module moves files between the page and the user's disk: as loose files, as a zip, or as a folder.

mod open;
mod save;

pub use open::{accept_drops, can_save_to_folders};
