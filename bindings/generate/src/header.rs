//! This module writes `ledger.h`.

use anyhow::Result;
use cbindgen::{Builder, Config, EnumConfig, ExportConfig, Language, RenameRule};

use crate::NOTICE;
use crate::source::Source;

/// These are the rules that hold for every function.
const PREAMBLE: &str = "\
Ledger: a deterministic engine for gameplay rules.

- A function gives a status, and its results through the pointers at the end of its arguments. Pass NULL for one that
  you do not want. `ledger_last_error` says more of a failure.
- A pointer that you pass must be NULL or valid for the whole call, and is not kept. Text is UTF-8.
- An array or a text that you are given is the library's. Unless its function says otherwise, it lasts until the same
  thread next calls a function that gives one.
- A handle that is 0, freed or of another kind is an error, never a crash.
- Any thread may call any function.";

#[expect(clippy::field_reassign_with_default, reason = "`Config` is set a few fields to a line")]
pub fn write(source: &Source) -> Result<String> {
    let lines = PREAMBLE.lines().chain(["", NOTICE]).map(|line| format!(" * {line}").trim_end().to_owned());
    let mut config = Config::default();
    config.language = Language::C;
    config.header = Some(format!("/*\n{}\n */", lines.collect::<Vec<_>>().join("\n")));
    config.include_guard = Some("LEDGER_H".to_owned());
    config.sys_includes = ["stdbool.h", "stddef.h", "stdint.h"].map(str::to_owned).into();
    (config.no_includes, config.cpp_compat, config.usize_is_size_t, config.line_length) = (true, true, true, 120);
    config.documentation_style = cbindgen::DocumentationStyle::C99;
    config.enumeration =
        EnumConfig { rename_variants: RenameRule::QualifiedScreamingSnakeCase, ..EnumConfig::default() };
    // An enum that a caller passes is taken as a plain number, so no function names it.
    let include = source.enums().map(|item| item.ident.to_string()).collect();
    config.export = ExportConfig { include, ..ExportConfig::default() };
    let mut header = Vec::new();
    Builder::new().with_config(config).with_src(source.file.path()).generate()?.write(&mut header);
    Ok(String::from_utf8(header)?)
}
