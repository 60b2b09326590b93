//! Adds up a fight: damage, healing, uptimes, and what led to each death.
//!
//! Damage and healing are how far the damage pool really moved, so their totals are those of the log's accounts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use ledger_core::catalog::EventKind;
use ledger_core::journal::{Outcome, UnitNumber};
use ledger_core::number::Number;

use super::record::{LogLine, Means, TrackSubject};
use super::steps::scale;
use super::view::{FULL, Grouping, Meter, MeterRow, MeterTable, Meters, MetersQuery, RECAP_SECONDS, time};
use super::{Timeline, UnitFilter, wide};

/// A table joins its rows past this many into one.
const MAX_ROWS: usize = 200;
const MAX_RECAPS: usize = 100;

const DAMAGE_COLUMNS: [&str; 6] = ["Damage", "Per s", "Absorbed", "Overkill", "Hits", "Stopped"];
const HEALING_COLUMNS: [&str; 6] = ["Healing", "Per s", "Absorbed", "Overheal", "Heals", "Stopped"];

/// The sums of some hits or heals. Amounts are in millionths.
#[derive(Clone, Copy, Default)]
struct Sums {
    applied: i128,
    absorbed: i128,
    /// This is what the pool had no room for: overkill, or overheal.
    excess: i128,
    landed: u32,
    stopped: u32,
}

/// The part of a hit that its row is named for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RowKey {
    Unit(Option<UnitNumber>),
    Means(Means),
    Both(Option<UnitNumber>, Means),
}

/// What one query covers.
struct Scope {
    lines: Range<usize>,
    ticks: Range<u64>,
    units: UnitFilter,
}

impl Timeline {
    pub(super) fn meters(&self, query: &MetersQuery) -> Meters {
        let (steps, (from, to)) = (&self.recording.steps, query.range.unwrap_or((0, u64::MAX)));
        let axis = |line: &LogLine| steps.axis(steps.position(line.moment()));
        let (first, to) = (self.recording.lines.partition_point(|line| axis(line) < from), to.max(from));
        let lines = first..self.recording.lines.partition_point(|line| axis(line) <= to);
        let ticks = steps.moment(steps.at_axis(from)).tick..steps.moment(steps.at_axis(to)).tick;
        let period = format!("{} to {}", time(ticks.start, self.catalog.rate), time(ticks.end, self.catalog.rate));
        let scope = Scope { lines, ticks, units: self.unit_filter(&query.selection) };
        let (tables, notes) = match query.meter {
            Meter::Damage => self.amounts(EventKind::Damage, query.grouping, &scope),
            Meter::Healing => self.amounts(EventKind::Heal, query.grouping, &scope),
            Meter::Uptime => self.uptimes(&scope),
            Meter::Deaths => self.recaps(&scope),
        };
        Meters { period, tables, notes }
    }

    /// Ranks damage or healing. With a unit selected, abilities and targets are those of what it dealt and took.
    fn amounts(&self, kind: EventKind, grouping: Grouping, scope: &Scope) -> (Vec<MeterTable>, Vec<String>) {
        let noun = if kind == EventKind::Damage { "Damage" } else { "Healing" };
        let (lines, ticks) = (&self.recording.lines[scope.lines.clone()], scope.ticks.end - scope.ticks.start);
        let table = |title: String, key: &dyn Fn(&LogLine) -> Option<RowKey>| MeterTable {
            title,
            ..self.ranking(kind, lines, ticks, scope.units, key)
        };
        let [source, means, target]: [fn(&LogLine) -> RowKey; 3] =
            [|line| RowKey::Unit(line.other), |line| RowKey::Means(line.means), |line| RowKey::Unit(line.unit)];
        let mut tables = match (grouping, scope.units.selected) {
            (Grouping::Source, _) => vec![table(format!("{noun} done by"), &|line| Some(source(line)))],
            (Grouping::Ability, None) => vec![table(format!("{noun} done with"), &|line| Some(means(line)))],
            (Grouping::Target, None) => vec![table(format!("{noun} done to"), &|line| Some(target(line)))],
            (Grouping::Ability | Grouping::Target, Some(unit)) => {
                let (label, by_ability) = (self.narrator().label(unit), grouping == Grouping::Ability);
                let [done, taken] = if by_ability { [("with", means); 2] } else { [("to", target), ("from", source)] };
                vec![
                    table(format!("Done by {label} {}", done.0), &|line| {
                        (line.other == Some(unit)).then(|| done.1(line))
                    }),
                    table(format!("Taken by {label} {}", taken.0), &|line| {
                        (line.unit == Some(unit)).then(|| taken.1(line))
                    }),
                ]
            }
        };
        tables.retain(|table| !table.rows.is_empty());
        let mut notes = Vec::from_iter(tables.is_empty().then(|| format!("There is no {} here.", noun.to_lowercase())));
        notes.extend(self.other_changes(kind, lines));
        (tables, notes)
    }

    /// Says how far the damage pool moved the same way without a hit or a heal, which the accounts also hold.
    fn other_changes(&self, kind: EventKind, lines: &[LogLine]) -> Option<String> {
        let (pool, (sign, verb)) =
            (self.catalog.damage?, if kind == EventKind::Damage { (-1, "took") } else { (1, "gave") });
        let others = lines.iter().filter(|line| line.event().is_none_or(|event| event.kind != kind));
        let movements = others.filter_map(|line| line.movement).filter(|movement| movement.pool == pool);
        let total: i128 = movements.map(|movement| (movement.delta.wide() * sign).max(0)).sum();
        let name = &self.catalog.pools[pool].name;
        (total > 0).then(|| format!("Other changes, such as set and add, {verb} {} {name} in all.", wide(total)))
    }

    /// Makes a table with a row for each key, and with only the columns that have something in them.
    fn ranking(
        &self,
        kind: EventKind,
        lines: &[LogLine],
        ticks: u64,
        units: UnitFilter,
        key: &dyn Fn(&LogLine) -> Option<RowKey>,
    ) -> MeterTable {
        let mut by_key: BTreeMap<RowKey, Sums> = BTreeMap::new();
        for (key, sums) in
            lines.iter().filter_map(|line| Sums::of(line, kind).and_then(|sums| Some((key(line)?, sums))))
        {
            by_key.entry(key).or_default().add(sums);
        }
        // Folded units of one name share a row.
        let (mut by_name, mut total) = (BTreeMap::<_, Sums>::new(), Sums::default());
        for (key, sums) in by_key {
            by_name.entry(self.row_names(key, units)).or_default().add(sums);
            total.add(sums);
        }
        let mut ranked: Vec<_> = by_name.into_iter().collect();
        ranked.sort_by_key(|(_, sums)| Reverse(sums.weight()));
        let greatest = ranked.first().map_or(0, |(_, sums)| sums.weight()).max(1);
        if ranked.len() > MAX_ROWS {
            let (label, mut others) = (format!("{} others", ranked.len() - MAX_ROWS + 1), Sums::default());
            ranked.drain(MAX_ROWS - 1..).for_each(|(_, sums)| others.add(sums));
            ranked.push(((label, String::new(), false), others));
        }

        let totals = total.figures(ticks, self.catalog.rate);
        let shown = || (0..totals.len()).filter(|&column| column == 0 || totals[column] > 0);
        let cells = |sums: Sums| shown().map(|column| wide(sums.figures(ticks, self.catalog.rate)[column])).collect();
        let row = |((label, detail, is_unit), sums): ((String, String, bool), Sums)| {
            let fill = (sums.weight().min(greatest) * i128::from(FULL) / greatest) as u16;
            MeterRow { label, detail, is_unit, fill, cells: cells(sums) }
        };
        let mut names = if kind == EventKind::Damage { DAMAGE_COLUMNS } else { HEALING_COLUMNS };
        if self.catalog.rate <= 1 {
            names[1] = "Per tick";
        }
        let columns = shown().map(|column| names[column].to_owned()).collect();
        MeterTable {
            columns,
            total: cells(total),
            rows: ranked.into_iter().map(row).collect(),
            ..MeterTable::default()
        }
    }

    /// Gives a row's label, its detail, and whether the label is one unit's.
    fn row_names(&self, key: RowKey, units: UnitFilter) -> (String, String, bool) {
        let (unit, detail) = match key {
            RowKey::Means(means) => return (means.name(&self.catalog), String::new(), false),
            RowKey::Unit(unit) => (unit, String::new()),
            RowKey::Both(unit, means) => (unit, means.name(&self.catalog)),
        };
        let Some(unit) = unit else { return ("no one".to_owned(), detail, false) };
        match self.narrator().made_as(unit).filter(|_| self.is_folded(unit, units)) {
            Some(name) => (format!("every {name}"), detail, false),
            None => (self.narrator().label(unit), detail, true),
        }
    }

    /// Ranks each unit's effects by how much of the range they were held for. Innate ones that never change are left out.
    fn uptimes(&self, Scope { ticks, units, .. }: &Scope) -> (Vec<MeterTable>, Vec<String>) {
        let tracks = &self.recording.tracks;
        let is_shown = |unit| units.selected.map_or(!self.is_folded(unit, *units), |selected| selected == unit);
        let held = tracks.lanes.iter().filter(|key| is_shown(key.0)).filter_map(|&key @ (unit, subject)| {
            let TrackSubject::Effect(effect) = subject else { return None };
            Some((tracks.get(key)?.ticks_above_zero(ticks), unit, effect)).filter(|held| held.0 > 0)
        });
        let mut held: Vec<_> = held.collect();
        if held.is_empty() {
            let why = if ticks.is_empty() { "No time passes here." } else { "No effect is held for any time here." };
            return (Vec::new(), vec![why.to_owned()]);
        }
        held.sort_by_key(|held| Reverse(held.0));
        let length = ticks.end - ticks.start;
        let rows = held.iter().take(MAX_ROWS).map(|&(held, unit, effect)| MeterRow {
            label: self.narrator().label(unit),
            detail: self.catalog.effects[effect].name.to_string(),
            is_unit: true,
            fill: scale(held, FULL.into(), length) as u16,
            cells: vec![
                format!("{}%", wide(scale(held, 100 * Number::SCALE as u64, length).into())),
                time(held, self.catalog.rate),
            ],
        });
        let columns = vec!["Uptime".to_owned(), "Held for".to_owned()];
        let table = MeterTable { title: "Effects".to_owned(), columns, rows: rows.collect(), ..MeterTable::default() };
        (vec![table], Vec::from_iter(left_out(held.len(), MAX_ROWS)))
    }

    /// Lists each death with the hits that led to it. With a unit selected, they are its deaths and its kills.
    fn recaps(&self, scope: &Scope) -> (Vec<MeterTable>, Vec<String>) {
        let lines = &self.recording.lines;
        let is_shown = |death: &usize| {
            let parties = [lines[*death].unit, lines[*death].other];
            scope.lines.contains(death) && scope.units.selected.is_none_or(|unit| parties.contains(&Some(unit)))
        };
        let deaths: Vec<_> = self.recording.deaths.iter().copied().filter(is_shown).collect();
        let tables = deaths.iter().take(MAX_RECAPS).filter_map(|&death| self.recap(death, scope.units)).collect();
        let note = deaths.is_empty().then(|| "No one dies here.".to_owned());
        (tables, Vec::from_iter(note.or_else(|| left_out(deaths.len(), MAX_RECAPS))))
    }

    fn recap(&self, index: usize, units: UnitFilter) -> Option<MeterTable> {
        let lines = &self.recording.lines;
        let (death, victim) = (&lines[index], lines[index].unit?);
        let since = death.entry.tick.saturating_sub(RECAP_SECONDS * u64::from(self.catalog.rate));
        let earlier_death =
            self.recording.deaths.iter().rfind(|&&other| other < index && lines[other].unit == death.unit);
        let first = lines.partition_point(|line| line.entry.tick < since).max(earlier_death.copied().unwrap_or(0));
        let key = |line: &LogLine| (line.unit == death.unit).then_some(RowKey::Both(line.other, line.means));
        let label = self.narrator().label(victim);
        Some(MeterTable {
            title: format!("{label} was {}", self.cause_of_death(death)),
            death: Some((label, self.recording.steps.position(death.moment()))),
            ..self.ranking(EventKind::Damage, &lines[first..index], 0, units, &key)
        })
    }
}

impl Sums {
    /// Gives what one line adds, if it is an event of this kind.
    fn of(line: &LogLine, kind: EventKind) -> Option<Self> {
        let event = line.event().filter(|event| event.kind == kind)?;
        let applied = line.movement.map_or(0, |movement| movement.delta.wide().abs());
        let (absorbed, none) = (event.absorbed.wide(), Self::default());
        if event.outcome == Outcome::Done {
            return Some(Self { applied, absorbed, excess: event.amount.wide() - applied, landed: 1, ..none });
        }
        // A hit on a corpse counts for nothing.
        line.stopped_by.map(|_| Self { absorbed, stopped: 1, ..none })
    }

    fn add(&mut self, other: Self) {
        self.applied += other.applied;
        self.absorbed += other.absorbed;
        self.excess += other.excess;
        self.landed += other.landed;
        self.stopped += other.stopped;
    }

    /// Gives the amount that rows are ranked by.
    fn weight(self) -> i128 {
        self.applied + self.absorbed
    }

    /// Gives each column's figure in millionths. There is no rate where no time passes.
    fn figures(self, ticks: u64, rate: u32) -> [i128; 6] {
        let per_second = (self.applied * i128::from(rate)).checked_div(ticks.into()).unwrap_or(0);
        let count = |count: u32| i128::from(count) * i128::from(Number::SCALE);
        [self.applied, per_second, self.absorbed, self.excess, count(self.landed), count(self.stopped)]
    }
}

/// Says how many of a list are not shown, if any.
fn left_out(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("{} more are not shown. Select a unit, or a shorter range.", count - shown))
}
