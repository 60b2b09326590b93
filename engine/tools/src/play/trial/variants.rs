//! This module compiles a trial's catalog for each setting that changes it, and keeps the latest few.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ledger_core::catalog::{Catalog, Script};
use ledger_core::check::{Override, Recompiler};
use ledger_core::journal::Level;
use ledger_core::syntax::{Diagnostic, Sources};

use crate::play::Runner;

/// This many variants are kept. Settings are run in order, so only as many are in use as there are threads.
const MAX_KEPT: usize = 32;

/// A variant is a trial and its catalog, compiled for some values of the constants and cells that it varies.
#[derive(Debug)]
pub struct Variant {
    pub catalog: Arc<Catalog>,
    pub script: Arc<Script>,
    /// These runners stand at the first line, with the journal off and with it on. Each run starts as a copy of one.
    pub starts: [Runner; 2],
}

/// A slot is filled by the first thread that needs it, while any others wait.
type Slot = Arc<OnceLock<Result<Arc<Variant>, Diagnostic>>>;

/// These are the variants of one trial. What is kept changes no result.
#[derive(Debug)]
pub struct Variants {
    pub as_written: Arc<Variant>,
    pub sources: Sources,
    recompiler: Option<Recompiler>,
    /// The one used last is at the back.
    kept: Mutex<VecDeque<(Vec<Override>, Slot)>>,
}

impl Variant {
    fn new(catalog: Arc<Catalog>, script: Arc<Script>, sources: &Sources) -> Arc<Self> {
        let starts = [Level::Off, Level::Events].map(|level| {
            let mut runner = Runner::new(catalog.clone(), script.clone(), sources.clone(), level);
            runner.forget_history();
            runner
        });
        Arc::new(Self { catalog, script, starts })
    }
}

impl Variants {
    pub fn new(catalog: Arc<Catalog>, script: Arc<Script>, sources: Sources, recompiler: Option<Recompiler>) -> Self {
        Self { as_written: Variant::new(catalog, script, &sources), sources, recompiler, kept: Mutex::default() }
    }

    /// Gives the variant with these overrides, or its first error. If it has to be compiled, that adds to the cost.
    pub fn get(&self, overrides: Vec<Override>, cost: &mut u64) -> Result<Arc<Variant>, Diagnostic> {
        let Some(recompiler) = self.recompiler.as_ref().filter(|_| !overrides.is_empty()) else {
            return Ok(self.as_written.clone());
        };
        let compile = || {
            // Compiling a byte takes about as long as running a line.
            *cost += self.sources.iter().map(|(_, source)| source.text.len() as u64).sum::<u64>();
            let (catalog, script) = recompiler.compile(&self.as_written.script, &overrides)?;
            Ok(Variant::new(catalog, script, &self.sources))
        };
        self.slot(&overrides).get_or_init(compile).clone()
    }

    fn slot(&self, overrides: &[Override]) -> Slot {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().rposition(|(own, _)| own == overrides).and_then(|index| kept.remove(index));
        let (key, slot) = known.unwrap_or_else(|| (overrides.to_vec(), Slot::default()));
        if kept.len() == MAX_KEPT {
            kept.pop_front();
        }
        kept.push_back((key, slot.clone()));
        slot
    }
}
