//! These tests show what good text compiles to.

use super::{compile, without_spans};
use crate::catalog::{AbilityId, Action, NumberExpr, Operation, StatId, Verb};

fn base(declarations: &str, expression: &str) -> NumberExpr {
    let catalog = compile(&format!("stat Value = {expression}\n{declarations}"));
    catalog.stats[StatId(0)].base.clone().unwrap().value
}

#[test]
fn constants_fold_in_the_order_of_precedence() {
    for (expression, expected) in [
        ("1 + 2 * 3 - -4 / 8", "7.5"),
        ("10 - 3 - 2 +- 1", "4"),
        ("2 / 3 * 3", "2.000001"),
        ("Later * 12.5%", "1"),
        ("250ms / 1t + 1s / 1t", "37.5"),
        ("clamp(7, 1, 5) + min(3, 2, 4) + pick(9, 10, 20)", "27"),
        ("if(not 1 > 2 and false or \"a\" = \"a\", 1, 1 / 0)", "1"),
        ("distance(point(0, 0), toward(point(0, 0), point(3, 4), 10))", "10"),
    ] {
        let folded = base("const Later = Last * 2\nconst Last = 4\nrate Ticks\nconst Ticks = 30", expression);
        assert_eq!(format!("{folded:?}"), format!("Constant({expected})"), "{expression}");
    }
}

#[test]
fn what_would_fault_is_left_to_fault_when_it_runs() {
    assert_eq!(format!("{:?}", base("", "(1 + 1) / 0")), "Binary(Divide, [Constant(2), Constant(0)])");
}

#[test]
fn a_keyword_may_be_a_name() {
    let catalog = compile(
        "stat damage\nconst Two = 2\nstat lasts\nstat start\ntags stack to\neffect effect\n  tags stack to\n  let x = 1s\n  lasts x\n  lasts + 1\n  \
         start x Two\n  damage x Two\n  lasts x Two\n  start - holder.lasts\n  start\n    apply effect to holder\neffect tagged\n  end\n    remove tagged from holder",
    );
    assert_eq!((catalog.modifiers.len(), catalog.effects.len()), (5, 2));
}

#[test]
fn a_word_of_trials_may_be_a_name() {
    let rules = "stat solve\nstat weigh\nconst every = 1s\nformula dealt(n) = n\nformula change = 2\n\
                 effect uptime\n  solve + dealt(1)\n  weigh x change\narchetype uses\n";
    let play = "catalog a.ledger\ntrial \"t\" runs 1\n  vary from from 1 to 2 by 1\n  vary by over 1\n  weigh to = 1 by 1\n  \
                make taken uses\n  measure recorded = taken(taken) + uptime(taken, uptime)\n  \
                measure healed = every every every\n  overall\n    expect recorded(recorded) = from + to + by\n";
    let compilation = super::check("a.play", &super::files(&[("a.ledger", rules), ("a.play", play)]));
    assert!(!compilation.has_errors(), "{:?}", compilation.diagnostics);
}

#[test]
fn a_declared_tag_wins_over_a_value() {
    let catalog = compile(
        "tags Big A.B\nconst Big = 5\nconst Small = 1\nevent E\nability A\n  raise E Big on holder\n  raise E A.B on holder\n  raise E Small Big on holder",
    );
    let raised = catalog.abilities[AbilityId(0)].body.lines.iter().map(|line| match &line.operation {
        Operation::Action(Action::On(_, Verb::Raise(_, sending, _))) => {
            format!("{:?} {}", sending.amount, sending.tags.fixed.0.len())
        }
        other => panic!("{other:?}"),
    });
    assert_eq!(raised.collect::<Vec<_>>(), ["Constant(0) 1", "Constant(0) 2", "Constant(1) 1"]);
}

#[test]
fn a_variant_is_its_parent_with_lines_replaced_in_place() {
    let catalog = compile(
        "pool A max 9\npool B max 9\ntags T U\n\
         ability Child is Parent\n  let n = 7\n  cost A 5\n  tags U\n  cooldown 1t\n\
         ability Spelt\n  tags T U\n  cost A 5\n  cost B 2\n  cooldown 1t\n  wait 1t\n  let n = 7\n  add A n\n\
         ability Parent\n  tags T\n  cost A 1\n  cost B 2\n  cost A 3\n  wait 1t\n  let n = 1\n  add A n",
    );
    let [child, spelt] = [0, 1].map(|index| without_spans(&catalog.abilities[AbilityId(index)]));
    assert_eq!(child.replace("Child", "Spelt"), spelt);
}

#[test]
fn a_shape_ignores_numbers_comments_and_layout() {
    let shape = |body: &str| compile(&format!("pool P max 9\nability A\n{body}")).abilities[AbilityId(0)].shape;
    let first = shape("  repeat 3\n    wait 1s\n  add P 5\n  cue \"a\"");
    // Saves hold this number.
    assert_eq!(first, 1562817130927984932);
    assert_eq!(shape("\tcooldown 1s\n\trepeat  4 # more\n\n\t\twait 20t\n\tadd P -50%\n\tcue “a”"), first);
    assert_ne!(shape("  repeat 3\n    wait 1s\n    add P 5\n  cue \"a\""), first);
    assert_ne!(shape("  repeat 3\n    wait 1s\n  set P 5\n  cue \"a\""), first);
    assert_ne!(shape("  repeat 3\n    wait 1s\n  add P 5\n  cue \"b\""), first);
}
