//! This module runs other programs, and says what it is doing.

use std::fmt::Display;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Says what is about to happen.
pub fn announce(what: impl Display) {
    eprintln!("==> {what}");
}

/// `Run` adds to a command the two ways to run it. Each fails if the program does.
pub trait Run {
    /// Shows the command and runs it to a successful end.
    fn run(&mut self) -> Result<()>;

    /// Runs the command without showing it, and returns what it printed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let line = command_line(self);
        eprintln!("  $ {line}");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = command_line(self);
        let output = self.stdin(Stdio::null()).output().with_context(|| format!("cannot start `{line}`"))?;
        let complaint = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{line}` failed ({})\n{complaint}", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn command_line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    let words: Vec<_> = std::iter::once(program).chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}
