//! This module lets a number be dragged, or stepped from the keyboard, while the run follows.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

use super::codemirror::{EditorView, array, call, function};
use super::numbers::WrittenNumber;
use super::offsets::Offsets;
use super::{Editor, Undo};
use crate::browser::object;
use crate::state::App;

const PIXELS_PER_STEP: f64 = 6.0;
/// Shift multiplies a step by this.
const LARGE_STEP: i64 = 10;

pub fn extension(app: App, path: &str) -> JsValue {
    let key = |key: &str, steps: i64| {
        let run = |steps| {
            let path = path.to_owned();
            function(move |_: JsValue, _: JsValue| {
                app.editor(&path).is_some_and(|editor| editor.step_number(steps)).into()
            })
        };
        object(&[("key", key.into()), ("run", run(steps)), ("shift", run(steps * LARGE_STEP))])
    };
    let own_path = path.to_owned();
    let on_press = function(move |event: MouseEvent, _: JsValue| {
        app.editor(&own_path).and_then(|editor| Drag::begin(editor, &event)).is_some().into()
    });
    array([
        call("keymap.of", &[array([key("Alt-ArrowUp", 1), key("Alt-ArrowDown", -1)])]),
        call("EditorView.domEventHandlers", &[object(&[("mousedown", on_press)])]),
    ])
}

impl Editor {
    /// Finds the number at a byte, and gives it with its bytes in the file.
    fn number_at(&self, byte: u32) -> Option<(WrittenNumber, Range<u32>)> {
        self.with_text(|text| {
            let line_start = text.get(..byte as usize)?.rfind('\n').map_or(0, |at| at + 1);
            let number = WrittenNumber::at(&text[line_start..], byte as usize - line_start)?;
            let range = (line_start + number.range.start) as u32..(line_start + number.range.end) as u32;
            Some((number, range))
        })
    }

    /// Replaces a number, and leaves the cursor after it.
    fn write_number(&self, range: Range<u32>, text: &str, undo: Undo) {
        let end = self.with_text(Offsets::new).units(range.end);
        self.view.dispatch(&object(&[("selection", object(&[("anchor", end.into())]))]));
        self.replace([(range, text)], undo);
        self.app.run_when_free();
    }

    /// Steps the number at the cursor, and says whether there was one.
    fn step_number(&self, steps: i64) -> bool {
        let Some((number, range)) = self.number_at(self.cursor()) else { return false };
        self.write_number(range, &number.stepped(steps), Undo::Alone);
        true
    }
}

/// A drag lasts from a press on a number to its release. One that never changes the number is a click.
struct Drag {
    editor: Editor,
    original: WrittenNumber,
    /// This is the byte at which the number starts, and `text` is what stands there now.
    start: u32,
    text: String,
    last_x: i32,
    steps: f64,
    has_edited: bool,
    listeners: Vec<WindowListenerHandle>,
}

impl Drag {
    fn begin(editor: Editor, press: &MouseEvent) -> Option<()> {
        // A double click still selects, and the modifier keys keep their meanings.
        if press.button() != 0 || press.detail() > 1 || press.shift_key() || press.ctrl_key() || press.meta_key() {
            return None;
        }
        let token = press.target()?.dyn_into::<Element>().ok()?.closest(".code-number").ok()??;
        let (original, range) =
            editor.number_at(editor.with_text(Offsets::new).byte(editor.view.position_of(&token)))?;
        let text = editor.with_text(|text| text[range.start as usize..range.end as usize].to_owned());
        put_cursor_under(&editor.view, press);

        let (start, last_x) = (range.start, press.client_x());
        let drag = Self { editor, original, start, text, last_x, steps: 0.0, has_edited: false, listeners: Vec::new() };
        let drag = Rc::new(RefCell::new(drag));
        let (moved, released, typed) = (drag.clone(), drag.clone(), drag.clone());
        drag.borrow_mut().listeners = vec![
            window_event_listener(leptos::ev::mousemove, move |event| moved.borrow_mut().follow(&event)),
            window_event_listener(leptos::ev::mouseup, move |_| released.borrow_mut().end()),
            window_event_listener(leptos::ev::keydown, move |event| {
                if event.key() == "Escape" {
                    typed.borrow_mut().cancel();
                }
            }),
        ];
        Some(())
    }

    fn follow(&mut self, event: &MouseEvent) {
        // The button may have been released where the page could not see it.
        if event.buttons() == 0 {
            return self.end();
        }
        let pixels = event.client_x() - std::mem::replace(&mut self.last_x, event.client_x());
        self.steps += f64::from(pixels) / PIXELS_PER_STEP * if event.shift_key() { LARGE_STEP as f64 } else { 1.0 };
        if self.has_edited || self.steps.abs() >= 1.0 {
            self.write(self.original.stepped(self.steps as i64));
        }
    }

    fn write(&mut self, text: String) {
        let range = self.start..self.start + self.text.len() as u32;
        // Something else may have edited the file since the press.
        if !self.editor.with_text(|now| now.get(range.start as usize..range.end as usize) == Some(&self.text)) {
            return self.end();
        }
        if text == self.text {
            return;
        }
        let is_first = !std::mem::replace(&mut self.has_edited, true);
        if is_first {
            self.editor.app.gestures.begin_drag();
            set_drag_cursor(true);
        }
        self.editor.write_number(range, &text, if is_first { Undo::Alone } else { Undo::WithPrevious });
        self.text = text;
    }

    fn cancel(&mut self) {
        if self.has_edited {
            self.write(self.original.stepped(0));
        }
        self.end();
    }

    fn end(&mut self) {
        self.listeners.drain(..).for_each(WindowListenerHandle::remove);
        if std::mem::take(&mut self.has_edited) {
            self.editor.view.dispatch(&object(&[("annotations", call("isolateHistory.of", &["full".into()]))]));
            set_drag_cursor(false);
            // The release is followed by a click, which must still count as part of the drag.
            let gestures = self.editor.app.gestures;
            set_timeout(move || gestures.end_drag(), std::time::Duration::ZERO);
        }
    }
}

fn put_cursor_under(view: &EditorView, event: &MouseEvent) {
    view.dispatch(&object(&[("selection", object(&[("anchor", view.position_under(event).into())]))]));
    view.focus();
}

fn set_drag_cursor(is_on: bool) {
    if let Some(body) = document().body() {
        let _ = body.class_list().toggle_with_force("dragging-number", is_on);
    }
}
