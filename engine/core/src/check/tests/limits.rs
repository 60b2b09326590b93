//! Very long and very deep text is compiled, or refused with the limit that it passed.

use super::{check, check_rules, compile, messages};
use crate::syntax::MAX_FILE_BYTES;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[track_caller]
fn assert_refused(text: &str, reason: &str) {
    let compilation = check_rules(text);
    let found = messages(&compilation);
    assert!(compilation.catalog.is_none() && found.iter().any(|it| it.contains(reason)), "{:?}", found.first());
}

#[test]
fn deep_expressions_are_refused() {
    let many = |piece: &str| piece.repeat(100_000);
    for expression in [
        format!("{}1{}", many("("), many(")")),
        format!("{}1", many("-")),
        format!("{}true", many("not ")),
        format!("1{}", many(" + 1")),
        format!("holder{}", many(".a")),
        format!("min(1{})", many(", 1")),
        many("abs("),
        many("enemies of "),
        many("nearest "),
    ] {
        assert_refused(&format!("stat S = {expression}"), "nests more than 128 deep");
    }
    compile(&format!("stat A\nstat S = {}holder.A{}", "abs(".repeat(126), ")".repeat(126)));
}

#[test]
fn deep_blocks_tags_and_includes_are_refused() {
    assert_refused(
        &format!("ability A\n{}", numbered(2000, |depth| format!("{:depth$}if true\n", ""))),
        "more than 32 deep",
    );
    assert_refused(&format!("tags A{}", ".A".repeat(16)), "at most 16 deep");
    assert_refused(&format!("tags A{}", ".A".repeat(100_000)), "longer than the limit of 255 bytes");
    let chain = (0..1000).map(|n| (format!("{n}.ledger"), format!("include \"{}.ledger\"", n + 1)));
    let compilation = check("0.ledger", &chain.collect::<std::collections::BTreeMap<_, _>>());
    assert_eq!(messages(&compilation), ["64.ledger:1: includes nest more than 64 deep"]);
}

#[test]
fn a_huge_file_is_refused() {
    assert_refused(&" ".repeat(MAX_FILE_BYTES + 1), "larger than the limit of 8 MiB");
    assert_refused(&format!("tags{}", " A".repeat(2_000_000)), "2000000 words and symbols");
}

#[test]
fn long_chains_compile_in_either_order() {
    let chains = [
        ("const C0 = 1\n", numbered(20_000, |n| format!("const C{n} = C{0} + C{0} - C{0}\n", n - 1))),
        ("stat S0\n", numbered(20_000, |n| format!("stat S{n} = holder.S{0} + holder.S{0}\n", n - 1))),
        ("archetype A0\n", numbered(20_000, |n| format!("archetype A{n} is A{}\n", n - 1))),
    ];
    for (first, rest) in chains {
        compile(&format!("{first}{rest}"));
        compile(&rest.lines().rev().chain([first]).collect::<Vec<_>>().join("\n"));
    }
    compile(&format!("ability A\n  if done\n    stop\n{}", "  else if done\n    stop\n".repeat(20_000)));
}

#[test]
fn copies_are_bounded() {
    let variants = numbered(5000, |n| format!("ability A{n} is A\n"));
    assert_refused(
        &format!("ability A\n  let a = \"{}\"\n{variants}", "a".repeat(1 << 20)),
        "copied words and symbols",
    );
    let heirs = numbered(5000, |n| format!("archetype A{n} is A{}\n  tags T\n", n - 1));
    assert_refused(&format!("tags T\narchetype A0\n{heirs}"), "copied words and symbols");
    assert_refused(&format!("ability A\n{}", "  let a = 1\n  wait 1t\n".repeat(5000)), "copied words and symbols");
}

#[test]
fn a_flood_of_errors_is_cut_short_and_says_so() {
    for text in ["?\n".repeat(50_000), numbered(50_000, |n| format!("const Known{n} = Unknown{n}\n"))] {
        let found = messages(&check_rules(&text));
        assert_eq!(found.len(), 1001);
        assert_eq!(found[1000], "rules.ledger:1001: more than 1000 errors: the rest are not shown");
    }
}
