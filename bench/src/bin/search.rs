//! Times searches by their thread's CPU time, which other work on the machine does not add to.

use cpu_time::ThreadTime;
use ledger_bench::{Result, searches};

const ROUNDS: usize = 3;

fn main() -> Result<()> {
    println!("| 1,000,000 moves | States | Deepest | Moves a second |\n|---|--:|--:|--:|");
    for (title, plan) in searches::plans()? {
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let start = ThreadTime::now();
            let report = searches::run(&plan)?;
            rounds.push((start.elapsed(), report.tried, report.states, report.deepest));
        }
        let (time, tried, states, deepest) = rounds.into_iter().min().ok_or("no round was run")?;
        println!("| {title} | {states} | {deepest} | {:.0} |", f64::from(tried) / time.as_secs_f64());
    }
    Ok(())
}
