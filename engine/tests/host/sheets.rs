//! These tests compile a catalog that reads a sheet.

use ledger_engine::{Catalog, CompileError, World};

const RULES: &str =
    "table Items(Name: key, Cost) from \"data/items.csv\"\nstat Price = Items.Épée.Cost\narchetype Shop\n";

fn compile(sheet: &[u8]) -> Result<Catalog, CompileError> {
    Catalog::compile_files("rules/a.ledger", |path| match path {
        "rules/a.ledger" => Ok(RULES.as_bytes()),
        "rules/data/items.csv" => Ok(sheet),
        _ => Err("no such file"),
    })
}

#[test]
fn a_sheet_is_read_through_the_same_function_as_the_rules() {
    let catalog = compile("\u{feff}Name;Cost\r\nÉpée;1,5\r\n".as_bytes()).unwrap();
    let mut world = World::new(&catalog, 1);
    let shop = world.make(catalog.archetype("Shop").unwrap()).unwrap();
    assert_eq!(world.stat(shop, catalog.stat("Price").unwrap()).unwrap(), 1.5);
}

#[test]
fn an_error_names_the_sheet_the_line_the_column_and_the_cause() {
    let error = compile("Name,Cost\nÉpée,3-Mar\n".as_bytes()).unwrap_err().to_string();
    assert!(error.starts_with("rules/data/items.csv:2:6: column `Cost`: `3-Mar` is a date"), "{error}");
}
