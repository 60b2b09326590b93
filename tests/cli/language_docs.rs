//! Runs the examples in the tutorials and the language reference, as a reader would follow them.
//!
//! A page's `ledger` blocks add up to one catalog and its `play` blocks to one play file. A declaration whose first line
//! was seen before replaces the earlier one. The plays are run after each `play` block and must pass, or fail if it is
//! marked `play fails`. An `output` block is the last line of a run at that point. A block marked `csv NAME` is the
//! sheet of that name.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::project::{Project, Ran};

#[test]
fn the_tutorial_can_be_followed() {
    follow(include_str!("../../docs/tutorial.md"));
}

#[test]
fn the_loot_tutorial_can_be_followed() {
    follow(include_str!("../../docs/loot-tutorial.md"));
}

#[test]
fn the_examples_of_the_reference_pass() {
    follow(include_str!("../../docs/language.md"));
    follow(include_str!("../../docs/effects-and-abilities.md"));
    follow(include_str!("../../docs/events-and-actions.md"));
    follow(include_str!("../../docs/tables.md"));
    follow(include_str!("../../docs/time-and-space.md"));
    follow(include_str!("../../docs/plays-and-trials.md"));
    follow(include_str!("../../docs/searches.md"));
}

fn follow(page: &str) {
    let (mut catalog, mut plays) = (Draft::default(), Draft::default());
    let mut sheets = Vec::new();
    let mut all_was_run = false;
    for (label, text) in fenced_blocks(page) {
        if let Some(path) = label.strip_prefix("csv ") {
            sheets.push((path.to_owned(), text));
            all_was_run = false;
            continue;
        }
        match label.as_str() {
            "text" => continue,
            "ledger" => catalog.add(&text),
            "play" | "play fails" => {
                plays.add(&text);
                let ran = run(&catalog, &plays, &sheets).exits(i32::from(label == "play fails"));
                let has_run = [" step", " search"].iter().any(|count| ran.last_line().contains(count));
                assert!(has_run, "the plays did not run:\n{ran}");
            }
            "output" => assert_eq!(run(&catalog, &plays, &sheets).last_line(), text.trim_end()),
            other => panic!("a block marked `{other}` would go untested"),
        }
        all_was_run = label != "ledger";
    }
    assert!(all_was_run, "a page's last example must be a play");
}

fn run(catalog: &Draft, plays: &Draft, sheets: &[(String, String)]) -> Ran {
    let catalog_path = plays.0[0].trim().strip_prefix("catalog ").unwrap();
    let project = sheets.iter().fold(Project::empty(), |project, (path, text)| project.with(path, text));
    project.with(catalog_path, catalog.0.concat()).with("page.play", plays.0.concat()).run("play page.play")
}

fn fenced_blocks(page: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(page);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) = event {
            let mut text = String::new();
            while let Some(Event::Text(part)) = events.next() {
                text.push_str(&part);
            }
            blocks.push((label.into_string(), text));
        }
    }
    blocks
}

/// A file so far, as its declarations: each a line at the margin with the lines under it.
#[derive(Default)]
struct Draft(Vec<String>);

impl Draft {
    fn add(&mut self, text: &str) {
        let mut current = 0;
        for line in text.lines().filter(|line| !line.is_empty()) {
            if !line.starts_with(' ') {
                current = self.0.iter().position(|known| known.lines().next() == Some(line)).unwrap_or(self.0.len());
                match self.0.get_mut(current) {
                    Some(known) => known.clear(),
                    None => self.0.push(String::new()),
                }
            }
            self.0[current].extend([line, "\n"]);
        }
    }
}
