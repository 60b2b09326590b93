//! Each subcommand has a module here, with its `Arguments` and its `run`.

pub mod check;
pub mod compare;
pub mod cookbook;
pub mod diff;
pub mod docs;
pub mod fmt;
pub mod link;
pub mod mutate;
pub mod new;
pub mod pipeline;
pub mod play;
pub mod search;
pub mod sim;
pub mod unlink;

/// This is the `--format` of a command that has only these two.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}
