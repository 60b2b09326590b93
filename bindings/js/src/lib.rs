//! This crate offers the engine's API in types that cross to JavaScript. Only `../js` calls it, after checking each
//! argument.
//!
//! A unit goes in as its number, and a handle as its place in the catalog's table. Records come out as JSON, with
//! handles by name. Nothing here calls JavaScript, so no call can begin while another is under way.

mod catalog;
mod failure;
mod json;
mod world;
