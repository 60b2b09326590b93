//! Holds the sizes of the panes and which one is maximised, and keeps them from one visit to the next.

use leptos::prelude::*;

use crate::browser;

/// The name of the preference, which holds a version, each divider's place, and the maximised pane or `none`.
const PREFERENCE: &str = "layout";
const VERSION: u32 = 1;

/// These are the panes that can be maximised, by the names that their classes and the preference use.
const PANES: [&str; 6] = ["rules", "play", "arena", "units", "inspect", "scrubber"];

/// A line between panes that can be moved.
pub struct Divider {
    /// The CSS property that holds its place, in thousandths of the room that it divides.
    pub property: &'static str,
    pub label: &'static str,
    /// Whether the line runs from top to bottom.
    pub is_vertical: bool,
    pub usual: i32,
    pub min: i32,
    pub max: i32,
}

pub const DIVIDERS: [Divider; 5] = [
    Divider { property: "editors", label: "Width of the editors", is_vertical: true, usual: 440, min: 200, max: 640 },
    Divider { property: "rules", label: "Height of the rules", is_vertical: false, usual: 500, min: 100, max: 900 },
    Divider { property: "arena", label: "Height of the arena", is_vertical: false, usual: 400, min: 150, max: 850 },
    Divider { property: "units", label: "Width of the units", is_vertical: true, usual: 430, min: 200, max: 700 },
    Divider { property: "lanes", label: "Height of the lanes", is_vertical: false, usual: 120, min: 40, max: 550 },
];

/// The signals of how the panes are arranged.
#[derive(Clone, Copy)]
pub struct Arrangement {
    /// The place of each of [`DIVIDERS`].
    pub places: RwSignal<[i32; 5]>,
    pub maximised: RwSignal<Option<&'static str>>,
    /// Whether it may be stored, which it may not in a blog post, or over a later release's.
    is_kept: bool,
}

impl Arrangement {
    /// Reads the stored arrangement. What is missing or out of bounds gets its usual value.
    pub fn load() -> Self {
        let stored = browser::preference(PREFERENCE).unwrap_or_default();
        let mut words = stored.split(' ');
        let version = words.next().and_then(|word| word.parse().ok()).unwrap_or(VERSION);
        let is_kept = version == VERSION && !browser::is_embedded();
        let mut words = words.filter(|_| is_kept);
        let places = DIVIDERS.each_ref().map(|divider| {
            let place = words.next().and_then(|word| word.parse().ok());
            place.filter(|place| (divider.min..=divider.max).contains(place)).unwrap_or(divider.usual)
        });
        let maximised = words.next().and_then(|word| PANES.into_iter().find(|pane| *pane == word));
        Self { places: RwSignal::new(places), maximised: RwSignal::new(maximised), is_kept }
    }

    pub fn move_divider(self, index: usize, place: i32) {
        self.places.write()[index] = place.clamp(DIVIDERS[index].min, DIVIDERS[index].max);
        self.store();
    }

    pub fn maximise(self, pane: Option<&'static str>) {
        self.maximised.set(pane);
        self.store();
    }

    /// Gives the CSS properties that the grid reads.
    pub fn style(self) -> String {
        let places = DIVIDERS.iter().zip(self.places.get());
        places.map(|(divider, place)| format!("--{}:{place};", divider.property)).collect()
    }

    fn store(self) {
        if self.is_kept {
            let places: String = self.places.get_untracked().iter().map(|place| format!(" {place}")).collect();
            let maximised = self.maximised.get_untracked().unwrap_or("none");
            browser::set_preference(PREFERENCE, &format!("{VERSION}{places} {maximised}"));
        }
    }
}
