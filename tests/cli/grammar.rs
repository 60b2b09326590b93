//! These tests keep `docs/grammar.md` true to the tables that the parser and the checker read.

use std::collections::{BTreeMap, BTreeSet};

use ledger_core::check::{FUNCTIONS, TYPES};
use ledger_core::syntax::keywords;

const PAGE: &str = include_str!("../../docs/grammar.md");

/// Gives each production's right side as words and brackets. A quoted sign becomes the word `SIGN`.
fn productions() -> BTreeMap<&'static str, Vec<String>> {
    let mut productions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut name = "";
    for mut line in PAGE.split("```").skip(1).step_by(2).flat_map(|block| block.lines().skip(1)) {
        if line.starts_with(char::is_uppercase) {
            (name, line) = line.split_once(" = ").map(|(name, rest)| (name.trim(), rest)).unwrap();
        }
        let unquoted = line.split('"').step_by(2).collect::<Vec<_>>().join(" SIGN ");
        let spaced = "()[]{}<>".chars().fold(unquoted, |text, bracket| text.replace(bracket, &format!(" {bracket} ")));
        productions.entry(name).or_default().extend(spaced.split_whitespace().map(str::to_owned));
    }
    productions
}

fn is_keyword(word: &str) -> bool {
    word.starts_with(char::is_lowercase)
}

/// Gives the keywords that a choice of these productions starts with.
fn first_words(names: &str) -> BTreeSet<String> {
    let productions = productions();
    let mut words = BTreeSet::new();
    for name in names.split(' ') {
        // For each open bracket, this says whether its choices start the line.
        let (mut open, mut is_first) = (vec![true], true);
        for token in &productions[name] {
            match token.as_str() {
                "(" | "[" | "{" | "<" => open.push(is_first),
                "|" => is_first = open.last() == Some(&true),
                ")" | "]" | "}" | ">" => is_first = open.pop().is_none(),
                word => {
                    words.extend((is_first && is_keyword(word)).then(|| word.to_owned()));
                    is_first = false;
                }
            }
        }
    }
    words
}

#[test]
fn each_kind_of_line_starts_with_the_parsers_keywords_and_no_others() {
    use keywords::*;
    let places: [(&str, &[&Group]); 11] = [
        ("Declaration Formula", &[&DECLARATIONS]),
        ("PlayFile Play Trial Search Shared Formula", &[&PLAY_FILE]),
        ("ArchetypeLine", &[&ARCHETYPE, &DESCRIPTION]),
        ("EffectLine", &[&EFFECT, &ABILITY_MODIFIERS, &DESCRIPTION]),
        ("AbilityLine Wait", &[&ABILITY, &DESCRIPTION, &WAITING]),
        ("Statement", &[&FLOW]),
        ("Action Hit", &[&ACTIONS, &CALLS]),
        ("Change", &[&BEFORE]),
        ("Moves Seek", &[&SEARCH]),
        ("Step Expect", &[&STEPS, &EXPECT]),
        ("TrialLine Measure", &[&TRIAL, &MEASURE]),
    ];
    for (names, groups) in places {
        let words = groups.iter().flat_map(|group| group.keywords).map(Keyword::word);
        assert_eq!(first_words(names), words.map(str::to_owned).collect(), "{names}");
    }
    for group in ALL {
        let mut compared = places.iter().flat_map(|(_, groups)| groups.iter());
        assert!(compared.any(|own| std::ptr::eq(*own, *group)), "no production has the lines {}", group.place);
    }
}

#[test]
fn the_functions_and_types_are_the_checkers() {
    let functions = FUNCTIONS.iter().map(|function| function.name().to_owned());
    assert_eq!(first_words("Function Preview"), functions.collect());
    assert_eq!(first_words("TypeWord"), TYPES.iter().map(|(word, _)| (*word).to_owned()).collect());
}

#[test]
fn every_word_inside_a_form_and_every_reserved_word_is_in_the_grammar() {
    let productions = productions();
    let forms = keywords::all().map(|keyword| keyword.form).chain([keywords::MODIFIER]);
    let inner = forms.flat_map(|form| form.split(|c: char| !c.is_alphabetic())).filter(|word| is_keyword(word));
    for word in inner.chain(keywords::RESERVED) {
        assert!(productions.values().flatten().any(|own| own == word), "`{word}` is missing");
    }
}

#[test]
fn every_production_that_is_used_is_defined() {
    let productions = productions();
    let is_production = |word: &&String| !is_keyword(word) && word.contains(char::is_lowercase);
    for name in productions.values().flatten().filter(is_production) {
        assert!(productions.contains_key(name.as_str()), "`{name}` is not defined");
    }
}
