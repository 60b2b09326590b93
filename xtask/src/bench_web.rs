//! `cargo xtask bench web`: the playground's figures, from `tests/browser/bench.mjs`.

use anyhow::Result;

use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::{dist, test, workspace};

pub fn run(tools: &Tools) -> Result<()> {
    let chromium = test::chromium(tools)?;
    dist::build_ledger(tools)?;
    let site = dist::build(tools)?;
    tools.provide_node_modules("tests/browser")?;
    announce("Measuring the built site in Chromium");
    let mut command = tools.command("node");
    command.arg("bench.mjs").current_dir(workspace::root().join("tests/browser"));
    command.env("LEDGER_DIST", site).env("CHROMIUM", chromium).run()
}
