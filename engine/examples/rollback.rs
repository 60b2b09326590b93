//! This example rolls back under GGRS's sync test, which rewinds on every frame, plays the frames again, and fails if a
//! checksum differs. A networked session makes the same three requests. Run it with `cargo run --example rollback`.

use std::error::Error;

use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder};
use ledger_engine::{Aim, Catalog, Event, NewUnit, Snapshot, Unit, World};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: u32 = 3600;
const REWOUND_FRAMES: usize = 7;

/// A `Button` is one player's input for one frame.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Button {
    #[default]
    None,
    Fireball,
    Dodge,
}

/// `Session` names the types that GGRS is used with.
struct Session;

impl ggrs::Config for Session {
    type Input = Button;
    type InputPredictor = PredictRepeatLast;
    type State = (Snapshot, Match);
    type Address = ();
}

/// A `Match` is the state that the game keeps outside the world. It rolls back too, unit handles above all.
#[derive(Clone, Copy)]
struct Match {
    mages: [Unit; 2],
    wins: [u32; 2],
}

impl Match {
    /// Hashes this state together with the world's checksum, to the same value on every platform.
    ///
    /// `std::hash` will not do: it feeds in lengths as `usize`, whose width differs between native and wasm, and its
    /// default hasher may change with the compiler.
    fn checksum(&self, world_checksum: u64) -> u64 {
        let mut hasher = Xxh64::new(world_checksum);
        for number in self.mages.map(Unit::number).into_iter().chain(self.wins) {
            hasher.update(&number.to_le_bytes());
        }
        hasher.digest()
    }
}

/// A `Game` is the world, with the state beside it.
struct Game {
    world: World,
    state: Match,
}

impl Game {
    fn new() -> Result<Self> {
        let catalog = Catalog::compile(include_str!("duel.ledger"))?;
        let mut world = World::new(&catalog, 7);
        let mages = [make_mage(&mut world, 0)?, make_mage(&mut world, 1)?];
        Ok(Self { world, state: Match { mages, wins: [0, 0] } })
    }

    /// Does what GGRS asks: saves the state, loads it, or runs a frame.
    fn answer(&mut self, request: GgrsRequest<Session>) -> Result<()> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let checksum = self.state.checksum(self.world.checksum());
                cell.save(frame, Some((self.world.snapshot(), self.state)), Some(checksum.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let saved = cell.data().ok_or("that frame was never saved")?;
                self.world.restore(&saved.0)?;
                self.state = saved.1;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0])?,
        }
        Ok(())
    }

    fn advance(&mut self, buttons: [Button; 2]) -> Result<()> {
        let Self { world, state } = self;
        let (fireball, dodge) = (world.catalog().ability("Fireball")?, world.catalog().ability("Dodge")?);
        for (player, button) in buttons.into_iter().enumerate() {
            match button {
                Button::None => continue,
                Button::Fireball => world.act(state.mages[player], fireball, state.mages[1 - player])?,
                Button::Dodge => world.act(state.mages[player], dodge, Aim::Nothing)?,
            };
        }
        world.advance(1)?;

        // A frame that is played again gives its events again: fine for state that rolls back, but not for sounds.
        for event in world.drain_events().collect::<Vec<_>>() {
            let Event::Died { unit, .. } = event else { continue };
            let loser = usize::from(unit == state.mages[1]);
            state.wins[1 - loser] += 1;
            world.despawn(unit)?;
            state.mages[loser] = make_mage(world, loser)?;
        }
        Ok(())
    }
}

/// Makes a mage for a player, on a team of its own.
fn make_mage(world: &mut World, player: usize) -> Result<Unit> {
    let mage = NewUnit::new(world.catalog().archetype("Mage")?).at([8.0 * player as f64, 0.0]);
    let team = world.make(world.catalog().archetype("Team")?)?;
    Ok(world.make(mage.link(world.catalog().link("team")?, team))?)
}

/// Stands in for two people, who press their buttons at different rhythms.
fn button(player: usize, frame: u32) -> Button {
    match frame % [47, 71][player] {
        0 => Button::Fireball,
        35 => Button::Dodge,
        _ => Button::None,
    }
}

/// Plays a whole match, rewinding this many frames on each one.
fn play(rewound_frames: usize) -> Result<Game> {
    let mut session = SessionBuilder::<Session>::new().with_check_distance(rewound_frames).start_synctest_session()?;
    let mut game = Game::new()?;
    for frame in 0..FRAMES {
        for player in 0..2 {
            session.add_local_input(player, button(player, frame))?;
        }
        for request in session.advance_frame()? {
            game.answer(request)?;
        }
    }
    Ok(game)
}

fn main() -> Result<()> {
    let [left, right] = play(REWOUND_FRAMES)?.state.wins;
    println!("{FRAMES} frames stayed in sync, rewinding {REWOUND_FRAMES} each time; the score is {left} to {right}");
    Ok(())
}

#[test]
fn a_match_that_is_always_rewound_ends_like_one_that_never_is() {
    let (rewound, straight) = (play(REWOUND_FRAMES).unwrap(), play(0).unwrap());
    assert_ne!(rewound.state.wins, [0, 0], "no death was rolled back");
    assert_eq!((rewound.world.checksum(), rewound.state.wins), (straight.world.checksum(), straight.state.wins));
}

#[test]
fn the_checksum_is_a_fixed_function_of_the_state() {
    let state = Match { mages: [2, 4].map(|number| Unit::from_number(number).unwrap()), wins: [1, 0] };
    assert_eq!(state.checksum(7), 0xcc86_8946_3065_67d5);
}
