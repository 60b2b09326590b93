//! First inputs, made from the project's own plays.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ledger_core::check::{Files, check};
use ledger_core::syntax::FileText;

use crate::Project;

const FUZZ_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// Every `.play` file of `content/` and `tests/contract/`, by its name, with the files that it reads.
pub fn examples() -> BTreeMap<String, Project> {
    let mut plays = Vec::new();
    for folder in ["../content", "../tests/contract"] {
        find_plays(&Path::new(FUZZ_FOLDER).join(folder), &mut plays);
    }
    let name = |path: &Path| path.file_stem().expect("a play has a name").to_string_lossy().into_owned();
    plays.iter().map(|path| (name(path), read_project(path))).collect()
}

/// Short inputs run faster and mutate better, so each has one play, and no comments.
pub fn one_play_each() -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for mut project in examples().into_values() {
        for text in project.files.values_mut() {
            let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
            *text = text.lines().filter(is_code).map(|line| format!("{line}\n")).collect();
        }
        let text = project.files[Project::PLAY].replace("\nplay ", "\n\0play ").replace("\ntrial ", "\n\0trial ");
        let (head, plays) = text.split_once('\0').unwrap_or_default();
        for play in plays.split('\0') {
            project.files.insert(Project::PLAY.to_owned(), format!("{head}{play}"));
            inputs.push(project.to_string().into_bytes());
        }
    }
    inputs
}

/// Fills a target's corpus, if it is empty.
pub fn sow(target: &str, inputs: impl FnOnce() -> Vec<Vec<u8>>) {
    let corpus = Path::new(FUZZ_FOLDER).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("the corpus can be made");
    if fs::read_dir(&corpus).expect("the corpus can be read").next().is_none() {
        for (index, input) in inputs().into_iter().enumerate() {
            fs::write(corpus.join(format!("seed-{index}")), input).expect("the corpus can be written");
        }
    }
}

fn find_plays(folder: &Path, plays: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).expect("the folder can be read") {
        let path = entry.expect("the folder can be read").path();
        if path.is_dir() {
            find_plays(&path, plays);
        } else if path.extension().is_some_and(|extension| extension == "play") {
            plays.push(path);
        }
    }
}

fn read_project(play: &Path) -> Project {
    let compilation = check(Project::PLAY, &Beside(play));
    Project {
        files: compilation.sources.iter().map(|(_, source)| (source.path.clone(), source.text.clone())).collect(),
    }
}

/// The files around a play, which itself goes by [`Project::PLAY`].
struct Beside<'a>(&'a Path);

impl Files for Beside<'_> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        let path = if path == Project::PLAY { self.0.to_owned() } else { self.0.with_file_name(path) };
        fs::read_to_string(path).map(FileText::from).map_err(|error| error.to_string())
    }
}
