//! A world loaded under patched rules is one that those rules allow, and the report lists what went.

use ledger_engine::{Application, Catalog, Event, Unit, World};

const BASE: &str =
    "stat Slots = 10\npool Health max 1000\ndamage Health\narchetype Hero\n  full Health\n  grants Shot\n";
const SHOT: &str = "ability Shot\n  cooldown 10s\n";
const EVERY_SECOND: &str = "  every 1s\n    deal 1 to holder from source\n";
const EVERY_DAY: &str = "  every 86400s\n    deal 500 to holder from source\n";

/// One hero, under rules with one effect, `Mark`.
struct Scene {
    world: World,
    hero: Unit,
}

fn catalog(mark: &str, shot: &str) -> Catalog {
    Catalog::compile(&format!("{BASE}{shot}effect Mark\n  Slots + 0\n{mark}")).unwrap()
}

impl Scene {
    fn new(mark: &str, shot: &str) -> Self {
        let catalog = catalog(mark, shot);
        let mut world = World::new(&catalog, 0);
        let hero = world.make(catalog.archetype("Hero").unwrap()).unwrap();
        Self { world, hero }
    }

    /// Applies `Mark` this many times, a tick apart, from a new unit each time.
    fn marked(mark: &str, times: u32) -> Self {
        let mut scene = Self::new(mark, SHOT);
        let catalog = scene.world.catalog().clone();
        for _ in 0..times {
            let source = scene.world.make(catalog.archetype("Hero").unwrap()).unwrap();
            scene.world.apply(scene.hero, Application::new(catalog.effect("Mark").unwrap()).source(source)).unwrap();
            scene.world.advance(1).unwrap();
        }
        scene
    }

    fn patch(&mut self, mark: &str) -> Vec<String> {
        self.world.reload(&catalog(mark, SHOT)).unwrap().losses
    }

    /// Gives the stacks and the ticks left of each instance.
    fn marks(&self) -> Vec<(u64, Option<u64>)> {
        self.world.effects(self.hero).unwrap().map(|held| (held.stacks, held.ticks_left)).collect()
    }

    fn damage_within(&mut self, ticks: u64) -> Vec<f64> {
        self.world.drain_events().for_each(drop);
        self.world.advance(ticks).unwrap();
        let amount = |event| if let Event::Damaged { amount, .. } = event { Some(amount) } else { None };
        self.world.drain_events().filter_map(amount).collect()
    }
}

#[test]
fn a_removed_every_block_takes_its_rhythm_with_it() {
    let mut scene = Scene::marked(&format!("{EVERY_SECOND}{EVERY_DAY}"), 1);
    assert_eq!(scene.patch(EVERY_DAY), ["an `every` block of Mark is gone or rewritten: dropped 1"]);
    assert_eq!(scene.damage_within(86_400 * 60 - 2), []);
    assert_eq!(scene.damage_within(1), [500.0]);
}

#[test]
fn every_blocks_keep_their_rhythms_when_they_are_reordered_and_their_numbers_edited() {
    let mut scene = Scene::marked(&format!("{EVERY_SECOND}{EVERY_DAY}"), 1);
    let added = "  every 2s\n    deal 7 to holder from source\n";
    assert_eq!(scene.patch(&format!("{added}{EVERY_DAY}{}", EVERY_SECOND.replace("deal 1", "deal 2"))), [""; 0]);
    assert_eq!((scene.damage_within(58), scene.damage_within(1)), (vec![], vec![2.0]));
    assert_eq!(scene.damage_within(61), [2.0, 7.0]);
}

#[test]
fn a_block_that_could_be_either_of_two_starts_afresh() {
    let mut scene = Scene::marked(&format!("{EVERY_SECOND}{EVERY_DAY}"), 1);
    let losses = scene.patch("  every 3600s\n    deal 300 to holder from source\n");
    assert_eq!(losses, ["an `every` block of Mark is gone or rewritten: dropped 2"]);
    assert_eq!((scene.damage_within(3600 * 60 - 1), scene.damage_within(1)), (vec![], vec![300.0]));
}

/// The sample is [`Scene::marked`] once, under both blocks. Format 1 does not say which rhythm is whose.
#[test]
fn a_save_of_format_1_gives_each_rhythm_to_a_block_that_could_have_it() {
    let save = include_bytes!("samples/v1-beats.save");
    for (mark, lost, within_two_seconds) in [
        (format!("{EVERY_SECOND}{EVERY_DAY}"), 0, vec![1.0, 1.0]),
        (format!("{EVERY_DAY}{EVERY_SECOND}"), 0, vec![1.0, 1.0]),
        (EVERY_DAY.to_owned(), 1, vec![]),
        (EVERY_SECOND.to_owned(), 1, vec![1.0, 1.0]),
    ] {
        let (world, report) = World::load(&catalog(&mark, SHOT), save).unwrap();
        let mut scene = Scene { world, hero: Unit::from_number(1).unwrap() };
        assert_eq!((report.losses.len(), scene.damage_within(119)), (lost, within_two_seconds), "{mark}");
    }
}

/// The sample is the same world. Its hashes must go on telling the blocks apart, so neither it nor they may change.
#[test]
fn a_save_of_format_2_opens_whole() {
    let save = include_bytes!("samples/v2-beats.save");
    let (world, report) = World::load(&catalog(&format!("{EVERY_DAY}{EVERY_SECOND}"), SHOT), save).unwrap();
    let mut scene = Scene { world, hero: Unit::from_number(1).unwrap() };
    assert_eq!((save[4], report.losses.len(), scene.marks()), (2, 0, vec![(1, None)]));
    assert_eq!((scene.damage_within(58), scene.damage_within(1)), (vec![], vec![1.0]));
}

#[test]
fn stacks_become_instances_and_instances_become_stacks() {
    let mut scene = Scene::marked("  stack add\n  lasts 100t\n", 10);
    assert_eq!((scene.patch("  stack separate\n  lasts 100t\n").len(), scene.marks()), (0, vec![(1, Some(99)); 10]));
    let losses = scene.patch("  stack add\n  lasts 100t\n");
    assert_eq!(losses, ["effect Mark allows fewer instances: merged 9 into another"]);
    assert_eq!(scene.marks(), [(10, Some(99))]);
}

#[test]
fn what_a_policy_has_no_room_for_is_dropped_and_the_longest_stay() {
    for (old, new, dropped, left) in [
        ("add", "refresh", 9, vec![(1, 99)]),
        ("add max 10", "add max 3", 7, vec![(3, 99)]),
        ("add max 10", "add max holder.Slots - 6", 6, vec![(4, 99)]),
        ("add", "separate max 2", 8, vec![(1, 99), (1, 99)]),
        ("add", "add max 0", 10, vec![]),
        ("separate", "refresh", 9, vec![(1, 99)]),
        ("separate", "extend", 9, vec![(1, 99)]),
        ("separate max 10", "separate max 3", 7, vec![(1, 97), (1, 98), (1, 99)]),
        ("ignore per source", "ignore", 9, vec![(1, 99)]),
    ] {
        let mut scene = Scene::marked(&format!("  stack {old}\n  lasts 100t\n"), 10);
        let losses = scene.patch(&format!("  stack {new}\n  lasts 100t\n"));
        assert_eq!(losses, [format!("effect Mark allows fewer stacks: dropped {dropped}")], "{old} to {new}");
        let left: Vec<_> = left.into_iter().map(|(stacks, ticks)| (stacks, Some(ticks))).collect();
        assert_eq!(scene.marks(), left, "{old} to {new}");
    }
}

#[test]
fn unedited_rules_keep_stacks_over_a_fallen_cap_and_instances_of_despawned_sources() {
    for (mark, held) in [("  stack add max holder.Slots\n", 1), ("  stack refresh per source\n", 10)] {
        let mut scene = Scene::marked(mark, 10);
        scene.world.set_base(scene.hero, scene.world.catalog().stat("Slots").unwrap(), 2.0).unwrap();
        scene.world.units().skip(1).for_each(|source| _ = scene.world.despawn(source).unwrap());
        let marks = scene.marks();
        assert_eq!((scene.patch(mark).len(), marks.len(), scene.marks()), (0, held, marks));
    }
}

#[test]
fn no_more_charges_are_awaited_than_an_ability_has() {
    for (shot, dropped, wait) in [
        (format!("{SHOT}  charges 1\n"), 4, 600),
        (SHOT.to_owned(), 4, 600),
        (format!("{SHOT}  charges holder.Slots / 10\n"), 4, 600),
        ("ability Shot\n  cue \"bang\"\n".to_owned(), 5, 0),
    ] {
        let Scene { mut world, hero } = Scene::new("", &format!("{SHOT}  charges 5\n"));
        (0..5).for_each(|_| _ = world.act(hero, world.catalog().ability("Shot").unwrap(), None).unwrap());
        let losses = world.reload(&catalog("", &shot)).unwrap().losses;
        assert_eq!(losses, [format!("ability Shot has fewer charges to return: dropped {dropped}")]);
        let cooldown = |world: &World| world.cooldown(hero, world.catalog().ability("Shot").unwrap()).unwrap();
        assert_eq!(cooldown(&world).ticks_left, wait);
        world.advance(wait).unwrap();
        assert_eq!((cooldown(&world).charges, cooldown(&world).ticks_left), (1, 0), "{shot}");
    }
}

#[test]
fn an_effect_that_no_longer_persists_leaves_the_dead() {
    let mut scene = Scene::marked(&format!("  persists\n{EVERY_SECOND}"), 1);
    scene.world.deal(scene.hero, 1000.0).unwrap();
    assert_eq!(scene.patch(EVERY_SECOND), ["effect Mark no longer persists: dropped 1 from the dead"]);
    assert_eq!(scene.marks(), []);
}

#[test]
fn an_untimed_instance_starts_the_time_that_its_effect_now_has() {
    let mut scene = Scene::marked("", 1);
    assert_eq!(scene.patch("  lasts 2s\n"), ["effect Mark no longer lasts for ever: gave a time to 1"]);
    assert_eq!(scene.marks(), [(1, Some(120))]);
    scene.world.advance(120).unwrap();
    assert_eq!(scene.marks(), []);
}
