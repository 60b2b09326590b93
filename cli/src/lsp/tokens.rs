//! This module colours text with semantic tokens, so that an editor needs no grammar of its own.

use ledger_core::syntax::{FileKind, Source, TokenClass, highlight};
use lsp_types::{CompletionItemKind, SemanticToken};

use super::convert;

/// Standard types only, since every theme has colours for those.
pub const TYPES: [&str; 14] = [
    "keyword",
    "parameter",
    "function",
    "number",
    "string",
    "comment",
    "operator",
    "enumMember",
    "namespace",
    "struct",
    "method",
    "class",
    "event",
    "property",
];

/// Lists a file's tokens, each placed relative to the one before, as the protocol asks.
pub fn semantic_tokens(source: &Source, kind: FileKind) -> Vec<SemanticToken> {
    let (mut tokens, mut previous_line, mut previous_start) = (Vec::new(), 1, 0);
    for token in highlight(&source.text, kind) {
        let Some(token_type) = TYPES.iter().position(|name| Some(*name) == token_type(token.class)) else { continue };
        let line = source.line(token.start);
        let from = if line == previous_line { previous_start } else { source.line_start(line).unwrap_or(0) };
        tokens.push(SemanticToken {
            delta_line: line - previous_line,
            delta_start: convert::units(source, from, token.start),
            length: convert::units(source, token.start, token.end),
            token_type: token_type as u32,
            token_modifiers_bitset: 0,
        });
        (previous_line, previous_start) = (line, token.start);
    }
    tokens
}

fn token_type(class: TokenClass) -> Option<&'static str> {
    Some(match class {
        TokenClass::Keyword => "keyword",
        TokenClass::Builtin => "parameter",
        TokenClass::Function => "function",
        TokenClass::Number => "number",
        TokenClass::Text => "string",
        TokenClass::Comment | TokenClass::Note => "comment",
        TokenClass::Operator => "operator",
        TokenClass::Tag => "enumMember",
        TokenClass::Stage => "namespace",
        TokenClass::Effect => "struct",
        TokenClass::Ability | TokenClass::Behaviour => "method",
        TokenClass::Archetype => "class",
        TokenClass::Event => "event",
        TokenClass::Field => "property",
        TokenClass::Variable | TokenClass::Punctuation | TokenClass::Invalid => return None,
    })
}

pub fn completion_kind(class: TokenClass) -> CompletionItemKind {
    match class {
        TokenClass::Function => CompletionItemKind::FUNCTION,
        TokenClass::Text => CompletionItemKind::FILE,
        TokenClass::Tag | TokenClass::Stage => CompletionItemKind::ENUM_MEMBER,
        TokenClass::Effect => CompletionItemKind::STRUCT,
        TokenClass::Ability | TokenClass::Behaviour => CompletionItemKind::METHOD,
        TokenClass::Archetype => CompletionItemKind::CLASS,
        TokenClass::Event => CompletionItemKind::EVENT,
        TokenClass::Field => CompletionItemKind::PROPERTY,
        TokenClass::Variable | TokenClass::Builtin => CompletionItemKind::VARIABLE,
        _ => CompletionItemKind::KEYWORD,
    }
}
