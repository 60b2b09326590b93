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

/// Fails unless two lists of numbers are the same, each to within a share of its size.
pub fn demand_agreement(what: &str, ours: &[f64], theirs: &[f64], tolerance: f64) -> Result<()> {
    let differing = ours.iter().zip(theirs).find(|(a, b)| (*a - *b).abs() > tolerance * a.abs());
    match differing {
        None if ours.len() == theirs.len() && !ours.is_empty() => Ok(()),
        _ => Err(format!("the contenders differ in {what}: {differing:?}").into()),
    }
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", seconds * 1e3)
}
