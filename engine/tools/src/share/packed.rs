//! `v1.DATA` and `v2.DATA` hold the files themselves. `DATA` is postcard, then zlib's deflate, then base64url with no
//! padding.

use ledger_core::packing::{self, MAX_LINK_BYTES, MAX_LINK_FILES, UnpackError, is_safe_path};

use super::{Format, Link, LinkError, Moment, Project};

/// Gives the fragment, without its `#`, of a link that holds the whole project.
pub fn encode(project: &Project) -> String {
    let (format, numbers) = project.moment.to_numbers();
    pack(format, &packing::link_bytes(&project.files, &project.play_file, &numbers))
}

pub(super) fn pack(format: Format, bytes: &[u8]) -> String {
    format!("v{}.{}", format as u8, packing::pack(bytes))
}

pub(super) fn decode(format: Format, data: &str) -> Result<Link, LinkError> {
    let bytes = packing::unpack(data, MAX_LINK_BYTES).map_err(|error| match error {
        UnpackError::CutOff => LinkError::CutOff,
        UnpackError::Damaged => LinkError::Damaged,
        UnpackError::TooLarge => LinkError::TooLarge,
    })?;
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
