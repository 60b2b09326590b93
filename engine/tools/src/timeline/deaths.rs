//! Says who killed a unit, and with what.

use ledger_core::journal::{Record, UnitNumber};

use super::Timeline;
use super::record::LogLine;
use super::steps::Moment;
use super::view::{SelectedUnit, time};

impl Timeline {
    /// Finds the line of the death that a unit lies dead of, or else of its next, or else of its last.
    pub(super) fn death_of(&self, unit: UnitNumber, now: Moment) -> Option<usize> {
        let (lines, passed) = (&self.recording.lines, self.recording.lines_by(now));
        let mut deaths = self.recording.deaths.iter().copied().filter(|&death| lines[death].unit == Some(unit));
        let last = deaths.clone().rfind(|&death| death < passed);
        let is_revived =
            |death: usize| lines[death..passed].iter().any(|line| line.entry.record == Record::Revived(unit));
        last.filter(|&death| !is_revived(death)).or_else(|| deaths.find(|&death| death >= passed)).or(last)
    }

    /// Puts a death in words that follow the victim's name, such as `killed by ogre with Slam at 4.5s`.
    pub(super) fn cause_of_death(&self, death: &LogLine) -> String {
        let killer = death.other.map(|killer| format!(" by {}", self.narrator().label(killer))).unwrap_or_default();
        let (means, when) = (death.means.name(&self.catalog), time(death.entry.tick, self.catalog.rate));
        format!("killed{killer} with {means} at {when}")
    }

    /// Says what became of a unit by a moment, or will become of it.
    pub(super) fn fate(&self, unit: UnitNumber, now: Moment) -> SelectedUnit {
        let death = self.death_of(unit, now).map(|death| &self.recording.lines[death]);
        let fate = match death {
            Some(death) if death.moment() > now => format!("will be {}", self.cause_of_death(death)),
            Some(death) => format!("was {}", self.cause_of_death(death)),
            None => "is never killed".to_owned(),
        };
        SelectedUnit {
            unit: unit.0.get(),
            fate,
            death: death.map(|death| self.recording.steps.position(death.moment())),
        }
    }
}
