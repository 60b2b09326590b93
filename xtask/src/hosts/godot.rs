//! This module packages and tests the Godot addon, and sets up the example game.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{TEST_FILES, VERSION, check_duel, example, files, libraries, packages_folder};
use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace;

const GAME: &str = "examples/godot";
const GAME_RULES: &str = "content/slices/shooter";

pub fn package(tools: &Tools) -> Result<PathBuf> {
    let natives = libraries::build(tools, "ledger-godot", "ledger_godot")?;
    let scratch = tempfile::tempdir()?;
    let addon = scratch.path().join("addons/ledger");
    files::copy("bindings/godot/addon", &addon)?;
    files::copy(natives, addon.join("bin"))?;
    files::add_notices(&addon, "godot.md")?;
    let archive = packages_folder(tools)?.join(format!("ledger-godot-{VERSION}.zip"));
    files::zip(scratch.path(), &archive)?;

    let game = workspace::root().join(GAME);
    // An open editor has the old library mapped, so that is unlinked rather than written over.
    _ = fs::remove_dir_all(game.join("addons/ledger/bin"));
    files::unzip(&archive, &game)?;
    files::copy(GAME_RULES, game.join("rules"))?;
    Ok(archive)
}

pub fn test(tools: &Tools, package: &Path) -> Result<()> {
    announce("Testing the Godot addon in an empty project");
    let project = Project::new(tools, package, "tests/hosts/godot", |folder| {
        files::copy_into(folder, &TEST_FILES)?;
        Ok(fs::write(folder.join("duel.gd"), example("godot.md", "gdscript")?)?)
    })?;
    let duel = project.run(&["duel.tscn", "--fixed-fps", "60"])?;
    // An empty line ends what Godot says of itself.
    check_duel(tools, "GDScript", duel.split_once("\n\n").map_or(&duel, |(_, printed)| printed))?;
    passes(&project.run(&[])?)?;
    passes(&project.run_exported(&[])?)?;
    errors_name_their_lines(&project)?;

    announce("Testing the example game");
    let game = Project::new(tools, package, GAME, |folder| {
        files::copy_into(folder, &["tests/hosts/godot_game.gd", "tests/hosts/godot/export_presets.cfg"])
    })?;
    fs::write(
        game.folder.path().join("project.godot"),
        fs::read_to_string(workspace::root().join(GAME).join("project.godot"))?
            + "\n[autoload]\nTest=\"*res://godot_game.gd\"\n",
    )?;
    passes(&game.run(&["--fixed-fps", "60"])?)?;
    passes(&game.run_exported(&["--fixed-fps", "60"])?)
}

/// Checks that the editor reports a mistake in an included file, and reports nothing else.
fn errors_name_their_lines(project: &Project) -> Result<()> {
    let file = project.folder.path().join("rules/parts/units.ledger");
    fs::write(&file, format!("stat Broken = Missing\n{}", fs::read_to_string(&file)?))?;
    let printed = project.printed(&project.godot, &["--import"])?;
    let mut errors = printed.lines().filter(|line| line.contains("ERROR")).peekable();
    ensure!(
        errors.peek().is_some() && errors.all(|line| line.contains("res://rules/parts/units.ledger:1:15")),
        "the editor printed:\n{printed}"
    );
    Ok(())
}

fn passes(printed: &str) -> Result<()> {
    let verdict = printed.lines().find(|line| line.ends_with(" passed, 0 failed") && !line.starts_with('0'));
    announce(verdict.with_context(|| format!("the tests printed:\n{printed}"))?);
    Ok(())
}

/// A project is a copy of a folder with the addon unzipped into it, which Godot has imported.
pub struct Project<'a> {
    tools: &'a Tools,
    godot: PathBuf,
    folder: TempDir,
}

impl<'a> Project<'a> {
    pub fn new(
        tools: &'a Tools,
        package: &Path,
        source: &str,
        prepare: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Self> {
        let godot =
            env::var_os("GODOT").into_iter().chain(["godot4".into(), "godot".into()]).find_map(|name| tools.find(name));
        let godot = godot.context("cannot find Godot 4; put it on PATH, or set GODOT to its path")?;
        let project = Self { tools, godot, folder: tempfile::tempdir()? };
        let folder = project.folder.path();
        files::copy(source, folder)?;
        files::unzip(package, folder)?;
        prepare(folder)?;
        // A headless editor aborts if it finds an extension only while it imports.
        fs::create_dir_all(folder.join(".godot"))?;
        fs::write(folder.join(".godot/extension_list.cfg"), "res://addons/ledger/ledger.gdextension\n")?;
        project.run(&["--import"])?;
        Ok(project)
    }

    /// Runs Godot on the project, and gives what it printed.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        without_errors(self.printed(&self.godot, arguments)?)
    }

    /// Exports the project to a folder of its own, and runs the game there.
    fn run_exported(&self, arguments: &[&str]) -> Result<String> {
        let exported = Self { folder: tempfile::tempdir()?, godot: self.godot.clone(), ..*self };
        let (presets, game) =
            (self.folder.path().join("export_presets.cfg"), exported.folder.path().join("game.x86_64"));
        // With no template named, Godot takes the one that it has installed.
        let template = env::var("GODOT_TEMPLATE").unwrap_or_default();
        fs::write(&presets, fs::read_to_string(&presets)?.replace("TEMPLATE", &template))?;
        self.run(&["--export-release", "Linux", &game.to_string_lossy()])?;
        without_errors(exported.printed(&game, arguments)?)
    }

    fn printed(&self, program: &Path, arguments: &[&str]) -> Result<String> {
        let mut command = self.tools.command("sh");
        command.current_dir(self.folder.path()).args(["-c", "timeout 90 \"$@\" 2>&1", "sh"]).arg(program);
        // Godot's settings and a game's `user://` go with the project.
        for name in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(name, self.folder.path().join(".home"));
        }
        command.arg("--headless").args(arguments).read()
    }
}

/// Fails on an error or a warning that was printed, since Godot exits with 0 after a script error or a panic.
fn without_errors(printed: String) -> Result<String> {
    // A test that means to cause one says so. Debian's export template prints the second for any container, addon or not.
    let is_expected = |line: &str| line.contains("on_purpose") || line.contains("disconnect a nonexistent connection");
    let is_error = |line: &str| (line.contains("ERROR") || line.contains("WARNING")) && !is_expected(line);
    ensure!(!printed.lines().any(is_error), "Godot printed:\n{printed}");
    Ok(printed)
}
