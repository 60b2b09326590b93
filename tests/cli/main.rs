//! The `ledger` program as a process. One test binary, because each takes long to link.

mod check;
mod compare;
mod content;
mod contract;
mod cookbook;
mod coverage;
mod diff;
mod encodings;
mod files;
mod fmt;
mod free_names;
mod grammar;
mod keywords;
mod language_docs;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod manual;
mod mutate;
mod new;
mod pipeline;
mod play;
mod project;
mod release;
mod search;
mod sheets;
mod sim;
mod watch;
mod weigh_all;
