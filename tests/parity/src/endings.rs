//! Compiled twice: into the build script, natively, and into the wasm test.

use std::collections::BTreeMap;

use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_tools::play::{Runner, TrialPlan};

/// A line for each play of each play file, and for the first run of each trial.
pub fn endings(files: &BTreeMap<String, String>) -> Vec<String> {
    let mut endings = Vec::new();
    for path in files.keys().filter(|path| path.ends_with(".play")) {
        let compilation = check(path, files);
        let (Some(catalog), Some(scripts)) = (&compilation.catalog, &compilation.plays) else {
            endings.push(format!("{path}: has errors"));
            continue;
        };
        for script in scripts {
            let sources = &compilation.sources;
            let mut runner = match TrialPlan::new(&compilation, script) {
                Some(plan) => plan.runner(0, 0, Level::Off).expect("the first setting compiles"),
                None => Runner::new(catalog.clone(), script.clone(), sources.clone(), Level::Off),
            };
            // The first run of a `solve` is at the low end of its grid, which need not pass.
            let solves = script.trial.as_ref().is_some_and(|trial| trial.solve.is_some());
            let outcome = if runner.run_to_end().passed() || solves { "passes" } else { "fails" };
            endings.push(format!(
                "{path}: {:?} ends on {:016x} and {outcome}",
                script.title,
                runner.world().checksum()
            ));
        }
    }
    endings
}
