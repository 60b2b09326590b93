//! A save loads under any edit of its catalog, as a world that the edited rules allow.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ledger_core::catalog::{Catalog, Formula, NumberExpr, Stacking};
use ledger_core::journal::Level;
use ledger_core::world::{LoadError, World};
use proptest::prelude::any;
use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::books::assert_within_bounds;
use super::cases::{Case, Cases};
use super::for_all;
use super::trace::watch;

const TICKS_RUN_ON: u64 = 8;
const MAX_COST: u64 = 20_000;
const POLICIES: [&str; 7] =
    ["refresh", "ignore", "extend", "add max 2", "add max 1 per source", "separate max 2", "separate max 1"];
/// Words from each kind of loss that the small patches must bring about.
const LOSSES: [&str; 5] = ["`every` block", "fewer stacks", "fewer instances", "no longer persists", "fewer charges"];

/// Any two generated catalogs declare the same names, so each is a thorough edit of the other.
#[test]
fn a_save_loads_under_another_catalog_and_runs_on() {
    for_all((Cases::ANY, Cases::ANY), |(case, edited)| {
        let save = watch(case.runner(Level::Off), |_, _| {}).world().save();
        match World::load(edited.compile().catalog.unwrap(), &save, Level::Events) {
            Err(LoadError::RateChanged { .. }) => {}
            loaded => run_on(loaded.unwrap().0),
        }
    });
}

#[test]
fn a_patch_to_stacking_beats_charges_or_persistence_reports_all_that_it_drops() {
    let seen = RefCell::new(BTreeSet::new());
    for_all((Cases::ANY, any::<u64>()), |(case, seed)| {
        // Few generated effects persist, and the dead must hold some for the patch to take them away.
        let case =
            case.with_rules(|line| Some(if line == "effect Burn" { "effect Burn\n  persists" } else { line }.into()));
        let Some(_) = case.compile().catalog else { return };
        let (mut worlds, mut moments) = (Vec::new(), 0);
        watch(case.runner(Level::Off), |_, world| {
            moments += 1;
            worlds.extend((moments % 16 == 0 && worlds.len() < 6).then(|| world.clone()));
        });
        let Some(catalog) = (0..8).find_map(|attempt| patch(&case, Pcg32::new(seed, attempt))) else { return };
        for old in worlds {
            let (new, report) = World::load(catalog.clone(), &old.save(), Level::Events).unwrap();
            // Rules that hear a pool settle may change anything, so only a load in which none ran can be audited.
            if new.journal.entries().is_empty() {
                let (before, after) = (holdings(&old), holdings(&new));
                for (held @ (name, _), _) in before.iter().filter(|&(held, count)| after.get(held) < Some(count)) {
                    assert!(report.losses.iter().any(|loss| loss.contains(&**name)), "{held:?} went: {report:?}");
                }
            }
            seen.borrow_mut()
                .extend(LOSSES.iter().filter(|words| report.losses.iter().any(|loss| loss.contains(**words))));
            run_on(new);
        }
    });
    assert_eq!(seen.into_inner(), BTreeSet::from(LOSSES), "a kind of patch is no longer generated");
}

/// Edits about half of the lines that saved state rests on. Some edits do not compile.
fn patch(case: &Case, mut dice: Pcg32) -> Option<Arc<Catalog>> {
    let patched = case.with_rules(|line| match line.split(' ').next() {
        _ if dice.next_u32().is_multiple_of(2) => Some(line.to_owned()),
        Some("stack") => Some(format!("stack {}", POLICIES[dice.next_u32() as usize % POLICIES.len()])),
        Some("charges") => Some("charges 1".to_owned()),
        Some("every" | "persists" | "cooldown") => None,
        _ => Some(line.to_owned()),
    });
    Case { play: "catalog case.ledger\n".to_owned(), ..patched }.compile().catalog
}

/// Counts the stacks, instances, rhythms and spent charges in a world, by the name of their effect or ability.
fn holdings(world: &World) -> BTreeMap<(Arc<str>, &'static str), i64> {
    let mut counts = BTreeMap::new();
    for unit in world.state.units_oldest_first().into_iter().map(|unit| world.state.unit(unit)) {
        for &(effect, id) in &unit.instances {
            let (name, instance) = (&world.catalog.effects[effect].name.text, world.state.instance(id));
            for (what, count) in
                [("stacks", instance.stacks), ("instances", 1), ("rhythms", instance.beats.len() as i64)]
            {
                *counts.entry((name.clone(), what)).or_default() += count;
            }
        }
        for recharge in &unit.recharges {
            let name = world.catalog.abilities[recharge.ability].name.text.clone();
            *counts.entry((name, "spent charges")).or_default() += i64::from(recharge.spent);
        }
    }
    counts.retain(|_, count| *count > 0);
    counts
}

/// Runs a loaded world for some ticks. It must be allowed on each, and load again with no loss.
fn run_on(mut world: World) {
    for _ in 0..TICKS_RUN_ON {
        assert_within_bounds(&world);
        assert_allowed(&world);
        let (reloaded, report) = World::load(world.catalog.clone(), &world.save(), Level::Off).unwrap();
        assert_eq!((reloaded.checksum(), report.losses), (world.checksum(), vec![]));
        world.scratch.max_cost = Some(MAX_COST);
        world.run().run_next_tick(0);
        if world.scratch.total_cost > MAX_COST {
            break;
        }
    }
}

/// Checks the limits that no play of the world's catalog can pass.
fn assert_allowed(world: &World) {
    let constant = |limit: &Option<Formula>| match limit {
        Some(Formula { value: NumberExpr::Constant(limit), .. }) => limit.count(),
        _ => i64::MAX,
    };
    for unit in world.state.units_oldest_first().into_iter().map(|unit| world.state.unit(unit)) {
        let mut peers: BTreeMap<_, (i64, i64)> = BTreeMap::new();
        for &(id, instance) in &unit.instances {
            let (effect, instance) = (&world.catalog.effects[id], world.state.instance(instance));
            assert!(!unit.dead || instance.innate || effect.persists, "a corpse holds {}", effect.name);
            // Sources that have despawned cannot be told apart, so each of their instances stands alone.
            let source = world.state.live(instance.source).ok_or(instance.age);
            let (instances, stacks) = peers.entry((id, effect.per_source.then_some(source))).or_default();
            (*instances, *stacks) = (*instances + 1, *stacks + instance.stacks);
            let is_allowed = match &effect.stacking {
                Stacking::Add(cap) => *instances == 1 && *stacks <= constant(cap),
                Stacking::Separate(cap) => instances == stacks && *stacks <= constant(cap),
                Stacking::Refresh | Stacking::Ignore | Stacking::Extend(_) => *stacks == 1,
            };
            assert!(is_allowed, "{} has {stacks} stacks in {instances} instances", effect.name);
        }
        for recharge in unit.recharges.iter().filter(|recharge| recharge.spent > 0) {
            let ability = &world.catalog.abilities[recharge.ability];
            let limit = if ability.charges.is_some() { constant(&ability.charges) } else { 1 };
            assert!(ability.cooldown.is_some() && i64::from(recharge.spent) <= limit, "{} is overspent", ability.name);
        }
    }
}
