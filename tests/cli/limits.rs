//! Runaway inputs, each under a cap of 1 GiB and, in a release build, 10 s of processor time. See `docs/limits.md`.

use std::io::BufReader;
use std::process::{Command, Stdio};

use base64::Engine;
use lsp_server::Message;
use serde_json::json;

use crate::project::{PROGRAM, Project, Ran};

/// In a debug build the cap only turns a hang into a failure.
const SECONDS: u32 = if cfg!(debug_assertions) { 300 } else { 10 };

const BASE: &str =
    "stat MaxHealth = 1000000000\npool Health max MaxHealth\ndamage Health\narchetype Unit\n  full Health\n";

fn capped_process(project: &Project, line: &str) -> Command {
    let script = format!("ulimit -v {} && ulimit -t {SECONDS} && exec \"$0\" {line}", 1 << 20);
    let mut command = Command::new("sh");
    // Each thread reserves address space, which the cap counts.
    command.args(["-c", &script, PROGRAM]).current_dir(project.path("")).env("RAYON_NUM_THREADS", "2");
    command
}

fn capped(project: &Project, line: &str, input: impl Into<Vec<u8>>) -> Ran {
    Ran::from(assert_cmd::Command::from(capped_process(project, line)).write_stdin(input))
}

fn play(rules: &str, steps: &str) -> Ran {
    let project = Project::empty()
        .with("a.ledger", format!("{BASE}{rules}"))
        .with("a.play", format!("catalog a.ledger\nplay \"p\"\n  make u Unit\n{steps}"));
    capped(&project, "play a.play", "")
}

/// The command line and the language server must both give an error with these words, or both none.
fn check(project: &Project, words: Option<&str>) {
    capped(project, "check a.ledger", "").exits(words.is_some().into()).says(words.unwrap_or("no errors"));
    let published = open_in_editor(project);
    assert!(published.contains(words.unwrap_or(r#""diagnostics":[]"#)), "{published:.1000}");
}

/// Opens `a.ledger`, and returns the first batch of diagnostics.
fn open_in_editor(project: &Project) -> String {
    let mut server = capped_process(project, "lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message| serde_json::from_value::<Message>(message).unwrap().write(&mut input).unwrap();
    let uri = format!("file://{}", project.path("a.ledger").display());
    let document = json!({ "uri": uri, "languageId": "ledger", "version": 1, "text": project.read("a.ledger") });
    send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }));
    send(json!({ "method": "initialized", "params": {} }));
    send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
    let mut messages = std::iter::from_fn(|| Message::read(&mut output).unwrap());
    assert!(matches!(messages.next(), Some(Message::Response(_))));
    let mut batch = vec![messages.next().expect("the server died")];
    send(json!({ "id": 2, "method": "shutdown" }));
    send(json!({ "method": "exit" }));
    batch.extend(messages);
    assert!(server.wait().unwrap().success());
    serde_json::to_string(&batch).unwrap()
}

#[test]
fn a_hundred_thousand_nested_brackets() {
    let text = format!("const A = {}1{}\n", "(".repeat(100_000), ")".repeat(100_000));
    check(&Project::empty().with("a.ledger", text), Some("deep"));
}

#[test]
fn a_thousand_nested_blocks() {
    let blocks: String = (1..1000).map(|depth| format!("{}if true\n", " ".repeat(depth))).collect();
    check(&Project::empty().with("a.ledger", format!("ability A\n{blocks}")), Some("deep"));
}

#[test]
fn an_include_cycle_is_harmless() {
    let project =
        Project::empty().with("a.ledger", "include \"b.ledger\"\n").with("b.ledger", "include \"a.ledger\"\n");
    check(&project, None);
}

#[test]
fn includes_a_hundred_deep() {
    let project = Project::empty().with("a.ledger", "include \"0.ledger\"\n").with("100.ledger", "");
    (0..100).for_each(|n| project.write(&format!("{n}.ledger"), format!("include \"{}.ledger\"\n", n + 1)));
    check(&project, Some("64 "));
}

#[test]
fn a_file_past_the_size_limit() {
    check(&Project::empty().with("a.ledger", "# filler\n".repeat(1 << 20)), Some("8 MiB"));
}

#[test]
fn a_mistake_on_each_of_a_hundred_thousand_lines() {
    let text: String = (0..100_000).map(|n| format!("stat S{n} = holder.Missing{n}\n")).collect();
    check(&Project::empty().with("a.ledger", text), Some("Missing0"));
}

#[test]
fn a_thousand_mistakes_on_one_huge_line() {
    let text = format!("archetype A\n  has{} # {}\n", " Missing".repeat(2000), "x".repeat(7 << 20));
    check(&Project::empty().with("a.ledger", text), Some("Missing"));
}

#[test]
fn a_catalog_of_fifty_thousand_lines() {
    let effect = |n| format!("stat S{n}\neffect E{n}\n  S{n} + 1\n  before Damage of holder\n    scale 50%\n");
    let project = Project::empty().with("a.ledger", BASE.to_owned() + &(0..10_000).map(effect).collect::<String>());
    check(&project, None);
    capped(&project, "pipeline a.ledger Health", "").exits(0).says("meets 10000 rules");
}

#[test]
fn a_billion_repeats_in_a_play() {
    play("", "  repeat 1000000\n    repeat 1000\n      deal 1 to u\n").exits(1).says("the play was stopped");
}

#[test]
fn events_past_the_journals_end_are_never_taken_for_none() {
    let rules = "  grants Spam\nevent Ping\nevent Last\nability Spam\n  repeat 300000\n    raise Ping on holder\n    \
                 raise Ping on holder\n  raise Last on holder\n";
    play(rules, "  act u Spam\n  expect no event Last\n").exits(1).says("more events in one step than can be counted");
    play(rules, "  act u Spam\n  expect event Ping\n  raise Ping on u\n  expect no event Last\n").exits(0);
}

#[test]
fn a_billion_repeats_in_an_ability() {
    let rules = "  grants Spin\nability Spin\n  repeat 1000000\n    repeat 1000\n      deal 1 to holder\n";
    play(rules, "  act u Spin\n").exits(1).says("fault");
}

#[test]
fn years_of_a_one_tick_beat() {
    let rules = "  has Drip\neffect Drip\n  every 1t\n    deal 1 to holder from source\n";
    play(rules, "  advance 100000000s\n").exits(1).says("the play was stopped");
}

#[test]
fn summons_that_summon() {
    for when in ["start", "every 1t"] {
        let rules = format!("  has Brood\neffect Brood\n  {when}\n    make a Unit\n    make b Unit\n");
        play(&rules, "  advance 60s\n").exits(1).says("fault");
    }
}

#[test]
fn area_thorns_among_fifty_units() {
    let rules = "  has Thorns\neffect Thorns\n  after Damage of holder\n    deal 1 to others within 5\n";
    play(rules, "  repeat 49\n    make other Unit\n  deal 1 to u\n").exits(1).says("fault");
}

#[test]
fn effects_without_end() {
    let rules = "effect Mark\n  stack separate\n";
    play(rules, "  repeat 1000000\n    apply 1000 Mark to u\n").exits(1).says("fault");
}

#[test]
fn a_while_that_never_ends() {
    play("  grants Spin\nability Spin\n  while true\n    let n = 1\n", "  act u Spin\n").exits(1).says("fault");
    play("", "  while true\n    let n = 1\n").exits(1).says("the play was stopped");
}

#[test]
fn lists_that_double_and_lists_within_lists() {
    let doubling = "  let list = [1]\n  repeat 100\n    add list list\n";
    play("", doubling).exits(1).says("fault");
    let range = "range(1, 60000 + u.Health * 0)";
    play("", &format!("  let n = sum({range}, sum({range}, sum({range})))\n")).exits(1).says("fault");
    let constant = "const N = sum(range(1, 60000), sum(range(1, 60000), sum(range(1, 60000))))\n";
    check(&Project::empty().with("a.ledger", constant), Some("work"));
}

#[test]
fn a_full_list_on_each_of_many_units() {
    let steps = "  repeat 1000000\n    make other Unit\n    set Pile range(1, 65000 + u.Health * 0) on other\n";
    play("field Pile: list of number\n", steps).exits(1).says("the play was stopped");
}

#[test]
fn a_copy_of_a_long_list_that_grows_on_each_of_many_units() {
    let steps = "  set Pile range(1, 60000) on u\n  repeat 1000000\n    make other Unit\n    set Pile u.Pile on other\n    add Pile 1 on other\n";
    play("field Pile: list of number\n", steps).exits(1).says("the play was stopped");
}

#[test]
fn formulas_and_actions_that_each_call_the_last_twice() {
    let formulas: String = (1..60).map(|n| format!("formula F{n}(x) = F{0}(x) + F{0}(x + 1)\n", n - 1)).collect();
    let text = format!("formula F0(x) = x\n{formulas}stat A\nstat B = F59(holder.A)\n");
    check(&Project::empty().with("a.ledger", text), Some("limit"));
    let actions: String = (1..60).map(|n| format!("action A{n}\n  do A{0}\n  do A{0}\n", n - 1)).collect();
    play(&format!("action A0\n  let n = 1\n{actions}"), "  do A59\n").exits(1);
}

#[test]
fn deep_formulas_in_each_of_a_long_chain_of_stats_fit_the_stack() {
    let formulas: String = (1..30).map(|n| format!("formula F{n}(x: unit, y) = abs(F{}(x, y))\n", n - 1)).collect();
    let rules = format!(
        "link next\nstat Seed = 1\nformula F0(x: unit, y) = x.Chain + y\n{formulas}\
         stat Chain = F29(holder.next, holder.Seed)\n"
    );
    let steps = "  let last = u\n  repeat 60\n    make other Unit with next = last\n    set last other\n";
    play(&rules, &format!("{steps}  expect last.Chain = 61\n")).exits(0);
}

#[test]
fn previews_in_a_crowd() {
    let steps = "  repeat 5000\n    make other Unit\n  repeat 1000000\n    expect preview(deal 1 to u) = 1\n";
    play("", steps).exits(1).says("the play was stopped");
}

#[test]
fn a_sheet_of_the_most_rows_with_a_declaration_for_each() {
    let rows: String = (0..65_536).map(|n| format!("Item {n},{n}\n")).collect();
    let rules = "stat Might\ntable Items(Name: key, Bonus) from \"items.csv\"\neffect each item in Items\n  Might + item.Bonus\n";
    check(&Project::empty().with("a.ledger", rules).with("items.csv", format!("Name,Bonus\n{rows}")), None);
}

#[test]
fn a_trial_of_a_billion_runs_or_of_runaway_ones() {
    let trial = |runs: u32, steps: &str| {
        let play = format!("catalog a.ledger\ntrial \"t\" runs {runs}\n  vary v over 1, 2, 3\n{steps}");
        capped(&Project::empty().with("a.ledger", BASE).with("a.play", play), "play a.play", "").exits(1)
    };
    trial(1_000_000_000, "  measure m = 1\n").says("over the limit of 10000000");
    trial(10_000, "  repeat 1000000000\n    let n = 1\n").says("the play was stopped");
}

#[test]
fn a_link_that_inflates_to_gigabytes() {
    // A stream that is flushed to a byte's edge can be repeated, so four gigabytes need not be compressed.
    use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress, create_comp_flags_from_zip_params};
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(6, 0, 0));
    let mut piece = vec![0; 1 << 16];
    let (_, _, length) = compress(&mut compressor, &vec![0; 1 << 20], &mut piece, TDEFLFlush::Sync);
    let stream = [&[0x78, 0x9c][..], &piece[..length].repeat(4096)].concat();
    let link = format!("#v1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(stream));
    capped(&Project::empty(), "unlink - out", link).exits(1).says("limit of 8 MiB");
}
