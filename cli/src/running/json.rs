//! This module writes failures and battle logs, for programs. `docs/cli.md` promises these shapes.

use ledger_tools::play::{Failure, Remark};
use serde::{Serialize, Serializer};

use super::{Finding, Log, Test};
use crate::diagnostics::Location;

/// This is a failure in JSON.
#[derive(Serialize)]
pub struct FailureJson {
    message: String,
    #[serde(flatten)]
    location: Location,
    step: u64,
    expected: Option<String>,
    actual: Option<String>,
    note: Option<String>,
    causes: Vec<RemarkJson>,
    #[serde(flatten)]
    trial: Option<PartOfTrial>,
}

/// This says which combination and run a failure came from.
#[derive(Serialize)]
struct PartOfTrial {
    vary: Varied,
    run: Option<u32>,
}

/// This is a battle log in JSON.
#[derive(Serialize)]
pub struct LogJson {
    log: Vec<RemarkJson>,
    log_left_out: usize,
}

/// This is one line of a log in JSON.
#[derive(Serialize)]
struct RemarkJson {
    tick: u64,
    depth: u32,
    text: String,
    file: Option<String>,
    line: Option<u32>,
}

/// This is an object of each `vary` name and its value as written, in the trial's order.
pub struct Varied(pub Vec<(String, String)>);

impl Serialize for Varied {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// This says which play or trial it is.
#[derive(Serialize)]
pub struct Identity {
    pub title: String,
    pub file: String,
    line: u32,
}

impl Test<'_> {
    pub fn identity(self) -> Identity {
        let line = self.compilation.sources.line(self.script.span);
        Identity { title: self.script.title.clone(), file: self.compilation.path.clone(), line }
    }

    pub fn failure_json(self, finding: &Finding) -> FailureJson {
        let Failure { step, span, message, expected, actual, note, causes } = finding.failure.clone();
        FailureJson {
            message,
            location: Location::new(&self.compilation.sources, span),
            step,
            expected,
            actual,
            note,
            causes: self.remarks_json(causes),
            trial: finding
                .combination
                .map(|report| PartOfTrial { vary: Varied(report.varied.clone()), run: finding.run }),
        }
    }

    pub fn log_json(self, log: Log) -> LogJson {
        LogJson { log: self.remarks_json(log.lines), log_left_out: log.left_out }
    }

    fn remarks_json(self, remarks: Vec<Remark>) -> Vec<RemarkJson> {
        let sources = &self.compilation.sources;
        let convert = |Remark { tick, depth, text, span }| {
            let file = span.map(|span| sources.path(span).to_owned());
            RemarkJson { tick, depth, text, file, line: span.map(|span| sources.line(span)) }
        };
        remarks.into_iter().map(convert).collect()
    }
}
