//! Holds the stretch of the axis that is in view.

use ledger_tools::timeline::view::STEP_WIDTH;
use leptos::prelude::*;

use crate::views::playhead::Playhead;

/// How far the axis is zoomed in, and where.
#[derive(Clone, Copy)]
pub struct Zoom {
    playhead: Playhead,
    /// Its start and length. `None` is the whole axis, however long an edit makes it.
    chosen: RwSignal<Option<(f64, f64)>>,
    pub window: Memo<(u64, u64)>,
}

impl Zoom {
    pub fn new(playhead: Playhead) -> Self {
        let chosen = RwSignal::new(None::<(f64, f64)>);
        let window = Memo::new(move |_| {
            let whole = playhead.summary.read().axis_length.max(STEP_WIDTH);
            let (start, length) = chosen.get().map_or((0, whole), |(start, length)| (start as u64, length as u64));
            let length = length.min(whole);
            let start = start.min(whole - length);
            (start, start + length)
        });
        let zoom = Self { playhead, chosen, window };
        let needle = Memo::new(move |_| playhead.frame().axis);
        Effect::new(move || {
            // Between one project and the next there is no run.
            let is_empty = playhead.summary.read().steps == 0;
            let axis = needle.get();
            if is_empty { zoom.fit() } else { zoom.bring_into_view(axis) }
        });
        zoom
    }

    pub fn is_zoomed(self) -> bool {
        self.chosen.read().is_some()
    }

    pub fn fraction_of(self, axis: u64) -> f64 {
        let (from, to) = self.window.get();
        (axis as f64 - from as f64) / (to - from) as f64
    }

    pub fn axis_at(self, fraction: f64) -> u64 {
        let (start, length) = self.extent();
        (start + fraction * length) as u64
    }

    /// Multiplies the length in view, keeping one point of the axis where it is on screen.
    pub fn scale(self, factor: f64, around: u64) {
        let (start, length) = self.extent();
        let scaled = (length * factor).max(STEP_WIDTH as f64 / 4.0);
        let start = around as f64 - (around as f64 - start) * scaled / length;
        let whole = self.playhead.summary.read_untracked().axis_length as f64;
        self.chosen.set((scaled < whole).then_some((start, scaled)));
    }

    pub fn step(self, factor: f64) {
        self.scale(factor, untrack(|| self.playhead.frame().axis));
    }

    pub fn fit(self) {
        self.chosen.set(None);
    }

    /// Moves the view by a fraction of what is in view.
    pub fn pan(self, fraction: f64) {
        let (start, length) = self.extent();
        self.chosen.update(|chosen| *chosen = chosen.map(|_| (start + fraction * length, length)));
    }

    fn bring_into_view(self, axis: u64) {
        let fraction = untrack(|| self.fraction_of(axis));
        if !(0.0..=1.0).contains(&fraction) {
            self.pan(fraction - if fraction < 0.0 { 0.8 } else { 0.2 });
        }
    }

    fn extent(self) -> (f64, f64) {
        let (from, to) = self.window.get_untracked();
        (from as f64, (to - from) as f64)
    }
}
