use std::sync::Arc;

use ledger_core::syntax::{FileId, Span};
use ledger_web::editor::EditorPane;
use ledger_web::editor::codemirror::{call, number};
use ledger_web::state::{App, Problems, Run};
use ledger_worker::protocol::{Edit, Failure, Fix, Job, Mark, Problem, Recorded, Verdict};
use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::Page;

const PLAY: &str = "play \"🔥 盾\"\n  expect 1 = 1\n  expect 1 = 2\n";

async fn editor() -> Page {
    Page::with(&[("a.play", PLAY)], || view! { <EditorPane plays=true /> }).await
}

fn span_of(text: &str) -> Span {
    let start = PLAY.find(text).unwrap() as u32;
    Span { file: FileId(0), start, end: start + text.len() as u32 }
}

fn job(app: App) -> Arc<Job> {
    Arc::new(Job { files: app.files.get_untracked(), play_file: "a.play".to_owned(), ..Job::default() })
}

fn record(app: App) {
    let recorded = Recorded { paths: vec!["a.play".to_owned()], ..Recorded::default() };
    app.run.set(Some(Arc::new(Run::new(job(app), recorded))));
}

fn text(app: App) -> String {
    app.files.get_untracked()["a.play"].clone()
}

#[wasm_bindgen_test]
async fn colours_land_on_their_words_after_wide_characters() {
    let page = editor().await;
    assert_eq!(page.texts(".code-text").await, ["\"🔥 盾\""]);
    assert_eq!(page.texts(".code-keyword").await, ["play", "expect", "expect"]);
}

#[wasm_bindgen_test]
async fn each_expect_is_marked_and_a_failure_is_explained_as_text() {
    let page = editor().await;
    record(page.app);
    let [expected, actual, note] = ["2", "1", "<b>sums</b>"].map(|text| Some(text.to_owned()));
    let failure = Some(Failure { expected, actual, note, ..Failure::default() });
    let marks =
        vec![Mark { span: span_of("expect 1 = 1"), failure: None }, Mark { span: span_of("expect 1 = 2"), failure }];
    page.app.verdict.set(Some(Arc::new(Verdict { marks, ..Verdict::default() })));
    assert_eq!(page.texts(".line-passed").await, ["  expect 1 = 1"]);
    assert_eq!(page.texts(".line-failed").await, ["  expect 1 = 2"]);
    assert_eq!(page.texts(".remark p").await, ["expected 2, got 1", "<b>sums</b>"]);
}

#[wasm_bindgen_test]
async fn a_problem_is_underlined_and_its_fix_applies_once() {
    let page = editor().await;
    let (path, range) = ("a.play".to_owned(), span_of("2").start..span_of("2").end);
    let edits = vec![Edit { path: path.clone(), range: range.clone(), text: "2s".to_owned() }];
    let fix = Some(Fix { title: "write 2s".to_owned(), edits });
    let list = vec![Problem { path, range, is_error: true, fix, ..Problem::default() }];
    page.app.problems.set(Some(Arc::new(Problems { job: job(page.app), list, runs: false })));
    assert_eq!(page.texts(".squiggle.error").await, ["2"]);
    for _ in 0..2 {
        page.find("[data-fix]").await.click();
        assert_eq!(text(page.app), PLAY.replace("= 2", "= 2s"));
    }
}

#[wasm_bindgen_test]
async fn joined_splices_are_one_undo_and_a_splice_into_edited_text_is_refused() {
    let page = editor().await;
    let app = page.app;
    record(app);
    assert!(app.splice(span_of("= 2"), "= 3", false));
    assert!(!app.splice(span_of("= 1"), "= 4", true));
    record(app);
    assert!(app.splice(span_of("= 1"), "= 4", true));
    assert_eq!(text(app), PLAY.replace("= 2", "= 3").replace("= 1", "= 4"));

    let view = app.editor("a.play").unwrap().view().clone();
    call("undo", &[view.into()]);
    assert_eq!(text(app), PLAY);
}

#[wasm_bindgen_test]
async fn a_span_is_revealed_where_edits_have_moved_it() {
    let page = editor().await;
    record(page.app);
    page.app.apply(&[Edit { path: "a.play".to_owned(), range: 0..0, text: "# é\n".to_owned() }]);
    page.app.reveal(span_of("1 = 2"));
    let view = page.app.editor("a.play").unwrap().view().clone();
    let [from, to] = ["state.selection.main.from", "state.selection.main.to"].map(|end| number(&view, end));
    assert_eq!(view.doc().slice(from, to), "1 = 2");
}
