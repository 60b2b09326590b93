//! This module reads and writes the stored form of a draft, which is JSON.
//!
//! A change that an earlier release would misread needs a new version, and every earlier version must still be read.

use js_sys::JSON;
use ledger_tools::share::{Moment, Project};
use ledger_tools::timeline::view::Position;
use ledger_worker::protocol::Files;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;

use crate::state::Folder;

const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub project: Project,
    /// This is the time of the last edit, in milliseconds since 1970.
    pub saved: f64,
    /// A draft that was last edited in an embedded page is listed, but is never opened unasked.
    pub embedded: bool,
    pub folder: Option<Folder>,
    pub forms: Files,
}

/// Version 1 has the fields up to `step`, and there step 0 stands for no position.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    saved: f64,
    files: Files,
    play_file: String,
    play: u32,
    step: Option<u32>,
    ticks: Option<u64>,
    #[serde(default)]
    combination: u32,
    #[serde(default)]
    run: u32,
    #[serde(default)]
    embedded: bool,
    folder: Option<Folder>,
    #[serde(default, skip_serializing_if = "Files::is_empty")]
    forms: Files,
}

impl Draft {
    /// Gives `None` for what is damaged or from a newer release, which is then left as it is.
    pub fn read(json: &str) -> Option<Self> {
        let Stored { version, saved, files, play_file, play, step, ticks, combination, run, embedded, folder, forms } =
            serde_wasm_bindgen::from_value(JSON::parse(json).ok()?).ok()?;
        let moment = match version {
            1 => Moment::at_step(play, step?),
            VERSION => Moment { play, position: step.map(|step| Position { step, ticks }), combination, run },
            _ => return None,
        };
        Some(Self { project: Project { files, play_file, moment }, saved, embedded, folder, forms })
    }

    pub fn to_json(&self) -> Option<String> {
        let Self { project: Project { files, play_file, moment }, saved, embedded, folder, forms } = self.clone();
        let Moment { play, position, combination, run } = moment;
        let (step, ticks) = (position.map(|position| position.step), position.and_then(|position| position.ticks));
        let stored = Stored {
            version: VERSION,
            saved,
            files,
            play_file,
            play,
            step,
            ticks,
            combination,
            run,
            embedded,
            folder,
            forms,
        };
        JSON::stringify(&stored.serialize(&Serializer::json_compatible()).ok()?).ok().map(String::from)
    }
}
