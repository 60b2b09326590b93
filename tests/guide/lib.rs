#![doc = include_str!("../../docs/rust.md")]
#![doc = include_str!("../../docs/captures.md")]
