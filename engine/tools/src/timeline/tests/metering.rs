use super::replaying::for_each_play;
use super::{account, battle, inside, millionths, record, selecting};
use crate::timeline::Timeline;
use crate::timeline::view::{Grouping, Meter, MeterTable, Meters, MetersQuery, Position};

fn meters(timeline: &Timeline, meter: Meter, grouping: Grouping) -> Meters {
    timeline.meters(&MetersQuery { meter, grouping, ..MetersQuery::default() })
}

fn rows(table: &MeterTable) -> Vec<String> {
    table.rows.iter().map(|row| format!("{} {}: {}", row.label, row.detail, row.cells.join(" "))).collect()
}

/// Adds up the first column, and the figure in the note about other changes.
fn all_moved(meters: &Meters) -> i128 {
    let in_rows: i128 = meters.tables.iter().flat_map(|table| &table.rows).map(|row| millionths(&row.cells[0])).sum();
    assert_eq!(in_rows, meters.tables.iter().map(|table| millionths(&table.total[0])).sum::<i128>());
    let words = meters.notes.iter().flat_map(|note| note.split(' '));
    in_rows + words.filter(|word| word.starts_with(char::is_numeric)).map(millionths).sum::<i128>()
}

fn assert_equals_the_books(name: &str, mut timeline: Timeline) {
    let Some(pool) = timeline.catalog.damage.map(|pool| timeline.catalog.pools[pool].name.to_string()) else { return };
    let units: Vec<_> = timeline.recording.unit_index.numbers().map(|unit| timeline.narrator().label(unit)).collect();
    if units.len() > 600 {
        return;
    }
    let accounts: Vec<_> = units.iter().map(|unit| timeline.whole_log(account(unit, &pool)).account.unwrap()).collect();
    let lost: i128 = accounts.iter().map(|account| millionths(&account.lost)).sum();
    let gained: i128 = accounts.iter().map(|account| millionths(&account.gained)).sum();
    for grouping in [Grouping::Source, Grouping::Ability, Grouping::Target] {
        assert_eq!(all_moved(&meters(&timeline, Meter::Damage, grouping)), lost, "{name}, {grouping:?}");
        assert_eq!(all_moved(&meters(&timeline, Meter::Healing, grouping)), gained, "{name}, {grouping:?}");
    }
}

#[test]
fn damage_and_healing_equal_the_books_in_every_play() {
    for_each_play(|name, _, _, timeline| assert_equals_the_books(name, timeline));
    assert_equals_the_books("the battle", battle());
}

#[test]
fn a_range_holds_what_the_world_lost_between_its_ends() {
    let timeline = battle();
    let [from, to] = [400, 2400].map(|ticks| inside(timeline.summary().steps, ticks));
    let health = |at: Position| -> i128 {
        let units = timeline.at(at).units;
        units.iter().filter_map(|unit| unit.pools.first()).map(|pool| millionths(&pool.value)).sum()
    };
    let range = Some((timeline.at(from).axis + 1, timeline.at(to).axis));
    let moved = |meter| all_moved(&timeline.meters(&MetersQuery { meter, range, ..MetersQuery::default() }));
    assert!(moved(Meter::Healing) > 0);
    assert_eq!(moved(Meter::Damage) - moved(Meter::Healing), health(from) - health(to));
}

#[test]
fn a_table_tells_apart_what_landed_was_absorbed_was_wasted_and_was_stopped() {
    let timeline = record(
        "deal 60 to h from d; act h Dash; deal 9 to h from d; deal 130 to d from h; deal 1 to d; heal 25 to h; advance 2s",
    );
    let damage = &meters(&timeline, Meter::Damage, Grouping::Source).tables[0];
    assert_eq!(damage.columns, ["Damage", "Per s", "Absorbed", "Overkill", "Hits", "Stopped"]);
    assert_eq!(rows(damage), ["h : 100 50 0 30 1 0", "d : 10 5 50 0 1 1"]);
    let healing = &meters(&timeline, Meter::Healing, Grouping::Target).tables[0];
    assert_eq!((&*healing.columns[2], rows(healing)), ("Overheal", vec!["h : 10 5 15 1".to_owned()]));
}

#[test]
fn a_selected_unit_has_what_it_dealt_and_what_it_took() {
    let timeline = record("apply Burning to d from h; deal 7 to d; deal 55 to h from d; advance 1s");
    let query = MetersQuery { grouping: Grouping::Ability, selection: selecting("d"), ..MetersQuery::default() };
    let tables = timeline.meters(&query).tables;
    assert_eq!([&*tables[0].title, &*tables[1].title], ["Done by d with", "Taken by d with"]);
    assert_eq!(rows(&tables[1]), ["a step of the play : 7 7 1", "Burning : 4 4 2"]);
}

#[test]
fn an_uptime_is_the_share_of_the_range_for_which_an_effect_is_held() {
    let timeline = record("act h Dash; apply Burning to d; advance 4s");
    assert_eq!(
        rows(&meters(&timeline, Meter::Uptime, Grouping::Source).tables[0]),
        ["d Burning: 50% 2s", "h Dashing: 6.25% 0.25s"]
    );
    let range = Some((timeline.at(inside(5, 90)).axis, timeline.at(inside(5, 210)).axis));
    let meters = timeline.meters(&MetersQuery { meter: Meter::Uptime, range, ..MetersQuery::default() });
    assert_eq!((&*meters.period, rows(&meters.tables[0])), ("1.5s to 3.5s", vec!["d Burning: 25% 0.5s".to_owned()]));
}

#[test]
fn a_recap_has_the_last_seconds_of_one_life() {
    let timeline = record(
        "deal 50 to d; advance 11s; deal 46 to d; apply Burning to d from h; advance 2s; revive d with 5; deal 5 to d from h",
    );
    let recaps = meters(&timeline, Meter::Deaths, Grouping::Source).tables;
    assert_eq!(recaps[0].title, "d was killed by h with Burning at 12s");
    assert_eq!(rows(&recaps[0]), ["no one a step of the play: 46 1", "h Burning: 4 2"]);
    assert_eq!(rows(&recaps[1]), ["h a step of the play: 5 1"]);
}

#[test]
fn a_long_ranking_ends_in_a_row_for_all_the_rest() {
    let meters = meters(&record("repeat 250;   make one Dummy;   deal 2 to one"), Meter::Damage, Grouping::Target);
    assert_eq!(rows(&meters.tables[0])[199..], ["51 others : 102 51"]);
}
