//! This module reads one side of a comparison, and takes it from tick to tick.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_core::syntax::{FileKind, Sources, Span};
use ledger_core::world::tick_of_save;
use ledger_tools::play::{Runner, StepKind, Stop, Until};

use crate::diagnostics;
use crate::disk::{self, Disk};
use crate::exit::WrongCall;

/// A peer is a save, which has one tick, or a capture, which is played through its ticks.
pub struct Peer {
    pub name: String,
    /// This is the hash of the rules that a capture says it was taken under.
    pub fingerprint: Option<String>,
    content: Content,
}

enum Content {
    Save { bytes: Vec<u8>, tick: u64 },
    Capture(Box<Capture>),
}

struct Capture {
    runner: Runner,
    sources: Sources,
    /// These are the actions that ran in the tick that it has reached.
    commands: Vec<Span>,
}

impl Peer {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        ensure!(path.is_file(), WrongCall(format!("{name} is not a file")));
        if FileKind::of(&name) != Some(FileKind::Play) {
            let bytes =
                fs::read(path).map_err(|error| anyhow::anyhow!("cannot read {name}: {}", disk::cause(&error)))?;
            let tick = tick_of_save(&bytes)
                .with_context(|| format!("{name} is no .play file, and cannot be read as a save"))?;
            return Ok(Self { name, fingerprint: None, content: Content::Save { bytes, tick } });
        }
        let compilation = check(&name, &Disk);
        let plays = compilation.plays.as_ref().filter(|_| !compilation.has_errors());
        let (Some(catalog), Some(plays)) = (compilation.catalog.clone(), plays) else {
            diagnostics::show(&compilation.sources, &compilation.diagnostics);
            bail!("{name} has errors");
        };
        let script = plays.iter().find(|script| script.trial.is_none() && script.search.is_none());
        let script = script.with_context(|| format!("{name} has no play"))?.clone();
        let plays = compilation.sources.iter().filter(|(_, source)| FileKind::of(&source.path) == Some(FileKind::Play));
        let mut lines = plays.flat_map(|(_, source)| source.text.lines());
        let fingerprint =
            lines.find_map(|line| Some(line.strip_prefix("# Fingerprint of its rules:")?.trim().to_owned()));
        let peer_rules = format!("{:016x}", catalog.fingerprint());
        if fingerprint.as_ref().is_some_and(|written| *written != peer_rules) {
            crate::output::aside(format_args!(
                "note: {name} was captured under other rules than those that it now reads"
            ));
        }
        let runner = Runner::new(catalog, script, compilation.sources.clone(), Level::Off);
        let capture = Capture { runner, sources: compilation.sources.clone(), commands: Vec::new() };
        Ok(Self { name, fingerprint, content: Content::Capture(Box::new(capture)) })
    }

    pub fn is_save(&self) -> bool {
        matches!(self.content, Content::Save { .. })
    }

    pub fn tick(&self) -> u64 {
        match &self.content {
            Content::Save { tick, .. } => *tick,
            Content::Capture(capture) => capture.runner.world().state.now,
        }
    }

    /// Goes on to the end of a tick, and says whether it has that tick.
    pub fn reach(&mut self, tick: u64) -> Result<bool> {
        if let Content::Capture(capture) = &mut self.content {
            let Capture { runner, commands, .. } = &mut **capture;
            commands.clear();
            while runner.run(Until { step_end: true, tick: Some(tick), ..Until::END }, &mut |_, _, _| {})
                == Stop::StepEnded
            {
                let step = runner.step().filter(|step| step.kind == StepKind::Action && step.start_tick == tick);
                commands.extend(step.map(|step| step.span));
            }
            if let Some(failure) = runner.report().failures.last().filter(|_| runner.report().stopped) {
                bail!("{}: {}", self.name, failure.message);
            }
        }
        Ok(self.tick() == tick)
    }

    pub fn save(&self) -> Vec<u8> {
        match &self.content {
            Content::Save { bytes, .. } => bytes.clone(),
            Content::Capture(capture) => capture.runner.world().save(),
        }
    }

    /// Gives the line number and the text of each command in the tick that it has reached.
    pub fn commands(&self) -> Vec<(u32, &str)> {
        let Content::Capture(capture) = &self.content else { return Vec::new() };
        capture.commands.iter().map(|&span| (capture.sources.line(span), capture.sources.text(span))).collect()
    }
}
