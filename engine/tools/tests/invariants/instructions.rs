//! A rule's instructions do just what the tree walker would with its lines.

use ledger_core::catalog::{Catalog, Code, Instruction};
use ledger_core::journal::Level;

use super::cases::{Case, Cases};
use super::for_all;
use super::trace::Trace;

fn leave_rules_to_the_tree_walker(catalog: &mut Catalog) {
    for rule in catalog.rules.values_mut() {
        rule.body.code = Code::for_tree_walker(rule.when.as_ref().map(|when| (when, rule.span)), &rule.body);
    }
}

fn assert_runs_the_same(case: Case) {
    let walked = Trace::of(case.runner_under(Level::Events, leave_rules_to_the_tree_walker));
    Trace::of(case.runner(Level::Events)).assert_same(&walked, "with every rule left to the tree walker");
}

#[test]
fn any_catalog_runs_the_same_by_the_tree_walker() {
    for_all(Cases::ANY, assert_runs_the_same);
}

#[test]
fn hits_among_many_rules_run_the_same_by_the_tree_walker() {
    for_all(Cases::HITS, assert_runs_the_same);
}

/// Without this, the two tests above could pass by comparing the tree walker with itself.
#[test]
fn arithmetic_rolls_and_several_lines_need_no_tree_walker() {
    let catalog = "stat Armor\npool Health max 9\ndamage Health\neffect Thorny\n  \
        before Damage of holder when event.amount > holder.Armor and chance(50%)\n    \
        let share = 100 / (100 + holder.Armor)\n    scale share\n    if holder.Health < 5\n      \
        deal event.amount / 2 to event.source\n";
    let case = Case { catalog: catalog.to_owned(), play: "catalog case.ledger\n".to_owned() };
    let catalog = case.compile().catalog.unwrap();
    let instructions = &catalog.rules.values().next().unwrap().body.code.instructions;
    let walks =
        |found: &Instruction| matches!(found, Instruction::Line(_) | Instruction::Load(_) | Instruction::Test(..));
    assert!(instructions.len() > 10 && !instructions.iter().any(walks), "{instructions:?}");
}
