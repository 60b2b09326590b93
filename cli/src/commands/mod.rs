//! A module for each subcommand: its arguments, and a `run`.

pub mod check;
pub mod cookbook;
pub mod docs;
pub mod fmt;
pub mod link;
pub mod new;
pub mod pipeline;
pub mod play;
pub mod sim;
pub mod unlink;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}
