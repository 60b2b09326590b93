//! This module gives the value of a name at the playhead.

use ledger_tools::ide::{Hover, Subject, SymbolKind};
use ledger_tools::timeline::view::{PoolView, UnitView};
use leptos::prelude::*;

use crate::state::App;
use crate::views::text::{plural, time};

const MAX_ROWS: usize = 6;

/// Gives rows of a label and a value: one for each unit that has the thing hovered over, or for each pool of a unit.
pub fn values(app: App, hover: &Hover) -> Vec<(String, String)> {
    let (Some(subject), Some(frame), Some(run)) = (&hover.subject, app.frame.get_untracked(), app.run.get_untracked())
    else {
        return Vec::new();
    };
    let named = |name: &str| frame.units.iter().find(|unit| unit.name.as_deref() == Some(name));
    if subject.is_unit {
        let pools = named(&subject.name).into_iter().flat_map(|unit| &unit.pools);
        return pools.map(|pool| (pool.name.clone(), level(pool))).take(MAX_ROWS).collect();
    }
    let receiver = subject.receiver.as_deref().and_then(named);
    let units = frame.units.iter().filter(|unit| receiver.is_none_or(|receiver| receiver.unit == unit.unit));
    units
        .filter_map(|unit| Some((unit.label.clone(), value(unit, subject, run.summary.rate)?)))
        .take(MAX_ROWS)
        .collect()
}

fn level(pool: &PoolView) -> String {
    format!("{} / {}", pool.value, pool.max)
}

fn value(unit: &UnitView, Subject { kind, name, .. }: &Subject, rate: u32) -> Option<String> {
    match kind {
        SymbolKind::Pool => unit.pools.iter().find(|pool| pool.name == *name).map(level),
        SymbolKind::Stat => unit.stats.iter().find(|stat| stat.name == *name).map(|stat| stat.value.clone()),
        SymbolKind::Field => unit.fields.iter().find(|field| field.name == *name).map(|field| match &field.list {
            Some(list) if list.count as usize > list.members.len() => format!("[{}, …]", list.members.join(", ")),
            Some(list) => format!("[{}]", list.members.join(", ")),
            None => field.value.clone(),
        }),
        SymbolKind::Link => unit.links.iter().find(|(link, _)| link == name).map(|(_, to)| to.clone()),
        SymbolKind::Effect => unit.effects.iter().find(|effect| effect.name == *name).map(|effect| {
            let left = effect.timer.map(|timer| format!(", {} left", time(timer.ticks_left, rate)));
            plural(effect.stacks, "stack") + &left.unwrap_or_default()
        }),
        SymbolKind::Ability => unit.abilities.iter().find(|ability| ability.name == *name).map(|ability| {
            let next = ability.timer.map(|timer| format!(", next in {}", time(timer.ticks_left, rate)));
            plural(ability.charges, "charge") + &next.unwrap_or_default()
        }),
        _ => None,
    }
}
