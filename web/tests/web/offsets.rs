use ledger_web::editor::offsets::{OffsetMap, Offsets};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn every_character_converts_both_ways() {
    for text in ["", "plain", "é", "a 盾 🛡️ b\n🔥🔥z"] {
        let offsets = Offsets::new(text);
        for byte in 0..=text.len() + 2 {
            let start = text.floor_char_boundary(byte);
            let units = text[..start].encode_utf16().count() as u32;
            assert_eq!(offsets.units(byte as u32), units, "{text} at {byte}");
            assert_eq!(offsets.byte(units), start as u32, "{text} at {byte}");
        }
    }
    assert_eq!(Offsets::new("a🔥b").byte(2), 1, "between the halves of a pair");
}

#[wasm_bindgen_test]
fn a_place_follows_its_text_through_an_edit() {
    let map = OffsetMap::new("one\ntwo\nsix\n", "one\nthree\nsix\n");
    assert_eq!([0, 5, 8, 12, 13].map(|byte| map.exact(byte)), [Some(0), None, Some(10), Some(14), None]);
    assert_eq!(map.near(5), 4);
    assert_eq!(OffsetMap::new("same", "same").exact(4), Some(4));
}

#[wasm_bindgen_test]
fn an_edit_inside_a_character_carries_neither_half() {
    assert_eq!([0, 1, 2, 3].map(|byte| OffsetMap::new("aé", "aè").exact(byte)), [Some(0), None, None, Some(3)]);
    assert_eq!([1, 2, 3].map(|byte| OffsetMap::new("aé", "aĩ").exact(byte)), [None, None, Some(3)]);
}
