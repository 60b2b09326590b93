//! `ledger pipeline` lists the rules that a change to a pool meets, in running order.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use ledger_core::check::check;
use ledger_core::syntax::Sources;
use ledger_tools::listing::{self, LineKind, Part, Pipeline};
use serde::Serialize;

use super::TextOrJson;
use crate::disk::Disk;
use crate::exit::{Verdict, WrongCall};
use crate::output::{self, BAD, FAINT, Output, STRONG, printable};
use crate::{diagnostics, paths};

/// These are the arguments of `ledger pipeline`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A .ledger file
    catalog: PathBuf,
    /// The name of one of its pools, such as Health
    pool: String,
    /// The form of the listing
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let (_, path) = paths::file(&arguments.catalog)?;
    let compilation = check(&path, &Disk);
    let Some(catalog) = compilation.catalog.as_ref().filter(|_| !compilation.has_errors()) else {
        match arguments.format {
            TextOrJson::Text => diagnostics::show(&compilation.sources, &compilation.diagnostics),
            TextOrJson::Json => diagnostics::print_json([&compilation])?,
        }
        return Ok(Verdict::Failed);
    };
    diagnostics::show_encoding_warnings([&compilation]);
    let Some(pipeline) = listing::pipeline(catalog, &arguments.pool) else {
        let advice = advice(&arguments.pool, &listing::pool_names(catalog));
        bail!(WrongCall(format!("{path} has no pool named `{}`; {advice}", arguments.pool)));
    };
    match arguments.format {
        TextOrJson::Text => print(&pipeline)?,
        TextOrJson::Json => output::print_json(&PipelineJson::new(&pipeline, &compilation.sources))?,
    }
    Ok(Verdict::Passed)
}

/// Says which pools there are, for an error about one that is not.
fn advice(asked: &str, pools: &[&str]) -> String {
    match pools.iter().find(|pool| pool.to_lowercase() == asked.to_lowercase()) {
        Some(pool) => format!("names are case-sensitive: did you mean `{pool}`?"),
        None if pools.is_empty() => "it declares none".to_owned(),
        None => format!("it has {}", pools.join(", ")),
    }
}

fn print(pipeline: &Pipeline) -> Result<()> {
    let mut output = Output::styled();
    for line in pipeline.lines() {
        let style = match line.kind {
            LineKind::Title | LineKind::Stage => STRONG,
            LineKind::Detail => FAINT,
            LineKind::Check if line.span.is_some() => BAD,
            LineKind::Check | LineKind::Rule => anstyle::Style::new(),
        };
        output.line(format_args!("{}{style}{}{style:#}", "  ".repeat(line.indent.into()), printable(&line.text)));
    }
    output.finish()
}

/// A `PipelineJson` is the JSON that `ledger pipeline` prints.
#[derive(Serialize)]
struct PipelineJson<'a> {
    pool: &'a str,
    rules: Vec<RuleJson<'a>>,
    missing_layers: Vec<LayerJson<'a>>,
}

/// A `RuleJson` is one rule of the listing.
#[derive(Serialize)]
struct RuleJson<'a> {
    phase: Part,
    stage: Option<&'a str>,
    effect: &'a str,
    /// This is present where an `each` gives the rule to several effects.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    effects: &'a [Arc<str>],
    event: &'a str,
    head: &'a str,
    does: &'a str,
    held_by: &'a [Arc<str>],
    applied_by: &'a [Arc<str>],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    may_be_applied_by: &'a [Arc<str>],
    file: &'a str,
    line: u32,
}

/// A `LayerJson` names an archetype that fills a pool but lacks the effect that absorbs into it.
#[derive(Serialize)]
struct LayerJson<'a> {
    archetype: &'a str,
    pool: &'a str,
    lacks: &'a str,
    held_by: &'a str,
    file: &'a str,
    line: u32,
}

impl<'a> PipelineJson<'a> {
    fn new(pipeline: &'a Pipeline, sources: &'a Sources) -> Self {
        let rules = pipeline.rules.iter().map(|rule| RuleJson {
            phase: rule.part,
            stage: rule.stage.as_deref(),
            effect: &rule.effect,
            effects: if rule.effects.len() > 1 { &rule.effects } else { &[] },
            event: &rule.event,
            head: &rule.head,
            does: &rule.does,
            held_by: &rule.held_by,
            applied_by: &rule.applied_by,
            may_be_applied_by: &rule.may_be_applied_by,
            file: &rule.path,
            line: rule.line,
        });
        let missing_layers = pipeline.missing_layers.iter().map(|layer| LayerJson {
            archetype: &layer.archetype,
            pool: &layer.pool,
            lacks: &layer.effect,
            held_by: &layer.holder,
            file: sources.path(layer.span),
            line: sources.line(layer.span),
        });
        Self { pool: &pipeline.pool, rules: rules.collect(), missing_layers: missing_layers.collect() }
    }
}
