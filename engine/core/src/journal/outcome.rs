//! How an action can end, and what can go wrong on the way.

use std::fmt;

use crate::catalog::Refusal;
use crate::number::ArithmeticFault;

/// How an action ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It happened.
    Done,
    /// There was nothing to do, such as removing an effect that is not there.
    Already,
    /// It was turned away.
    Refused(Refusal),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("done"),
            Self::Already => f.write_str("already"),
            Self::Refused(reason) => write!(f, "refused {}", reason.name()),
        }
    }
}

/// Something that the rules could not do. The world stays whole and goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The result was taken as 0.
    DivisionByZero,
    /// The result was taken as 0.
    RootOfNegative,
    /// The result was taken as the nearest number that fits.
    Overflow,
    /// Stats of several units depend on each other; each read as 0.
    StatCycle,
    /// Stat reads nested too deep; the stat read as 0.
    StatsTooDeep,
    /// Bodies nested too deep; the rest of the cause was dropped.
    TooDeep,
    /// One cause did too much work; the rest of it was dropped.
    TooMuchWork,
    /// The world holds as many units as it can; the rest of the cause was dropped.
    TooManyUnits,
    /// The unit or the world holds as many effect instances as it can; the rest of the cause was dropped.
    TooManyInstances,
    /// A power or a logarithm has no value, as `log(0)` has none; the result was taken as 0.
    OutsideDomain,
    /// A list was read outside its members; the result was taken as the empty value.
    OutsideList,
    /// A list would have had more members than it can hold; the rest were left out.
    ListTooLong,
    /// A hit would have had more parts than it can hold; the part was not made.
    TooManyParts,
}

impl From<ArithmeticFault> for Fault {
    fn from(fault: ArithmeticFault) -> Self {
        match fault {
            ArithmeticFault::DivisionByZero => Self::DivisionByZero,
            ArithmeticFault::RootOfNegative => Self::RootOfNegative,
            ArithmeticFault::OutsideDomain => Self::OutsideDomain,
            ArithmeticFault::TooLarge | ArithmeticFault::TooSmall => Self::Overflow,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DivisionByZero => "division by zero",
            Self::RootOfNegative => "the square root of a negative number",
            Self::Overflow => "a number too large to hold",
            Self::OutsideList => "a place outside the list",
            Self::ListTooLong => "a list of more than 65,536 members",
            Self::TooManyParts => "a hit of more than 64 parts",
            Self::StatCycle => "a stat depends on itself through another unit",
            Self::StatsTooDeep => "stat reads nest more than 64 deep",
            Self::TooDeep => "rules set each other off more than 64 deep",
            Self::TooMuchWork => "too much work for one step, command or timer",
            Self::TooManyUnits => "too many units",
            Self::TooManyInstances => "too many effect instances",
            Self::OutsideDomain => "a power or a logarithm that has no value",
        })
    }
}
