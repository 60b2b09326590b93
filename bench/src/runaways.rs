//! This module times how long plays that never end run before their budget stops them.

use std::collections::BTreeMap;
use std::time::Instant;

use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_tools::play::Runner;

use crate::Result;

/// Gives the title of each play of `scripts/runaways.play`, with its seconds and its units of work.
pub fn times() -> Result<Vec<(String, f64, u64)>> {
    let files = BTreeMap::from(
        [
            ("runaways.play", include_str!("../scripts/runaways.play")),
            ("runaways.ledger", include_str!("../scripts/runaways.ledger")),
            ("crowds.ledger", include_str!("../scripts/crowds.ledger")),
        ]
        .map(|(path, text)| (path.to_owned(), text.to_owned())),
    );
    let compiled = check("runaways.play", &files);
    let (catalog, plays) = compiled.catalog.zip(compiled.plays).ok_or("the plays do not compile")?;
    let mut times = Vec::new();
    for play in plays {
        let (title, start) = (play.title.to_string(), Instant::now());
        let mut runner = Runner::new(catalog.clone(), play, compiled.sources.clone(), Level::Events);
        if !runner.run_to_end().stopped {
            return Err(format!("`{title}` was not stopped").into());
        }
        times.push((title, start.elapsed().as_secs_f64(), runner.cost()));
    }
    Ok(times)
}
