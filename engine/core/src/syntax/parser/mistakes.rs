//! This module names the cause of a syntax error, where a likely one can be seen.

use super::Parser;
use super::expressions::Level;
use super::literals::{remainder, unit_meant};
use crate::syntax::keywords::{self, Group, Keyword};
use crate::syntax::spelling::{closest, keyword_for};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::tree::{Expr, ExprKind, Side};
use crate::syntax::{Diagnostic, Expected, Role};

impl Parser<'_> {
    /// Reads the keyword that starts a line. A misspelt one is reported and read as meant, so that its block is not
    /// lost.
    pub(super) fn head(&mut self, groups: &[&[&'static Group]]) -> Option<&'static str> {
        let groups = || groups.iter().copied().flatten();
        let all_keywords = || groups().flat_map(|group| group.keywords);
        let find = |word| groups().find_map(|group| group.find(word));
        if self.at_cursor() {
            all_keywords().for_each(|keyword| self.offer(Expected::Head(keyword)));
        }
        let token = self.peek();
        if token.kind != TokenKind::Name || self.has_too_many_errors() && find(token.word).is_none() {
            self.expected("a keyword");
            return None;
        }
        let keyword = find(token.word).or_else(|| {
            let synonym = keyword_for(token.word).filter(|&keyword| find(keyword).is_some());
            if synonym.is_none()
                && let Some(error) = self.misplaced(token)
            {
                self.fail(error);
                return None;
            }
            let words: Vec<_> = all_keywords().map(Keyword::word).collect();
            let error = Diagnostic::error(self.span_of(token), format!("no line here starts with `{}`", token.word));
            match synonym.or_else(|| closest(token.word, &words)).filter(|_| !matches!(self.ahead(1).word, "=" | ".")) {
                Some(meant) if meant.eq_ignore_ascii_case(token.word) => {
                    self.report(self.wrong_case(token, meant));
                    find(meant)
                }
                Some(meant) => {
                    self.report(error.suggest(meant));
                    self.line.is_guess = true;
                    find(meant)
                }
                None if words.contains(&"do") && matches!(self.ahead(1).word, "(" | "") => {
                    let error = error.hint(format!("if it is an `action`, write `do {}`", token.word));
                    self.fail(error.fix("Add `do`", self.span(token.start, token.start), "do "));
                    None
                }
                None => {
                    self.fail(error.hint(self.how_to_start(&words)));
                    None
                }
            }
        })?;
        self.take(Role::Head(keyword));
        self.line.form = Some(keyword.form);
        Some(keyword.word())
    }

    /// Reports a keyword that is in the table but has no arm in the parser. A test sees to it that there is none.
    pub(super) fn unread_keyword<T>(&mut self, head: &str) -> Option<T> {
        self.fail(Diagnostic::error(self.line_span(self.next_line - 1), format!("`{head}` cannot be read here")));
        None
    }

    /// Says what a line that starts with no keyword seems to be after, in the words of this place.
    fn how_to_start(&self, keywords: &[&str]) -> String {
        let [name, next, field] = [0, 1, 2].map(|distance| self.ahead(distance).word);
        match next {
            "." if keywords.contains(&"set") => format!("change it with `set {field} VALUE on {name}`, or `add`"),
            "." if keywords.contains(&"stack") => format!("a modifier starts with the stat's bare name, `{field}`"),
            "=" if keywords.contains(&"set") => {
                format!("name a value with `let {name} = ...`, or change it with `set {name} ...`")
            }
            _ if keywords.contains(&"base") && (next == "=" || self.ahead(1).kind == TokenKind::Number) => {
                format!("give a stat its value with `base {name} VALUE`")
            }
            _ if keywords.contains(&"stack") && self.ahead(1).kind == TokenKind::Number => {
                format!("a modifier has the form `{}`", keywords::MODIFIER)
            }
            _ => format!("a line here starts with one of: {}", keywords.join(", ")),
        }
    }

    /// Gives the error for a keyword of another place.
    fn misplaced(&mut self, token: Token) -> Option<Diagnostic> {
        // A body is the likelier home of a word that has several.
        let in_body = !self.actions.is_empty();
        let groups = keywords::ALL.iter().filter(|group| !std::ptr::eq(**group, &keywords::ABILITY_MODIFIERS));
        let mut homes = groups.filter(|group| group.find(token.word).is_some());
        let home = if in_body { homes.next_back() } else { homes.next() }?;
        let is_for_margin =
            [&keywords::DECLARATIONS, &keywords::PLAY_FILE].iter().any(|group| std::ptr::eq(*group, *home));
        let (span, belongs) = (self.span_of(token), format!("`{}` belongs {}", token.word, home.place));
        self.layout_errors += 1;
        Some(if self.heads.is_empty() && !is_for_margin {
            self.lost_indentation(token).hint(belongs)
        } else if token.word == "wait" && self.actions.iter().any(|group| group.find("advance").is_some()) {
            Diagnostic::error(span, belongs).suggest("advance")
        } else if is_for_margin && !self.heads.is_empty() {
            let margin = self.span(self.lines[self.next_line - 1].margin, token.start);
            Diagnostic::error(span, belongs).fix("Move it to the margin", margin, "")
        } else {
            Diagnostic::error(span, belongs)
        })
    }

    /// Reports `add 1 to Combo` or `set Combo to 0`, as English has it. Returns whether it gave up on the line.
    pub(super) fn refuse_sentence(&mut self, head: &str) -> bool {
        let tokens = &self.line.tokens[self.line.at..];
        let end = tokens.iter().position(|token| matches!(token.word, "on" | "from")).unwrap_or(tokens.len());
        let Some(to) = tokens[..end].iter().position(|token| token.word == "to") else { return false };
        let (before, after) = (&tokens[..to], &tokens[to + 1..end]);
        let (field, value) = if head == "add" { (after, before) } else { (before, after) };
        let (Some(first), Some(last), Some(start), Some(end)) =
            (value.first(), value.last(), before.first(), after.last())
        else {
            return false;
        };
        // `to` may be the name of a value, but then no number or lone name follows it.
        let is_sentence = after[0].kind == TokenKind::Number
            || (after[0].kind == TokenKind::Name && after.get(1).is_none_or(|next| next.word == "."));
        let value = self.written(self.span(first.start, last.end));
        let meant = match field {
            [name] if is_sentence => format!("{} {value}", name.word),
            [unit, dot, name] if is_sentence && dot.word == "." => format!("{} {value} on {}", name.word, unit.word),
            _ => return false,
        };
        let message = format!("`{head}` takes a name and then a value, with no `to`");
        self.fail(Diagnostic::error(self.span(start.start, end.end), message).suggest(&meant));
        true
    }

    /// Reports `a % b`, if the `%` comes next.
    pub(super) fn refuse_remainder(&mut self, left: &Expr) {
        let (sign, next) = (self.peek(), self.ahead(1));
        // After a number and before a word, it is likelier to be a percentage with a stray space.
        let could_be_percentage = matches!(*left.kind, ExprKind::Number(_)) && next.kind == TokenKind::Name;
        if sign.word == "%"
            && !could_be_percentage
            && (matches!(next.kind, TokenKind::Number | TokenKind::Name) || next.word == "(")
        {
            self.take(Role::Invalid);
            let right = self.expr_at(Level::Power);
            self.fail(remainder(left.span.to(right.span), self.written(left.span), self.written(right.span)));
        }
    }

    /// Reports `random 1 enemies`, if it comes next.
    pub(super) fn refuse_random_selector(&mut self) {
        let [word, count, side] = [0, 1, 2].map(|distance| self.ahead(distance));
        if word.word != "random" || count.kind != TokenKind::Number || !Side::ALL.iter().any(|it| it.0 == side.word) {
            return;
        }
        self.take(Role::Invalid);
        self.take(Role::Number);
        let group = self.expr_at(Level::Field).span;
        let meant = match (count.word, self.written(group)) {
            ("1", group) => format!("choose({group})"),
            (count, group) => format!("first({count}, shuffled({group}))"),
        };
        let error = Diagnostic::error(self.span(word.start, group.end), "units are picked at random by a function");
        self.fail(error.suggest(&meant));
    }

    pub(super) fn lost_indentation(&mut self, token: Token) -> Diagnostic {
        self.line.lost_indentation = true;
        let error = Diagnostic::error(self.span_of(token), "this line has lost its indentation");
        error.fix("Indent this line", self.span(token.start, token.start), self.indent_unit())
    }

    pub(super) fn wrong_case(&self, token: Token, keyword: &str) -> Diagnostic {
        let message = format!("`{}` is in the wrong case: keywords are lower case", token.word);
        Diagnostic::error(self.span_of(token), message).suggest(keyword)
    }

    /// Gives up on the line, because what comes next is not what its form needs.
    pub(super) fn expected(&mut self, what: &str) {
        if self.line.failed || self.line.is_guess || self.has_too_many_errors() {
            self.line.failed = true;
            return;
        }
        let token = self.peek();
        let error = self.stray_character(token).or_else(|| self.misspelt_keyword()).unwrap_or_else(|| {
            let message = match token.kind {
                TokenKind::End => format!("expected {what}, but the line ends"),
                _ => format!("expected {what}, found `{}`", shortened(self.written(self.span_of(token)))),
            };
            let error = Diagnostic::error(self.span_of(token), message);
            match self.line.form {
                _ if token.kind == TokenKind::End && self.has_open_bracket() => error
                    .hint("a bracket is still open; a line that goes on inside it is indented further than this one"),
                Some(form) => error.hint(format!("the form is `{form}`")),
                None => error,
            }
        });
        self.fail(error);
    }

    fn has_open_bracket(&self) -> bool {
        let count =
            |brackets: [&str; 2]| self.line.tokens.iter().filter(|token| brackets.contains(&token.word)).count();
        count(["(", "["]) > count([")", "]"])
    }

    /// Gives the error for a token that is a habit from another language or locale, or no token at all.
    fn stray_character(&self, token: Token) -> Option<Diagnostic> {
        let span = self.span_of(token);
        let error = |message: &str| Some(Diagnostic::error(span, message));
        let previous = self.line.at.checked_sub(1).map(|at| self.line.tokens[at]);
        let number = previous.filter(|previous| previous.kind == TokenKind::Number);
        match (token.word, number) {
            _ if token.kind == TokenKind::UnclosedText => error("this text has no closing quote"),
            (word, Some(number)) if let Some(unit) = unit_meant(word) => {
                let error = Diagnostic::error(self.span(number.start, token.end), "a unit is joined to its number");
                Some(error.suggest(&format!("{}{unit}", number.word)))
            }
            (",", Some(_))
                if self.line.form.is_some_and(|form| form.contains("PLACE"))
                    && self.ahead(1).kind != TokenKind::Name =>
            {
                error("a place is written `point(x, y)`")
            }
            (digits, Some(_))
                if token.kind == TokenKind::Number && digits.bytes().take_while(u8::is_ascii_digit).count() == 3 =>
            {
                error("a number has no thousands separator")
            }
            ("'" | "‘" | "’" | "`", _) => error("text goes in double quotes"),
            ("!", _) => Some(error("`!` is written `not`")?.fix("Change to `not`", span, "not ")),
            ("/", _) if matches!(self.ahead(1).word, "/" | "*") => error("a comment starts with `#`"),
            (":" | ";", _) if self.ahead(1).kind == TokenKind::End => {
                Some(error(&format!("a line does not end in `{}`", token.word))?.fix("Remove it", span, ""))
            }
            ("[", _) if previous.is_some_and(|it| it.kind == TokenKind::Name && it.end < token.start) => {
                let space = self.span(previous?.end, token.start);
                Some(error("no space comes before the `[` of an index")?.fix("Remove the space", space, ""))
            }
            ("{" | "}", _) => error("a block is made by indenting, without braces"),
            (".", _) if self.ahead(1).kind == TokenKind::Number && self.is_joined(1) => {
                let error =
                    Diagnostic::error(self.span(token.start, self.ahead(1).end), "a number starts with a digit");
                Some(error.suggest(&format!("0.{}", self.ahead(1).word)))
            }
            _ if token.kind == TokenKind::Unknown => {
                let character = token.word.chars().next()?;
                let code = u32::from(character);
                error(&format!("unexpected character `{}` (U+{code:04X})", character.escape_debug()))
            }
            _ => None,
        }
    }

    /// Gives the error for a keyword that could have stood here or earlier, but is miscased, misspelt or out of order.
    fn misspelt_keyword(&self) -> Option<Diagnostic> {
        let (line, here) = (&self.line, self.peek());
        let miscased = line.tried.iter().rev().find_map(|&(at, keyword)| {
            let token = *line.tokens.get(at)?;
            keyword.eq_ignore_ascii_case(token.word).then(|| self.wrong_case(token, keyword))
        });
        if miscased.is_some() || here.kind != TokenKind::Name {
            return miscased;
        }
        let error = |message| Diagnostic::error(self.span_of(here), message);
        let is_clause = |form: &&str| form.split([' ', '[', ']']).skip(1).any(|word| word == here.word);
        if let Some(form) = line.form.filter(is_clause)
            && line.tried.iter().any(|&(_, keyword)| keyword == here.word)
        {
            return Some(
                error(format!("`{}` comes earlier in the line", here.word)).hint(format!("the form is `{form}`")),
            );
        }
        let possible: Vec<_> =
            line.tried.iter().filter(|(at, _)| *at == line.at).map(|(_, keyword)| *keyword).collect();
        closest(here.word, &possible).map(|meant| error(format!("unexpected `{}`", here.word)).suggest(meant))
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    }
}
