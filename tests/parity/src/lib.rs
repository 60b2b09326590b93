//! Every play of the cookbook and of the contract ends on the same world in a browser as it does natively.

#![cfg(test)]

mod endings;

use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

include!(concat!(env!("OUT_DIR"), "/native.rs"));

#[wasm_bindgen_test]
fn every_play_passes_and_ends_on_the_native_checksum() {
    let files = FILES.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
    let here = endings::endings(&files);
    assert!(here.iter().any(|ending| ending.starts_with("content/cookbook/mechanics/dodge.play")));
    assert_eq!(here.len(), NATIVE.len());
    for (here, native) in here.iter().zip(NATIVE) {
        assert_eq!(here, native);
        assert!(here.ends_with("passes"), "{here}");
    }
}
