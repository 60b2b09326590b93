//! Lays out the playground's arena as a list of shapes. A picture is a function of a frame and of [`SceneOptions`].
//!
//! This is part of the page, kept apart so that every frame of a play can be checked without a browser.

mod camera;
pub mod drawing;
mod figures;
mod labels;
mod scene;
pub mod text;

pub use camera::{Camera, Viewport};
pub use labels::{Label, Rect};
pub use scene::{Body, Scene, SceneOptions, Target};
