use ledger_tools::share::{Moment, Project};
use ledger_tools::timeline::view::Position;
use ledger_web::browser::storage;
use ledger_web::drafts::Draft;
use ledger_web::state::{Folder, fingerprint};
use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, files};

/// A draft of each format, as first released. These must open for good.
const SAMPLE_V1: &str = r##"{"version":1,"saved":1798178400000,"files":{"a.ledger":"# 盾\nrate 30\n","a.play":"catalog a.ledger\n"},"play_file":"a.play","play":1,"step":7}"##;
const SAMPLE_V2: &str = r##"{"version":2,"saved":1798178400000,"files":{"a.ledger":"# 盾\nrate 30\n","a.play":"catalog a.ledger\n"},"play_file":"a.play","play":1,"step":7,"ticks":45,"combination":3,"run":57,"embedded":true,"folder":{"id":"19b-7f","name":"rules","seen":{"a.ledger":"ef46db3751d8e999"}}}"##;

#[wasm_bindgen_test]
fn drafts_of_every_released_format_open() {
    let files = files(&[("a.ledger", "# 盾\nrate 30\n"), ("a.play", "catalog a.ledger\n")]);
    let project = Project { files, play_file: "a.play".to_owned(), moment: Moment::at_step(1, 7) };
    let first = Draft {
        project: project.clone(),
        saved: 1798178400000.0,
        embedded: false,
        folder: None,
        forms: Default::default(),
    };
    assert_eq!(Draft::read(SAMPLE_V1).as_ref(), Some(&first));

    let moment = Moment { play: 1, position: Some(Position { step: 7, ticks: Some(45) }), combination: 3, run: 57 };
    let seen = [("a.ledger".to_owned(), fingerprint(""))].into();
    let folder = Some(Folder { id: "19b-7f".to_owned(), name: "rules".to_owned(), seen });
    let second = Draft { project: Project { moment, ..project }, embedded: true, folder, ..first };
    assert_eq!(Draft::read(SAMPLE_V2).as_ref(), Some(&second));
    assert_eq!(second.to_json().unwrap(), SAMPLE_V2);
}

#[wasm_bindgen_test]
async fn damaged_and_newer_drafts_are_passed_over_and_left_alone() {
    let page = Page::with(&[("a.ledger", "")], || ()).await;
    let (storage, newer) = (storage().unwrap(), SAMPLE_V1.replace("\"version\":1", "\"version\":3"));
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
        let mut texts: Vec<_> =
            app.drafts().into_iter().map(|(_, draft)| draft.project.files["a.ledger"].clone()).collect();
        texts.sort();
        texts
    };
    assert!(edit("opened").is_empty());
    assert_eq!(edit("one"), ["one"]);
    assert_eq!(edit("two"), ["two"]);
    storage().unwrap().set_item(&format!("ledger.draft.{}", app.draft_id().unwrap()), SAMPLE_V1).unwrap();
    assert_eq!(edit("three"), ["# 盾\nrate 30\n", "three"]);
}
