//! These types hold a search, as written.

use super::{Action, Block, Expr, SyntaxLine};

/// This is a `search` line, with its block.
#[derive(Debug)]
pub struct Search {
    pub title: String,
    pub tries: Option<Expr>,
    pub lines: Vec<SyntaxLine<SearchLine>>,
}

/// This is a line directly in a search. The checker sees to their order.
#[derive(Debug)]
pub enum SearchLine {
    Step(Action),
    Moves { depth: Expr, condition: Option<Expr>, body: Block },
    Seek { is_highest: bool, value: Expr },
}
