//! The run's views, given frames from a timeline that runs in the page's own thread.

use std::sync::Arc;

use ledger_core::check::check;
use ledger_tools::timeline::Timeline;
use ledger_tools::timeline::view::{Answer, Position, Query, Seek};
use ledger_web::state::Run;
use ledger_web::views::{Arena, Readouts, Scrubber};
use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, files};

const RULES: &str = r#"stat Speed = 6
pool Life max 80
pool Shells max 4 whole
damage Life

effect Haste
  stack add
  lasts 2s
  Speed increased 50% * self.stacks

ability Fire
  cost Shells 1
  cooldown 1s

archetype Gunner
  full Life Shells
  grants Fire
"#;

const PLAY: &str = r#"catalog a.ledger
play "one"
  make g Gunner
  apply 2 Haste to g
  act g Fire
  advance 0.5s
  deal 30 to g
"#;

async fn page_at(step: u32) -> Page {
    let opened = [("a.ledger", RULES), ("a.play", PLAY)];
    let page = Page::with(&opened, || (Readouts(), Scrubber(), Arena())).await;
    let mut timeline = Timeline::new(&check("a.play", &files(&opened)), 0).unwrap();
    while !timeline.work(1000) {}
    let query = Query::Frame {
        from: Position::START,
        seek: Seek::To(Position::after(step)),
        page: None,
        selection: Default::default(),
    };
    let Answer::Frame(frame) = timeline.answer(query) else { panic!("not a frame") };
    page.app.run.set(Some(Arc::new(Run { summary: timeline.summary(), ..Run::default() })));
    page.app.frame.set(Some(frame.into()));
    page
}

#[wasm_bindgen_test]
async fn a_card_is_built_from_the_catalogs_own_names() {
    let page = page_at(5).await;
    let rows = page.texts(".readout > button:first-child").await;
    assert_eq!(rows, ["Life−3050/ 80", "Shells3/ 4", "Speed12", "Fire0.5s", "Haste×21.5s"]);
    assert_eq!((page.texts(".pip.held").await.len(), page.texts(".pip").await.len()), (3, 4));
}

#[wasm_bindgen_test]
async fn a_stat_opens_to_its_base_and_modifiers() {
    let page = page_at(2).await;
    let stat = page.find("[data-name=Speed] button").await;
    stat.click();
    assert_eq!(page.texts("button.part").await, ["base6", "Hasteincreased 100%"]);
    assert_eq!(stat.get_attribute("aria-expanded").as_deref(), Some("true"));
    stat.click();
    assert!(page.texts(".part").await.is_empty());
}

#[wasm_bindgen_test]
async fn before_any_unit_the_readouts_say_how_to_make_one() {
    assert!(page_at(0).await.texts(".readouts .empty:not([hidden])").await[0].contains("make"));
}

#[wasm_bindgen_test]
async fn the_slider_announces_the_steps_text() {
    let page = page_at(3).await;
    let slider = page.find("[role=slider]").await;
    let attributes =
        ["aria-valuenow", "aria-valuemax", "aria-valuetext"].map(|name| slider.get_attribute(name).unwrap());
    assert_eq!(attributes, ["3", "5", "Step 3 of 5: act g Fire"]);
}

#[wasm_bindgen_test]
async fn the_arena_describes_itself_and_keys_only_what_the_run_shows() {
    let page = page_at(5).await;
    let description = page.find(".arena > svg").await.get_attribute("aria-label").unwrap();
    assert_eq!(description, "Arena. g at 0, 0; Fire; -1 Shells; 30 damage.");
    assert_eq!(page.texts(".legend li").await, ["damage", "Shells"]);
}
