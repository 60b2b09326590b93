//! This is the syntax tree. A broken line is still in it, with empty names and missing expressions where the text gave
//! out.

mod action;
mod expression;
mod search;

use std::sync::Arc;

pub use action::{Action, Branch, EventQuery, Expectation, Grid, Hit, Part, Solve, Values, Which};
pub use expression::{Builtin, Expr, ExprKind, Operator, Path, Question, Selector, Side, TimeUnit};
pub use search::{Search, SearchLine};

use super::Span;
use super::sheet::Cell;

/// This is a line, with the block that it heads.
#[derive(Debug)]
pub struct SyntaxLine<T> {
    /// This is the line alone, without its indentation, comment or block.
    pub span: Span,
    /// This says how many tokens it has, with its block: the measure of what a copy costs.
    pub tokens: u32,
    pub kind: T,
}

/// A block is the lines of a body.
pub type Block = Vec<SyntaxLine<Action>>;

/// This is a name, a dotted tag, a path or a text. It is empty if it is missing.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A declaration is a line at the margin.
#[derive(Debug)]
pub enum Declaration {
    Rate(Expr),
    Include(Name),
    Const(Binding),
    Stat {
        name: Name,
        base: Option<Expr>,
        min: Option<Expr>,
        max: Option<Expr>,
    },
    Pool {
        name: Name,
        min: Option<Expr>,
        max: Expr,
        whole: bool,
        keeps_ratio: bool,
    },
    Damage(Name),
    Stages(Vec<Name>),
    Tags(Vec<Name>),
    Link(Name),
    Allegiance(Name),
    Field(TypedName),
    Event {
        name: Name,
        values: Vec<TypedName>,
    },
    /// This and an action are shared, since each call of them is lowered from their text.
    Formula(Arc<Routine<FormulaBody>>),
    Action(Arc<Routine<Block>>),
    Table {
        name: Name,
        columns: Vec<TypedName>,
        cells: Cells,
    },
    Matrix {
        name: Name,
        arguments: Vec<TypeName>,
        default: Expr,
        cells: Cells,
    },
    Archetype(Definition<ArchetypeLine>),
    Effect(Definition<EffectLine>),
    Ability(Definition<AbilityLine>),
    Behaviour(Definition<BehaviourLine>),
    Catalog(Name),
    Setup(Block),
    Search(Search),
    Play {
        title: String,
        body: Block,
    },
    Trial {
        title: String,
        runs: Expr,
        seed: Option<Expr>,
        body: Block,
    },
}

/// A definition is an archetype, an effect, an ability or a behaviour, with its lines.
#[derive(Debug)]
pub struct Definition<T> {
    /// With `each`, this is the name of the row.
    pub name: Name,
    pub each: Option<Each>,
    pub parent: Option<Name>,
    pub lines: Vec<SyntaxLine<T>>,
}

/// This says for which rows an `each` declares.
#[derive(Debug)]
pub struct Each {
    pub table: Name,
    pub filter: Option<Expr>,
}

/// This is `NAME [: TYPE] [= DEFAULT]`.
#[derive(Debug)]
pub struct TypedName {
    pub name: Name,
    pub written_type: Option<TypeName>,
    pub default: Option<Expr>,
}

/// This is a type as written: a word, perhaps after `list of`.
#[derive(Debug)]
pub struct TypeName {
    pub is_list: bool,
    pub name: Name,
}

/// A routine is a formula or an action.
#[derive(Debug)]
pub struct Routine<B> {
    pub name: Name,
    pub parameters: Vec<TypedName>,
    pub body: B,
    /// This says how many tokens its body has: the measure of what a call copies.
    pub tokens: u32,
}

/// This is a formula's `let` lines and its expression.
#[derive(Debug)]
pub struct FormulaBody {
    pub lets: Vec<Binding>,
    pub result: Expr,
}

/// This says where the cells of a table or a matrix are.
#[derive(Debug)]
pub enum Cells {
    InPlace(Vec<Vec<Cell>>),
    /// This is the path of a sheet.
    Sheet(Name),
}

/// This is a piece of a `says` text.
#[derive(Debug)]
pub enum Piece {
    Text(String),
    Value { value: Expr, is_percentage: bool },
}

/// This is `NAME = VALUE`. Only a `let` and a `const` may give a type.
#[derive(Debug)]
pub struct Binding {
    pub name: Name,
    pub written_type: Option<TypeName>,
    pub value: Expr,
}

/// This is a line of an archetype.
#[derive(Debug)]
pub enum ArchetypeLine {
    Tags(Vec<Path>),
    Says(Vec<Piece>),
    Base(Binding),
    Full(Vec<Name>),
    Has(Vec<Path>),
    Grants(Vec<Path>),
    Runs(Path),
    Body(Expr),
}

/// This is a line directly in an effect.
#[derive(Debug)]
pub enum EffectLine {
    Tags(Vec<Path>),
    Says(Vec<Piece>),
    Stack { policy: Policy, max: Option<Expr>, per_source: bool },
    Lasts(Expr),
    Let(Binding),
    Modifier(Box<Modifier>),
    Blocks(Box<Filter>),
    Grants(Vec<Path>),
    Persists,
    Pauses,
    Every { period: Expr, restart: bool, body: Block },
    Start(Block),
    Expire(Block),
    End(Block),
    Rule { is_before: bool, filter: Box<Filter>, body: Block },
}

/// A policy says what applying an effect again does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Refresh,
    Ignore,
    Add,
    Extend,
    Separate,
}

/// A modifier is a line by which an effect changes a stat, or the costs or cooldowns of abilities.
#[derive(Debug)]
pub struct Modifier {
    /// This is the line's first word: a stat, `cooldown` or `cost`.
    pub subject: Name,
    /// This is the pool after `cost`.
    pub pool: Option<Name>,
    pub operation: Operation,
    pub value: Expr,
    pub strongest: Option<Path>,
    /// This and the next two pick the abilities that it changes.
    pub ability: Option<Path>,
    pub having: Vec<Path>,
    pub lacking: Vec<Path>,
    pub when: Option<Expr>,
}

/// This says how a modifier changes its stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Increase,
    Reduce,
    Multiply,
    Override,
}

/// A filter says which events a rule or a `blocks` line meets.
#[derive(Debug)]
pub struct Filter {
    pub event: Name,
    pub subject: Option<Path>,
    /// The line says `by`, not `of`.
    pub is_by: bool,
    /// This is absent for `holder`.
    pub side: Option<Side>,
    pub within: Option<Expr>,
    pub having: Vec<Path>,
    pub lacking: Vec<Path>,
    pub stage: Option<Name>,
    /// This is the word `again`, and its count. The two may turn out to be the last of the tags.
    pub again: Option<(Path, Expr)>,
    pub when: Option<Expr>,
}

/// This is a line directly in an ability.
#[derive(Debug)]
pub enum AbilityLine {
    Tags(Vec<Path>),
    Says(Vec<Piece>),
    TargetUnits { up_to: bool, count: Expr, dead: bool, side: Side, within: Option<Expr>, filter: Option<Expr> },
    TargetPoint { within: Option<Expr> },
    Cost(Binding),
    Cooldown(Expr),
    Charges(Expr),
    Requires { condition: Expr, text: Option<String> },
    End(Block),
    Action(Action),
}

/// This is a line of a behaviour: an action, and when to try it.
#[derive(Debug)]
pub struct BehaviourLine {
    pub action: Action,
    pub when: Option<Expr>,
}
