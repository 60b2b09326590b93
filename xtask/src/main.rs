//! `cargo xtask` builds, serves and tests Ledger on a machine that has only Rust and Node.

mod bench;
mod dist;
mod hosts;
mod install_check;
mod package;
mod process;
mod serve;
mod test;
mod tools;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;

use crate::hosts::Host;
use crate::tools::Tools;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--port N]             build the playground and serve it on 127.0.0.1:8137
  test [KIND]                  run every test, or one kind: native, lsp, wasm, package or browser
  test HOST                    test the package for c, dotnet or godot
  test cross                   play the same fight on Windows and ARM, in emulators
  dist                         write the static site and the npm package to dist/
  package                      write only the npm package
  package HOST...              write the packages for c, dotnet or godot to target/packages/
  bench [PART]                 measure the engine, or one part: peers, engine, memory, wasm, sim, search, mutate
                               or project
  bench hosts                  measure a frame from JavaScript, C# and GDScript
  bench web                    measure the playground in Chromium
  install-check                try each way to install, outside the checkout
  setup                        only install the tools

Tools are taken from PATH. Those that are missing or too old are installed into .tools/.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match dispatch(&arguments) {
        Some(Ok(())) => ExitCode::SUCCESS,
        Some(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        None => {
            eprintln!("error: cannot understand `{}`\n\n{USAGE}", arguments.join(" "));
            ExitCode::from(2)
        }
    }
}

/// Runs the command that the arguments name, or gives `None` for a wrong call.
fn dispatch(arguments: &[&str]) -> Option<Result<()>> {
    let tools = Tools::new();
    Some(match *arguments {
        ["serve"] => serve::run(&tools, serve::DEFAULT_PORT),
        ["serve", "--port", port] => serve::run(&tools, port.parse().ok()?),
        ["test"] => test::all(&tools),
        ["test", "native"] => test::native(&tools),
        ["test", "lsp"] => test::lsp(&tools),
        ["test", "wasm"] => test::wasm(&tools),
        ["test", "browser"] => test::browser(&tools),
        ["test", "package"] => package::test(&tools),
        ["test", "cross"] => hosts::cross::test(&tools),
        ["test", host] => Host::named(host)?.test(&tools),
        ["dist"] => dist::run(&tools),
        ["package"] => package::run(&tools),
        ["package", ref names @ ..] => {
            let hosts: Vec<Host> = names.iter().map(|name| Host::named(name)).collect::<Option<_>>()?;
            hosts.iter().try_for_each(|host| host.package(&tools).map(drop))
        }
        ["bench"] => bench::all(&tools),
        ["bench", "peers"] => bench::peers(&tools),
        ["bench", "engine"] => bench::engine(&tools),
        ["bench", "memory"] => bench::memory(&tools),
        ["bench", "wasm"] => bench::wasm(&tools),
        ["bench", "sim"] => bench::sim(&tools),
        ["bench", "search"] => bench::search(&tools),
        ["bench", "mutate"] => bench::mutate(&tools),
        ["bench", "project"] => bench::project(&tools),
        ["bench", "hosts"] => bench::hosts(&tools),
        ["bench", "web"] => bench::web(&tools),
        ["install-check"] => install_check::run(&tools),
        ["setup"] => tools.provide_all(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => return None,
    })
}
