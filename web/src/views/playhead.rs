//! Where in the run the views are looking, and playback.

use std::collections::VecDeque;
use std::sync::Arc;

use ledger_tools::timeline::view::{Answer, Frame, Position, Query, Seek, Subject, Summary};
use leptos::prelude::*;

use super::inquiry::Inquiry;
use crate::state::{App, Move};

/// After a longer gap, such as a hidden tab, playback goes on from where it was.
const LONGEST_FRAME_MS: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Playhead {
    app: App,
    inquiry: Inquiry,
    pub(super) summary: Memo<Arc<Summary>>,
    pub(super) playing: RwSignal<bool>,
    pub(super) speed: RwSignal<f64>,
    /// Playback's own clock, which runs on between one frame and the next.
    pub(super) clock_ms: RwSignal<f64>,
    /// The run that the frame on show belongs to.
    pub(super) shown_run: RwSignal<Option<u32>>,
    page: StoredValue<u32>,
    moves: StoredValue<Moves>,
}

/// Moves go to the worker one at a time, since each starts where the last one ended.
#[derive(Default)]
struct Moves {
    waiting: VecDeque<Seek>,
    under_way: Option<Seek>,
    landing: Option<Seek>,
    /// Tells the animation loop of an earlier playback to end.
    playback: u32,
}

impl Playhead {
    pub(super) fn provide() {
        let app = App::get();
        let summary = move || app.run.with(|run| run.as_ref().map(|run| run.summary.clone()));
        let playhead = Self {
            app,
            inquiry: Inquiry::get(),
            summary: Memo::new(move |_| Arc::new(summary().unwrap_or_default())),
            playing: RwSignal::new(false),
            speed: RwSignal::new(1.0),
            clock_ms: RwSignal::new(0.0),
            shown_run: RwSignal::new(None),
            page: StoredValue::new(0),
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
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Stops playback and moves.
    pub fn seek(self, seek: Seek) {
        self.playing.set(false);
        self.inquiry.release_entry();
        self.enqueue(seek);
    }

    /// Says where to go in the next run, in place of keeping the present place.
    pub fn land_on(self, seek: Seek) {
        self.playing.set(false);
        if seek == Seek::Opening {
            self.inquiry.subject.set(Subject::Step);
        }
        self.moves.write_value().landing = Some(seek);
    }

    pub(super) fn turn_to_page(self, page: u32) {
        self.page.set_value(page);
        self.enqueue(Seek::Steps(0));
    }

    pub(super) fn frame(self) -> Arc<Frame> {
        self.app.frame.get().unwrap_or_default()
    }

    pub(super) fn toggle_playback(self) {
        if self.playing.get_untracked() {
            return self.playing.set(false);
        }
        let now = untrack(|| self.frame().clock_ms);
        let at_end = now >= self.summary.read_untracked().clock_ms;
        self.clock_ms.set(if at_end { 0.0 } else { now as f64 });
        self.playing.set(true);
        self.inquiry.release_entry();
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
            let passed = (now - since_ms).clamp(0.0, LONGEST_FRAME_MS) * self.speed.get_untracked();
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
        self.inquiry.release_entry();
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
        let query = Query::Frame { from: self.app.position.get_untracked(), seek, page: self.page.get_value() };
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
