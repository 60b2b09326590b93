//! Saves: a world as bytes that outlive its catalog.
//!
//! The bytes are `LDGR`, the format's version (16 bits), the length of the body (64 bits), the body, and an XXH64 of all
//! before it. Integers are little-endian.

mod beats;
mod carry;
mod facts;
mod format;
mod losses;
mod outline;
mod read;
mod refit;
mod restack;
mod validate;
mod write;

use std::fmt;
use std::sync::Arc;

pub use facts::{Fact, facts_of_save};
pub use losses::{LoadReport, Loss, LossReason};
use refit::Refit;
use write::Selection;
use xxhash_rust::xxh64::xxh64;

use super::limits::MAX_TICK;
use super::{Dice, World};
use crate::catalog::Catalog;
use crate::journal::Level;

const MAGIC: &[u8; 4] = b"LDGR";
const VERSION: u16 = 2;
const HEADER_BYTES: usize = 14;

/// Why a save was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start as a save does.
    NotASave,
    /// The bytes end before the save does.
    CutOff,
    /// The bytes are not those that were written.
    Damaged,
    /// A later release wrote it.
    #[non_exhaustive]
    Newer {
        /// The save's format version.
        version: u16,
    },
    /// The catalog's `rate` is not the one that it was saved under.
    #[non_exhaustive]
    RateChanged {
        /// Ticks a second in the save.
        saved: u32,
        /// Ticks a second in the catalog.
        catalog: u32,
    },
    /// It holds more units or effects than a world under this catalog can.
    TooLarge,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => f.write_str("this is not a Ledger save"),
            Self::CutOff => f.write_str("the save is cut off"),
            Self::Damaged => f.write_str("the save is damaged"),
            Self::Newer { version } => {
                write!(
                    f,
                    "the save is of format {version}, from a newer release; this one reads up to format {VERSION}"
                )
            }
            Self::RateChanged { saved, catalog } => {
                write!(f, "the save was made at rate {saved}, and the catalog has rate {catalog}")
            }
            Self::TooLarge => f.write_str("the save holds more units or effects than a world can"),
        }
    }
}

impl std::error::Error for LoadError {}

impl World {
    /// Writes the world in the newest format.
    pub fn save(&self) -> Vec<u8> {
        self.write(&Selection::new(self, |_| true))
    }

    fn write(&self, selection: &Selection) -> Vec<u8> {
        let body = (selection.save(), outline::outline(&self.catalog, selection), selection.additions(true).0);
        seal(&encode(&body, selection))
    }

    /// A hash of the logical state: the same on every platform, and after a save and load.
    ///
    /// A world whose rules use nothing that format 1 lacks hashes as it did in that format. Every chase turns its unit, so
    /// facing counts only where a rule can read it.
    pub fn checksum(&self) -> u64 {
        let selection = &Selection::new(self, |_| true);
        let bytes = match selection.additions(self.catalog.reads_facing) {
            (additions, true) => encode(&(selection.save(), additions), selection),
            (_, false) => encode(&selection.save(), selection),
        };
        xxh64(&bytes, 0)
    }

    /// Makes a world from a save of any format so far, under a catalog that may have been edited since.
    pub fn load(catalog: Arc<Catalog>, bytes: &[u8], level: Level) -> Result<(Self, LoadReport), LoadError> {
        let mut world = Self::new(catalog, 0, level);
        let report = world.fill_from_save(bytes, false)?;
        Ok((world, report))
    }

    /// Gives an empty world the state in a save. With `announces`, the journal tells of each unit as if it were made.
    pub fn fill_from_save(&mut self, bytes: &[u8], announces: bool) -> Result<LoadReport, LoadError> {
        let (save, outline, additions) = decode(bytes)?;
        save.validate(&self.catalog)?;
        (self.state.now, self.state.units_made, self.scratch.dice) = (save.now, save.units_made, Dice::new(save.seed));
        self.scratch.dice.skip(None, save.play_draws);
        save.queued_draws.iter().for_each(|&draw| self.scratch.dice.rig(draw));
        let mut refit = Refit::new(&self.catalog, &outline);
        refit.announces = announces;
        Ok(self.run().restore(&save, &additions, refit))
    }
}

/// Gives the tick at which a save was made, or the reason that it cannot be read.
pub fn tick_of_save(bytes: &[u8]) -> Result<u64, LoadError> {
    Some(decode(bytes)?.0.now).filter(|&now| now <= MAX_TICK).ok_or(LoadError::Damaged)
}

/// Reads a save of any format so far.
fn decode(bytes: &[u8]) -> Result<(format::Save, format::Outline, format::Additions), LoadError> {
    let decoded = match unseal(bytes)? {
        (VERSION, body) => postcard::from_bytes(body),
        (_, body) => postcard::from_bytes(body).map(|save| (save, Default::default(), Default::default())),
    };
    decoded.map_err(|_| LoadError::Damaged)
}

fn encode(data: &impl serde::Serialize, of: &Selection) -> Vec<u8> {
    // Writing plain data to a vector cannot fail.
    postcard::serialize_with_flavor(data, Bytes(Vec::with_capacity(of.size_hint()))).unwrap_or_default()
}

/// This collects what Postcard writes. Most of its pieces are of one byte, and copying those needs no call.
struct Bytes(Vec<u8>);

impl postcard::ser_flavors::Flavor for Bytes {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            &[byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

/// Puts the header and the checksum around a body.
fn seal(body: &[u8]) -> Vec<u8> {
    let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(xxh64(&bytes, 0).to_le_bytes());
    bytes
}

/// Checks a save's frame, and gives its version and its body.
fn unseal(bytes: &[u8]) -> Result<(u16, &[u8]), LoadError> {
    let not_a_save = if MAGIC.starts_with(bytes) { LoadError::CutOff } else { LoadError::NotASave };
    let rest = bytes.strip_prefix(MAGIC).ok_or(not_a_save)?;
    let (version, rest) = rest.split_first_chunk().ok_or(LoadError::CutOff)?;
    let version = u16::from_le_bytes(*version);
    if version > VERSION {
        return Err(LoadError::Newer { version });
    }
    let (length, rest) = rest.split_first_chunk().ok_or(LoadError::CutOff)?;
    let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| LoadError::CutOff)?;
    let (body, checksum) = rest.split_at_checked(length).filter(|(_, end)| end.len() >= 8).ok_or(LoadError::CutOff)?;
    if checksum == xxh64(&bytes[..HEADER_BYTES + length], 0).to_le_bytes() {
        Ok((version, body))
    } else {
        Err(LoadError::Damaged)
    }
}
