//! The page's components and plain logic, in a real browser: `cargo xtask test wasm`.

mod chrome;
mod cookbook;
mod drafts;
mod editor;
mod lab;
mod numbers;
mod offsets;
mod page;
mod paths;
mod views;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
