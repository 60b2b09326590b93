//! This module writes to standard output and standard error. Styles reach only a terminal, and a closed pipe is no
//! error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// An `Output` writes to standard output. Once the pipe is closed it drops what it is given, so that the command still
/// ends with its own exit code.
pub struct Output {
    stream: BufWriter<Box<dyn Write + Send>>,
    state: io::Result<()>,
}

impl Output {
    /// Opens the output for people: styles are kept on a terminal, and dropped elsewhere.
    pub fn styled() -> Self {
        Self { stream: BufWriter::new(Box::new(anstream::stdout())), state: Ok(()) }
    }

    /// Opens the output for programs: every byte goes out as it is.
    pub fn raw() -> Self {
        Self { stream: BufWriter::new(Box::new(io::stdout())), state: Ok(()) }
    }

    pub fn line(&mut self, text: impl Display) {
        self.attempt(|stream| writeln!(stream, "{text}"));
    }

    /// Sends what has been written so far.
    pub fn show(&mut self) {
        self.attempt(|stream| stream.flush());
    }

    pub fn is_closed(&self) -> bool {
        self.state.is_err()
    }

    pub fn finish(mut self) -> Result<()> {
        self.show();
        match self.state {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            state => state.context("cannot write the output"),
        }
    }

    /// Writes, unless an earlier write has failed.
    fn attempt(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.state.is_ok() {
            self.state = write(&mut self.stream);
        }
    }
}

/// Writes a command's whole output, for people.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = Output::styled();
    output.line(text);
    output.finish()
}

/// Writes a command's whole output, for programs.
pub fn print_raw(text: impl Display) -> Result<()> {
    let mut output = Output::raw();
    output.line(text);
    output.finish()
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut output = Output::raw();
    output.attempt(|stream| Ok(serde_json::to_writer_pretty(stream, value)?));
    output.line("");
    output.finish()
}

/// Writes a line to standard error.
pub fn aside(text: impl Display) {
    // With standard error closed there is no one left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn error(text: impl AsRef<str>) {
    aside(format_args!("{BAD}error{BAD:#}: {}", printable(text.as_ref())));
}

/// Replaces the characters of a user's text that could control a terminal or break an XML file.
pub fn printable(text: &str) -> String {
    let visible = |letter: char| match letter {
        _ if letter.is_whitespace() => ' ',
        '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(visible).collect()
}

/// Puts `✓` or `✗` before a text.
pub fn marked(passed: bool, text: impl Display) -> String {
    if passed { format!("{GOOD}✓{GOOD:#} {text}") } else { format!("{BAD}✗{BAD:#} {text}") }
}

/// Writes a count with its noun, as in `1 play` and `2 plays`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
