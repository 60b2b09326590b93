//! Rules run in the order that the pipeline prints, and that is the order that the language gives.

use ledger_core::catalog::{Catalog, EventKind, EventName, RuleId};
use ledger_core::journal::{Entry, EventRecord, Level, Record};
use ledger_tools::listing::pipeline;

use super::cases::{Case, Cases};
use super::for_all;
use super::trace::watch;

/// A rule as the listing names it: its effect, and its line.
type Listed = (String, usize);

#[test]
fn rules_fire_in_the_order_that_the_pipeline_prints() {
    for_all(Cases::ANY, |case| {
        let runner = case.runner(Level::Explain);
        let catalog = runner.world().catalog.clone();
        let listings: Vec<_> = catalog.pools.values().map(|pool| printed(&catalog, &pool.name.text)).collect();
        watch(runner, |entries, _| {
            for (event, rules) in turns(entries) {
                let fired: Vec<Listed> = rules.iter().map(|&rule| listed(&catalog, rule)).collect();
                assert!(fired.is_sorted_by_key(|rule| place_by_the_language(&case, rule)), "{fired:?}");
                let pool = match (event.kind, event.name) {
                    (EventKind::Death, _) => catalog.damage.unwrap(),
                    (_, Some(EventName::Pool(pool))) => pool,
                    _ => continue,
                };
                let listing = &listings[pool.0 as usize];
                let places: Option<Vec<usize>> =
                    fired.iter().map(|rule| listing.iter().position(|listed| listed == rule)).collect();
                assert!(places.is_some_and(|places| places.is_sorted()), "{fired:?} fired, but it lists {listing:?}");
            }
        });
    });
}

/// Each event, with the rules that had a turn at it.
pub fn turns(entries: &[Entry]) -> impl Iterator<Item = (&EventRecord, Vec<RuleId>)> {
    let mut rules = vec![Vec::new(); entries.len()];
    for (index, entry) in entries.iter().enumerate() {
        if let Record::Rule { rule, .. } = entry.record {
            rules[index - entry.parent_offset as usize].push(rule);
        }
    }
    entries.iter().zip(rules).filter_map(|(entry, rules)| match &entry.record {
        Record::Event(event) => Some((event, rules)),
        _ => None,
    })
}

/// Reads lines such as `  Guard: Damage of holder (case.ledger:12)`.
fn printed(catalog: &Catalog, pool: &str) -> Vec<Listed> {
    let read = |line: &str| {
        let (head, number) = line.trim().strip_suffix(')')?.rsplit_once(" (case.ledger:")?;
        Some((head.split_once(':')?.0.to_owned(), number.parse().ok()?))
    };
    pipeline(catalog, pool).unwrap().to_string().lines().filter_map(read).collect()
}

fn listed(catalog: &Catalog, rule: RuleId) -> Listed {
    let rule = &catalog.rules[rule];
    (catalog.effects[rule.effect].name.text.to_string(), catalog.sources.line(rule.span) as usize)
}

/// Phase, stage, effect and line, from the text alone: the listing and the world share one sort, which may be wrong.
fn place_by_the_language(case: &Case, (effect, line): &Listed) -> [Option<usize>; 4] {
    let head: Vec<&str> = case.catalog.lines().nth(line - 1).unwrap().split_whitespace().collect();
    let phase = ["blocks", "before", "after"].iter().position(|phase| *phase == head[0]);
    let stages = case.catalog.lines().find_map(|line| line.strip_prefix("stages ")).unwrap_or_default();
    let stage = stages.split(' ').position(|stage| head.contains(&stage)).or(Some(usize::MAX));
    [phase, stage, case.catalog.find(&format!("\neffect {effect}")), Some(*line)]
}
