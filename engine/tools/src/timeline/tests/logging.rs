use super::{account, battle, inside, record, selecting};
use crate::timeline::view::{LogFilter, LogFormat, LogKind, UnitSelection};

const STEPS: &str = "deal 60 to h from d; act h Dash; deal 5 to h; apply Burning to d from h; advance 1s; heal 3 to h";

#[test]
fn filters_combine() {
    let mut timeline = record(STEPS);
    let kind = |kind| LogFilter { kind: Some(kind), ..LogFilter::default() };
    assert_eq!(timeline.sentences(kind(LogKind::Refusal)), ["5 damage to h: refused Prevented by Dashing"]);
    assert_eq!(
        timeline.sentences(LogFilter { selection: selecting("d"), ..kind(LogKind::Pool) }),
        ["h loses 50 Shield"]
    );
    assert_eq!(timeline.sentences(LogFilter { text: " FIRE  takes".into(), ..kind(LogKind::Damage) }).len(), 2);
    assert!(timeline.sentences(LogFilter { selection: selecting("d"), ..kind(LogKind::Healing) }).is_empty());
}

#[test]
fn a_slice_says_how_far_the_playhead_has_come() {
    let slice = record(STEPS).log(account("d", "Health"), inside(7, 45), 1, 1);
    assert_eq!((slice.total, slice.reached, slice.first, slice.rows[0].tick), (2, 1, 1, 60));
}

#[test]
fn an_account_exports_in_each_format() {
    let export = |format| record(STEPS).export(account("h", "Health"), format, 0).0;
    insta::assert_snapshot!(export(LogFormat::Text), @r"
    Opening balance 100
         0s  h takes 10 damage from d (of 60; 50 absorbed)  -10 = 90
         1s  h is healed for 3  +3 = 93
    Closing balance 93
    ");
    insta::assert_snapshot!(export(LogFormat::Csv).strip_prefix('\u{feff}').unwrap().replace("\r\n", "\n"), @r#"
    step,tick,seconds,kind,unit,other,pool,change,balance,text
    3,0,0,"damage","h","d","Health",-10,90,"h takes 10 damage from d (of 60; 50 absorbed)"
    8,60,1,"healing","h",,"Health",3,93,"h is healed for 3"
    "#);
    insta::assert_snapshot!(export(LogFormat::Json), @r#"
    {
      "version": 1,
      "opening": 100,
      "closing": 93,
      "lines": [
        {"step": 3, "tick": 0, "seconds": 0, "kind": "damage", "unit": "h", "other": "d", "pool": "Health", "change": -10, "balance": 90, "text": "h takes 10 damage from d (of 60; 50 absorbed)"},
        {"step": 8, "tick": 60, "seconds": 1, "kind": "healing", "unit": "h", "other": null, "pool": "Health", "change": 3, "balance": 93, "text": "h is healed for 3"}
      ]
    }
    "#);
}

#[test]
fn a_cue_stays_text_in_a_spreadsheet_and_in_json() {
    let mut timeline =
        super::record_text("catalog a.ledger\nplay \"one\"\n  make h Hero\n  cue \"a;=1+1\t@b\\\" on h\n");
    let cue = LogFilter { text: "cue".into(), ..LogFilter::default() };
    assert!(timeline.export(cue.clone(), LogFormat::Csv, 0).0.ends_with(",\"cue \"\"a;'=1+1\t'@b\\\"\" on h\"\r\n"));
    assert!(timeline.export(cue, LogFormat::Json, 0).0.contains(r#""text": "cue \"a;=1+1\u0009@b\\\" on h"}"#));
}

#[test]
fn an_account_can_total_more_than_a_number_holds() {
    let mut timeline =
        record("set MaxShield 9000000000000 on d; repeat 3;   set Shield 8000000000000.5 on d;   set Shield 0 on d");
    assert_eq!(timeline.whole_log(account("d", "Shield")).account.unwrap().lost, "24000000000001.5");
}

#[test]
fn adding_nothing_to_a_base_makes_no_line() {
    let lines = record("add Speed 0 on h; add Speed 2 on h; set Speed 0 on h").sentences(LogFilter::default());
    assert_eq!(lines[2..], ["the base of h.Speed gains 2", "the base of h.Speed is set to 0"]);
}

#[test]
fn short_lived_units_are_folded_and_counted_but_their_hits_stay() {
    let mut timeline = battle();
    let mut lines = |text: &str, selection| {
        let slice = timeline.whole_log(LogFilter { text: text.to_owned(), selection, ..LogFilter::default() });
        (slice.total, slice.folded)
    };
    let shown = UnitSelection { unit: None, shows_short_lived: true };
    let (stones, hits) = (lines("stone", shown.clone()).0, lines("takes slinger", shown).0);
    assert!(stones > 400 && hits > 50);
    assert_eq!(lines("stone", UnitSelection::default()), (0, stones));
    assert_eq!(lines("takes slinger", UnitSelection::default()), (hits, 0));
    assert!(lines("stone#7", selecting("stone#7")).0 >= 4);
}
