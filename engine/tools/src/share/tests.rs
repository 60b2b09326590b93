use super::*;
use crate::timeline::view::Position;

/// Here is one link of each format, as first released. These must open for good.
const SAMPLE_V1: &str = "v1.eNpdjDEKwkAQRWE7p_IIn9hHzClsPMQnO6zFJBuyo8SzpBB7z-B1bD2CBCwk7Xu8F7bjxbTs3_OrNo1Jx6Y4HSdOMuRsOCrNz-g4LQw7fO7zQyI7Jv1J2bgWrwfjrWnptJywvoosGlXutRKA8cq-VRzKXxye4QvdwzNL";
const SAMPLE_R1: &str = "r1.guard.2.300.e906d92c";
const SAMPLE_V2: &str = "v2.eNpjEigqzUkt1n8-e59eTmpKemqRUXFJYomCb2IFV0F-fo6CR2piTkmGQm5iBUhMQVnhw_zZC7lSEnMT01OhklycJanFJXoFOYmVRsmJJYk5-ekK6KZycYGkFZTy81KVuBQUElPKEvOSUxUMi5E0M61h0mWeywgArPY0GQ";
const SAMPLE_R2: &str = "r2.guard.2.300.45.3.157.e906d92c";

fn project() -> Project {
    let files = [
        ("rules/盾.ledger", "stat Max\npool Health max Max # 🛡\ndamage Health\n"),
        ("test.play", "catalog rules/盾.ledger\n\nplay \"one\"\n  advance 1s\n"),
    ];
    let files = files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
    Project { files, play_file: "test.play".to_owned(), moment: Moment::at_step(2, 300) }
}

fn inside_a_trial() -> Project {
    let position = Some(Position { step: 300, ticks: Some(45) });
    Project { moment: Moment { play: 2, position, combination: 3, run: 157 }, ..project() }
}

fn with_files(paths: impl IntoIterator<Item = String>) -> String {
    encode(&Project { files: paths.into_iter().map(|path| (path, String::new())).collect(), ..project() })
}

#[test]
fn a_project_comes_back_as_it_went() {
    assert_eq!(decode(&encode(&project())), Ok(Link::Project(project())));
    assert_eq!(decode(&encode(&Project::default())), Ok(Link::Project(Project::default())));
}

#[test]
fn links_of_every_released_format_open() {
    assert_eq!(recipe_link("guard", &project()), SAMPLE_R1);
    assert_eq!(decode(SAMPLE_V1), Ok(Link::Project(project())));
    let hash = recipe_hash(&project().files);
    assert_eq!(decode(SAMPLE_R1), Ok(Link::Recipe { name: "guard".to_owned(), hash, moment: project().moment }));

    assert_eq!(recipe_link("guard", &inside_a_trial()), SAMPLE_R2);
    assert_eq!(decode(SAMPLE_V2), Ok(Link::Project(inside_a_trial())));
    assert_eq!(decode(SAMPLE_R2), Ok(Link::Recipe { name: "guard".to_owned(), hash, moment: inside_a_trial().moment }));
}

#[test]
fn a_link_is_written_in_the_oldest_format_that_holds_its_moment() {
    let plain = project().moment;
    for (moment, mark) in [
        (Moment::default(), "v1."),
        (plain, "v1."),
        (Moment { position: Some(Position::START), ..plain }, "v2."),
        (Moment { position: Some(Position { step: 1, ticks: Some(u64::MAX) }), ..plain }, "v2."),
        (Moment { combination: 1, ..plain }, "v2."),
        (Moment { run: 1, ..plain }, "v2."),
    ] {
        let project = Project { moment, ..project() };
        assert!(encode(&project).starts_with(mark), "{moment:?}");
        assert_eq!(decode(&encode(&project)), Ok(Link::Project(project)));
    }
}

#[test]
fn no_link_ends_in_punctuation_and_an_older_one_that_lost_its_underscore_opens() {
    let mut underscores = 0;
    for step in 1..2000 {
        let project = Project { moment: Moment::at_step(0, step), ..project() };
        let link = encode(&project);
        assert!(link.ends_with(char::is_alphanumeric), "{link}");
        assert_eq!(decode(&link), Ok(Link::Project(project.clone())));
        if let Some(cut) = link.strip_suffix("_AA").filter(|cut| (cut.len() - "v1.".len()) % 4 == 3) {
            assert_eq!(decode(cut), Ok(Link::Project(project)));
            underscores += 1;
        }
    }
    assert!(underscores > 0);
}

#[test]
fn a_link_opens_as_people_paste_it() {
    let (head, tail) = SAMPLE_V1.split_at(40);
    for pasted in [
        format!("https://example.org/ledger/?embed#{SAMPLE_V1}"),
        format!("  #{SAMPLE_V1}\n"),
        format!("(https://example.org/#{SAMPLE_V1})."),
        format!("{head}\r\n{tail}"),
        format!("{head}%20{tail}"),
    ] {
        assert_eq!(decode(&pasted), Ok(Link::Project(project())), "{pasted}");
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    for link in [SAMPLE_V1, SAMPLE_R1, SAMPLE_V2, SAMPLE_R2] {
        for end in 2..link.len() {
            assert_eq!(decode(&link[..end]), Err(LinkError::CutOff), "{}", &link[..end]);
        }
    }
    assert_eq!(decode(&format!("{}…", &SAMPLE_V1[..50])), Err(LinkError::CutOff));
}

#[test]
fn a_changed_character_never_opens_other_text() {
    for at in 3..SAMPLE_V1.len() {
        for other in ["A", "é"] {
            let changed = format!("{}{other}{}", &SAMPLE_V1[..at], &SAMPLE_V1[at + 1..]);
            assert!(decode(&changed).ok().is_none_or(|link| link == Link::Project(project())), "{changed}");
        }
    }
}

#[test]
fn other_marks_are_told_apart() {
    assert_eq!(decode("#v3.abc"), Err(LinkError::Newer));
    assert_eq!(decode("#r7.dodge"), Err(LinkError::Newer));
    assert_eq!(decode("#install"), Err(LinkError::NotALink));
    assert_eq!(decode("https://example.org/"), Err(LinkError::NotALink));
}

#[test]
fn size_is_bounded() {
    assert_eq!(decode(&packed::pack(Format::First, &vec![0; MAX_LINK_BYTES + 1])), Err(LinkError::TooLarge));
    let numbered = |count| with_files((0..count).map(|n| format!("{n}.ledger")));
    assert!(decode(&numbered(MAX_LINK_FILES)).is_ok());
    assert_eq!(decode(&numbered(MAX_LINK_FILES + 1)), Err(LinkError::TooManyFiles));
}

#[test]
fn a_path_that_leaves_its_folder_is_refused() {
    for path in ["../a.play", "a/../../b.play", "/etc/a", "C:a", "a\\b", "a//b", "", "a\0", "NUL.play", "a/.. /b"] {
        assert_eq!(decode(&with_files([path.to_owned()])), Err(LinkError::UnsafePath(path.to_owned())));
    }
    assert!(["my rules/a.b.ledger", "console.play", "..a.play"].into_iter().all(is_safe_path));
}

#[test]
fn a_recipes_hash_follows_its_text_but_not_its_line_ends() {
    let edited = |from, to| {
        recipe_hash(&project().files.into_iter().map(|(path, text)| (path, text.replace(from, to))).collect())
    };
    assert_eq!(edited("\n", "\r\n"), recipe_hash(&project().files));
    assert_ne!(edited("1s", "2s"), recipe_hash(&project().files));
}
