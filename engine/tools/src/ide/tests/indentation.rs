use super::*;

fn nearest_first(text: &str) -> Vec<String> {
    text.split('\n').rev().map(str::to_owned).collect()
}

#[test]
fn a_new_line_follows_blocks_brackets_and_rows() {
    for (above, expected) in [
        ("effect E", Some(2)),
        ("effect E\n  persists", None),
        ("table T(A, B = 1)", Some(2)),
        ("table T(from) from \"t.csv\"", None),
        ("table T(\n  A\n)", Some(2)),
        ("matrix M(tag, tag) = 1\n       | Fire", Some(2)),
        ("table T(A: text)\n  if (a", Some(2)),
        ("formula F(a = 1)", Some(2)),
        ("formula F(a) = abs(a)", None),
        ("formula F(a)\n  if(a > 1, 1, 2)", None),
        ("const A = [ # )", Some(2)),
        ("const A = [\n  1,", Some(2)),
        ("const A = [\n  max(1,", Some(4)),
        ("const A = [\n  1]", Some(0)),
        ("ability A\n  if max(1,\n      2) > 1", Some(4)),
        ("ability A\n  deal (1\n  stop", None),
        ("ability A\n  cue \"(\"", None),
    ] {
        assert_eq!(indent::of_new_line(&nearest_first(above), ""), expected, "{above}");
    }
    assert_eq!(indent::of_new_line(&nearest_first("ability A\n  do B("), ")"), Some(2));
}

#[test]
fn a_typed_word_moves_its_line_only_where_it_is_a_keyword() {
    for (above, line, expected) in [
        ("effect E\n  persists", "  field ", Some(0)),
        ("effect E\n  persists", "  tags ", None),
        ("effect E\n  persists\n", "  tags ", Some(0)),
        ("effect E\n  start\n    stop", "    after ", Some(2)),
        ("table T(A: text)\n  a", "  action ", None),
        ("table T(A: text)\n  a\n", "  action ", Some(0)),
        ("table T(A) from t.csv", "  action ", Some(0)),
        ("table T(A,", "  effect ", None),
        ("formula F(stat)\n  let a = 1", "  stat ", None),
        ("formula F(a)\n  a + 1", "  stat ", Some(0)),
        ("ability A\n  do B(\n    1", "    )", Some(2)),
    ] {
        assert_eq!(indent::of_line(line, &nearest_first(above)), expected, "{above}\n{line}");
    }
}
