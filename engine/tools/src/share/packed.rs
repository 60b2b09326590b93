//! `v1.DATA` and `v2.DATA` hold the files themselves. `DATA` is postcard, then zlib's deflate, then base64url with no
//! padding.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{Format, Link, LinkError, Moment, Project, is_safe_path};

/// A link may inflate to this many bytes.
pub const MAX_LINK_BYTES: usize = 8 << 20;
pub const MAX_LINK_FILES: usize = 256;

/// A cut leaves stray bits in the last character, and should be reported as a cut.
const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// Gives the fragment, without its `#`, of a link that holds the whole project.
pub fn encode(project: &Project) -> String {
    let (format, numbers) = project.moment.to_numbers();
    // Writing to a vector cannot fail.
    let files = postcard::to_allocvec(&(&project.files, &project.play_file)).unwrap_or_default();
    let bytes = numbers.iter().fold(files, |bytes, number| postcard::to_extend(number, bytes).unwrap_or_default());
    pack(format, &bytes)
}

pub(super) fn pack(format: Format, bytes: &[u8]) -> String {
    let mut data = BASE64.encode(compress_to_vec_zlib(bytes, 9));
    // Sites take a final `_` or `-` for punctuation. This adds a zero byte, which lies past the end of the stream.
    if data.ends_with(['_', '-']) {
        data.push_str("AA");
    }
    format!("v{}.{data}", format as u8)
}

pub(super) fn decode(format: Format, data: &str) -> Result<Link, LinkError> {
    let bytes = inflate(data)?;
    // The count leads, and is tested first so that millions of tiny files are never built.
    let (count, _) = postcard::take_from_bytes::<u64>(&bytes).map_err(|_| LinkError::Damaged)?;
    if count > MAX_LINK_FILES as u64 {
        return Err(LinkError::TooManyFiles);
    }
    let ((files, play_file), mut rest) = postcard::take_from_bytes(&bytes).map_err(|_| LinkError::Damaged)?;
    let mut numbers = vec![0; format.number_count()];
    for number in &mut numbers {
        (*number, rest) = postcard::take_from_bytes(rest).map_err(|_| LinkError::Damaged)?;
    }
    let project = Project { files, play_file, moment: Moment::from_numbers(&numbers)? };
    match project.files.keys().find(|path| !is_safe_path(path)) {
        Some(path) => Err(LinkError::UnsafePath(path.chars().take(80).collect())),
        None => Ok(Link::Project(project)),
    }
}

fn inflate(data: &str) -> Result<Vec<u8>, LinkError> {
    // One character over a multiple of four holds no whole byte.
    let whole = data.len() - usize::from(data.len() % 4 == 1);
    let deflated = BASE64.decode(&data.as_bytes()[..whole]).map_err(|_| {
        let elided = ["\u{2026}", "%E2%80%A6", "..."].iter().any(|ellipsis| data.contains(ellipsis));
        if elided { LinkError::CutOff } else { LinkError::Damaged }
    })?;
    decompress_to_vec_zlib_with_limit(&deflated, MAX_LINK_BYTES).map_err(|error| match error.status {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::CutOff,
        TINFLStatus::HasMoreOutput if error.output.len() >= MAX_LINK_BYTES => LinkError::TooLarge,
        _ if deflated.is_empty() => LinkError::CutOff,
        _ => LinkError::Damaged,
    })
}
