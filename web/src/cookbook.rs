//! The cookbook is the recipes under `content/`, which `build.rs` puts in the page.

use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::recipe::{Header, THEMES};
use ledger_tools::share::Project;
use ledger_worker::protocol::Files;

use crate::paths;

pub static RECIPES: &[Recipe] = include!(concat!(env!("OUT_DIR"), "/recipes.rs"));

pub struct Recipe {
    pub name: &'static str,
    /// These are its paths and texts. `NAME.ledger` and `NAME.play` are among them.
    pub files: &'static [(&'static str, &'static str)],
}

impl Recipe {
    pub fn header(&self) -> Header<'static> {
        let catalog = self.files.iter().find(|(path, _)| path.strip_suffix(".ledger") == Some(self.name));
        catalog.and_then(|(_, text)| Header::read(text)).unwrap_or(Header { title: self.name, ..Header::default() })
    }

    pub fn project(&self) -> Project {
        let mut files = Files::new();
        files.extend(self.files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())));
        Project { files, play_file: self.play_file(), ..Project::default() }
    }

    pub fn play_file(&self) -> String {
        format!("{}.play", self.name)
    }

    /// Says whether every word of the query is part of its name or summary, or is a word that its files use.
    pub fn matches(&self, query: &str) -> bool {
        let Header { title, summary, theme } = self.header();
        let about = format!("{} {title} {summary} {theme}", self.name).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| about.contains(word) || self.uses(word))
    }

    fn uses(&self, word: &str) -> bool {
        let lines = self.files.iter().flat_map(|(_, text)| text.lines());
        let code = lines.filter_map(|line| line.split(['#', '"', ':']).next());
        code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric())).any(|used| used.eq_ignore_ascii_case(word))
    }
}

pub fn find(name: &str) -> Option<&'static Recipe> {
    RECIPES.iter().find(|recipe| recipe.name == name)
}

/// Gives the recipe that a first visit shows. `js/preview.ts` records the same one.
pub fn opening() -> Option<&'static Recipe> {
    find("firefight")
}

/// Finds the recipe that has exactly these files.
pub fn unedited(files: &Files) -> Option<&'static Recipe> {
    RECIPES.iter().find(|recipe| {
        recipe.files.len() == files.len()
            && recipe.files.iter().all(|&(path, text)| files.get(path).is_some_and(|own| own == text))
    })
}

/// Gives the recipes that match a query, under their themes.
pub fn search(query: &str) -> Vec<(&'static str, Vec<&'static Recipe>)> {
    let mut themes: Vec<_> = THEMES.iter().map(|&theme| (theme, Vec::new())).collect();
    for recipe in RECIPES.iter().filter(|recipe| recipe.matches(query)) {
        let theme = recipe.header().theme;
        match themes.iter_mut().find(|(name, _)| *name == theme) {
            Some((_, recipes)) => recipes.push(recipe),
            None => themes.push((theme, vec![recipe])),
        }
    }
    themes.retain(|(_, recipes)| !recipes.is_empty());
    themes
}

/// Gives the title of a set of files, which is the one in its catalog's header, or else that file's name.
pub fn title(files: &Files, play_file: &str) -> String {
    let Some(path) =
        paths::catalog_of(files, play_file).or_else(|| files.keys().min_by_key(|path| is_sheet(path)).cloned())
    else {
        return "Untitled".to_owned();
    };
    let name = paths::file_name(&path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let header = files.get(&path).and_then(|text| Header::read(text)).filter(|header| !header.title.is_empty());
    header.map_or(stem, |header| header.title).chars().take(80).collect()
}
