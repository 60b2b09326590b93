//! These types hold what the parser learns about each token, for highlighting, formatting and completion.

use super::Span;
use super::keywords::Keyword;

/// A mark is a token, with what it does where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub span: Span,
    pub role: Role,
}

/// A role is what a token does in its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// This is the keyword that starts a line.
    Head(&'static Keyword),
    Keyword,
    /// This is a word that is a value, such as `holder`.
    Builtin,
    Function,
    Name(NameKind),
    Number,
    Text,
    /// This is a stretch of a `says` text outside its expressions, with the quotes and braces that bound it.
    Template,
    /// This is a cell of a table or a matrix that is written in place.
    Cell,
    Path,
    Comment,
    Note,
    Operator,
    /// This is the minus of a negation.
    Prefix,
    Punctuation,
    Invalid,
}

/// This says what a name must be, going by its place alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Tag,
    Stage,
    Effect,
    Ability,
    Archetype,
    Behaviour,
    Event,
    Stat,
    Pool,
    Link,
    Action,
    Table,
    /// This follows the colon of a typed name.
    Type,
    /// This stands after a dot, or after the `with` of a `make`.
    Field,
    /// This is a constant or a `let`.
    Variable,
    /// This is a pool, a stat, a link, a field or a `let`.
    Settable,
    /// This is a `let` of the effect being applied, or a value of the event being raised.
    Argument,
    /// This says why an action was refused.
    Reason,
    /// This is declared nowhere, as a cue's values are.
    Free,
}

/// This is something that may stand at the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// This is a line that starts with this keyword.
    Head(&'static Keyword),
    Keyword(&'static str),
    Name(NameKind),
    Value,
    Path,
}

impl NameKind {
    /// Names the kind for a message, with its article.
    pub fn described(self) -> &'static str {
        match self {
            Self::Tag => "a tag",
            Self::Stage => "a stage",
            Self::Effect => "an effect",
            Self::Ability => "an ability",
            Self::Archetype => "an archetype",
            Self::Behaviour => "a behaviour",
            Self::Event => "an event",
            Self::Stat => "a stat",
            Self::Pool => "a pool",
            Self::Link => "a link",
            Self::Action => "an action",
            Self::Table => "a table",
            Self::Type => "a type",
            Self::Field => "a stat, pool, link or field",
            Self::Settable => "a stat, pool, link or `let`",
            Self::Reason => "a reason",
            Self::Variable | Self::Argument | Self::Free => "a name",
        }
    }
}
