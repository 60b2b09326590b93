//! This module runs each call, and turns its error or its panic into a status.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ledger_engine::{Error, LoadError};

use crate::pointers::Text;

/// This says whether a call did what it was asked. Unless it says otherwise, a call that fails has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum LedgerStatus {
    /// It did.
    Ok = 0,
    /// The rules have errors.
    BadRules = 1,
    /// The rules name files that were not given.
    NeedsFiles = 2,
    /// The catalog declares nothing of that kind by that name.
    UnknownName = 3,
    /// The unit has despawned, or was never made.
    NoSuchUnit = 4,
    /// The name or the snapshot belongs to another catalog.
    OtherCatalog = 5,
    /// A number is not finite, or is out of range.
    BadNumber = 6,
    /// Damage, healing and revival need a `damage` line in the catalog.
    NoDamagePool = 7,
    /// The world holds as many units as it can.
    TooManyUnits = 8,
    /// Time cannot go that far.
    EndOfTime = 9,
    /// A value is not of the type that the rules declare.
    WrongType = 10,
    /// The capture and its rules do not fit a link.
    CannotLink = 11,
    /// The bytes do not start as a save does.
    NotASave = 12,
    /// The bytes end before the save does.
    CutOff = 13,
    /// The bytes are not those that were written.
    Damaged = 14,
    /// A later release wrote the save.
    Newer = 15,
    /// The catalog's `rate` is not the one that the save was made under.
    RateChanged = 16,
    /// The save holds more units or effects than the world can.
    TooLarge = 17,
    /// A handle is 0, has been freed, or is of another kind.
    BadHandle = 18,
    /// A pointer is null, a text is not UTF-8, or a number is none of its enum's.
    BadArgument = 19,
    /// The engine met a bug of its own part-way through a call. That world can then only be freed.
    Crashed = 20,
}

/// A failure is a status with its message. It is boxed, so that a success is small.
pub struct Failure(Box<(LedgerStatus, String)>);

/// This is the result of a call.
pub type Result<T> = std::result::Result<T, Failure>;

thread_local! {
    /// This holds the message of this thread's last failure, with its zero byte.
    static LAST_ERROR: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

impl Failure {
    #[cold]
    pub fn new(status: LedgerStatus, message: impl Display) -> Self {
        Self(Box::new((status, message.to_string())))
    }

    /// Makes the failure for a number that is none of an enum's.
    pub fn unknown(what: &str, number: u32) -> Self {
        Self::new(LedgerStatus::BadArgument, format_args!("{number} is no {what}"))
    }

    #[cold]
    fn keep(self) -> LedgerStatus {
        let (status, message) = *self.0;
        // A thread that is ending has nowhere to keep it.
        _ = LAST_ERROR.try_with(|last| last.replace([message.as_bytes(), &[0]].concat()));
        status
    }
}

/// Runs the body of an exported function.
#[inline]
pub fn call(body: impl FnOnce() -> Result<()>) -> LedgerStatus {
    // What a panic leaves half done is behind a lock, which the panic poisons.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => LedgerStatus::Ok,
        Ok(Err(failure)) => failure.keep(),
        Err(_) => Failure::new(LedgerStatus::Crashed, "the engine stopped part-way through the call").keep(),
    }
}

/// Gives the message of this thread's last failed call, for people to read. It is good until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_last_error() -> Text {
    let last =
        LAST_ERROR.try_with(|last| Some(last.borrow()).filter(|last| !last.is_empty()).map(|last| Text::to(&last)));
    last.ok().flatten().unwrap_or(Text::to(b"\0"))
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownName { .. } => LedgerStatus::UnknownName,
            Error::NoSuchUnit(_) => LedgerStatus::NoSuchUnit,
            Error::OtherCatalog => LedgerStatus::OtherCatalog,
            Error::BadNumber => LedgerStatus::BadNumber,
            Error::NoDamagePool => LedgerStatus::NoDamagePool,
            Error::TooManyUnits => LedgerStatus::TooManyUnits,
            Error::EndOfTime => LedgerStatus::EndOfTime,
            Error::WrongType { .. } => LedgerStatus::WrongType,
            Error::CannotLink => LedgerStatus::CannotLink,
            _ => LedgerStatus::BadArgument,
        };
        Self::new(status, error)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let status = match error {
            LoadError::NotASave => LedgerStatus::NotASave,
            LoadError::CutOff => LedgerStatus::CutOff,
            LoadError::Newer { .. } => LedgerStatus::Newer,
            LoadError::RateChanged { .. } => LedgerStatus::RateChanged,
            LoadError::TooLarge => LedgerStatus::TooLarge,
            _ => LedgerStatus::Damaged,
        };
        Self::new(status, error)
    }
}
