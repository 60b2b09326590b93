//! These tests run `ledger play --watch` while its files and folders change.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::project::{GUARD, GUARD_PLAY, Project};
use crate::sheets::{ITEMS, shop};

/// A running `ledger`, which is killed when this is dropped.
struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(command: &mut Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// Waits for a run that prints these words to end. The timeout only turns a hang into a failure.
    #[track_caller]
    fn reports(&self, words: &str) {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(60)).ok());
        assert!(
            lines.any(|line| line.contains(words)) && lines.any(|line| line.starts_with("watching")),
            "no `{words}`"
        );
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn project() -> Project {
    let project = Project::empty();
    write_files(&project);
    project
}

fn write_files(project: &Project) {
    project.write("game/rules/guard.ledger", GUARD);
    project.write("game/plays/guard.play", GUARD_PLAY.replace("guard.ledger", "../rules/guard.ledger"));
}

/// Saves the rules as editors do: a new file takes the old one's place.
fn save_rules(project: &Project, text: &str) {
    project.write("game/rules/draft", text);
    fs::rename(project.path("game/rules/draft"), project.path("game/rules/guard.ledger")).unwrap();
}

#[test]
fn it_runs_again_when_a_catalog_in_another_folder_is_saved() {
    let project = project();
    let watching = Watching::start(&mut project.process("play game/plays --watch"));
    watching.reports("✓ 2 plays");
    save_rules(&project, &GUARD.replace("max 30", "max 31"));
    watching.reports("✗ 2 plays");
    save_rules(&project, GUARD);
    watching.reports("✓ 2 plays");
}

/// Windows does not let a process's current folder be deleted.
#[cfg(unix)]
#[test]
fn it_goes_on_after_a_folder_is_deleted_or_moved_and_made_again() {
    for (current, given, gone) in [
        (".", "game", "game"),
        (".", "game/plays/guard.play", "game"),
        (".", "game/plays", "game/rules"),
        ("game/plays", ".", "game/rules"),
        ("game", ".", "game"),
    ] {
        let project = project();
        let watching =
            Watching::start(project.process(&format!("play {given} --watch")).current_dir(project.path(current)));
        watching.reports("✓ 2 plays");
        fs::remove_dir_all(project.path(gone)).unwrap();
        watching.reports("error");
        write_files(&project);
        watching.reports("✓ 2 plays");
        save_rules(&project, &GUARD.replace("max 30", "max 31"));
        watching.reports("✗ 2 plays");

        fs::rename(project.path("game/rules"), project.path("old")).unwrap();
        write_files(&project);
        watching.reports("✓ 2 plays");
        save_rules(&project, &GUARD.replace("max 30", "max 31"));
        watching.reports("✗ 2 plays");
    }
}

#[test]
fn it_runs_again_when_a_sheet_is_saved() {
    let project = shop();
    let watching = Watching::start(&mut project.process("play rules --watch"));
    watching.reports("✓ 1 play");
    project.write("data/draft", ITEMS.replace("1,5", "2"));
    fs::rename(project.path("data/draft"), project.path("data/items.csv")).unwrap();
    watching.reports("✗ 1 play");
}
