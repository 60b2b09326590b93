//! This module turns a file's bytes into text, however an editor saved them.

use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// This is the most that one catalog, play file or sheet may hold.
pub const MAX_FILE_BYTES: usize = 8 << 20;

/// The detector takes its expectation as a top-level domain, and this one makes it favour Windows-1252.
///
/// Release 0.1 read that encoding, and such files must keep their meaning. A file often has only a word or two outside
/// ASCII, and with no expectation the detector reads `naïve` as `naīve` and `£5` as `Ł5`.
const WESTERN_DOMAIN: &[u8] = b"fr";

const RTF_START: &[u8] = br"{\rtf";

/// A `FileText` is a file's text, with the encoding that was guessed for it, if any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileText {
    pub text: String,
    /// This is present if the file is not Unicode, so that its text may be wrong.
    pub assumed_encoding: Option<AssumedEncoding>,
}

/// An `AssumedEncoding` is the guess for a file that is not Unicode. It prints as the warning about that file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssumedEncoding {
    /// The encoding's standard name, such as `Shift_JIS`.
    pub name: &'static str,
    /// The first line that is not UTF-8, counted from 1.
    pub line: u32,
}

/// A `DecodeError` is the reason that some bytes are not a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    TooLarge,
    /// The file is in the named format, which is not read.
    OtherFormat(&'static str),
    /// The file is a spreadsheet program's own, such as `.xlsx`, and not a sheet saved from it.
    Workbook,
    Binary,
    /// The file is text, but for a NUL on this line.
    StrayZero {
        line: u32,
    },
    BrokenUtf16,
    /// A byte order mark says that the file is UTF-8, and this line is not.
    BrokenUtf8 {
        line: u32,
    },
}

/// Reads UTF-8, UTF-16 of either byte order, or else the legacy encoding that the bytes most look like.
///
/// The text has no byte order mark, and its lines end with `\n`.
pub fn decode(bytes: &[u8]) -> Result<FileText, DecodeError> {
    if is_workbook(bytes) {
        return Err(DecodeError::Workbook);
    }
    if bytes.len() > MAX_FILE_BYTES {
        return Err(DecodeError::TooLarge);
    }
    match bytes {
        _ if bytes.starts_with(RTF_START) => return Err(DecodeError::OtherFormat("rich text (RTF)")),
        [b'P', b'K', 3, 4, ..] => return Err(DecodeError::OtherFormat("a zip archive or an office document")),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(DecodeError::OtherFormat("UTF-32")),
        _ => {}
    }
    let declared = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(bytes));
    let (text, assumed_encoding) = match (declared, str::from_utf8(bytes)) {
        (Some(utf16), _) if utf16 != UTF_8 => {
            (utf16.decode_without_bom_handling_and_without_replacement(bytes).ok_or(DecodeError::BrokenUtf16)?, None)
        }
        (_, Ok(text)) => (text.into(), None),
        (_, Err(_)) if bytes.contains(&0) => return Err(DecodeError::Binary),
        (Some(_), Err(error)) => return Err(DecodeError::BrokenUtf8 { line: line_at(bytes, error.valid_up_to()) }),
        (None, Err(error)) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            let encoding = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny);
            let assumed = AssumedEncoding { name: encoding.name(), line: line_at(bytes, error.valid_up_to()) };
            (encoding.decode_without_bom_handling(bytes).0, Some(assumed))
        }
    };
    let text = normalise(&text);
    match text.find('\0') {
        Some(offset) => Err(DecodeError::StrayZero { line: line_at(text.as_bytes(), offset) }),
        None => Ok(FileText { text, assumed_encoding }),
    }
}

/// Reads an ordinary UTF-8 file as [`decode`] does, and gives `None` for any other.
///
/// A program that calls only this links none of the encodings' tables.
pub fn decode_utf8(bytes: &[u8]) -> Option<String> {
    let is_ordinary = bytes.len() <= MAX_FILE_BYTES && !bytes.contains(&0) && !bytes.starts_with(RTF_START);
    str::from_utf8(bytes).ok().filter(|_| is_ordinary).map(normalise)
}

/// Says whether the bytes are an `.xlsx`, `.ods` or `.xls` file, by the names of the parts that it holds.
fn is_workbook(bytes: &[u8]) -> bool {
    let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    match bytes {
        [b'P', b'K', 3, 4, ..] => holds(b"xl/workbook.") || holds(b"vnd.oasis.opendocument.spreadsheet"),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => holds(b"W\0o\0r\0k\0b\0o\0o\0k\0") || holds(b"B\0o\0o\0k\0\0\0"),
        _ => false,
    }
}

/// Drops a byte order mark, and ends lines with `\n`.
fn normalise(text: &str) -> String {
    // DOS tools end a file with Ctrl-Z, and an interrupted write pads it with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Gives the byte order of UTF-16 that has no byte order mark, which the detector does not look for.
///
/// Keywords, spaces and line ends are ASCII, so such a file has a zero in the high byte of many pairs.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes.as_chunks::<2>();
    let ascii = |high: usize| pairs.iter().filter(|pair| pair[high] == 0 && pair[1 - high] != 0).count();
    let fits = |high: usize| ascii(high) > 2 * ascii(1 - high) && ascii(high) * 20 > bytes.len();
    let high = (0..2).find(|&high| fits(high) && !pairs.contains(&[0, 0]))?;
    Some(if high == 0 { UTF_16BE } else { UTF_16LE })
}

/// Gives the line that holds a byte, counted from 1. The bytes before it are UTF-8.
fn line_at(bytes: &[u8], offset: usize) -> u32 {
    1 + normalise(&String::from_utf8_lossy(&bytes[..offset])).matches('\n').count() as u32
}

impl From<String> for FileText {
    fn from(text: String) -> Self {
        Self { text, assumed_encoding: None }
    }
}

impl fmt::Display for AssumedEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the file is not Unicode, and was read as {}, which may be wrong; save it as UTF-8", self.name)
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            Self::OtherFormat(format) => write!(f, "the file is {format}; save it as plain UTF-8 text"),
            Self::Workbook => f.write_str("the file is a workbook; save the sheet that you need as CSV"),
            Self::Binary => f.write_str("the file is binary, not text"),
            Self::StrayZero { line } => write!(f, "line {line} has a NUL byte, so the file is binary or damaged"),
            Self::BrokenUtf16 => f.write_str("the file is UTF-16, but damaged or cut off"),
            Self::BrokenUtf8 { line } => write!(f, "line {line} is not in UTF-8; save the file as UTF-8"),
        }
    }
}

impl std::error::Error for DecodeError {}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254};

    use super::*;

    fn rules(words: &str) -> String {
        format!("ability Shout\n  cue \"{words}\"\n")
    }

    fn decode_as_saved_in(encoding: &'static Encoding, text: &str) -> FileText {
        decode(&encoding.encode(text).0).unwrap()
    }

    #[test]
    fn every_form_of_unicode_gives_the_same_text_and_no_warning() {
        let clean = rules("café “盾”");
        let windows = clean.replace('\n', "\r\n");
        let mut files = vec![format!("{clean}\u{1a}").into_bytes(), clean.replace('\n', "\r").into_bytes()];
        for text in [&windows, &format!("\u{feff}{windows}")] {
            files.push(text.clone().into_bytes());
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for file in files {
            assert_eq!(decode(&file), Ok(clean.clone().into()), "{file:?}");
            assert_eq!(decode_utf8(&file), (!file.contains(&0)).then(|| clean.clone()), "{file:?}");
        }
    }

    #[test]
    fn windows_1252_is_read_however_little_of_it_there_is() {
        let words = "é café Größe Épée Ébène naïve sûr Œil così Ñu Poção Blóð Ærø hyökkäys £5 5€ ±1 2×3 µs 90° ©2020 \
                     «oui» “it’s” ¿Qué? a–b wait… \u{a0}\u{a0}";
        for text in words.split(' ').chain([words]).map(rules) {
            let assumed_encoding = Some(AssumedEncoding { name: "windows-1252", line: 2 });
            assert_eq!(decode_as_saved_in(WINDOWS_1252, &text), FileText { text, assumed_encoding });
        }
    }

    #[test]
    fn other_scripts_are_read_in_their_own_encodings() {
        let samples = [
            (SHIFT_JIS, "シールド"),
            (WINDOWS_1251, "Здоровье"),
            (GBK, "生命值不足"),
            (BIG5, "生命值不足"),
            (EUC_KR, "보호막"),
        ];
        for (encoding, words) in samples {
            let (text, assumed_encoding) = (rules(words), Some(AssumedEncoding { name: encoding.name(), line: 2 }));
            assert_eq!(decode_as_saved_in(encoding, &text), FileText { text, assumed_encoding });
        }
    }

    #[test]
    fn text_that_could_be_in_several_encodings_is_never_read_silently() {
        for (encoding, words) in [(WINDOWS_1250, "Obrażenia"), (WINDOWS_1254, "Sağlık"), (WINDOWS_1251, "Яд")] {
            assert_eq!(decode_as_saved_in(encoding, &rules(words)).assumed_encoding.map(|it| it.line), Some(2));
        }
        let mixed = decode(b"# \xc3\xa9\r\r# \xe9").unwrap();
        assert_eq!(mixed.assumed_encoding.map(|it| it.line), Some(3));
    }

    #[test]
    fn a_sheet_keeps_its_blank_cells_and_its_quotes() {
        let sheet = "\t\t\n\t“Grass”\t \n\"two\nlines\"\t1\u{a0}080\t\t";
        let saved: Vec<u8> = format!("\u{feff}{sheet}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&saved), Ok(sheet.to_owned().into()));
        assert_eq!(decode_as_saved_in(WINDOWS_1252, sheet).text, sheet);
    }

    #[test]
    fn what_cannot_be_read_says_why() {
        let too_large = vec![b' '; MAX_FILE_BYTES + 1];
        let files: [(&[u8], _); 10] = [
            (b"PK\x03\x04\x14\0[Content_Types].xml\0xl/workbook.xml", DecodeError::Workbook),
            (b"PK\x03\x04\x14\0mimetypeapplication/vnd.oasis.opendocument.spreadsheet", DecodeError::Workbook),
            (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1W\0o\0r\0k\0b\0o\0o\0k\0", DecodeError::Workbook),
            (b"PK\x03\x04\x14\0word/document.xml", DecodeError::OtherFormat("a zip archive or an office document")),
            (b"\xef\xbb\xbfrate 1\n# \xe9", DecodeError::BrokenUtf8 { line: 2 }),
            (b"\xff\xfea\0b", DecodeError::BrokenUtf16),
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", DecodeError::Binary),
            (b"rate 1\r\nstat Armor # a long line\0\n", DecodeError::StrayZero { line: 2 }),
            (b"{\\rtf1 stat", DecodeError::OtherFormat("rich text (RTF)")),
            (&too_large, DecodeError::TooLarge),
        ];
        for (bytes, error) in files {
            assert_eq!((decode(bytes), decode_utf8(bytes)), (Err(error), None));
        }
    }
}
