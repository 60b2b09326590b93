//! The arena at every event of the slices and of a fight of forty, at three sizes.

use std::collections::BTreeMap;
use std::path::Path;

use ledger_arena::drawing::Shape;
use ledger_arena::{Rect, Scene, SceneOptions, Target, Viewport};
use ledger_core::check::check;
use ledger_tools::timeline::Timeline;
use ledger_tools::timeline::view::{Answer, Frame, LogFilter, LogKind, Position, Query, Seek, Summary, UnitSelection};

/// These are the arena's sizes in a window of 1366 by 768, in one of 1920 by 1080, and on a phone.
const SIZES: [(i32, i32); 3] = [(750, 200), (1060, 320), (376, 480)];

fn options(size: (i32, i32)) -> SceneOptions {
    let legend = Rect { left: size.0 - 300, top: 0, right: size.0, bottom: 29 };
    SceneOptions { size, covered: [Rect::default(), legend], ..SceneOptions::default() }
}

fn timelines(folder: &str, play_file: &str) -> Vec<Timeline> {
    let paths = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let read =
        |path: &Path| (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap());
    let files: BTreeMap<_, _> = paths.map(|entry| read(&entry.unwrap().path())).collect();
    let compilation = check(play_file, &files);
    let mut timelines: Vec<_> = (0..).map_while(|play| Timeline::new(&compilation, play)).collect();
    assert!(!timelines.is_empty(), "{:?}", compilation.diagnostics);
    timelines.iter_mut().for_each(|timeline| while !timeline.work(5000) {});
    timelines
}

fn frame(timeline: &mut Timeline, from: Position, seek: Seek) -> Frame {
    let query = Query::Frame { from, seek, page: None, selection: UnitSelection::default() };
    let Answer::Frame(frame) = timeline.answer(query) else { panic!("not a frame") };
    *frame
}

/// Lists the position of every line of the log that moves a pool, but for a hit that pools took whole.
fn movements(timeline: &mut Timeline) -> Vec<(Position, u32)> {
    let filter = LogFilter { selection: UnitSelection { unit: None, shows_short_lived: true }, ..LogFilter::default() };
    let mut rows = BTreeMap::new();
    loop {
        let query = Query::Log { filter: filter.clone(), at: Position::END, first: rows.len() as u32, count: 500 };
        let Answer::Log(slice) = timeline.answer(query) else { panic!("not a log") };
        rows.extend(slice.rows.into_iter().map(|row| (row.entry, row)));
        if rows.len() == slice.total as usize {
            break;
        }
    }
    let shown = rows.into_values().filter(|row| {
        row.movement
            .as_ref()
            .is_some_and(|(change, _)| row.kind != LogKind::Damage || change != "0" || !row.text.contains("absorbed"))
    });
    shown.map(|row| (row.position, row.entry)).collect()
}

fn assert_is_true_to(frame: &Frame, summary: &Summary, size: (i32, i32), fresh: &[u32]) {
    let (scene, place) = (Scene::new(frame, summary, &options(size)), format!("{:?} in {size:?}", frame.position));
    let counted = |unit| -> u32 {
        let own = scene.labels.iter().filter(|label| label.unit == unit && label.overhead.kind.is_required());
        own.map(|label| label.overhead.count).sum()
    };
    for over in &frame.overheads {
        let required: u32 = over.summed.iter().filter(|one| one.kind.is_required()).map(|one| one.count).sum();
        assert_eq!(counted(over.unit), required, "numbers of {} at {place}", over.label);
    }
    // Each movement of this very position is drawn by itself, or is in a sum with one at least as new.
    let first = fresh.first().unwrap_or(&0);
    let new = scene.labels.iter().filter(|label| label.overhead.kind.is_amount() && label.overhead.entry >= *first);
    assert!(new.map(|label| label.overhead.count).sum::<u32>() as usize >= fresh.len(), "movements at {place}");

    let is_shot = |unit| frame.units.iter().any(|other| other.unit == unit && other.short_lived);
    for (index, label) in scene.labels.iter().enumerate() {
        let Rect { left, top, right, bottom } = label.rect;
        assert!(left >= 0 && top >= 0 && right <= size.0 && bottom <= size.1, "{label:?} at {place}");
        assert!(scene.labels[..index].iter().all(|other| !other.rect.overlaps(&label.rect)), "{label:?} at {place}");
        let bodies = scene.bodies.iter().filter(|body| body.unit == label.unit || !is_shot(body.unit));
        let nearest = bodies.min_by_key(|body| body.distance_squared(label.rect.centre())).map(|body| body.unit);
        assert!(
            !label.overhead.kind.is_required() || label.has_leader || nearest == Some(label.unit),
            "{label:?} at {place}"
        );
    }
}

/// Checks every event of a file's plays, and gives how many there were.
fn check_every_event(folder: &str, play_file: &str) -> usize {
    let mut count = 0;
    for mut timeline in timelines(folder, play_file) {
        let (summary, movements, mut at) = (timeline.summary(), movements(&mut timeline), Position::START);
        loop {
            let frame = frame(&mut timeline, at, Seek::NextEvent);
            if std::mem::replace(&mut at, frame.position) == at {
                break;
            }
            let fresh: Vec<_> = movements.iter().filter(|moved| moved.0 == at).map(|moved| moved.1).collect();
            SIZES.into_iter().for_each(|size| assert_is_true_to(&frame, &summary, size, &fresh));
            count += 1;
        }
    }
    count
}

#[test]
fn every_number_of_the_shooter_is_drawn_and_plainly_its_own_units() {
    assert!(check_every_event("content/slices/shooter", "shooter.play") > 100);
}

#[test]
fn every_number_of_the_arpg_is_drawn_and_plainly_its_own_units() {
    assert!(check_every_event("content/slices/arpg", "arpg.play") > 100);
}

#[test]
fn every_number_of_the_turn_based_slices_is_drawn_and_plainly_its_own_units() {
    assert!(check_every_event("content/slices/deck-builder", "deck-builder.play") > 30);
    assert!(check_every_event("content/slices/monster-battler", "monster-battler.play") > 20);
}

#[test]
fn every_number_of_a_fight_of_forty_is_drawn_and_plainly_its_own_units() {
    assert!(check_every_event("tests/fights", "battle.play") > 300);
}

#[test]
fn zooming_keeps_a_unit_under_the_pointer_and_a_click_finds_it() {
    let mut timeline = timelines("tests/fights", "battle.play").remove(0);
    let (summary, fitted) = (timeline.summary(), options(SIZES[1]));
    let frame = frame(&mut timeline, Position::START, Seek::To(Position::after(summary.steps - 1)));
    let scene = Scene::new(&frame, &summary, &fitted);
    assert_eq!(scene.bodies.len(), 40);
    for body in &scene.bodies {
        assert_eq!(scene.target_at(body.centre), Target::Unit(body.unit));
        let at = frame.units.iter().find(|unit| unit.unit == body.unit).unwrap().at;
        let viewport: Viewport = scene.camera.zoomed(4.0, Some(scene.camera.project(at)));
        let (before, after) = (
            scene.camera.project(at),
            Scene::new(&frame, &summary, &SceneOptions { viewport, ..fitted }).camera.project(at),
        );
        assert!((before.0 - after.0).abs() <= 2 && (before.1 - after.1).abs() <= 2, "{before:?} {after:?}");
    }
}

#[test]
fn a_pointer_shows_which_way_each_unit_faces() {
    let pointers = |folder, play_file| -> Vec<(i32, i32)> {
        let mut timeline = timelines(folder, play_file).swap_remove(0);
        let frame = frame(&mut timeline, Position::START, Seek::To(Position::END));
        let shapes = Scene::new(&frame, &timeline.summary(), &options(SIZES[0])).drawing.0;
        let way = |shape| match shape {
            Shape::Path { class, outline } if class.starts_with("facing") => {
                let at: Vec<i32> = outline.split(['M', 'L', 'z', ' ']).filter_map(|pixel| pixel.parse().ok()).collect();
                Some(((2 * at[0] - at[2] - at[4]).signum(), (2 * at[1] - at[3] - at[5]).signum()))
            }
            _ => None,
        };
        shapes.into_iter().filter_map(way).collect()
    };
    // The first faces along `x`, and the second along `y`, which is up the screen.
    assert_eq!(pointers("tests/deck", "deck.play"), [(1, 0), (0, -1)]);
    assert_eq!(pointers("tests/fights", "battle.play"), []);
}
