use ledger_web::editor::numbers::WrittenNumber;
use wasm_bindgen_test::wasm_bindgen_test;

/// Steps the number at the `|` in a line.
fn stepped(marked: &str, steps: i64) -> Option<String> {
    let mut line = marked.replace('|', "");
    let number = WrittenNumber::at(&line, marked.find('|').unwrap())?;
    line.replace_range(number.range.clone(), &number.stepped(steps));
    Some(line)
}

#[wasm_bindgen_test]
fn a_number_steps_in_its_last_place_and_keeps_its_unit() {
    for (line, steps, expected) in [
        ("deal |30 to 盾", 5, "deal 35 to 盾"),
        ("盾 x 3.|5", 5, "盾 x 4.0"),
        ("lasts 0.25s|", -20, "lasts 0.05s"),
        ("scale 50%|", 1, "scale 51%"),
        ("base Max 20|000", -1, "base Max 19900"),
        ("base Max 20|001", 1, "base Max 20002"),
        ("cooldown |2s", -9, "cooldown 0s"),
        ("at -|0.5", 7, "at 0.2"),
        ("point(-|1,2)", -1, "point(-2,2)"),
        ("a-|1", 1, "a-2"),
        ("|9", i64::MAX, "9223372036854775807"),
    ] {
        assert_eq!(stepped(line, steps).as_deref(), Some(expected), "{line}");
    }
}

#[wasm_bindgen_test]
fn a_name_holds_no_number() {
    for line in ["make wolf|2", "h.|x", "deal | 5", "|", "1.|2.3", "|1234567890123456789"] {
        assert_eq!(stepped(line, 1), None, "{line}");
    }
}
