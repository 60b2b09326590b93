use ledger_web::paths::{catalog_of, reference, references};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::files;

#[wasm_bindgen_test]
fn a_catalog_is_found_however_it_is_written() {
    for line in
        [r"catalog ..\rules\a.ledger # why", "catalog  “../rules/./a.ledger”", "# x\ncatalog ../rules/a.ledger\n"]
    {
        let files = files(&[("plays/a.play", line), ("rules/a.ledger", "")]);
        assert_eq!(catalog_of(&files, "plays/a.play").as_deref(), Some("rules/a.ledger"), "{line}");
    }
}

#[wasm_bindgen_test]
fn a_reference_is_relative_and_quoted_where_it_must_be() {
    assert_eq!(reference("a.play", "a.ledger"), "a.ledger");
    assert_eq!(reference("x/y/a.play", "x/my rules.ledger"), "\"../my rules.ledger\"");
    assert_eq!(reference("a.ledger", "x/b.ledger"), "\"x/b.ledger\"");
}

#[wasm_bindgen_test]
fn a_table_or_a_matrix_names_its_sheet_and_a_sheet_names_nothing() {
    let text = "table from(from, Cry: text = \") from\") from \"../a b.csv\" # why\nmatrix M(tag, tag) = 1 from m.tsv\ntable T(A)\n";
    let found: Vec<_> = references("x/a.ledger", text).map(|(range, path)| (&text[range], path)).collect();
    assert_eq!(found, [("\"../a b.csv\"", "a b.csv".to_owned()), ("m.tsv", "x/m.tsv".to_owned())]);
    assert_eq!(references("a.csv", "include a.ledger\n").count(), 0);
}
