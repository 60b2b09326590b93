use insta::assert_snapshot;

use crate::project::{GUARD, Project};

const EVERY_PART: &str = r#"stat MaxHealth = 100
pool Health max MaxHealth
pool Mana max 50
damage Health
stages Early Late
tags Fire
link ward

effect Rebirth
  after Death of holder
    revive holder with 25%   *   holder.MaxHealth   # spaces and comments do not show
    remove self
  before Death of holder when holder.Mana > 0
    set Mana 0
    prevent

effect Watchful
  after Change of holder
    cue "Moved"
  after Change Mana of holder
    apply Spiked to holder for 1s
  before Heal of holder
    redirect 1 to holder.ward

effect Spiked
  blocks Damage of holder having Fire
  after Damage of holder at Early
    let total = 0
    for foe in others within 2
      repeat 2
        deal 1 to foe
      add total 1
    heal total to holder
  before Damage of holder at Late
    if event.amount > 50
      if event is Fire
        stop
      redirect to holder.ward
    else if event.amount > 5
      absorb into Mana up to 5
    else
      amount 1
      tag Fire
    scale 50%
  before Apply of holder
    lasts 1s

ability Bristle
  apply Spiked to holder

archetype Witch
  full Health Mana
  has Spiked Rebirth

archetype Elder is Witch

archetype Novice
  full Health Mana
"#;

#[test]
fn the_format_is_pinned() {
    assert_snapshot!(Project::guard().run("pipeline guard.ledger Health"), @r#"
    --- stdout
    Health: a change to it meets 2 rules, in this order
    before, at Parry
      Parrying: Damage of holder at Parry (guard.ledger:13)
        prevents it, stops the phase: no rule after it runs; applied by Parry
    before, at Soak
      Barred: Damage of holder at Soak (guard.ledger:8)
        absorbs from it into Barrier; held by Knight
    no archetype lacks a layer its like hold
    --- exit 0
    "#);
}

#[test]
fn the_damage_pool_meets_blocks_damage_healing_changes_and_death() {
    assert_snapshot!(Project::empty().with("a.ledger", EVERY_PART).run("pipeline a.ledger Health"), @r#"
    --- stdout
    Health: a change to it meets 7 rules, in this order
    blocks, ahead of every rule
      Spiked: Damage of holder having Fire (a.ledger:26)
        refuses it as Blocked: no rule runs; held by Witch, Elder; applied by Bristle, Watchful
    before, at Late
      Spiked: Damage of holder at Late (a.ledger:34)
        if event.amount > 50 (if event is Fire (stops), then redirects it to holder.ward), else if event.amount > 5 (absorbs from it into Mana up to 5), else (sets its amount to 1, then tags it Fire), then scales it by 50%; held by Witch, Elder; applied by Bristle, Watchful
    before, at no stage
      Watchful: Heal of holder (a.ledger:22)
        redirects 1 to holder.ward; nothing in the catalog holds or applies it
    after, at Early
      Spiked: Damage of holder at Early (a.ledger:27)
        lets total = 0, then for each foe in others within 2 (2 times (deals 1 to foe), then changes total by 1), then heals total to holder; held by Witch, Elder; applied by Bristle, Watchful
    after, at no stage
      Watchful: Change of holder (a.ledger:18)
        cues "Moved"; nothing in the catalog holds or applies it
    before Death, at no stage
      Rebirth: Death of holder when holder.Mana > 0 (a.ledger:13)
        sets Mana to 0, then prevents it, stops the phase: no rule after it runs; held by Witch, Elder
    after Death, at no stage
      Rebirth: Death of holder (a.ledger:10)
        revives holder with 25% * holder.MaxHealth, then removes itself; held by Witch, Elder
    Novice lacks Spiked, which Witch holds
    --- exit 0
    "#);
}

#[test]
fn another_pool_meets_its_changes_and_what_absorbs_into_it() {
    let listing = Project::empty().with("a.ledger", EVERY_PART).run("pipeline a.ledger Mana --format json").json();
    let heads: Vec<_> = listing["rules"].as_array().unwrap().iter().map(|rule| &rule["head"]).collect();
    assert_eq!(heads, ["Damage of holder at Late", "Change of holder", "Change Mana of holder"]);
}

#[test]
fn one_rule_and_none_read_naturally() {
    let project = Project::guard().with("guard.ledger", format!("{GUARD}pool Gold max 9\n"));
    project.run("pipeline guard.ledger Barrier").says("Barrier: a change to it meets 1 rule\n");
    project.run("pipeline guard.ledger Gold").says("Gold: a change to it meets no rules\n");
}

#[test]
fn json_holds_the_same_facts() {
    let project = Project::guard().with("guard.ledger", format!("{GUARD}archetype Squire\n  full Barrier\n"));
    assert_snapshot!(project.run("pipeline guard.ledger Barrier --format json"), @r#"
    --- stdout
    {
      "pool": "Barrier",
      "rules": [
        {
          "phase": "before",
          "stage": "Soak",
          "effect": "Barred",
          "event": "Damage",
          "head": "Damage of holder at Soak",
          "does": "absorbs from it into Barrier",
          "held_by": [
            "Knight"
          ],
          "applied_by": [],
          "file": "guard.ledger",
          "line": 8
        }
      ],
      "missing_layers": [
        {
          "archetype": "Squire",
          "pool": "Barrier",
          "lacks": "Barred",
          "held_by": "Knight",
          "file": "guard.ledger",
          "line": 24
        }
      ]
    }
    --- exit 0
    "#);
}

#[test]
fn an_unknown_pool_is_a_wrong_call_and_a_broken_catalog_an_error() {
    let project = Project::guard().with("broken.ledger", "pool Health max Nothing\n");
    project.run("pipeline guard.ledger health").exits(2).says("did you mean `Health`?");
    project.run("pipeline guard.ledger Mana").exits(2).says("it has Health, Barrier");
    project.run("pipeline broken.ledger Health").exits(1).says("broken.ledger:1");
    assert_eq!(project.run("pipeline broken.ledger Health --format json").exits(1).json()["diagnostics"][0]["line"], 1);
}
