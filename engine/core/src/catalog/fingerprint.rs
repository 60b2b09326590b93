//! Hashes the text of a catalog, so that two peers can tell whether they run the same rules.

use xxhash_rust::xxh64::Xxh64;

use super::Catalog;
use crate::syntax::sheet::is_sheet;
use crate::syntax::token::{self, TokenKind};

impl Catalog {
    /// Gives a hash of every word of the rules and every line of their sheets, in catalog order. Comments, blank lines,
    /// line endings, the width of indents and the folder that the files are in do not count.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh64::new(0);
        for (_, source) in self.sources.iter() {
            if is_sheet(&source.path) {
                hash_sheet(&mut hash, &source.text);
            } else {
                hash_rules(&mut hash, &source.text);
            }
            hash.update(&[0xff]);
        }
        hash.digest()
    }
}

fn hash_sheet(hash: &mut Xxh64, text: &str) {
    for line in token::lines(text.trim_end()) {
        hash.update(text[line].as_bytes());
        hash.update(b"\n");
    }
}

fn hash_rules(hash: &mut Xxh64, text: &str) {
    let mut indents: Vec<usize> = Vec::new();
    for line in token::lines(text) {
        let mut tokens = token::tokens(text, line.clone()).filter(|token| token.kind != TokenKind::Comment).peekable();
        let Some(first) = tokens.peek() else { continue };
        let indent = text[line.start..first.start as usize].chars().filter(|&c| !token::has_no_width(c)).count();
        indents.truncate(indents.partition_point(|&outer| outer < indent));
        indents.push(indent);
        hash.update(&(indents.len() as u32).to_le_bytes());
        let mut last_end = 0;
        for token in tokens {
            // `list[1]` reads a member, and `list [1]` is two things.
            hash.update(if token.word == "[" && token.start == last_end { b"\x01" } else { b"\x00" });
            hash.update(token.word.as_bytes());
            last_end = token.end;
        }
        hash.update(b"\n");
    }
}
