//! Keeps the lanes of an earlier run, and lays them over a later one as ghosts.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_core::catalog::Catalog;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Timeline;
use super::record::{Recording, TrackKey, TrackSubject, Tracks, UnitIndex};
use super::steps::{Moment, Steps};
use super::view::Position;
use crate::play::Narrator;

/// Two runs are matched again after an edit that adds and removes fewer steps than this.
const MAX_EDIT_STEPS: u32 = 24;

/// As much of a finished run as its lanes need.
pub struct Baseline {
    catalog: Arc<Catalog>,
    narrator: Narrator,
    steps: Steps,
    tracks: Tracks,
    units: UnitIndex,
}

/// The tracks of a baseline that differ from a run's own, moved onto that run's steps.
#[derive(Default)]
pub struct Ghosts {
    pub levels: BTreeMap<TrackKey, Vec<(Moment, i64)>>,
    /// Where the baseline ends, if that is before the run does.
    pub end: Option<Moment>,
}

impl Timeline {
    pub fn into_baseline(self) -> Baseline {
        let narrator = self.narrator().clone();
        let Recording { steps, tracks, unit_index, .. } = self.recording;
        Baseline { catalog: self.catalog, narrator, steps, tracks, units: unit_index }
    }

    /// Sets the run that the lanes show as ghosts. Units, pools, effects and abilities are matched by name.
    pub fn compare_with(&mut self, baseline: Option<&Baseline>) {
        self.ghosts = baseline.map(|baseline| self.ghosts_of(baseline)).unwrap_or_default();
    }

    fn ghosts_of(&self, baseline: &Baseline) -> Ghosts {
        let alignment = Alignment::new(&baseline.steps, &self.recording.steps);
        let end = alignment.moment(baseline.steps.moment(Position::END));
        let units: FxHashMap<_, _> =
            self.recording.unit_index.numbers().map(|unit| (self.narrator().label(unit), unit)).collect();
        let mut levels = BTreeMap::new();
        for (&(unit, subject), track) in baseline.tracks.iter() {
            let unit = units.get(&baseline.narrator.label(unit)).copied();
            let Some(key) = unit.zip(same_subject(subject, &baseline.catalog, &self.catalog)) else { continue };
            let moved = track.levels.iter().map_while(|&(moment, level)| Some((alignment.moment(moment)?, level)));
            levels.insert(key, moved.collect::<Vec<_>>());
        }
        // What the baseline never had was at 0 throughout, provided that it had the unit.
        let old_labels: FxHashSet<_> = baseline.units.numbers().map(|unit| baseline.narrator.label(unit)).collect();
        for &key in self.recording.tracks.lanes.iter().filter(|key| old_labels.contains(&self.narrator().label(key.0)))
        {
            levels.entry(key).or_default();
        }
        levels.retain(|&key, old| {
            let own = self.recording.tracks.get(key).map_or(&[][..], |track| &track.levels);
            changes(old, None) != changes(own, end)
        });
        Ghosts { levels, end: end.filter(|&end| end < self.recording.steps.moment(Position::END)) }
    }
}

/// Keeps the levels up to a moment that differ from the one before, starting from 0.
fn changes(levels: &[(Moment, i64)], end: Option<Moment>) -> Vec<(Moment, i64)> {
    let mut held = 0;
    let levels = levels.iter().copied().take_while(|level| end.is_none_or(|end| level.0 <= end));
    levels.filter(|level| std::mem::replace(&mut held, level.1) != level.1).collect()
}

/// Finds the pool, effect or ability of the same name in another catalog.
fn same_subject(subject: TrackSubject, old: &Catalog, new: &Catalog) -> Option<TrackSubject> {
    let is_named_alike = |other: &TrackSubject| other.name(new) == subject.name(old);
    match subject {
        TrackSubject::Pool(_) => new.pools.ids().map(TrackSubject::Pool).find(is_named_alike),
        TrackSubject::Effect(_) => new.effects.ids().map(TrackSubject::Effect).find(is_named_alike),
        TrackSubject::Cooldown(_) => new.abilities.ids().map(TrackSubject::Cooldown).find(is_named_alike),
    }
}

/// A map from the moments of one run to those of another. Time is kept, and steps are matched by their text.
struct Alignment<'a> {
    new: &'a Steps,
    /// The new step for each old one, by number.
    steps: Vec<u32>,
}

impl<'a> Alignment<'a> {
    fn new(old: &Steps, new: &'a Steps) -> Self {
        let (mut steps, mut next) = (vec![0], 1);
        while steps.len() as u32 <= old.count() {
            let first = steps.len() as u32;
            let is_match = |&(removed, added): &(u32, u32)| {
                let (from, to) = (first + removed, next + added);
                from <= old.count() && to <= new.count() && old.get(from).text_hash == new.get(to).text_hash
            };
            // The nearest pair of like steps ends an edit. Where there is none, the steps are paired as they come.
            let mut edits =
                (0..MAX_EDIT_STEPS).flat_map(|size| (0..=size).map(move |removed| (removed, size - removed)));
            let (removed, added) = edits.find(is_match).unwrap_or((0, 0));
            steps.extend((0..removed).map(|offset| next + (offset + 1).min(added) - 1));
            steps.push(next + added);
            next += added + 1;
        }
        Self { new, steps }
    }

    /// Gives `None` for a time that the new run does not reach.
    fn moment(&self, Moment { step, tick }: Moment) -> Option<Moment> {
        let (first, last) = self.new.steps_at_tick(tick)?;
        Some(Moment { step: self.steps.get(step as usize).map_or(last, |&step| step.clamp(first, last)), tick })
    }
}
