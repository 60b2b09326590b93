//! Times contenders against each other.

use std::time::Instant;

use crate::{Job, Result};

/// Sets up a fresh job each time that it is called.
pub type Contender<'a> = &'a dyn Fn() -> Result<Job<'a>>;

/// The least seconds that each took. They take turns, so that a busy spell on the machine falls on all of them.
pub fn best_times(contenders: &[Contender], rounds: usize) -> Result<Vec<f64>> {
    let mut best = vec![f64::INFINITY; contenders.len()];
    for _ in 0..rounds {
        for (set_up, best) in contenders.iter().zip(&mut best) {
            let job = set_up()?;
            let start = Instant::now();
            std::hint::black_box(job()?);
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

/// Fails unless all reach the same final state.
pub fn demand_agreement(name: &str, contenders: &[Contender]) -> Result<()> {
    let states = contenders.iter().map(|set_up| set_up()?()).collect::<Result<Vec<_>>>()?;
    match states.iter().position(|state| *state != states[0] || state.is_empty()) {
        Some(index) => Err(format!("{name}: contender {index} does not reach Ledger's final state").into()),
        None => Ok(()),
    }
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", seconds * 1e3)
}
