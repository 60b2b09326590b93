//! These tests follow the pages that show commands, each from top to bottom in an empty folder.
//!
//! The first line of a `ledger`, `play` or `diff` block is a comment that names its file.

use std::fs;

use crate::project::Project;

#[test]
fn every_example_prints_what_the_page_says() {
    assert!(follow(include_str!("../../docs/cli.md")) >= 8);
    assert_eq!(follow(include_str!("../../docs/balancing.md")), 7);
    assert_eq!(follow(include_str!("../../README.md")), 1);
}

/// Returns how many commands it ran.
fn follow(page: &str) -> usize {
    let page = page.replace("\r\n", "\n");
    let project = Project::empty();
    let mut commands = 0;
    for (language, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let name = block.lines().next().unwrap().trim_start_matches("# ");
        match language {
            "ledger" | "play" => project.write(name, block),
            "diff" => {
                let side =
                    |sign| block.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n");
                project.write(name, project.read(name).replacen(&side('-'), &side('+'), 1));
            }
            "console" if block.starts_with("$ cp -r ") => {
                let (from, to) = block["$ cp -r ".len()..].trim_end().split_once(' ').unwrap();
                for file in fs::read_dir(project.path(from)).unwrap().map(Result::unwrap) {
                    project.write(&format!("{to}/{}", file.file_name().display()), fs::read(file.path()).unwrap());
                }
            }
            "console" => {
                for (line, shown) in block.split("$ ledger ").filter_map(|example| example.split_once('\n')) {
                    let printed = project.run(line).out;
                    assert!(matches(shown, &printed), "`ledger {line}` printed\n{printed}\nand the page says\n{shown}");
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}

/// `...` at the end of a line stands for anything.
fn matches(shown: &str, printed: &str) -> bool {
    match shown.split_once("...\n") {
        Some((start, end)) => printed.starts_with(start) && printed.ends_with(end),
        None => printed == shown,
    }
}
