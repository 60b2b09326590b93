use super::*;

#[test]
fn format_tidies_and_keeps_comments() {
    let messy = "\u{feff}\r\n# top\r\nstat A=-1+min( 2,3 )*( 4 )   # aligned\r\n\r\n\r\neffect  E\r\n\t# about A\r\n\tA\u{a0}x – holder . B #x  \r\n\tstart\r\n\t\tcue “é # 🔥”\r\n\t\t# last\r\nlink team";
    let tidy = "# top\nstat A = -1 + min(2, 3) * (4) # aligned\n\neffect E\n  # about A\n  A x -holder.B #x\n  start\n    cue \"é # 🔥\"\n    # last\n\nlink team\n";
    assert_eq!(format(messy, FileKind::Ledger).as_deref(), Ok(tidy));
    assert_eq!(format(tidy, FileKind::Ledger).as_deref(), Ok(tidy));

    let play = "catalog  a\\b.ledger\nplay \"p\"\n    expect 1=2+-3   from x:  a # b\n    let a = 1+-2\n";
    let tidy = "catalog a\\b.ledger\nplay \"p\"\n  expect 1 = 2 +- 3 from x:  a # b\n  let a = 1 + -2\n";
    assert_eq!(format(play, FileKind::Play).as_deref(), Ok(tidy));
    assert_eq!(format("stat", FileKind::Ledger).unwrap_err().len(), 1);
}

#[test]
fn a_note_reads_the_same_whatever_space_the_formatter_takes_out() {
    let play = "catalog a.ledger\nplay \"p\"\n  expect 1 = 1 from \t x:  a\n";
    let parsed = ledger_core::syntax::parse(play, ledger_core::syntax::FileId(0), FileKind::Play, Default::default());
    assert!(format!("{:?}", parsed.declarations).contains("\"from x:  a\""));
}

#[track_caller]
fn assert_formats(messy: &str, tidy: &str) {
    assert_eq!(format(messy, FileKind::Ledger).as_deref(), Ok(tidy));
    assert_eq!(format(tidy, FileKind::Ledger).as_deref(), Ok(tidy));
}

#[test]
fn brackets_touch_only_what_they_call_or_index() {
    assert_formats(CARDS, CARDS);
    assert_formats("const A:list of number=[ 1,2 ][ 1 ]^2+[3]", "const A: list of number = [1, 2][1] ^ 2 + [3]\n");
    assert_formats("formula F=1\nevent E ( a :unit )", "formula F = 1\nevent E(a: unit)\n");
    assert_formats(
        "action A ( n=1 )\n do B ( n )\n raise E(n) on holder\n deal n [X,Y] to holder\n deal n[1] X to holder\n for v in[1]\n  stop",
        "action A(n = 1)\n  do B(n)\n  raise E (n) on holder\n  deal n [X, Y] to holder\n  deal n[1] X to holder\n  for v in [1]\n    stop\n",
    );
}

#[test]
fn ranks_keep_the_shape_that_is_warned_of() {
    assert_formats("const A = 110/180/250+1/2", "const A = 110/180/250 + 1 / 2\n");
}

#[test]
fn a_description_is_left_as_it_is() {
    assert_formats("effect E\n    says   “{ 1+2 %}  {{ {max(1,2)}”  ", "effect E\n  says “{ 1+2 %}  {{ {max(1,2)}”\n");
}

#[test]
fn rows_line_up_as_they_are_displayed() {
    assert_formats(
        "table T (A:key,B,C)\n\t火の玉|1 080|x # hot\n\t# cold\n\n\tIce  (a||\n\té\nmatrix M(text,text)=1\n |a|bb\n long|1|2\ntable U(A,B)\n |1",
        "table T(A: key, B, C)\n  火の玉  | 1 080 | x # hot\n  # cold\n\n  Ice  (a |       |\n  é\n\n\
         matrix M(text, text) = 1\n       | a | bb\n  long | 1 | 2\n\ntable U(A, B)\n  | 1\n",
    );
}

#[test]
fn a_line_that_is_carried_on_is_indented_by_its_brackets() {
    assert_formats(
        "const A = [ # ranks\n      max(1,\n 2),\n# last\n   min(\n 3,4\n     ),5\n   ]\nconst B = (1\n    +2)\nconst C = 1",
        "const A = [ # ranks\n  max(1,\n    2),\n  # last\n  min(\n    3, 4\n  ), 5\n]\nconst B = (1\n  + 2)\nconst C = 1\n",
    );
    assert_formats("ability A\n if (true\n)\n   stop", "ability A\n  if (true\n  )\n    stop\n");
    let note = "play \"p\"\n  expect true from x: (a\n    b)\n";
    assert_eq!(format(note, FileKind::Play).unwrap_err()[0].message, "a note ends with its line");
}
