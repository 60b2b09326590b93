//! Packs bytes as text for a link or a play's `load` line: zlib's deflate, and then base64url with no padding.
//!
//! A link is written here, and not only in the tools, because a game makes links of its captures.

use std::collections::BTreeMap;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

/// A link may inflate to this many bytes.
pub const MAX_LINK_BYTES: usize = 8 << 20;
/// A link may hold this many files.
pub const MAX_LINK_FILES: usize = 256;
/// The save in a `load` line may inflate to this many bytes.
pub const MAX_PACKED_SAVE_BYTES: usize = 64 << 20;

/// A cut leaves stray bits in the last character, and should be reported as a cut.
const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// This is the reason that a text cannot be unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnpackError {
    CutOff,
    Damaged,
    TooLarge,
}

pub fn pack(bytes: &[u8]) -> String {
    let mut data = BASE64.encode(compress_to_vec_zlib(bytes, 9));
    // Sites take a final `_` or `-` for punctuation. This adds a zero byte, which lies past the end of the stream.
    if data.ends_with(['_', '-']) {
        data.push_str("AA");
    }
    data
}

/// Undoes [`pack`], and never inflates past the limit.
pub fn unpack(data: &str, max_bytes: usize) -> Result<Vec<u8>, UnpackError> {
    // One character over a multiple of four holds no whole byte.
    let whole = data.len() - usize::from(data.len() % 4 == 1);
    let deflated = BASE64.decode(&data.as_bytes()[..whole]).map_err(|_| {
        let elided = ["\u{2026}", "%E2%80%A6", "..."].iter().any(|ellipsis| data.contains(ellipsis));
        if elided { UnpackError::CutOff } else { UnpackError::Damaged }
    })?;
    decompress_to_vec_zlib_with_limit(&deflated, max_bytes).map_err(|error| match error.status {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => UnpackError::CutOff,
        TINFLStatus::HasMoreOutput if error.output.len() >= max_bytes => UnpackError::TooLarge,
        _ if deflated.is_empty() => UnpackError::CutOff,
        _ => UnpackError::Damaged,
    })
}

/// Gives the bytes that a link packs: its files, the path of the chosen play file, and the numbers of a moment in it.
pub fn link_bytes(files: &BTreeMap<String, String>, play_file: &str, numbers: &[u64]) -> Vec<u8> {
    // Writing to a vector cannot fail.
    let bytes = postcard::to_allocvec(&(files, play_file)).unwrap_or_default();
    numbers.iter().fold(bytes, |bytes, number| postcard::to_extend(number, bytes).unwrap_or_default())
}

/// Says whether a path stays inside the folder that it is joined to, and names an ordinary file on every system.
pub fn is_safe_path(path: &str) -> bool {
    path.len() <= 255 && path.split('/').all(is_plain_name)
}

fn is_plain_name(name: &str) -> bool {
    let forbidden = |c: char| c.is_control() || r#"\:*?"<>|"#.contains(c);
    // Windows drops a final dot or space, which also rules out `.` and `..`.
    !name.is_empty() && !name.ends_with(['.', ' ']) && !name.contains(forbidden) && !is_windows_device(name)
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}
