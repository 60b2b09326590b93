//! These tests name the places outside the code that must learn of a new keyword.

use ledger_core::syntax::keywords::{self, ACTIONS, BEFORE, Keyword};

fn missing_from(text: &str, keywords: impl IntoIterator<Item = &'static Keyword>) -> Vec<&'static str> {
    let is_mentioned = |word: &&str| text.split(|c: char| !c.is_ascii_alphabetic()).any(|own| own == *word);
    keywords.into_iter().map(Keyword::word).filter(|word| !is_mentioned(word)).collect()
}

#[test]
fn every_keyword_is_in_the_fuzzers_dictionary() {
    assert_eq!(missing_from(include_str!("../../fuzz/ledger.dict"), keywords::all()), [""; 0], "fuzz/ledger.dict");
}

#[test]
fn every_action_is_in_the_reference_and_the_property_tests() {
    let actions = || ACTIONS.keywords.iter().chain(BEFORE.keywords);
    let reference = include_str!("../../docs/events-and-actions.md");
    assert_eq!(missing_from(reference, actions()), [""; 0], "docs/events-and-actions.md");
    let generated = concat!(
        include_str!("../../engine/tools/tests/invariants/cases/statements.grammar"),
        include_str!("../../engine/tools/tests/invariants/cases/declarations.grammar"),
    );
    assert_eq!(missing_from(generated, actions()), [""; 0], "engine/tools/tests/invariants/cases/*.grammar");
}
