//! The workloads, each in Ledger and in plain Rust. Their scripts are in `scripts/`.
//!
//! Outside the ARPG fight, every value is a whole number over a small power of two, so floats and six decimal places both
//! hold it exactly. A job's last number is how many events it drained.

pub mod arpg;
pub mod burns;
mod duels;
pub mod hits;
mod stats;

use std::collections::BTreeMap;

use ledger_engine::{Catalog, World};
use rand_core::RngCore;
use rand_pcg::Pcg32;

use crate::{Job, Result};

/// The rolls, drawn beforehand, by name.
pub type Input = BTreeMap<&'static str, Vec<u32>>;

pub struct Workload {
    pub name: &'static str,
    /// The input for one part in so many of the full work.
    pub input: fn(usize) -> Input,
    pub ledger: fn(&Input, Recording) -> Result<Job<'_>>,
    /// Written for this one workload, with nothing data-driven: the ceiling.
    pub rust: Option<fn(&Input) -> Job<'_>>,
    pub lua: &'static str,
    pub rhai: Option<&'static str>,
    /// This is the share by which a script's final state may differ from Ledger's.
    pub tolerance: f64,
}

pub const WORKLOADS: [Workload; 6] =
    [hits::WORKLOAD, burns::WORKLOAD, stats::ONE_READ, stats::HUNDRED_READS, duels::WORKLOAD, arpg::WORKLOAD];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recording {
    Off,
    /// Events are on, and drained each tick.
    Drained,
}

impl Recording {
    fn world(self, catalog: &Catalog) -> World {
        let mut world = World::new(catalog, 0);
        world.set_recording(self == Self::Drained);
        world
    }

    /// Drains the events if they are on, and says how many there were.
    #[inline(always)]
    fn drain(self, world: &mut World) -> usize {
        let mut count = 0;
        if self == Self::Drained {
            let mut events = world.drain_events();
            while std::hint::black_box(&events.next()).is_some() {
                count += 1;
            }
        }
        count
    }
}

/// `count` picks from `options`.
fn draw(stream: u64, count: usize, options: &[u32]) -> Vec<u32> {
    let mut generator = Pcg32::new(2026, stream);
    (0..count).map(|_| options[generator.next_u32() as usize % options.len()]).collect()
}

fn draw_units(stream: u64, count: usize, units: usize) -> Vec<u32> {
    draw(stream, count, &(0..units as u32).collect::<Vec<_>>())
}

/// Ends a final state with the count of events.
fn with_events(state: impl IntoIterator<Item = Result<f64>>, events: usize) -> Result<Vec<f64>> {
    state.into_iter().chain([Ok(events as f64)]).collect()
}
