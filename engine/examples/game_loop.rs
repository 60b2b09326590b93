//! This is a game's loop: input, whole ticks, then events. Run it with `cargo run --example game_loop`.

use std::error::Error;
use std::io::{self, Write};
use std::time::Duration;

use ledger_engine::{Aim, Catalog, Event, NewUnit, World};

fn main() -> Result<(), Box<dyn Error>> {
    // A real game measures each frame. These are uneven, as real ones are.
    fight([7, 16, 40].map(Duration::from_millis).into_iter().cycle(), &mut io::stdout())
}

fn fight(frames: impl Iterator<Item = Duration>, screen: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let catalog = Catalog::compile(include_str!("duel.ledger"))?;
    let (fireball, dodge, health) = (catalog.ability("Fireball")?, catalog.ability("Dodge")?, catalog.pool("Health")?);

    let mut world = World::new(&catalog, 7);
    let mut enter = |name: &str, at: [f64; 2]| {
        let team = world.make(catalog.archetype("Team")?)?;
        world.make(NewUnit::new(catalog.archetype(name)?).link(catalog.link("team")?, team).at(at))
    };
    let (mage, wolf) = (enter("Mage", [0.0, 0.0])?, enter("Wolf", [9.0, 4.5])?);

    let tick = Duration::from_secs(1) / catalog.rate();
    let mut unspent = Duration::ZERO;
    let mut over = false;
    for frame in frames {
        unspent += frame;
        while unspent >= tick && !over {
            unspent -= tick;
            // Input is given once a tick, so the frame rate cannot change the fight.
            if world.why_not(mage, fireball, wolf)?.is_none() {
                world.act(mage, fireball, wolf)?;
            } else if world.position(wolf)?.x < 2.0 {
                world.act(mage, dodge, Aim::Nothing)?;
            }
            world.advance(1)?;
            over = world.is_dead(mage)? || world.is_dead(wolf)?;
        }

        let name = |unit| if unit == mage { "mage" } else { "wolf" };
        for event in world.drain_events() {
            match event {
                Event::Cue { unit, text, .. } => writeln!(screen, "{}: play the sound {text}", name(unit))?,
                Event::Damaged { unit, applied, .. } => writeln!(screen, "{}: show -{applied}", name(unit))?,
                Event::Died { unit, .. } => writeln!(screen, "{}: fall over", name(unit))?,
                _ => {}
            }
        }
        if over {
            break;
        }
    }
    let (ticks, left, checksum) = (world.now(), world.pool(mage, health)?, world.checksum());
    Ok(writeln!(screen, "after {ticks} ticks the mage has {left} health; checksum {checksum:016x}")?)
}

#[test]
fn the_mage_wins_the_same_fight_at_any_frame_rate() {
    let shown = |millis| {
        let mut screen = Vec::new();
        fight(std::iter::repeat_n(Duration::from_millis(millis), 100_000), &mut screen).unwrap();
        String::from_utf8(screen).unwrap()
    };
    let fast = shown(4);
    assert!(fast.contains("mage: show -") && fast.contains("wolf: fall over"), "{fast}");
    assert_eq!(fast, shown(250));
}
