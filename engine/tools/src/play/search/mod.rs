//! This module runs searches: it tries sequences of moves until one breaks an `expect`.
//!
//! The work is written as `async` functions only so that it can be put down between any two lines or ticks. Nothing
//! here waits for anything but its [`meter`].

mod explore;
mod game;
mod meter;
mod reach;
mod refusals;
mod report;
mod shrink;
mod snapshots;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod writer;

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use ledger_core::catalog::{Catalog, Script, Search};
use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_core::syntax::Sources;
pub use report::{Best, FoundPlay, SearchEnding, SearchProgress, SearchReport};

use self::explore::Explorer;
use self::game::{Game, Walk, WalkEnd};
use self::meter::{MAX_SEARCH_WORK, Meter, Stopped};
use self::shrink::Goal;
use self::writer::Writer;

/// A plan is a search that is ready to run, with what it needs of its compilation.
#[derive(Clone)]
pub struct SearchPlan {
    catalog: Arc<Catalog>,
    script: Arc<Script>,
    search: Arc<Search>,
    sources: Sources,
    max_work: u64,
    /// This is how many bytes of worlds are kept, to save replaying. It never changes what is found.
    snapshot_bytes: usize,
}

impl SearchPlan {
    /// Plans a search, or gives `None` for a play or a trial.
    pub fn new(catalog: Arc<Catalog>, script: Arc<Script>, sources: Sources) -> Option<Self> {
        let search = script.search.clone()?;
        Some(Self { catalog, script, search, sources, max_work: MAX_SEARCH_WORK, snapshot_bytes: snapshots::MAX_BYTES })
    }

    /// Plans the search at this place among a file's tests.
    pub fn of(compilation: &Compilation, index: usize) -> Option<Self> {
        let script = compilation.plays.as_ref()?.get(index)?;
        Self::new(compilation.catalog.clone()?, script.clone(), compilation.sources.clone())
    }

    /// Gives the most moves that it will try.
    pub fn tries(&self) -> u32 {
        self.search.tries
    }

    pub fn run(self) -> SearchReport {
        let mut searcher = Searcher::new(self);
        loop {
            if let Some(report) = searcher.run(u64::MAX) {
                return report;
            }
        }
    }
}

/// A searcher is a search under way. Dropping it cancels the search.
pub struct Searcher {
    meter: Rc<Meter>,
    tries: u32,
    task: Option<Pin<Box<dyn Future<Output = SearchReport>>>>,
}

impl Searcher {
    pub fn new(plan: SearchPlan) -> Self {
        let meter = Rc::new(Meter::new(plan.max_work));
        Self { tries: plan.tries(), task: Some(Box::pin(search(plan, meter.clone()))), meter }
    }

    /// Does about this much work, in the units of a play's cost. It gives the report once, when the search ends, and that
    /// report is the same however the work was divided.
    pub fn run(&mut self, work: u64) -> Option<SearchReport> {
        self.meter.allow(work);
        let Poll::Ready(report) = self.task.as_mut()?.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            return None;
        };
        self.task = None;
        Some(report)
    }

    pub fn progress(&self) -> SearchProgress {
        SearchProgress { tried: self.meter.tried.get(), tries: self.tries, work: self.meter.spent() }
    }
}

/// Explores, and then shortens and writes out what was found.
async fn search(plan: SearchPlan, meter: Rc<Meter>) -> SearchReport {
    let game = Game::new(&plan, &meter);
    let mut explorer = Explorer::new(&game);
    let ending = match explorer.run().await {
        Ok(ending) => ending,
        Err(stopped) => return explorer.report(stopped.into()),
    };
    // Retracing a sequence costs no more than finding it did, and shrinking has a bound of its own.
    meter.lift_limit();
    match conclude(&game, &explorer, ending).await {
        Ok((ending, best)) => SearchReport { best, ..explorer.report(ending) },
        Err(stopped) => explorer.report(stopped.into()),
    }
}

async fn conclude<'a>(
    game: &Game<'a>,
    explorer: &Explorer<'_, 'a>,
    ending: explore::Ending,
) -> Result<(SearchEnding, Option<Best>), Stopped> {
    let (ending, choices, goal) = match (ending, explorer.best()) {
        (explore::Ending::Failed(choices, failure), _) => (None, choices, Goal::Failure(failure)),
        (explore::Ending::Passed(ending), Some((choices, value))) => (Some(ending), choices, Goal::Value(value)),
        (explore::Ending::Passed(ending), None) => return Ok((ending, None)),
    };
    let start = game.start(Level::Off).await?;
    let mut moves = game.moves_of(&start, &choices).await?;
    // Breadth first, and wherever every sequence was tried, none that is shorter can have been missed.
    if game.search.seek.is_some() && ending != Some(SearchEnding::Exhausted) {
        moves = shrink::shrink(game, &start, moves, &goal).await;
    }
    let walk: Walk = game.walk(game.start(Level::Events).await?, &moves, &goal).await?;
    let play = Writer::new(game, &walk).write().await?;
    Ok(match (walk.end, ending) {
        (WalkEnd::Breach(breach), _) => (SearchEnding::Failed { failure: breach.failure, play }, None),
        (WalkEnd::Value(value), Some(ending)) => (ending, game.best(value, play)),
        _ => return Err(Stopped::new(game.plan.script.span, "what it found could not be played again")),
    })
}
