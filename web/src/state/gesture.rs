//! A gesture is a series of edits that the user means as one: a drag of a number, or a burst of typing.

use js_sys::Date;
use leptos::prelude::*;

/// An edit after a pause this long starts a new gesture.
const PAUSE_MS: f64 = 1500.0;

#[derive(Clone, Copy, Default)]
pub struct Gestures {
    count: RwSignal<u32>,
    last_edit_ms: StoredValue<f64>,
    is_dragging: StoredValue<bool>,
}

impl Gestures {
    /// Gives the number of the newest gesture. It rises before that gesture's first edit is run.
    pub fn newest(self) -> u32 {
        self.count.get()
    }

    pub fn is_dragging(self) -> bool {
        self.is_dragging.get_value()
    }

    /// An editor calls this for every change to its text.
    pub fn note_edit(self) {
        let now = Date::now();
        if !self.is_dragging() && now - self.last_edit_ms.get_value() > PAUSE_MS {
            *self.count.write() += 1;
        }
        self.last_edit_ms.set_value(now);
    }

    /// Every edit from here to [`Self::end_drag`] is one new gesture, however long it pauses.
    pub fn begin_drag(self) {
        *self.count.write() += 1;
        self.is_dragging.set_value(true);
    }

    pub fn end_drag(self) {
        self.is_dragging.set_value(false);
        self.last_edit_ms.set_value(0.0);
    }
}
