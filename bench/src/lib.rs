//! The benchmarks that `cargo xtask bench` runs. `docs/performance.md` has the method and the figures.

pub mod crowds;
#[cfg(any(feature = "lua54", feature = "luajit"))]
pub mod lua;
pub mod project;
#[cfg(feature = "rhai")]
pub mod rhai;
pub mod runaways;
pub mod scaling;
pub mod searches;
pub mod timing;
#[cfg(target_arch = "wasm32")]
mod web;
pub mod workloads;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A workload that has been set up. Calling it does the work that is timed, and gives the final state.
pub type Job<'a> = Box<dyn FnOnce() -> Result<Vec<f64>> + 'a>;
