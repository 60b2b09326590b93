//! These tests show every message, beside its source. Each file in `mistakes/` is a list of cases, with a `---` line
//! between them.

use std::fmt::Write;

use super::{check, files};
use crate::syntax::{Source, Span};

const COMMON: &str = include_str!("mistakes/common.ledger");

/// A case stands alone if its first line is a `# alone` comment. Otherwise it has the common declarations.
fn report(cases: &str, path: &str) -> String {
    let link = if path.ends_with(".play") { "catalog common.ledger" } else { "include \"common.ledger\"" };
    let mut report = String::new();
    for case in cases.replace("\r\n", "\n").split("---\n") {
        let text = if case.starts_with("# alone") { case.to_owned() } else { format!("{case}{link}\n") };
        let compilation = check(path, &files(&[(path, &text), ("common.ledger", COMMON)]));
        assert!(!compilation.diagnostics.is_empty(), "nothing is wrong with:\n{case}");
        let (file, source) = compilation.sources.iter().find(|(_, source)| source.path == path).unwrap();

        let mut notes: Vec<(u32, String)> = Vec::new();
        for diagnostic in &compilation.diagnostics {
            assert_eq!(diagnostic.span.file, file, "{diagnostic:?}");
            let severity = if diagnostic.is_error() { "error" } else { "warning" };
            let mut note = underline(source, diagnostic.span, '^', &format!("{severity}: {}", diagnostic.message));
            diagnostic.hints.iter().for_each(|hint| write!(note.1, "\n    hint: {hint}").unwrap());
            notes.push(note);
            let labels = diagnostic.labels.iter().filter(|label| label.span.file == file);
            notes.extend(labels.map(|label| underline(source, label.span, '-', &label.message)));
        }
        for (number, line) in (1..).zip(case.lines()) {
            writeln!(report, "{}", format!("| {line}").trim_end()).unwrap();
            notes.iter().filter(|(at, _)| *at == number).for_each(|(_, note)| writeln!(report, "  {note}").unwrap());
        }
        report.push('\n');
    }
    report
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
    plays: "case.play",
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
