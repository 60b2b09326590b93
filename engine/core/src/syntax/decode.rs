//! Bytes to text, however an editor saved them.

use std::fmt;

/// The most that one `.ledger` or `.play` file may hold.
pub const MAX_FILE_BYTES: usize = 8 << 20;

/// Why some bytes are not a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    TooLarge,
    /// A word processor's format, named.
    Document(&'static str),
    Binary,
    /// Text in every other way.
    StrayZero {
        line: usize,
    },
    BrokenUtf16,
    UnknownEncoding {
        line: usize,
    },
}

/// Reads UTF-8, UTF-16 of either byte order or Windows-1252. Drops a byte order mark, and ends lines with `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(DecodeError::TooLarge);
    }
    let text = match bytes {
        [b'{', b'\\', b'r', b't', b'f', ..] => return Err(DecodeError::Document("rich text (RTF)")),
        [b'P', b'K', 3, 4, ..] => return Err(DecodeError::Document("a zip archive or an office document")),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(DecodeError::Document("UTF-32")),
        [0xFF, 0xFE, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ if is_utf16(bytes, 1) => utf16(bytes, u16::from_le_bytes)?,
        _ if is_utf16(bytes, 0) => utf16(bytes, u16::from_be_bytes)?,
        _ => single_bytes(bytes)?,
    };
    // DOS tools end a file with Ctrl-Z, and an interrupted write pads it with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0') {
        Some(at) => Err(DecodeError::StrayZero { line: 1 + text[..at].matches('\n').count() }),
        None => Ok(text),
    }
}

/// Keywords, spaces and line ends are ASCII, so UTF-16 has its zeros in the high byte of each pair.
fn is_utf16(bytes: &[u8], high: usize) -> bool {
    let ascii = |high: usize| bytes.chunks_exact(2).filter(|pair| pair[high] == 0 && pair[1 - high] != 0).count();
    let has_nul = || bytes.chunks_exact(2).any(|pair| pair == [0, 0]);
    ascii(high) > 2 * ascii(1 - high) && ascii(high) * 20 > bytes.len() && !has_nul()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(DecodeError::BrokenUtf16) };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| DecodeError::BrokenUtf16)
}

fn single_bytes(bytes: &[u8]) -> Result<String, DecodeError> {
    let first_bad = match str::from_utf8(bytes) {
        Ok(text) => return Ok(text.to_owned()),
        Err(error) => error.valid_up_to(),
    };
    if bytes.contains(&0) {
        return Err(DecodeError::Binary);
    }
    // Western text has accents here and there. Long runs are another script's code page, and valid UTF-8 beside
    // invalid is a mixed file: a guess would garble both.
    let is_mixed = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    let has_run = bytes.windows(4).any(|run| run.iter().all(|&byte| byte >= 0x80 && byte != 0xA0));
    if is_mixed || has_run {
        let line = 1 + bytes[..first_bad].iter().filter(|&&byte| byte == b'\n').count();
        return Err(DecodeError::UnknownEncoding { line });
    }
    Ok(bytes.iter().map(|&byte| windows_1252(byte)).collect())
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(byte.into())
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            Self::Document(format) => write!(f, "the file is {format}; save it as plain UTF-8 text"),
            Self::Binary => f.write_str("the file is binary, not text"),
            Self::StrayZero { line } => write!(f, "line {line} has a NUL byte, so the file is binary or damaged"),
            Self::BrokenUtf16 => f.write_str("the file is UTF-16, but damaged or cut off"),
            Self::UnknownEncoding { line } => write!(f, "line {line} is not in UTF-8; save the file as UTF-8"),
        }
    }
}

impl std::error::Error for DecodeError {}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "# café “x”\nstat Vie\n";

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let windows = CLEAN.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let mut files = vec![b"# caf\xe9 \x93x\x94\nstat Vie\n\x1a".to_vec(), CLEAN.replace('\n', "\r").into_bytes()];
        for text in [&windows, &marked] {
            files.push(text.clone().into_bytes());
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for file in files {
            assert_eq!(decode(&file).as_deref(), Ok(CLEAN), "{file:?}");
        }
    }

    #[test]
    fn what_cannot_be_read_says_why() {
        assert_eq!(decode(b"rate 1\n# \xcf\xf0\xe8\xe2\xe5\xf2"), Err(DecodeError::UnknownEncoding { line: 2 }));
        assert_eq!(decode(b"# \xc3\xa9\n\n# \xe9"), Err(DecodeError::UnknownEncoding { line: 3 }));
        assert_eq!(decode(b"\xff\xfea\0b"), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), Err(DecodeError::Binary));
        assert_eq!(decode(b"rate 1\r\nstat Armor # a long line\0\n"), Err(DecodeError::StrayZero { line: 2 }));
        assert_eq!(decode(b"{\\rtf1 stat"), Err(DecodeError::Document("rich text (RTF)")));
        assert_eq!(decode(&vec![b' '; MAX_FILE_BYTES + 1]), Err(DecodeError::TooLarge));
    }
}
