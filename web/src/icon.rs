//! Holds the line icons, each one path on a grid of 16.

use leptos::prelude::*;

#[component]
pub fn Icon(path: &'static str) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
}

pub const ALERT: &str = "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1";
pub const BOOK: &str =
    "M8 4C6.5 2.8 4.5 2.5 2 2.8v9.7c2.5-.3 4.5 0 6 1.2 1.5-1.2 3.5-1.5 6-1.2V2.8c-2.5-.3-4.5 0-6 1.2v9.7";
pub const CHECK: &str = "m3 8.5 3.3 3.3L13 4.7";
pub const CHEVRON: &str = "m4.5 6.5 3.5 3.5 3.5-3.5";
pub const CLOCK: &str = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.2l2 1.3";
pub const CROSS: &str = "m4 4 8 8M12 4l-8 8";
pub const DOWNLOAD: &str = "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10";
pub const FOLDER: &str = "M2 4a1 1 0 0 1 1-1h3l1.5 2H13a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1Z";
pub const FORMAT: &str = "M2.5 3.5h11M6 6.5h7.5M6 9.5h5M2.5 12.5h8";
pub const HELP: &str =
    "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M6.3 6.4C6.4 4.3 9.7 4.4 9.7 6.4 9.7 7.7 8 7.6 8 9M8 11.2v.1";
pub const LINK: &str = "m6.5 9.5 3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1";
pub const MAXIMISE: &str = "M9.5 3H13v3.5M13 3 9.3 6.7M6.5 13H3V9.5M3 13l3.7-3.7";
pub const MOON: &str = "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a5 5 0 0 0 7 7";
pub const OUTWARD: &str = "M6.5 3.5h-3v9h9v-3M9.5 2.5h4v4M13.5 2.5 8 8";
pub const PLUS: &str = "M8 3v10M3 8h10";
pub const RESTORE: &str = "M13 6.7H9.3V3M9.3 6.7 13.3 2.7M3 9.3h3.7V13M6.7 9.3l-4 4";
pub const SUN: &str = "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7";
pub const TRASH: &str = "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9";
pub const TREE: &str = "M2.5 3.5h7M4.5 3.5v9h2M4.5 8h2M9 8h4.5M9 12.5h4.5";
pub const UPLOAD: &str = "M8 10.5v-8M4.5 6 8 2.5 11.5 6M3 13.5h10";
