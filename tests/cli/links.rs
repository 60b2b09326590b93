use ledger_tools::share;

use crate::project::{GUARD, GUARD_PLAY, Project, Ran};

fn link_holding(names: &[&str]) -> String {
    let files = names.iter().map(|name| (name.to_string(), "rate 60\n".to_owned())).collect();
    share::encode(&share::Project { files, ..Default::default() })
}

#[test]
fn either_file_of_a_recipe_links_both() {
    let project = Project::guard();
    let link = project.run("link guard.play").exits(0).says("--base").out;
    assert!(link.starts_with("http://127.0.0.1:8137/#v1."), "{link}");
    assert_eq!(project.run("link guard.ledger").out, link);

    project.run(&format!("unlink {link} copy")).exits(0);
    assert_eq!([project.read("copy/guard.ledger"), project.read("copy/guard.play")], [GUARD, GUARD_PLAY]);
}

#[test]
fn files_in_several_folders_come_back_and_play() {
    let project = Project::empty()
        .with("game/rules/all.ledger", "include \"../common/guard.ledger\"\n")
        .with("game/common/guard.ledger", GUARD)
        .with("game/plays/guard.play", GUARD_PLAY.replace("guard.ledger", "../rules/all.ledger"));
    let ran = project.run("link game/plays/guard.play --base https://example.org/ledger/#old").exits(0);
    assert!(ran.out.starts_with("https://example.org/ledger/#v1.") && ran.err.is_empty(), "{ran}");

    Ran::from(project.command().args(["unlink", "-", "copy"]).write_stdin(ran.out)).exits(0);
    project.run("play copy/plays/guard.play").exits(0);
}

#[test]
fn a_broken_file_can_be_shared_but_not_one_tied_to_this_machine() {
    let project = Project::guard().with("broken.ledger", "stat = 3\n");
    project.run("link broken.ledger").exits(0).says("errors included").says("#v1.");
    project.write("tied.ledger", format!("include \"{}\"\n", project.path("guard.ledger").display()));
    project.run("link tied.ledger").exits(1).says("relative");
}

#[test]
fn one_existing_file_stops_them_all() {
    let project = Project::empty().with("out/b.ledger", "mine");
    project.run(&format!("unlink {} out", link_holding(&["a.ledger", "b.ledger"]))).exits(1).says("already exists");
    assert_eq!(project.read("out/b.ledger"), "mine");
    assert!(!project.path("out/a.ledger").exists());
}

#[test]
fn a_failure_halfway_leaves_no_file() {
    let project = Project::empty();
    project.run(&format!("unlink {} out", link_holding(&["a.ledger", "a.ledger/b.ledger"]))).exits(1);
    assert!(!project.path("out/a.ledger").exists());
}

#[test]
fn only_rules_and_plays_are_written_and_only_inside_the_folder() {
    let project = Project::empty();
    let outside = project.path("outside.ledger");
    for name in ["../outside.ledger", r"..\outside.ledger", outside.to_str().unwrap(), "notes.txt"] {
        project.run(&format!("unlink {} out", link_holding(&["a.ledger", name]))).exits(1).says("this link holds");
        assert!(!outside.exists() && !project.path("out").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_no_way_out() {
    let project = Project::empty().with("out/keep", "").with("outside/keep", "");
    std::os::unix::fs::symlink("../outside", project.path("out/door")).unwrap();
    project.run(&format!("unlink {} out", link_holding(&["door/a.ledger"]))).exits(1).says("symbolic link");
    assert!(!project.path("outside/a.ledger").exists());
}

#[test]
fn a_link_that_only_names_a_recipe_gives_its_files() {
    let content = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../content/slices/shooter");
    let files = std::fs::read_dir(content).unwrap().map(|entry| entry.unwrap());
    let files =
        files.map(|file| (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap()));
    let link = share::recipe_link("shooter", &share::Project { files: files.collect(), ..Default::default() });

    let project = Project::empty();
    assert_eq!(project.run(&format!("unlink {link} out")).exits(0).err, "");
    project.run("play out/shooter.play").exits(0);
    project.run("unlink r1.dodge.0.0.00000000 old").exits(0).says("has changed").says("dodge.ledger");
    project.run("unlink r1.unheard-of.0.0.00000000 none").exits(1).says("`unheard-of`");
}

#[test]
fn a_link_to_a_run_of_a_trial_gives_its_files() {
    let moment = share::Moment { run: 57, ..share::Moment::at_step(0, 3) };
    let files = [("a.ledger".to_owned(), GUARD.to_owned())].into();
    let link = share::encode(&share::Project { files, moment, ..Default::default() });
    assert!(link.starts_with("v2."), "{link}");

    let project = Project::empty();
    project.run(&format!("unlink {link} out")).exits(0);
    assert_eq!(project.read("out/a.ledger"), GUARD);
    project.run("unlink r2.dodge.0.12.5.0.0.00000000 recipe").exits(0).says("dodge.ledger");
}

#[test]
fn a_cut_off_link_says_so() {
    let link = link_holding(&["a.ledger"]);
    Project::empty().run(&format!("unlink {} out", &link[..link.len() - 8])).exits(1).says("cut off");
}
