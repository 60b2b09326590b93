use ledger_tools::recipe::THEMES;
use ledger_tools::share;
use ledger_web::cookbook::{self, RECIPES};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn every_recipe_has_a_theme_a_play_and_a_short_link_of_its_own() {
    assert!(RECIPES.len() >= 24);
    for recipe in RECIPES {
        let project = recipe.project();
        assert!(THEMES.contains(&recipe.header().theme), "{}", recipe.name);
        assert!(project.files.contains_key(&project.play_file), "{}", recipe.name);
        assert_eq!(cookbook::unedited(&project.files).map(|found| found.name), Some(recipe.name));
        let link = share::decode(&share::recipe_link(recipe.name, &project));
        assert!(matches!(link, Ok(share::Link::Recipe { name, .. }) if name == recipe.name));
    }
}

#[wasm_bindgen_test]
fn an_edited_recipe_fits_in_a_chat_message() {
    for name in ["firefight", "dodge", "burn", "reload"] {
        let link =
            format!("https://a-studio.github.io/ledger/#{}", share::encode(&cookbook::find(name).unwrap().project()));
        assert!(link.len() < 2000, "{name}: {}", link.len());
    }
}

#[wasm_bindgen_test]
fn search_reads_names_and_code_but_not_comments() {
    let dodge = cookbook::find("dodge").unwrap();
    assert!(["", "DODG", "absorb", "prevent defence"].into_iter().all(|query| dodge.matches(query)));
    assert!(!["redirect", "absorb redirect", "Delete"].into_iter().any(|query| dodge.matches(query)));
}
