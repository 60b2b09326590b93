//! Captures: the last seconds of a game, as a play that starts from a saved world.

mod line;
mod link;
mod recorder;

use std::fmt::Write;

use ledger_core::packing::pack;
pub(crate) use line::Line;
pub(crate) use recorder::Recorder;

use crate::{Error, World};

/// Up to this many units are named at the top of a capture, so that an `expect` can be pinned on any of them.
const MAX_UNITS_NAMED: usize = 200;

impl World {
    /// Keeps the commands of at least the last so many ticks, for [`capture_play`](Self::capture_play). 0 keeps none.
    ///
    /// It keeps at most five saves and 5 MiB of commands, so a game that gives very many has a shorter capture. What was
    /// kept is dropped by a reload, by [`load_units`](Self::load_units), and by a command that no line can say, such as
    /// one with a quotation mark in a text.
    pub fn set_capture(&mut self, ticks: u64) {
        match &mut self.recorder {
            _ if ticks == 0 => self.recorder = None,
            Some(recorder) => recorder.ticks = ticks,
            None => self.recorder = Some(Box::new(Recorder::new(ticks))),
        }
    }

    /// Gives what has been kept as the text of a `.play` file, to be saved beside the catalog's first file. Playing it
    /// reaches this very world. With nothing kept, it holds only the world as it is now.
    pub fn capture_play(&self) -> String {
        let mut recorder = self.recorder.as_deref().cloned().unwrap_or_else(|| Recorder::new(0));
        recorder.finish(&self.inner);
        let (start_tick, save, units) = recorder.start();
        let file = self.catalog.files().next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        let mut play = format!(
            "# This was captured from a game.\n# Fingerprint of its rules: {:016x}\n# Checksum at its end: {:016x}\n\
             catalog \"{file}\"\n\nplay \"ticks {start_tick} to {} of a game\"\n  load \"{}\"\n",
            self.catalog.fingerprint(),
            self.checksum(),
            self.now(),
            pack(save),
        );
        let mut names = line::Names::default();
        units.iter().for_each(|name| names.declare(name, &mut play));
        for line in recorder.lines() {
            let line = names.resolve(line, &mut play);
            _ = writeln!(play, "  {line}");
        }
        play
    }

    /// Gives a link that opens the capture at its end, with the rules, in the playground at this address.
    pub fn capture_link(&self, playground: &str) -> Result<String, Error> {
        let fragment = link::fragment(&self.catalog, self.capture_play()).ok_or(Error::CannotLink)?;
        Ok(format!("{}#{fragment}", playground.split('#').next().unwrap_or_default()))
    }

    /// Notes the line of a command that is about to run, if commands are being kept.
    #[inline(always)]
    pub(crate) fn note(&mut self, write: impl for<'a, 'w> FnOnce(&'a mut Line<'w>) -> &'a mut Line<'w>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(&self.inner, write);
        }
    }
}
