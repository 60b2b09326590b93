use ledger_web::paths::{catalog_of, reference};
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
