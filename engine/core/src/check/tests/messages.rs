//! These tests show every message, beside its source. Each file in `mistakes/` is a list of cases, with a `---` line
//! between them.

use std::fmt::Write;

use super::{check, files};
use crate::check::Compilation;
use crate::syntax::{Source, Span};

const COMMON: &str = include_str!("mistakes/common.ledger");
const SITES: &str = include_str!("mistakes/sites.ledger");

/// A case stands alone if its first line is a `# alone` comment. Otherwise it has the common declarations. A sheet that
/// it reads follows it, under a line `=== NAME`.
fn report(cases: &str, path: &str) -> String {
    let link = if path.ends_with(".play") { "catalog common.ledger" } else { "include \"common.ledger\"" };
    let mut report = String::new();
    for case in cases.replace("\r\n", "\n").split("---\n") {
        let (rules, sheet) = case.split_once("=== ").unwrap_or((case, ""));
        let sheet = sheet.split_once('\n');
        let text = if case.starts_with("# alone") { rules.to_owned() } else { format!("{rules}{link}\n") };
        let mut list = vec![(path, text.as_str()), ("common.ledger", COMMON), ("sites.ledger", SITES)];
        list.extend(sheet);
        let compilation = check(path, &files(&list));
        assert!(!compilation.diagnostics.is_empty(), "nothing is wrong with:\n{case}");
        for diagnostic in &compilation.diagnostics {
            assert_ne!(compilation.sources.path(diagnostic.span), "common.ledger", "{diagnostic:?}");
        }

        report += &annotated(&compilation, path, rules);
        if let Some((name, cells)) = sheet {
            write!(report, "=== {name}\n{}", annotated(&compilation, name, cells)).unwrap();
        }
        report.push('\n');
    }
    report
}

/// Gives the lines of one file of a case, each with what was said of it.
fn annotated(compilation: &Compilation, path: &str, text: &str) -> String {
    let source_of = |span: Span| compilation.sources.get(span.file).filter(|source| source.path == path);
    let mut notes: Vec<(u32, String)> = Vec::new();
    for diagnostic in &compilation.diagnostics {
        if let Some(source) = source_of(diagnostic.span) {
            let severity = if diagnostic.is_error() { "error" } else { "warning" };
            let mut note = underline(source, diagnostic.span, '^', &format!("{severity}: {}", diagnostic.message));
            diagnostic.hints.iter().for_each(|hint| write!(note.1, "\n    hint: {hint}").unwrap());
            notes.push(note);
        }
        for label in &diagnostic.labels {
            notes.extend(source_of(label.span).map(|source| underline(source, label.span, '-', &label.message)));
        }
    }
    let mut lines = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        writeln!(lines, "{}", format!("| {line}").trim_end()).unwrap();
        notes.iter().filter(|(at, _)| *at == number).for_each(|(_, note)| writeln!(lines, "  {note}").unwrap());
    }
    lines
}

fn underline(source: &Source, span: Span, mark: char, message: &str) -> (u32, String) {
    let line = source.line(span.start);
    let width = |start: u32, end: u32| source.text[start as usize..end as usize].chars().count();
    let margin = " ".repeat(width(source.line_start(line).unwrap(), span.start));
    (line, format!("{margin}{} {message}", mark.to_string().repeat(width(span.start, span.end).max(1))))
}

macro_rules! snapshots {
    ($($name:ident: $path:literal,)*) => {$(
        #[test]
        fn $name() {
            let cases = include_str!(concat!("mistakes/", stringify!($name), ".txt"));
            insta::with_settings!({ snapshot_path => "mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(report(cases, $path));
            });
        }
    )*};
}

snapshots! {
    layout: "case.ledger",
    spelling: "case.ledger",
    names: "case.ledger",
    types: "case.ledger",
    contexts: "case.ledger",
    dependencies: "case.ledger",
    warnings: "case.ledger",
    routines: "case.ledger",
    values: "case.ledger",
    tables: "case.ledger",
    events: "case.ledger",
    pitfalls: "case.ledger",
    plays: "case.play",
    searches: "case.play",
    steps: "case.play",
    trials: "case.play",
}

/// A token's word then differs from its text, in length too.
#[test]
fn every_mistake_is_still_reported_when_its_symbols_are_typed_in_other_forms() {
    let others = [(",", "，"), ("(", "（"), (")", "）"), ("*", "×"), ("/", "÷"), ("-", "−"), ("=", "=="), ("'", "’")];
    let corpora =
        [(include_str!("mistakes/spelling.txt"), "case.ledger"), (include_str!("mistakes/plays.txt"), "case.play")];
    for ((cases, path), (plain, other)) in corpora.into_iter().flat_map(|corpus| others.map(|pair| (corpus, pair))) {
        let cases: Vec<_> = cases.split("---").map(|case| case.replace(plain, other)).collect();
        assert!(report(&cases.join("---"), path).contains("error"));
    }
}
