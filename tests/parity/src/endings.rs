//! Compiled twice: into the build script, natively, and into the wasm test.

use std::collections::BTreeMap;

use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_tools::balance::ON_ONE_THREAD;
use ledger_tools::play::{Runner, TrialDriver, TrialPlan};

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
                Some(plan) => plan.runner(first_setting(&plan), 0, Level::Off).expect("the setting compiles"),
                None => Runner::new(catalog.clone(), script.clone(), sources.clone(), Level::Off),
            };
            let outcome = if runner.run_to_end().passed() { "passes" } else { "fails" };
            endings.push(format!(
                "{path}: {:?} ends on {:016x} and {outcome}",
                script.title,
                runner.world().checksum()
            ));
        }
    }
    endings
}

/// Gives the setting of a trial's first combination. With a `solve` that is the step taken, since only its runs must pass.
fn first_setting(plan: &TrialPlan) -> usize {
    if plan.solves() {
        TrialDriver::new(plan.clone(), ON_ONE_THREAD).finish().combinations[0].setting as usize
    } else {
        0
    }
}
