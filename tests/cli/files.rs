//! Files and folders as people really have them.

use crate::project::{GUARD, GUARD_PLAY, Project};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

#[test]
fn however_a_file_was_saved_the_result_is_the_same() {
    type Saving = fn(&str) -> Vec<u8>;
    let savings: [(&str, Saving); 9] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("a BOM", |text| format!("\u{feff}{text}").into()),
        ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
        ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
        ("tabs", |text| text.replace("  ", "\t").into()),
        ("wide indents", |text| text.replace("  ", "     ").into()),
        ("non-breaking spaces", |text| text.replace(' ', "\u{a0}").into()),
        ("curly quotes", |text| text.replace(" \"", " “").replace("\"\n", "”\n").into()),
        ("no final newline", |text| text.trim_end().into()),
    ];
    let results = |project: &Project| {
        ["check .", "play . --log", "pipeline guard.ledger Health"].map(|line| project.run(line).exits(0))
    };
    let clean = results(&Project::guard());
    for (name, save) in savings {
        let project = Project::empty().with("guard.ledger", save(GUARD)).with("guard.play", save(GUARD_PLAY));
        assert_eq!(results(&project), clean, "with {name}");
    }
}

#[test]
fn a_slip_is_named() {
    let check = |text: String| Project::guard().with("guard.ledger", text).run("check .").exits(1);
    check(GUARD.replace("  ", "")).says("indent");
    check(GUARD.replace("0.5s", "0,5s")).says("comma").says("0.5s");
    check(GUARD.replace("into Barrier", "into barrier")).says("case").says("`Barrier`");
}

#[test]
fn a_backslash_in_a_path_is_a_slash() {
    let project = Project::empty()
        .with("rules/guard.ledger", GUARD)
        .with("plays/guard.play", GUARD_PLAY.replace("guard.ledger", r"..\rules\guard.ledger"));
    project.run(r"play plays\guard.play").exits(0).says("2 plays");
}

#[test]
fn a_folder_is_searched_but_for_hidden_and_generated_parts() {
    let project = Project::guard()
        .with("deep/er/guard.play", GUARD_PLAY.replace("guard.ledger", "../../guard.ledger"))
        .with("._guard.play", [0, 5, 22, 7, 0, 0])
        .with(".git/old.play", "?")
        .with("node_modules/other.play", "?")
        .with("target/CACHEDIR.TAG", "")
        .with("target/copy.play", "?");
    assert_eq!(project.run("play . guard.play deep").exits(0).last_line(), "✓ 4 plays, 16 steps, all passing");
}

#[test]
fn a_binary_or_huge_file_is_refused_by_name() {
    let project = Project::guard().with("noise.ledger", [0x89, b'P', b'N', b'G', 0, 0, 0, 13, 0xff, 1]);
    project.run("check noise.ledger").exits(1).says("noise.ledger").says("binary");
    std::fs::File::create(project.path("huge.play")).unwrap().set_len(64 << 20).unwrap();
    project.run("play huge.play").exits(1).says("huge.play").says("8 MiB");
}

#[test]
fn a_missing_catalog_is_an_error_on_its_line() {
    Project::empty().with("guard.play", GUARD_PLAY).run("play .").exits(1).says("no such file").says("guard.play:1");
}

#[cfg(unix)]
#[test]
fn symbolic_links_neither_loop_nor_repeat() {
    let project = Project::guard();
    for (target, name) in [(".", "again"), ("guard.play", "alias.play"), ("knot", "knot")] {
        std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    }
    let ran = project.run("play .").exits(0).says("guard.play");
    assert_eq!(ran.last_line(), "✓ 2 plays, 8 steps, all passing");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_waited_for() {
    let project = Project::empty().with("a.ledger", "include \"pipe.ledger\"\n");
    assert!(std::process::Command::new("mkfifo").arg(project.path("pipe.ledger")).status().unwrap().success());
    project.run("check a.ledger").exits(1).says("not an ordinary file");
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let project = Project::guard().with("wrong.play", GUARD_PLAY.replace("= 30", "= 31"));
    for (line, code) in [("play guard.play --log", 0), ("play wrong.play", 1), ("pipeline guard.ledger Health", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.process(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(code), "".into()), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Project::guard().process("play . --format junit").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}
