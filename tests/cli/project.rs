//! A scratch folder to run `ledger` in.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use assert_cmd::Command;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_ledger");

pub const GUARD: &str = "\
stat MaxHealth
pool Health max MaxHealth
pool Barrier max 30
damage Health
stages Parry Soak

effect Barred
  before Damage of holder at Soak
    absorb into Barrier

effect Parrying
  lasts 0.5s
  before Damage of holder at Parry
    prevent

ability Parry
  apply Parrying to holder

archetype Knight
  base MaxHealth 100
  full Health Barrier
  has Barred
  grants Parry
";

pub const GUARD_PLAY: &str = r#"catalog guard.ledger

play "the barrier goes first"
  make k Knight
  deal 42.5 to k
  expect k.Health = 87.5 from rules: 100 - (42.5 - 30)

play "a parry spares the barrier"
  make k Knight
  act k Parry
  deal 10 to k
  expect refused Prevented
  expect k.Barrier = 30
"#;

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `guard.ledger` and `guard.play`, which pass.
    pub fn guard() -> Self {
        Self::empty().with("guard.ledger", GUARD).with("guard.play", GUARD_PLAY)
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Takes arguments that hold no spaces, as one line.
    pub fn run(&self, line: &str) -> Ran {
        Ran::from(self.command().args(line.split_whitespace()))
    }

    pub fn command(&self) -> Command {
        command_in(self.0.path())
    }

    /// For a test that talks to the process while it runs.
    pub fn process(&self, line: &str) -> std::process::Command {
        let mut process = std::process::Command::new(PROGRAM);
        process.current_dir(self.0.path()).args(line.split_whitespace()).env_remove("CLICOLOR_FORCE");
        process
    }
}

/// Runs `ledger` in the repository's root.
pub fn in_repository(line: &str) -> Ran {
    Ran::from(command_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).args(line.split_whitespace()))
}

fn command_in(folder: &Path) -> Command {
    let mut command = Command::new(PROGRAM);
    // The timeout only turns a hang into a failure.
    command.current_dir(folder).env_remove("CLICOLOR_FORCE").timeout(Duration::from_secs(600));
    command
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{self}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.out.contains(words) || self.err.contains(words), "no `{words}` in\n{self}");
        self
    }

    pub fn last_line(&self) -> &str {
        self.out.lines().last().unwrap_or_default()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, text) in [("stderr", &self.err), ("stdout", &self.out)] {
            if !text.is_empty() {
                write!(f, "--- {name}\n{text}")?;
            }
        }
        write!(f, "--- exit {}", self.code)
    }
}
