//! The panes that show a run.

use ledger_engine::tooling::view::Seek;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Playhead;

impl Playhead {
    pub fn get() -> Self {
        Self
    }

    pub fn seek(self, _: Seek) {}

    pub fn land_on(self, _: Seek) {}
}

pub fn provide() {}

#[component]
pub fn Scrubber() -> impl IntoView {}

#[component]
pub fn Arena() -> impl IntoView {}

#[component]
pub fn Readouts() -> impl IntoView {}

#[component]
pub fn Why() -> impl IntoView {}

#[component]
pub fn Log() -> impl IntoView {}

#[component]
pub fn Sandbox() -> impl IntoView {}
