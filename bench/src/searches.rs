//! Searches of the duel, in which one side is played by the search and the other by its behaviour.

use std::collections::BTreeMap;

use ledger_core::check::check;
use ledger_tools::play::{SearchEnding, SearchPlan, SearchReport};

use crate::Result;

const FILES: [(&str, &str); 3] = [
    ("duels.ledger", include_str!("../scripts/duels.ledger")),
    ("search.ledger", include_str!("../scripts/search.ledger")),
    ("search.play", include_str!("../scripts/search.play")),
];

/// Gives each search with its title.
pub fn plans() -> Result<Vec<(String, SearchPlan)>> {
    let compilation =
        check("search.play", &BTreeMap::from(FILES.map(|(path, text)| (path.to_owned(), text.to_owned()))));
    let scripts = compilation.plays.as_ref().ok_or_else(|| format!("{:?}", compilation.diagnostics))?;
    let plan = |index: usize| Some((scripts[index].title.clone(), SearchPlan::of(&compilation, index)?));
    Ok((0..scripts.len()).filter_map(plan).collect())
}

/// Runs a search, which must use all of its tries for its figures to mean anything.
pub fn run(plan: &SearchPlan) -> Result<SearchReport> {
    let report = plan.clone().run();
    match report.ending {
        SearchEnding::OutOfTries { .. } => Ok(report),
        _ => Err(format!("a search ended early: {}", report.summary()).into()),
    }
}
