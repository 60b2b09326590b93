use ledger_tools::share::Project;
use ledger_web::browser::storage;
use ledger_web::drafts::Draft;
use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, files};

/// A draft of each format, as first released. These must open for good.
const SAMPLE_V1: &str = r##"{"version":1,"saved":1798178400000,"files":{"a.ledger":"# 盾\nrate 30\n","a.play":"catalog a.ledger\n"},"play_file":"a.play","play":1,"step":7}"##;

#[wasm_bindgen_test]
fn drafts_of_every_released_format_open() {
    let files = files(&[("a.ledger", "# 盾\nrate 30\n"), ("a.play", "catalog a.ledger\n")]);
    let project = Project { files, play_file: "a.play".to_owned(), play: 1, step: 7 };
    assert_eq!(Draft::read(SAMPLE_V1).map(Draft::into_project), Some(project));
}

#[wasm_bindgen_test]
async fn damaged_and_newer_drafts_are_passed_over_and_left_alone() {
    let page = Page::with(&[("a.ledger", "")], || ()).await;
    let (storage, newer) = (storage().unwrap(), SAMPLE_V1.replace("\"version\":1", "\"version\":2"));
    for (id, json) in [("cut", &SAMPLE_V1[..30]), ("newer", &newer), ("whole", SAMPLE_V1)] {
        storage.set_item(&format!("ledger.draft.{id}"), json).unwrap();
    }
    assert_eq!(page.app.drafts().into_iter().map(|(id, _)| id).collect::<Vec<_>>(), ["whole"]);
    assert_eq!(storage.length(), Ok(3));
}

#[wasm_bindgen_test]
async fn only_an_edit_makes_a_draft_and_another_tabs_is_never_written_over() {
    let page = Page::with(&[("a.ledger", "opened")], || ()).await;
    let app = page.app;
    let edit = |text| {
        app.files.set(files(&[("a.ledger", text)]));
        app.run_now();
        let mut texts: Vec<_> = app.drafts().into_iter().map(|(_, draft)| draft.files["a.ledger"].clone()).collect();
        texts.sort();
        texts
    };
    assert!(edit("opened").is_empty());
    assert_eq!(edit("one"), ["one"]);
    assert_eq!(edit("two"), ["two"]);
    storage().unwrap().set_item(&format!("ledger.draft.{}", app.draft_id().unwrap()), SAMPLE_V1).unwrap();
    assert_eq!(edit("three"), ["# 盾\nrate 30\n", "three"]);
}
