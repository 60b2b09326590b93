use ledger_tools::share::{self, Link};

use crate::project::{GUARD, GUARD_PLAY, Project};

const HEADER: &str = "# Guard\n# Two layers.\n# Theme: Defence\n#\n# `Parry` comes\n# first.\n\n";

#[test]
fn a_page_has_the_summary_status_sources_pipeline_and_link() {
    let project = Project::guard().with("guard.ledger", format!("{HEADER}{GUARD}"));
    project.run("cookbook . --out site --base https://example.org/").exits(0);
    let page = project.read("site/guard.html");
    for part in [
        "<h1>Guard</h1>",
        "Two layers.",
        "<p><code>Parry</code> comes first.</p>",
        "✓ 2 plays, 8 steps, all passing",
        r#"<span class="keyword">absorb</span>"#,
        "the barrier goes first",
        r##"<a href="#f0-20">Parrying: Damage of holder at Parry (guard.ledger:20)</a>"##,
        r#"id="f0-20""#,
        r#"<a href="https://example.org/shooter/index.html">Shooter</a>"#,
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    let link = page.split('"').find(|part| part.starts_with("https://example.org/#")).unwrap();
    let Ok(Link::Project(linked)) = share::decode(link) else { panic!("{link}") };
    assert_eq!(linked.files[&linked.play_file], GUARD_PLAY);
    assert!(project.read("site/index.html").contains(r#"<a href="guard.html"><strong>Guard</strong>"#));
}

#[test]
fn text_stays_text() {
    let header = "# <em>t</em>\n# `<em>`\n# Theme: \"><em>\n# <em> & co\n";
    let project = Project::guard()
        .with("guard.ledger", format!("{header}{GUARD}"))
        .with("guard.play", GUARD_PLAY.replace("goes first", "</pre><em>"));
    project.run("cookbook . --out site").exits(0);
    for page in ["site/guard.html", "site/index.html"].map(|name| project.read(name)) {
        assert!(page.contains("&lt;em&gt;") && !page.contains("<em>"), "{page}");
    }
}

#[test]
fn a_failing_or_broken_recipe_gets_its_page_and_fails_the_command() {
    let project = Project::guard()
        .with("wrong.play", GUARD_PLAY.replace("= 30", "= 31"))
        .with("broken.play", GUARD_PLAY.replace("Knight", "Night"));
    project.run("cookbook . --out site").exits(1).says("wrong.play").says("broken.play");
    assert!(project.read("site/wrong.html").contains("wrong.play:13"));
    assert!(project.read("site/broken.html").contains("broken.play:4"));
}

#[test]
fn no_page_takes_the_place_of_another() {
    let nested = GUARD_PLAY.replace("guard.ledger", "../guard.ledger");
    let project = Project::guard().with("index.play", GUARD_PLAY).with("more/guard.play", nested);
    project.run("cookbook . --out site").exits(0);
    let index = project.read("site/index.html");
    for page in ["guard.html", "guard-1.html", "index-1.html"] {
        assert!(index.contains(page) && project.path(&format!("site/{page}")).is_file(), "{page}");
    }
}

#[test]
fn the_manual_links_to_its_own_pages() {
    let text = "# Start\n\nSee [a](cli.md#play), [b](../engine/x.rs).\n\n## Set `x` up\n\n```ledger\nstat A\n```\n";
    let project = Project::empty().with("docs/start.md", text);
    project.run("render-docs docs --out site").exits(0);
    let page = project.read("site/start.html");
    for part in [r#"See <a href="cli.html#play">a</a>, b."#, r#"<h2 id="set-x-up">"#, r#"class="keyword">stat<"#] {
        assert!(page.contains(part), "no {part} in {page}");
    }
}

#[test]
fn the_manual_links_to_a_slices_own_page() {
    let project = Project::empty().with("docs/start.md", "# Start\n\nSee [the game](../content/slices/arpg).\n");
    project.run("render-docs docs --out site").exits(0);
    assert!(project.read("site/start.html").contains(r#"<a href="../cookbook/arpg.html">the game</a>"#));
}
