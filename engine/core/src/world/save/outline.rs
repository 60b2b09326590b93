//! Hashes the lines that saved state rests on. Saves hold these hashes, so how they are computed is part of the format.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh64::Xxh64;

use super::Selection;
use super::format::{BeatOutline, EffectOutline, Outline};
use crate::catalog::{Ability, Beat, Catalog, Effect, Formula, NumberExpr, Stacking};

/// Outlines the effects and abilities that a save of this catalog names.
pub fn outline(catalog: &Catalog, saved: &Selection) -> Outline {
    let effects: BTreeSet<_> = saved.effects().collect();
    let effects: BTreeMap<_, _> =
        effects.into_iter().map(|id| (&catalog.effects[id].name.text, &catalog.effects[id])).collect();
    let abilities: BTreeMap<_, _> =
        saved.recharging_abilities().map(|id| (&catalog.abilities[id].name.text, &catalog.abilities[id])).collect();
    let effects = effects.into_iter().map(|(name, effect)| {
        let beats = effect.beats.iter().map(|beat| beat_outline(catalog, beat)).collect();
        EffectOutline { name: name.clone(), stacking: stacking_hash(catalog, effect), beats }
    });
    let charges = abilities.into_iter().map(|(name, ability)| (name.clone(), charges_hash(catalog, ability)));
    Outline { effects: effects.collect(), charges: charges.collect() }
}

/// Hashes an effect's stacking policy, with its cap.
pub fn stacking_hash(catalog: &Catalog, effect: &Effect) -> u64 {
    let (policy, cap) = match &effect.stacking {
        Stacking::Refresh => (0, &None),
        Stacking::Ignore => (1, &None),
        Stacking::Add(cap) => (2, cap),
        Stacking::Extend(cap) => (3, cap),
        Stacking::Separate(cap) => (4, cap),
    };
    formula_hash(catalog, cap.as_ref(), policy * 2 + u64::from(effect.per_source))
}

/// Hashes how many charges an ability has.
pub fn charges_hash(catalog: &Catalog, ability: &Ability) -> u64 {
    formula_hash(catalog, ability.charges.as_ref(), 0)
}

/// Hashes an `every` block.
pub fn beat_outline(catalog: &Catalog, beat: &Beat) -> BeatOutline {
    let (mut body, mut shape) = (Xxh64::new(0), Xxh64::new(0));
    for line in &beat.body.lines {
        let text = catalog.sources.text(line.span);
        hash_line(&mut body, text, |_| true);
        hash_line(&mut shape, text, |byte| !byte.is_ascii_digit() && !b".%-".contains(&byte));
    }
    let head = formula_hash(catalog, Some(&beat.period), beat.restart.into());
    BeatOutline { head, body: body.digest(), shape: shape.digest() }
}

/// Hashes a constant by its value, and any other formula by the text of its line.
fn formula_hash(catalog: &Catalog, formula: Option<&Formula>, seed: u64) -> u64 {
    let mut hash = Xxh64::new(seed);
    match formula {
        None => {}
        Some(Formula { value: NumberExpr::Constant(number), .. }) => hash.update(&number.millionths().to_le_bytes()),
        Some(formula) => hash_line(&mut hash, catalog.sources.text(formula.span), |_| true),
    }
    hash.digest()
}

/// Adds the bytes of a line that pass a test, less its spaces, so that formatting changes no hash.
fn hash_line(hash: &mut Xxh64, text: &str, keeps: impl Fn(u8) -> bool) {
    let kept = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && keeps(byte));
    hash.update(&kept.chain([b'\n']).collect::<Vec<u8>>());
}
