use std::sync::Arc;

use ledger_tools::play::Totals;
use ledger_web::chrome::{Gallery, Status};
use ledger_web::cookbook::RECIPES;
use ledger_web::state::Problems;
use ledger_worker::protocol::{FileVerdict, Problem, Verdict};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Event, HtmlInputElement};

use crate::page::Page;

#[wasm_bindgen_test]
async fn the_status_puts_errors_before_the_last_verdict() {
    let page = Page::with(&[], Status).await;
    let check = |errors: &[bool]| {
        let list = errors.iter().map(|&is_error| Problem { is_error, ..Problem::default() }).collect();
        page.app.problems.set(Some(Arc::new(Problems { job: Arc::default(), list, runs: true })));
    };
    let test = |failing| {
        let file = FileVerdict { totals: Totals { trials: 2, failing, ..Totals::default() }, ..FileVerdict::default() };
        page.app.verdict.set(Some(Arc::new(Verdict { files: vec![file; 2], complete: true, ..Verdict::default() })));
    };
    assert_eq!(page.texts(".busy .status-text").await, ["Running…"]);
    check(&[false]);
    test(0);
    assert_eq!(page.texts(".good .status-text").await, ["4 trials, all passing · 1 warning"]);
    check(&[]);
    test(1);
    assert_eq!(page.texts(".bad .status-text").await, ["4 trials, 2 failing"]);
    assert_eq!(page.texts(".bad .narrow-only").await, ["2 failing"]);
    check(&[true, false, true]);
    assert_eq!(page.texts(".bad .status-text").await, ["2 errors"]);
}

#[wasm_bindgen_test]
async fn the_gallery_lists_every_recipe_and_narrows_as_one_types() {
    let page = Page::with(&[], Gallery).await;
    assert_eq!(page.texts("[data-recipe]").await.len(), RECIPES.len());
    let search: HtmlInputElement = page.find("input").await.unchecked_into();
    for (query, titles) in [("bodyguard redirect", &["Bodyguard"][..]), ("zzz", &[])] {
        search.set_value(query);
        search.dispatch_event(&Event::new("input").unwrap()).unwrap();
        assert_eq!(page.texts("[data-recipe] strong").await, titles);
    }
}
