//! Holds where in the run the views are looking, and plays the run back.

use std::collections::VecDeque;
use std::sync::Arc;

use ledger_tools::timeline::view::{Answer, Frame, Position, Query, Seek, Subject, Summary};
use leptos::prelude::*;

use super::selection::Selection;
use crate::state::{App, Move, Tab};

/// After a longer gap, such as a hidden tab, playback goes on from where it was.
const MAX_FRAME_MS: f64 = 100.0;

/// The place in the run that every view shows.
#[derive(Clone, Copy)]
pub struct Playhead {
    app: App,
    selection: Selection,
    pub(super) summary: Memo<Arc<Summary>>,
    pub(super) playing: RwSignal<bool>,
    pub(super) speed: RwSignal<f64>,
    /// Playback's own clock, which runs on between one frame and the next.
    pub(super) clock_ms: RwSignal<f64>,
    /// The run that the frame on show belongs to.
    pub(super) shown_run: RwSignal<Option<u32>>,
    /// The page of cards that the user has turned to, or `None` for the selected unit's.
    page: StoredValue<Option<u32>>,
    moves: StoredValue<Moves>,
}

/// The queue of moves. They go to the worker one at a time, since each starts where the last one ended.
#[derive(Default)]
struct Moves {
    waiting: VecDeque<Seek>,
    under_way: Option<Seek>,
    landing: Option<Seek>,
    /// A count of playbacks, which tells the animation loop of an earlier playback to end.
    playback: u32,
}

impl Playhead {
    pub(super) fn provide() {
        let app = App::get();
        let summary = move || app.run.with(|run| run.as_ref().map(|run| run.summary.clone()));
        let playhead = Self {
            app,
            selection: Selection::get(),
            summary: Memo::new(move |_| Arc::new(summary().unwrap_or_default())),
            playing: RwSignal::new(false),
            speed: RwSignal::new(1.0),
            clock_ms: RwSignal::new(0.0),
            shown_run: RwSignal::new(None),
            page: StoredValue::new(None),
            moves: StoredValue::default(),
        };
        provide_context(playhead);
        app.on_move.set_value(Some(Callback::new(move |to| match to {
            Move::Now(seek) => playhead.seek(seek),
            Move::InNextRun(seek) => playhead.land_on(seek),
        })));
        Effect::new(move || {
            if app.run.with(Option::is_some) {
                untrack(|| playhead.enter_run());
            }
        });
        let units = Memo::new(move |_| playhead.selection.units.get());
        Effect::new(move |has_run: Option<()>| {
            // With no unit selected any more, the cards stay on their page.
            let page = units.read().unit.is_none().then(|| untrack(|| playhead.frame().page));
            if has_run.is_some() {
                playhead.page.set_value(page);
                playhead.enqueue(Seek::Steps(0));
            }
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Stops playback and moves.
    pub fn seek(self, seek: Seek) {
        self.playing.set(false);
        self.selection.release_entry();
        self.enqueue(seek);
    }

    /// Says where to go in the next run, in place of keeping the present place.
    pub fn land_on(self, seek: Seek) {
        self.playing.set(false);
        self.page.set_value(None);
        if seek == Seek::Opening {
            self.selection.subject.set(Subject::Step);
        }
        self.moves.write_value().landing = Some(seek);
    }

    pub(super) fn turn_to_page(self, page: u32) {
        self.page.set_value(Some(page));
        self.enqueue(Seek::Steps(0));
    }

    /// Goes to a unit's death, selects the unit, and opens Why on it.
    pub(super) fn show_death(self, victim: &str, at: Position) {
        self.seek(Seek::To(at));
        self.selection.select(Some(victim.to_owned()));
        self.app.show(Tab::Why);
    }

    /// Makes the meters' range start, or end, at the playhead.
    pub(super) fn bound_range(self, is_start: bool) {
        let (axis, length) = untrack(|| (self.frame().axis, self.summary.read().axis_length));
        self.selection.bound_range(is_start, axis, length);
    }

    /// Finds the label of a unit that is in the frame, or whose numbers are.
    pub(super) fn label_of(self, unit: u32) -> Option<String> {
        let frame = self.frame();
        let present = frame.units.iter().map(|unit| (unit.unit, &unit.label));
        let mut all = present.chain(frame.overheads.iter().map(|over| (over.unit, &over.label)));
        all.find(|other| other.0 == unit).map(|other| other.1.clone())
    }

    pub(super) fn frame(self) -> Arc<Frame> {
        self.app.frame.get().unwrap_or_default()
    }

    /// Gives the frame, but during playback at most once in a period. Text is costly to lay out, and cannot be read at
    /// the arena's pace.
    pub(super) fn throttled_frame(self, period_ms: f64) -> Memo<Arc<Frame>> {
        let taken_ms = StoredValue::new(0.0);
        let take = move |last: Option<&Arc<Frame>>| {
            let (frame, now) = (self.frame(), js_sys::Date::now());
            match last {
                Some(last) if self.playing.get() && (now - taken_ms.get_value()).abs() < period_ms => last.clone(),
                _ => {
                    taken_ms.set_value(now);
                    frame
                }
            }
        };
        Memo::new_with_compare(take, |old, new| old.map(Arc::as_ptr) != new.map(Arc::as_ptr))
    }

    pub(super) fn toggle_playback(self) {
        if self.playing.get_untracked() {
            return self.playing.set(false);
        }
        let now = untrack(|| self.frame().clock_ms);
        let at_end = now >= self.summary.read_untracked().clock_ms;
        self.clock_ms.set(if at_end { 0.0 } else { now as f64 });
        self.playing.set(true);
        self.selection.release_entry();
        self.moves.write_value().playback += 1;
        let playback = self.moves.read_value().playback;
        self.play_on(playback, js_sys::Date::now());
    }

    fn play_on(self, playback: u32, since_ms: f64) {
        request_animation_frame(move || {
            if self.playing.try_get_untracked() != Some(true) || self.moves.read_value().playback != playback {
                return;
            }
            let now = js_sys::Date::now();
            let passed = (now - since_ms).clamp(0.0, MAX_FRAME_MS) * self.speed.get_untracked();
            let clock = self.clock_ms.get_untracked() + passed;
            self.clock_ms.set(clock);
            if clock >= self.summary.read_untracked().clock_ms as f64 {
                self.seek(Seek::To(Position::END));
            } else {
                self.enqueue(Seek::Clock(clock as u64));
                self.play_on(playback, now);
            }
        });
    }

    fn enter_run(self) {
        self.selection.release_entry();
        let here = self.app.frame.get().map_or(Seek::Opening, |frame| Seek::Anchor(frame.anchor));
        self.moves.update_value(|moves| {
            // The old run will never answer, so a move that it left unanswered is still owed.
            let (landing, unanswered) = (moves.landing.take(), moves.under_way.take());
            unanswered.filter(|_| landing.is_none()).into_iter().for_each(|seek| moves.waiting.push_front(seek));
            moves.waiting.push_front(landing.unwrap_or(here));
        });
        self.send_next();
    }

    fn enqueue(self, seek: Seek) {
        self.moves.update_value(|moves| {
            if matches!(seek, Seek::To(_) | Seek::Axis(_) | Seek::Clock(_)) {
                moves.waiting.clear();
            }
            moves.waiting.push_back(seek);
        });
        self.send_next();
    }

    fn send_next(self) {
        let Some(run) = self.app.run.get_untracked().map(|run| run.id) else { return };
        let mut moves = self.moves.write_value();
        if moves.under_way.is_some() {
            return;
        }
        let Some(seek) = moves.waiting.pop_front() else { return };
        moves.under_way = Some(seek);
        drop(moves);
        let (from, selection) = (self.app.position.get_untracked(), self.selection.units.get_untracked());
        let query = Query::Frame { from, seek, page: self.page.get_value(), selection };
        self.app.ask(query, move |answer| {
            self.moves.write_value().under_way = None;
            if let Answer::Frame(frame) = answer {
                self.app.position.set(frame.position);
                self.app.frame.set(Some(frame.into()));
                self.shown_run.set(Some(run));
            }
            self.send_next();
        });
    }
}
