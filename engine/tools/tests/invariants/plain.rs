//! The short cuts for plain stats, rules and behaviour lines never show.

use std::sync::Arc;

use ledger_core::catalog::{Catalog, PlainChoice};
use ledger_core::journal::Level;

use super::cases::{Case, Cases, start};
use super::for_all;
use super::trace::Trace;

pub fn forget_plain_forms(catalog: &mut Catalog) {
    let plain = &mut catalog.plain;
    plain.stats.ids().for_each(|stat| plain.stats[stat] = None);
    plain.rules.ids().for_each(|rule| plain.rules[rule] = None);
    plain.behaviours.ids().for_each(|id| plain.behaviours[id].fill_with(|| PlainChoice { when: None, acts: None }));
}

fn assert_runs_the_same(case: Case) {
    let mut compilation = case.compile();
    compilation.catalog.as_mut().and_then(Arc::get_mut).map(forget_plain_forms);
    let general = Trace::of(start(compilation, Level::Outcomes));
    Trace::of(case.runner(Level::Outcomes)).assert_same(&general, "with no short cut");
}

#[test]
fn any_catalog_runs_the_same_with_no_short_cut() {
    for_all(Cases::ANY, assert_runs_the_same);
}

#[test]
fn hits_among_plain_rules_run_the_same_with_no_short_cut() {
    for_all(Cases::HITS, assert_runs_the_same);
}
